// Package openclc sets clang up to read OpenCL C as Intel's driver does for one GPU.
//
// Flags define the GPU's macros. The rest cannot be said in flags, and stands in a prelude before the
// source: it takes back what clang's own header defines for any SPIR target, and declares Intel's functions.
package openclc

import (
	"cmp"
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/option"
)

// Setup serves clang 14 or later. It is data, so that the page need ask for it only when an option changes:
// web/src/clang/setup.ts has the page's Input and Note.
type Setup struct {
	Flags []string `json:"flags"`
	// Prelude is put before the source, and End between the two.
	Prelude []Part `json:"prelude"`
	End     string `json:"end"`
	// Hints say what clang cannot know about its diagnostics.
	Hints   []Hint   `json:"hints"`
	Pruning *Pruning `json:"pruning,omitempty"`
}

// Hint is a note for some of clang's diagnostics. It takes the place of clang's own.
type Hint struct {
	// When is a regular expression for the message, alike in Go and JavaScript.
	When string `json:"when"`
	Note string `json:"note"`
}

// Part is some text of the prelude.
type Part struct {
	// When is a regular expression, alike in Go and JavaScript. A source that it does not match goes without the text.
	When string `json:"when"`
	Text string `json:"text"`
}

//go:embed intel.h
var intelFunctions string

// Versions lists those of OpenCL C to try in turn. Where none is asked for, Intel's driver reads 1.2. But most
// texts that need a later one come without their options, so 3.0 goes first.
func Versions(options option.Set) []string {
	if build, _ := option.ParseBuild(options.CLOptions); build.Version != "" {
		return []string{build.Version}
	}
	return []string{"3.0", "1.2"}
}

// baseVersions gives the OpenCL C on which each version of C++ for OpenCL builds.
var baseVersions = map[string]string{"C++": "2.0", "C++1.0": "2.0", "C++2021": "3.0"}

// For gives the set-up for a target and some valid options. The version counts only if those name none.
func For(t *target.Target, version string, options option.Set) Setup {
	build, _ := option.ParseBuild(options.CLOptions)
	version = cmp.Or(build.Version, version)
	macros := t.Macros(cmp.Or(baseVersions[version], version))
	// Reading the declarations takes longer than compiling a small kernel does.
	needsIntel := `intel_|sub_group|named_barrier|NamedBarrier_t|#\s*include`
	if strings.Contains(options.CLOptions, "intel_") || strings.Contains(options.CLOptions, "sub_group") {
		needsIntel = ""
	}
	flags := slices.Concat(languageFlags(version, macros), codeFlags(options, build))
	return Setup{
		Flags: flags,
		Prelude: []Part{
			// The line marker makes the prelude a system header, which has no warnings and no lines of the source.
			{"", "# 1 \"<built-in>\" 1 3\n" + undefineOthers(macros) + "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"},
			{needsIntel, intelFunctions},
			// This is the one spelling that has a body under C99's rule, and none under GNU's.
			{`\bextern\s+inline\b|\binline\s+extern\b`, "#define inline __attribute__((__unused__))\n"},
		},
		End:     "# 1 \"\" 2\n#line 1\n",
		Hints:   hintsFor(t),
		Pruning: pruningFor(version, flags),
	}
}

func languageFlags(version string, macros map[string]string) []string {
	// Under C99's rule an inline function that is not inlined would have no body.
	flags := []string{"-x", "cl", "-fgnu89-inline"}
	if baseVersions[version] != "" {
		flags = []string{"-x", "clcpp"}
	}
	flags = append(flags,
		"-cl-std=CL"+version, "--target=spir64", "-S", "-emit-llvm",
		"-gline-tables-only", "-fdebug-compilation-dir=.", "-cl-kernel-arg-info", "-fno-discard-value-names",
		// Drivers take a < b < c, and a pointer to another type, which are errors since clang 21 and 22.
		"-Wno-error=parentheses", "-Wno-error=incompatible-pointer-types",
		// One line for each diagnostic.
		"-fno-caret-diagnostics", "-fno-color-diagnostics",
		// Drivers do not define __GNUC__.
		"-fgnuc-version=0",
		"-Xclang", "-cl-ext="+languageOptions(macros),
	)
	for _, name := range slices.Sorted(maps.Keys(macros)) {
		flags = append(flags, "-D"+name+"="+macros[name])
	}
	return flags
}

