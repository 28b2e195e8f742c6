// Package option declares the compiler's options.
//
// [All] is the only place where one is spelled. From it `make generate` writes [Set], whose tags are the command's
// flags and the keys of links, the table behind the page's menu, the types of genplay.mjs, and the manual's table.
package option

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

// Option describes one field of a [Set].
type Option struct {
	// Field is its name in Go, Key in links, demos and JavaScript, and Flag on the command line. None may ever change.
	Field, Key, Flag string
	Kind             Kind
	// Choices are the values of a Choice, and the first is the default. Noun says what one is, in an error.
	Choices []string
	Noun    string
	// Label is its title in the page's Options menu. One without a label is in the toolbar. In a link or a demo
	// such an option stands by itself, and the others are together under "options".
	Label string
	// Help is a sentence for every reader, and More follows it where there is room. Both may link to the manual.
	Help, More string
	// Item, if not empty, says that a Text is a list with commas, and shows the form of one item. Its flag may be repeated.
	Item string
}

// Kind is the type of an option's value. The zero value of each stands for the default.
type Kind string

// The kinds of option.
const (
	Switch Kind = "switch" // a bool
	Choice Kind = "choice" // a string, one of the option's Choices
	Width  Kind = "width"  // an int, one of Widths
	Size   Kind = "size"   // a [3]int
	GPU    Kind = "gpu"    // a string, the name of a target or of a device
	Text   Kind = "text"   // any string
)

// Widths are those that some GPU has.
var Widths = []int{8, 16, 32}

