package clang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"
)

// timeLimit is in CPU time, so that a busy machine refuses no more than an idle one. Macros can keep clang busy for ever.
const timeLimit = time.Minute

// clockFactor gives the limit by the clock. That one ends a clang that waits, as for a header that is a pipe, and is the
// only one on Windows.
const clockFactor = 10

var errStopped = errors.New("was stopped")

// runLimited runs a program for at most so much CPU time, in whole seconds. The program does not outlive a command that
// is interrupted. If either ends it, the error wraps errStopped.
func runLimited(limit time.Duration, program string, args []string, prepare func(*exec.Cmd)) error {
	interruptible, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	tooLong := fmt.Errorf("it took over %v seconds", (clockFactor * limit).Seconds())
	limited, cancel := context.WithTimeoutCause(interruptible, clockFactor*limit, tooLong)
	defer cancel()

	cmd := exec.CommandContext(limited, program, args...)
	if runtime.GOOS != "windows" {
		// os/exec cannot set a child's limits. ulimit fails only if a lower one is in force.
		script := fmt.Sprintf(`ulimit -t %.0f 2>/dev/null; exec "$@"`, limit.Seconds())
		cmd = exec.CommandContext(limited, "/bin/sh", append([]string{"-c", script, "sh", program}, args...)...)
	}
	prepare(cmd)
	err := cmd.Run()
	if err == nil {
		return nil
	}
	if limited.Err() != nil {
		return fmt.Errorf("%s %w: %w", program, errStopped, context.Cause(limited))
	}
	// The system checks the limit by a coarser count than it reports.
	if state := cmd.ProcessState; state != nil && !state.Exited() && state.UserTime()+state.SystemTime() > limit/2 {
		return fmt.Errorf("%s %w: it took over %v seconds of CPU time", program, errStopped, limit.Seconds())
	}
	return err
}
