package core

import (
	"cmp"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
)

// DefaultOpenCL is the version of OpenCL C that ClangFlags asks for unless it is given another.
const DefaultOpenCL = "3.0"

// ClangFlags returns the flags with which clang 14 or later turns options.Original, which is
// OpenCL C, into IR. Compile that IR with the same options.
func ClangFlags(options Options, version string) ([]string, error) {
	resolved, err := pipeline.Request(options).Options()
	if err != nil {
		return nil, err
	}
	flags := []string{
		"-x", "cl", "-cl-std=CL" + cmp.Or(version, DefaultOpenCL), "--target=spir64", "-S", "-emit-llvm",
		"-gline-tables-only", "-fdebug-compilation-dir=.", "-cl-kernel-arg-info", "-fno-discard-value-names",
		// Since clang 21 a < b < c is an error, though drivers take it.
		"-Wno-error=parentheses",
		// One line for each diagnostic.
		"-fno-caret-diagnostics", "-fno-color-diagnostics",
	}
	if options.NoOptimize {
		// Under C99's rule an inline function that is not inlined would have no body.
		flags = append(flags, "-O0", "-fgnu89-inline")
	} else {
		// The work-items are the vector.
		flags = append(flags, "-O2", "-fno-vectorize", "-fno-slp-vectorize")
	}
	if strings.Contains(options.Original, "intel_sub_group") {
		// Only the whole header declares these, and it is slow to read.
		flags = append(flags, "-cl-no-stdinc", "-Xclang", "-finclude-default-header")
	}
	if !resolved.Target.HasDouble {
		// This makes 0.1 a float, and double an error at its first use.
		flags = append(flags, "-Xclang", "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64")
	}
	return flags, nil
}
