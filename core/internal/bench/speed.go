package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/genplay-dev/genplay/core/internal/target"
)

// timing is the CPU time of the two whole processes, each compiling one file's IR to a zebin.
type timing struct {
	name        string
	ours, intel time.Duration
}

func (t timing) speedUp() float64 { return float64(t.intel) / float64(t.ours) }

func compareSpeed(files []file, command string) error {
	command, err := filepath.Abs(command)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	var all []timing
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, "k.ll"), f.ir, 0o600); err != nil {
			return err
		}
		if _, err := cpuTime(dir, 1, "llvm-as-14", "k.ll"); err != nil {
			return err
		}
		ours, ourErr := cpuTime(dir, 5, command, "compile", "k.ll", "--emit", "zebin", "-o", "ours")
		intel, intelErr := cpuTime(dir, 1, "ocloc", "compile", "-q", "-llvm_input", "-file", "k.bc", "-device", target.Default.Device, "--format", "zebin")
		if ourErr == nil && intelErr == nil {
			all = append(all, timing{filepath.Base(f.path), ours, intel})
		}
	}
	if len(all) == 0 {
		return nil
	}
	least := slices.MinFunc(all, func(a, b timing) int { return cmp.Compare(a.speedUp(), b.speedUp()) })
	fmt.Printf("\nCPU time on %d files: genplay %.1f ms and ocloc %.0f ms, %.1f times faster (geometric means). The least is %.1f times, on %s.\n",
		len(all), geometricMean(all, func(t timing) float64 { return 1e3 * t.ours.Seconds() }),
		geometricMean(all, func(t timing) float64 { return 1e3 * t.intel.Seconds() }), geometricMean(all, timing.speedUp), least.speedUp(), least.name)
	return nil
}

// cpuTime is the mean user and system time of some runs of a program.
func cpuTime(dir string, runs int, program string, args ...string) (time.Duration, error) {
	var total time.Duration
	for range runs {
		cmd := exec.CommandContext(context.Background(), program, args...)
		cmd.Dir = dir
		if err := cmd.Run(); err != nil {
			return 0, fmt.Errorf("%s: %w", cmd, err)
		}
		total += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	return total / time.Duration(runs), nil
}
