package pipeline

import (
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/target"
)

// ClangFlags is how clang 14 or later is to turn OpenCL C into IR for one target. It is data, so that
// the page can start clang before the compiler has loaded.
type ClangFlags struct {
	Always      []string `json:"always"`
	Optimized   []string `json:"optimized"`
	Unoptimized []string `json:"unoptimized"`
	// Header is added for a source that has the text NeedsHeader.
	Header      []string `json:"header"`
	NeedsHeader string   `json:"needsHeader"`
}

// ClangFlagsFor gives the flags for a target and a version of OpenCL C.
func ClangFlagsFor(t *target.Target, version string) ClangFlags {
	f := ClangFlags{
		Always: []string{
			"-x", "cl", "-cl-std=CL" + version, "--target=spir64", "-S", "-emit-llvm",
			"-gline-tables-only", "-fdebug-compilation-dir=.", "-cl-kernel-arg-info", "-fno-discard-value-names",
			// Since clang 21 a < b < c is an error, though drivers take it.
			"-Wno-error=parentheses",
			// One line for each diagnostic.
			"-fno-caret-diagnostics", "-fno-color-diagnostics",
		},
		// The work-items are the vector.
		Optimized: []string{"-O2", "-fno-vectorize", "-fno-slp-vectorize"},
		// Under C99's rule an inline function that is not inlined would have no body.
		Unoptimized: []string{"-O0", "-fgnu89-inline"},
		// Only the whole header declares these, and it is slow to read.
		Header: []string{"-cl-no-stdinc", "-Xclang", "-finclude-default-header"}, NeedsHeader: "intel_sub_group",
	}
	if !t.HasDouble {
		// This makes 0.1 a float, and double an error at its first use.
		f.Always = append(f.Always, "-Xclang", "-cl-ext=-cl_khr_fp64,-__opencl_c_fp64")
	}
	return f
}

// For picks the flags for one source.
func (f ClangFlags) For(source string, optimize bool) []string {
	if !optimize {
		f.Optimized = f.Unoptimized
	}
	if !strings.Contains(source, f.NeedsHeader) {
		f.Header = nil
	}
	return slices.Concat(f.Always, f.Optimized, f.Header)
}
