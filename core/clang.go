package core

import (
	"cmp"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/pipeline/openclc"
)

// DefaultOpenCL is the version of OpenCL C that ClangFlags asks for unless it is given another.
const DefaultOpenCL = "3.0"

// ClangVersions lists the versions of OpenCL C in which to try a source, until clang takes it in one.
func ClangVersions(options Options) []string { return openclc.Versions(options) }

// ClangFlags returns the flags with which clang 14 or later turns the text of ClangInput into IR.
// Compile that IR with the same options. A -cl-std among them wins over version.
func ClangFlags(options Options, version string) ([]string, error) {
	setup, err := clangSetup(options, version)
	return setup.Flags, err
}

// ClangInput returns options.Original, which is OpenCL C, behind a prelude that declares the functions of the
// target's extensions and hides those that it lacks. Clang counts lines as it would without the prelude.
func ClangInput(options Options, version string) (string, error) {
	setup, err := clangSetup(options, version)
	if err != nil {
		return "", err
	}
	return setup.Input(options.Original), nil
}

// ClangAttempt is one way to run clang on a source.
type ClangAttempt struct {
	Flags []string
	Input string
	// Holds is set for a pruned attempt, in which clang skips the functions of headers that nothing calls. That can be
	// most of its work. Its IR and diagnostics count only if Holds, given the source and the headers that clang read.
	Holds func(ir string, texts []string) bool
}

// ClangAttempts lists the ways to run clang on options.Original, to try in turn: for each of ClangVersions, a pruned one
// if the source allows it, and then that of ClangFlags and ClangInput.
func ClangAttempts(options Options) (attempts []ClangAttempt, err error) {
	for _, version := range ClangVersions(options) {
		setup, err := clangSetup(options, version)
		if err != nil {
			return nil, err
		}
		if input := setup.PrunedInput(options.Original); input != "" {
			attempts = append(attempts, ClangAttempt{setup.Flags, input, setup.Pruning.Holds})
		}
		attempts = append(attempts, ClangAttempt{Flags: setup.Flags, Input: setup.Input(options.Original)})
	}
	return attempts, nil
}

// ClangNote returns what clang cannot know about one of its messages, such as the GPUs that have double, or "".
func ClangNote(options Options, message string) string {
	setup, err := clangSetup(options, "")
	if err != nil {
		return ""
	}
	return setup.Note(message)
}

func clangSetup(options Options, version string) (openclc.Setup, error) {
	resolved, err := pipeline.Request(options).Options()
	if err != nil {
		return openclc.Setup{}, err
	}
	return openclc.For(resolved.Target, cmp.Or(version, DefaultOpenCL), options), nil
}