func codeFlags(options option.Set, build option.Build) []string {
	// The work-items are the vector.
	flags := []string{"-O2", "-fno-vectorize", "-fno-slp-vectorize"}
	if options.NoOptimize || build.Sets("OptDisable") {
		flags = []string{"-O0"}
	}
	// Clang is not told that numbers are finite, and only the macros say so. It would fold x == -INFINITY, which
	// Intel's compiler keeps, and on which kernels such as ggml's rely under these options.
	isRelaxed := options.FastMath || build.Sets("FastRelaxedMath")
	if isRelaxed {
		flags = append(flags, "-cl-unsafe-math-optimizations", "-D__FAST_RELAXED_MATH__=1", "-D__FAST_MATH__=1")
	}
	if isRelaxed || build.Sets("FiniteMathOnly") {
		flags = append(flags, "-U__FINITE_MATH_ONLY__", "-D__FINITE_MATH_ONLY__=1")
	}
	isDirected := cmp.Or(options.Rounding, "nearest") != "nearest"
	isUnsafe := isRelaxed || build.Sets("UnsafeMathOptimizations")
	dividesExactly := options.CorrectlyRoundedDivSqrt || build.Sets("CorrectlyRoundedDivSqrt")
	if isDirected || isUnsafe && dividesExactly {
		// Clang is to leave floating-point operations as they are written. Otherwise it folds them as if they rounded to
		// nearest, and multiplies by a reciprocal in place of dividing. It ignores the first flag for SPIR without the second.
		flags = append(flags, "-frounding-math", "-Xclang", "-fexperimental-strict-floating-point")
	}
	for _, o := range build.Options {
		if o.Clang != "" {
			flags = append(flags, o.Clang+o.Value)
		}
	}
	// The source's own directory holds the headers that it names in angle brackets too.
	return append(flags, "-I.")
}

// extensionNames has the extensions that only some GPUs have, and a regular expression for the start of their names.
var extensionNames = [...]struct{ macro, names string }{
	{"cl_intel_subgroup_2d_block_io", `intel_sub_group_2d_block`},
	{"cl_intel_subgroup_extended_block_read", `intel_subgroup_block_read`},
	{"cl_intel_subgroup_buffer_prefetch", `intel_sub_group_block_prefetch`},
	{"cl_intel_media_block_io", `intel_sub_group_media_block`},
	{"cl_intel_subgroup_split_matrix_multiply_accumulate", `\w*_split_matrix_mad`},
	{"cl_intel_subgroup_matrix_multiply_accumulate_tf32", `intel_\w*(tf32|tfloat32)`},
	{"cl_intel_subgroup_matrix_multiply_accumulate", `\w*_matrix_mad`},
	{"cl_intel_bfloat16_conversions", `intel_convert_\w*bfloat16`},
	{"cl_khr_subgroup_named_barrier", `(\w*named_barrier|NamedBarrier_t)`},
}

// extensionHints names the GPUs that have a function which t lacks.
func extensionHints(t *target.Target) (hints []Hint) {
	const undeclared = `(undeclared identifier|declaration of function|unknown type name) '`
	for _, e := range extensionNames {
		has := func(gpu *target.Target) bool { return gpu.Macros("3.0")[e.macro] != "" }
		if !has(t) {
			note := t.Name + " lacks " + e.macro + ": choose " + diag.Alternatives(target.Names(has))
			hints = append(hints, Hint{When: undeclared + e.names, Note: note})
		}
	}
	const unknown = "either this GPU lacks the function's extension, or genplay lacks the function"
	return append(hints, Hint{When: undeclared + "intel_", Note: unknown})
}

