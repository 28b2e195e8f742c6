package option

// This file reads CLOptions: the string that clBuildProgram and zeModuleCreate take.

import (
	"fmt"
	"slices"
	"strings"
)

// Build is what a string of build options asks for.
type Build struct {
	// Version is what follows -cl-std=CL, such as "2.0" or "C++2021", or else empty.
	Version string
	// Options has them all, in their order.
	Options []BuildOption
}

// BuildOption is one option, with the value that is joined to it or follows it.
type BuildOption struct {
	// Words are as they were written, less their quotes.
	Words []string
	Value string
	// Clang is the flag that clang gets for it, if any. The value is joined to that.
	Clang string
	// Sets names the field of IGC's metadata that it sets, if any.
	Sets string
}

// The fields that stand for something else than a switch of IGC's compOpt.
const (
	SetsLargeGRF      = "forceTotalGRFNum"
	SetsRegularGRF    = "RegularGRF"
	SetsAutoGRF       = "AutoGRF"
	SetsLargeKernel   = "LargeGRFKernels"
	SetsRegularKernel = "RegularGRFKernels"
)

// OpenCLVersions are those that may follow -cl-std=CL.
var OpenCLVersions = []string{"1.0", "1.1", "1.2", "2.0", "3.0", "C++", "C++1.0", "C++2021"}

// buildRows lists the options that Intel's driver takes, by names that lack the prefixes in buildPrefixes. A name that
// ends in "=" takes a value, and an "=" within one names the value for which the row holds. The first match counts.
var buildRows = [...]struct{ names, clang, sets string }{
	{"denorms-are-zero", "", "DenormsAreZero"},
	{"fp32-correctly-rounded-divide-sqrt", "", "CorrectlyRoundedDivSqrt"},
	{"disable level=0 level=O0 O0", "", "OptDisable"},
	{"mad-enable", "-cl-mad-enable", "MadEnable"},
	{"no-signed-zeros", "-cl-no-signed-zeros", "NoSignedZeros"},
	{"finite-math-only", "", "FiniteMathOnly"},
	{"unsafe-math-optimizations", "-cl-unsafe-math-optimizations", "UnsafeMathOptimizations"},
	{"fast-relaxed-math", "", "FastRelaxedMath"},
	{"single-precision-constant", "-cl-single-precision-constant", ""},
	{"uniform-work-group-size", "-cl-uniform-work-group-size", ""},
	{"w", "-w", ""},
	{"greater-than-4GB-buffer-required", "", "GreaterThan4GBBufferRequired"},
	{"no-subgroup-ifp", "", "SubgroupIndependentForwardProgressRequired"},
	{"take-global-address", "", "EnableTakeGlobalAddress"},
	{"disableEUFusion", "", "DisableEUFusion"},
	{"256-GRF-per-thread large-register-file doubleGRF exp-register-file-size=256 reqd-eu-thread-count=4", "", SetsLargeGRF},
	{"128-GRF-per-thread exp-register-file-size=128 reqd-eu-thread-count=8", "", SetsRegularGRF},
	{"enable-auto-large-GRF-mode", "", SetsAutoGRF},
	{"large-grf-kernel=", "", SetsLargeKernel},
	{"regular-grf-kernel=", "", SetsRegularKernel},
	// These only permit, tune or instrument something that genplay does not do, or ask for what it always does.
	{`g gline-tables-only dwarf-column-info debug-info profiler s= x= triple= spir-std= std= dump-opt-llvm= igc_opts= Xfinalizer=
		O1 O2 O3 level= strict-aliasing kernel-arg-info match-sincospi create-library enable-link-options vc-codegen
		library-compilation exp-register-file-size= reqd-eu-thread-count= num-thread-per-eu=
		no-prera-scheduling disable-recompilation replace-global-offsets-by-zero
		use-32bit-ptr-arith force-disable-4GB-buffer has-buffer-offset-arg buffer-offset-arg-required
		force-global-mem-allocation no-local-to-generic disable-a64WA disable-sendwarwa no-fusedCallWA skip-fde
		disable-compaction poison-unsupported-fp64-kernels fp64-gen-emu fp64-gen-conv-emu static-profile-guided-trimming
		gtpin-rera gtpin-grf-info gtpin-scratch-area-size= kernel-debug-enable include-sip-csr include-sip-kernel-debug
		include-sip-kernel-local-debug`, "", ""},
}

var buildPrefixes = [...]string{"-cl-intel-", "-ze-intel-", "-cl-opt-", "-ze-opt-", "-cl-", "-ze-", "-"}

// MaxBuildBytes bounds the string, so that it fits on clang's command line everywhere.
const MaxBuildBytes = 1 << 16