// All lists the options, in the order in which they are shown.
var All = []Option{
	{
		Field: "Target", Key: "target", Flag: "target", Kind: GPU,
		Help: "Compile for [this GPU](targets.md).",
	},
	{
		Field: "SIMD", Key: "simd", Flag: "simd", Kind: Width,
		Help: "Force a [SIMD width](code-generation.md#the-simd-width).",
		More: "By default the compiler chooses one for each kernel.",
	},
	{
		Field: "Kernel", Key: "kernel", Flag: "kernel", Kind: Text,
		Help: "Make code for this kernel alone.",
		More: "Metadata leaves out what it would take the others' code to know, or has `null` for it.",
	},
	{
		Field: "Calls", Key: "calls", Flag: "calls", Kind: Choice, Label: "Calls",
		Choices: []string{"auto", "inline", "subroutine", "stack"}, Noun: "way of making calls",
		Help: "Pick [how functions are called](code-generation.md#calls).",
		More: "That inlines all that it can. Recursive and indirect calls always use the stack, and `inline` refuses them.",
	},
	{
		Field: "Rounding", Key: "rounding", Flag: "rounding", Kind: Choice, Label: "Rounding",
		Choices: []string{"nearest", "up", "down", "zero"}, Noun: "rounding mode",
		Help: "Set the [rounding mode](built-ins.md#rounding-and-subnormal-modes) of arithmetic and conversions.",
	},
	{
		Field: "BinaryFormat", Key: "binaryFormat", Flag: "binary-format", Kind: Choice, Label: "Binary format",
		Choices: []string{"zebin", "patchtokens"}, Noun: "binary format",
		Help: "Reach [program-scope data](program-scope.md#pointers) through relocations, or from the bases of its buffers.",
		More: "A zebin file cannot hold patch tokens.",
	},
	{
		Field: "FastMath", Key: "fastMath", Flag: "fast-math", Kind: Switch, Label: "Fast math",
		Help: "Give each float operation all fast-math flags.",
	},
	{
		Field: "Mad", Key: "mad", Flag: "mad", Kind: Switch, Label: "Fuse products and sums",
		Help: "Let any `a * b + c` become one mad.",
	},
	{
		Field: "FlushDenormals", Key: "flushDenormals", Flag: "flush-denormals", Kind: Switch, Label: "Flush denormals",
		Help: "Treat subnormal floats and doubles as zero.",
	},
	{
		Field: "CorrectlyRoundedDivSqrt", Key: "correctlyRoundedDivSqrt", Flag: "correctly-rounded-div-sqrt",
		Kind: Switch, Label: "Exact division and sqrt",
		Help: "Round `float` [division and `sqrt`](built-ins.md#division-and-sqrt) correctly.",
	},
	{
		Field: "NoOptimize", Key: "noOptimize", Flag: "no-optimize", Kind: Switch, Label: "Optimizations off",
		Help: "Run only the passes that correct code needs.",
	},
	{
		Field: "LargeBuffers", Key: "largeBuffers", Flag: "large-buffers", Kind: Switch, Label: "Large buffers",
		Help: "Allow buffers of 4 GiB or more.",
		More: "Every address then has 64 bits.",
	},
	{
		Field: "LargeGRF", Key: "largeGRF", Flag: "large-grf", Kind: Switch, Label: "256 registers",
		Help: "Give each thread [256 registers](targets.md#256-registers), if the GPU can.",
		More: "Half as many threads then run at once.",
	},
	{
		Field: "TakeGlobalAddress", Key: "takeGlobalAddress", Flag: "take-global-address",
		Kind: Switch, Label: "Keep unused variables",
		Help: "Keep unused program-scope variables.",
		More: "The host may look them up.",
	},
	{
		Field: "Spec", Key: "spec", Flag: "spec", Kind: Text, Item: "ID=VALUE", Label: "Specialization constants",
		Help: "Give SPIR-V's [specialization constants](spirv.md#specialization-constants) their values, as in `1=16,2=0.5`.",
	},
	{
		Field: "ShaderStage", Key: "shaderStage", Flag: "stage", Kind: Choice, Label: "Shader stage",
		Choices: []string{"auto", "vertex", "tesscontrol", "tesseval", "geometry", "fragment", "compute"}, Noun: "shader stage",
		Help: "Compile GLSL as [this stage](glsl.md#the-stage).",
		More: "That goes by the file's extension, or else by the text. A `#pragma shader_stage` wins over all.",
	},
	{
		Field: "SubGroupSize", Key: "subGroupSize", Flag: "sub-group-size",
		Kind: Width, Label: "Sub-group size, for kernels that require none",
		Help: "Require this sub-group size of kernels that state none.",
	},
	{
		Field: "WorkGroupSize", Key: "workGroupSize", Flag: "work-group-size",
		Kind: Size, Label: "Work-group size, for kernels that require none",
		Help: "Require this work-group size of kernels that state none.",
	},
	{
		Field: "CLOptions", Key: "clOptions", Flag: "cl-options", Kind: Text, Label: "Build options",
		Help: "Take the [build options](opencl-c.md#build-options) that `clBuildProgram` would, such as `-D N=4 -cl-mad-enable`.",
	},
}

// Named returns the option with this Field, which must exist.
func Named(field string) *Option {
	return &All[slices.IndexFunc(All, func(o Option) bool { return o.Field == field })]
}

// Index returns the position of a value among the option's Choices.
func (o *Option) Index(value string) (int, error) {
	i := slices.Index(o.Choices, cmp.Or(value, o.Choices[0]))
	if i < 0 {
		return 0, fmt.Errorf("there is no %s named %q: the choices are %s", o.Noun, value, diag.List(o.Choices))
	}
	return i, nil
}

// InMenu reports whether the page has the option in its Options menu, and a link under "options".
func (o *Option) InMenu() bool { return o.Label != "" }

// Plain takes the links and backquotes out of a Help or a More.
func Plain(markdown string) string {
	for {
		before, rest, hasLink := strings.Cut(markdown, "](")
		if !hasLink {
			return strings.NewReplacer("[", "", "`", "").Replace(markdown)
		}
		_, after, _ := strings.Cut(rest, ")")
		markdown = before + after
	}
}