func hintsFor(t *target.Target) []Hint {
	hints := []Hint{{
		When: `unknown type name '(template|class|namespace|using|constexpr)'`,
		Note: "for C++ for OpenCL, give the build option -cl-std=CLC++2021",
	}, {
		When: `'(__global__|__device__|threadIdx|blockIdx|(hip/hip|cuda)_runtime\.h)'`,
		Note: "this looks like CUDA or HIP: " + diag.PortingCUDA,
	}, {
		When: `'(sycl/sycl|CL/sycl)\.hpp' file not found`,
		Note: "this looks like SYCL: " + diag.BuildingSYCL,
	}, {
		When: `undeclared identifier 'gl_\w+'|unknown type name 'layout'`,
		Note: "this looks like GLSL: " + diag.ChoosingGLSL,
	}, {
		When: `undeclared identifier 'numthreads'|unknown type name '(cbuffer|\w*StructuredBuffer)'`,
		Note: "this looks like HLSL: " + diag.PortingShaders,
	}}
	hints = append(hints, extensionHints(t)...)
	if !t.HasDouble {
		others := target.Names(func(other *target.Target) bool { return other.HasDouble })
		hints = append(hints, Hint{When: "cl_khr_fp64", Note: t.Name + " has no double: choose " + diag.Alternatives(others)})
	}
	return hints
}

// Input is the text that clang is to read for a source. Its lines count as the source's do.
func (s Setup) Input(source string) string {
	var input strings.Builder
	for _, part := range s.Prelude {
		if regexp.MustCompile(part.When).MatchString(source) {
			input.WriteString(part.Text)
		}
	}
	// Clang passes over a byte-order mark only at the very start.
	return input.String() + s.End + strings.TrimPrefix(source, "\uFEFF")
}

// Note gives the hint for one of clang's messages, or "".
func (s Setup) Note(message string) string {
	for _, hint := range s.Hints {
		if regexp.MustCompile(hint.When).MatchString(message) {
			return hint.Note
		}
	}
	return ""
}

// tolerated lists what a source may use although no macro offers it. The first four are clang's own extensions, which
// take a pragma. Images on a GPU whose driver has none are compiled all the same, with a warning.
var tolerated = []string{
	"__cl_clang_bitfields", "__cl_clang_function_pointers", "__cl_clang_non_portable_kernel_param_types",
	"__cl_clang_variadic_functions", "cl_clang_storage_class_specifiers", "__opencl_c_images",
}

// languageOptions tells clang which types and syntax exist. Without cl_khr_fp64, for one, 0.1 is a float
// and double an error. Clang passes over the names that it does not know.
func languageOptions(macros map[string]string) string {
	options := []string{"-all"}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(macros)), tolerated) {
		if strings.HasPrefix(name, "cl_") || strings.HasPrefix(name, "__cl_") || strings.HasPrefix(name, "__opencl_c_") {
			options = append(options, "+"+name)
		}
	}
	return strings.Join(options, ",")
}

// clangsOwn lists the macros that some release of clang or its opencl-c-base.h defines for any
// SPIR target, whatever -cl-ext says, and that not every GPU has.
const clangsOwn = `__SPIR__ __IMAGE_SUPPORT__ __opencl_c_read_write_images cl_khr_subgroup_rotate
	cl_khr_kernel_clock __opencl_c_kernel_clock_scope_device __opencl_c_kernel_clock_scope_work_group
	__opencl_c_kernel_clock_scope_sub_group
	__opencl_c_ext_fp16_global_atomic_add __opencl_c_ext_fp16_local_atomic_add
	__opencl_c_ext_image_raw10_raw12 CLK_UNSIGNED_INT_RAW10_EXT CLK_UNSIGNED_INT_RAW12_EXT CLK_UNORM_INT_101010_2
	__opencl_c_ext_image_unorm_int_2_101010 __opencl_c_ext_image_unsigned_10x6_12x4_14x2`

func undefineOthers(macros map[string]string) string {
	var text strings.Builder
	for _, name := range slices.Concat(strings.Fields(clangsOwn), tolerated) {
		if macros[name] == "" {
			text.WriteString("#undef " + name + "\n")
		}
	}
	return text.String()
}