// ParseBuild reads a string of build options. After an error it still gives all those that it could read.
func ParseBuild(text string) (b Build, err error) {
	if len(text) > MaxBuildBytes {
		return b, fmt.Errorf("the build options have %d bytes, and the limit is %d", len(text), MaxBuildBytes)
	}
	words, err := splitWords(text)
	for len(words) > 0 {
		o, fault := readBuildOption(words)
		words = words[len(o.Words):]
		if version, ok := strings.CutPrefix(strings.ToUpper(o.Words[0]), "-CL-STD=CL"); ok && fault == nil {
			b.Version = version
		}
		if err == nil {
			err = fault
		}
		b.Options = append(b.Options, o)
	}
	return b, err
}

// Sets reports whether some option sets this field.
func (b Build) Sets(field string) bool {
	return slices.ContainsFunc(b.Options, func(o BuildOption) bool { return o.Sets == field })
}

// readBuildOption reads the first word, and the second if that is its value.
func readBuildOption(words []string) (BuildOption, error) {
	word := words[0]
	o := BuildOption{Words: words[:1]}
	takeNext := func() error {
		if len(words) == 1 || words[1] == "" {
			return fmt.Errorf("the build option %s needs a value", word)
		}
		o.Words, o.Value = words[:2], words[1]
		return nil
	}
	switch flag := word[:min(2, len(word))]; {
	case flag == "-D" || flag == "-U" || flag == "-I":
		o.Value = word[2:]
		if o.Value == "" {
			if err := takeNext(); err != nil {
				return o, err
			}
		}
		// Clang hands such a value to its front end as a word of its own, where @NAME stands for the flags in a file.
		if o.Value[0] == '@' {
			return o, fmt.Errorf("the value of the build option %s cannot start with @: clang would read that file", flag)
		}
		o.Clang = flag
		return o, nil
	case flag == "-W" && !strings.Contains(word, ","): // with a comma, it would pass flags on to another tool
		o.Clang = word
		return o, nil
	case strings.HasPrefix(word, "-cl-std="):
		version, ok := strings.CutPrefix(strings.ToUpper(word), "-CL-STD=CL")
		if !ok || !slices.Contains(OpenCLVersions, version) {
			return o, fmt.Errorf("%s names no version of OpenCL C: they are CL%s", word, strings.Join(OpenCLVersions, ", CL"))
		}
		return o, nil
	}
	name, value, isJoined := strings.Cut(withoutPrefix(word), "=")
	o.Value = value
	if !isJoined && findBuildRow(name+"=") >= 0 {
		if err := takeNext(); err != nil {
			return o, err
		}
	}
	row := findBuildRow(name)
	if isJoined || o.Value != "" {
		row = findBuildRow(name+"="+o.Value, name+"=")
	}
	switch {
	case !strings.HasPrefix(word, "-"):
		return o, fmt.Errorf("%q is no build option: put double quotes round a value that has spaces", word)
	case row < 0:
		return o, fmt.Errorf("there is no build option %s", word)
	}
	o.Clang, o.Sets = buildRows[row].clang, buildRows[row].sets
	return o, nil
}

func withoutPrefix(word string) string {
	for _, prefix := range buildPrefixes {
		if name, ok := strings.CutPrefix(word, prefix); ok {
			return name
		}
	}
	return word
}

// findBuildRow gives the first row that has one of these names, or -1.
func findBuildRow(names ...string) int {
	for i, row := range &buildRows {
		for name := range strings.FieldsSeq(row.names) {
			if slices.Contains(names, name) {
				return i
			}
		}
	}
	return -1
}

// splitWords splits as Intel's driver does. Double quotes hold spaces, and a backslash escapes a double quote, a space
// or itself. Single quotes stay, as in -DC='x'; only round a whole word, as -igc_opts has them, do they hold spaces.
func splitWords(text string) (words []string, err error) {
	const spaces = " \t\r\n\x00"
	for text = strings.TrimLeft(text, spaces); text != ""; text = strings.TrimLeft(text, spaces) {
		var word []byte
		var quote byte
		if text[0] == '\'' {
			quote, text = '\'', text[1:]
		}
		for ; text != "" && (quote != 0 || strings.IndexByte(spaces, text[0]) < 0); text = text[1:] {
			switch char := text[0]; {
			case char == '\\' && len(text) > 1 && strings.IndexByte(`"\ `, text[1]) >= 0:
				text = text[1:]
				word = append(word, text[0])
			case char == quote:
				quote = 0
			case char == '"' && quote == 0:
				quote = char
			default:
				word = append(word, char)
			}
		}
		if quote != 0 {
			err = fmt.Errorf("the build options have a %c that is never closed", quote)
		}
		words = append(words, string(word))
	}
	return words, err
}

// JoinBuild spells words as a string of build options.
func JoinBuild(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if word == "" || word[0] == '\'' || strings.ContainsAny(word, " \t\r\n\"\\") {
			quoted[i] = `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
		}
	}
	return strings.Join(quoted, " ")
}
