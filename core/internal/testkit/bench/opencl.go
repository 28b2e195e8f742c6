package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
)

// typedOpenCL is what scripts/page/bench-opencl.ts edits.
const typedOpenCL = "web/examples/blur.cl"

// hashcatFiles are MD5 with rules, SHA-256 with a mask, and WPA's key derivation.
var hashcatFiles = []string{"m00000_a0-pure.cl", "m01400_a3-optimized.cl", "m22000-pure.cl"}

// hashcatOptions are those that its kernels need on an Intel GPU.
const hashcatOptions = "-cl-std=CL1.2 -D KERNEL_STATIC -D VENDOR_ID=8 -D DEVICE_TYPE=4 -D VECT_SIZE=1 -D LOCAL_MEM_TYPE=1 " +
	"-D DGST_ELEM=4 -D DGST_R0=0 -D DGST_R1=3 -D DGST_R2=2 -D DGST_R3=1 -D ATTACK_MODE=0 -D KERN_TYPE=0 " +
	"-D INCLUDE_PATH=. -D XM2S(x)=#x -D M2S(x)=XM2S(x)"

// compareOpenCL times the command from OpenCL C, clang included, and saves ocloc's time for the page's example.
func compareOpenCL(command, timingsPath string) error {
	command, commandErr := filepath.Abs(command)
	typed, typedErr := filepath.Abs(typedOpenCL)
	ocloc, oclocErr := oracle.Unstable("ocloc")
	sources, sourcesErr := corpus.HashcatKernels.Folder()
	dir, dirErr := os.MkdirTemp("", "bench")
	defer func() { _ = os.RemoveAll(dir) }()
	if err := errors.Join(commandErr, typedErr, oclocErr, sourcesErr, dirErr); err != nil {
		return err
	}
	intel := func(runs int, path, options string) usage {
		return measure(dir, runs, ocloc,
			"compile", "-q", "-file", path, "-options", options, "--format", "zebin", "-device", target.Default.Device)
	}

	sources = filepath.Join(sources, "usr/share/hashcat/OpenCL")
	options := hashcatOptions + " -I " + sources
	var all []timing
	for _, name := range hashcatFiles {
		path := filepath.Join(sources, name)
		t := timing{Name: name, Intel: intel(1, path, options)}
		t.ours = measure(dir, 1, command, "compile", path, "--cl-options="+options, "--emit", "zebin", "-o", "ours")
		if t.ours == (usage{}) || t.Intel == (usage{}) {
			return fmt.Errorf("one of the compilers refuses %s", path)
		}
		fmt.Printf("%s: %.0f ms against ocloc's %.0f ms\n", name, t.ours.Milliseconds, t.Intel.Milliseconds)
		all = append(all, t)
	}
	fmt.Printf("hashcat from OpenCL C, CPU time on %d files: %.1f times faster\n", len(all), geometricMean(all, timing.speedUp))

	saved, err := json.Marshal(intel(5, typed, "-cl-std=CL3.0"))
	return errors.Join(err, os.WriteFile(timingsPath, saved, 0o600))
}
