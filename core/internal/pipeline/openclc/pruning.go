package openclc

import (
	"regexp"
	"slices"
	"strings"
)

// Pruning is a quicker way to run clang on a source that starts by including headers.
//
// Clang must generate and optimize each function that another file could call. Headers such as hashcat's define hundreds,
// and a kernel calls a few. So the functions of those headers get internal linkage, as if they were static: clang still
// checks them all, but emits only those that are called or have their address taken. Those that only the source
// declares stay as they are.
//
// It is an attempt to make before the plain one, with the same flags. Whatever else internal linkage would change is
// made an error, or is found by Holds. The regular expressions are alike in Go and JavaScript.
type Pruning struct {
	// When has one group: the start of the source, up to an empty line.
	When string `json:"when"`
	// Begin ends the prelude, and End goes on that empty line, so no line or column moves.
	Begin string `json:"begin"`
	End   string `json:"end"`
	// The IR must have GoodIR and lack BadIR, which are plain texts. BadText must match neither source nor header.
	GoodIR  string `json:"goodIR"`
	BadIR   string `json:"badIR"`
	BadText string `json:"badText"`
}

// afterHeaders finds the first empty line after the last #include that precedes any function's body. Should that line
// be in a comment or in a branch that is not taken, the pragma is never ended, which is an error.
const afterHeaders = `^([^{]*#[ \t]*include[^{]*?[^{\\\r]\r?\n)[ \t]*\r?\n`

// beginPruning refuses a kernel in a header, which would be dropped: its keywords become macros that are an error to
// expand. It also refuses a function that is called and never defined, and lets headers be without functions.
const beginPruning = `#if defined(kernel) || defined(__kernel)
#error
#endif
#pragma push_macro("kernel")
#pragma push_macro("__kernel")
#define kernel __has_feature()
#define __kernel __has_feature()
#pragma clang diagnostic error "-Wundefined-internal"
#pragma clang diagnostic ignored "-Wpragma-clang-attribute"
#pragma clang attribute genplay.push(__attribute__((internal_linkage)), apply_to = function)
`

const endPruning = `_Pragma("clang attribute genplay.pop") ` +
	`_Pragma("pop_macro(\"kernel\")") _Pragma("pop_macro(\"__kernel\")")`

// pruningFor is nil for C++, where linkage is part of names, and if more warnings are asked for, since some of those are
// about linkage.
func pruningFor(version string, flags []string) *Pruning {
	enablesWarnings := func(flag string) bool {
		return strings.HasPrefix(flag, "-W") && !strings.HasPrefix(flag, "-Wno-") && flag != "-Werror"
	}
	if baseVersions[version] != "" || slices.ContainsFunc(flags, enablesWarnings) {
		return nil
	}
	return &Pruning{
		When: afterHeaders, Begin: beginPruning, End: endPruning,
		// A file without kernels is a library, whose functions all count.
		GoodIR: " spir_kernel ",
		// An overloaded function with internal linkage has another name, which matters if it is one of Intel's.
		BadIR: "@_ZL",
		// A directive could see the macros of beginPruning.
		BadText: `def(ined?)?[ \t(]+(__)?kernel\b`,
	}
}

// Holds reports whether the IR of a pruned attempt counts. The texts are the source and the headers that clang read.
func (p *Pruning) Holds(ir string, texts []string) bool {
	return strings.Contains(ir, p.GoodIR) && !strings.Contains(ir, p.BadIR) &&
		!slices.ContainsFunc(texts, regexp.MustCompile(p.BadText).MatchString)
}

// PrunedInput is Input for s.Pruning, or "" if that does not apply to the source.
func (s Setup) PrunedInput(source string) string {
	if s.Pruning == nil || !strings.Contains(source, "include") {
		return ""
	}
	match := regexp.MustCompile(s.Pruning.When).FindStringSubmatch(source)
	if match == nil {
		return ""
	}
	start := match[1]
	s.End = s.Pruning.Begin + s.End
	return s.Input(start + s.Pruning.End + source[len(start):])
}
