package clang

import (
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestTheLimitCountsCPUTimeAndNotWaiting(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("only the clock limits a program there")
	}
	run := func(script string) error {
		return runLimited(time.Second, "sh", []string{"-c", script}, func(*exec.Cmd) {})
	}
	if err := run("sleep 1.2"); err != nil && !strings.HasSuffix(err.Error(), "over 10 seconds") {
		t.Errorf("a program that waits: %v", err)
	}
	// On a very busy machine the clock may come first.
	if err := run("while :; do :; done"); !errors.Is(err, errStopped) {
		t.Errorf("a program that computes for ever: %v", err)
	}
	if err := run("ulimit -t | grep -qx 1"); err != nil {
		t.Errorf("the program's limit on CPU time is not one second: %v", err)
	}
	if err := run("exit 3"); err == nil || errors.Is(err, errStopped) {
		t.Errorf("a program that fails: %v", err)
	}
}
