package core

import (
	"cmp"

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
	return pipeline.ClangFlagsFor(resolved.Target, cmp.Or(version, DefaultOpenCL)).For(options.Original, !options.NoOptimize), nil
}
