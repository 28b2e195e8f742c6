// Package randprog makes seeded random kernels, with launches, for comparing engines and passes.
//
// A kernel has no undefined behaviour and no race, and uses only operations whose results are exact,
// so any two correct executions give the same bytes. It keeps its variables in allocas, as clang
// does at -O0, which lets control flow be any graph at all; the compiler then makes the phis.
package randprog

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
)

// Options says what a kernel may contain.
type Options struct {
	Double bool
	// Divide allows quotients and roots of floats, which are exact only if the compiler is told to round them correctly.
	Divide bool
	// Tiles allows nests of counted loops over private arrays.
	Tiles bool
	// SubGroups allows shuffles and block reads. It excludes Tiles, whose loops would part the channels of a quad.
	SubGroups bool
	// Statements, if not 0, cuts the kernel short after so many, to shrink one that fails.
	Statements int
}

// Program is a kernel and a launch for it.
type Program struct {
	Source string
	Launch *launch.Launch
	// Statements counts those in the source.
	Statements int
}

const (
	inputBytes = 512
	// ownBytes is the size of the arrays that only one work-item uses, in each address space.
	ownBytes     = 64
	counterCount = 8
	maxGroupSize = 40
)

type generator struct {
	Options
	*rand.Rand
	entry, code strings.Builder
	names       int
	statements  int
	// types lists the scalar types that this kernel uses.
	types     []*ir.Type
	variables []variable
	// exits has the labels that a statement may jump forward to.
	exits     []string
	groupSize int
}

// variable is an alloca. A uniform one is only ever given values that all work-items share, though
// it still varies if they do not all give it them.
type variable struct {
	name    string
	t       *ir.Type
	uniform bool
}

// value is an operand, as text.
type value struct {
	text string
	t    *ir.Type
}

func (v value) String() string { return v.t.String() + " " + v.text }

// Generate returns the program for a seed.
func Generate(seed uint64, options Options) Program {
	g := &generator{Options: options, Rand: rand.New(rand.NewPCG(seed, 1))}
	g.groupSize = pick(g, 7, 16, 24, 33, maxGroupSize)
	if g.SubGroups {
		g.groupSize, g.Tiles = wholeSubGroups, false
	}
	g.chooseTypes()
	for range pick(g, 3, 5, 8, 8, 12, 12, 20, 48) {
		g.addVariable()
	}
	for range 1 + g.IntN(3) {
		g.sequence(pick(g, 1, 2, 2, 3))
		g.exchange()
	}
	outputBytes := g.writeResults()
	return Program{g.source(outputBytes), g.launch(outputBytes), g.statements}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) chooseTypes() {
	g.types = []*ir.Type{ir.I32, ir.I32, ir.I1}
	for _, t := range []*ir.Type{ir.I8, ir.I16, ir.I64, ir.Float} {
		if !g.oneIn(3) {
			g.types = append(g.types, t)
		}
	}
	for _, t := range []*ir.Type{ir.IntType(2 + g.IntN(62)), ir.IntType(pick(g, 65, 96, 128)), ir.Half, ir.Double} {
		if g.oneIn(4) && (t != ir.Double || g.Double) {
			g.types = append(g.types, t)
		}
	}
}

func (g *generator) anyType() *ir.Type {
	t := pick(g, g.types...)
	if g.oneIn(8) && t.Bits <= 64 {
		return ir.VectorType(t, pick(g, 2, 3, 4, 4, 8))
	}
	return t
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.code, "  "+format+"\n", args...) }

// emit adds an instruction whose result has type t.
func (g *generator) emit(t *ir.Type, format string, args ...any) value {
	v := value{g.name("%v"), t}
	g.line("%s = "+format, append([]any{v.text}, args...)...)
	return v
}

func (g *generator) alloca(t *ir.Type) string {
	name := g.name("%slot")
	fmt.Fprintf(&g.entry, "  %s = alloca %s\n", name, t)
	return name
}

func (g *generator) addVariable() {
	v := variable{t: g.anyType(), uniform: g.oneIn(3)}
	v.name = g.alloca(v.t)
	g.line("store %s, ptr %s", g.fromInput(v.t, v.uniform), v.name)
	g.variables = append(g.variables, v)
}

// writeResults stores every variable and own array in the work-item's part of the output, and returns that part's size.
func (g *generator) writeResults() (bytes int) {
	store := func(x value) {
		bytes = ir.AlignUp(bytes, min(x.t.Align(), 16))
		at := g.emit(nil, "getelementptr i8, ptr addrspace(1) %%results, i32 %d", bytes)
		g.line("store %s, ptr addrspace(1) %s, align %d", x, at.text, min(x.t.Align(), 16))
		bytes += x.t.Size()
	}
	for _, v := range g.variables {
		store(g.storable(g.emit(v.t, "load %s, ptr %s", v.t, v.name)))
	}
	whole := ir.VectorType(ir.I32, ownBytes/4)
	store(g.emit(whole, "load %s, ptr %%private, align 16", whole))
	store(g.emit(whole, "load %s, ptr addrspace(3) %%local, align 16", whole))
	g.line("ret void")
	return ir.AlignUp(bytes, 16)
}

const template = `%%pair = type { i8, i32, i16, i64 }

@table = internal addrspace(2) constant [%[1]d x i8] c"%[2]s", align 16
@locals = internal addrspace(3) global [%[3]d x [%[1]d x i8]] undef, align 16
@mailbox = internal addrspace(3) global [%[3]d x i32] undef, align 4

define spir_kernel void @random(ptr addrspace(1) align 16 %%out, ptr addrspace(1) %%in, ptr addrspace(1) align 16 %%scratch,
    ptr addrspace(1) align 4 %%counters, i32 %%a, i64 %%b, <4 x i16> %%c, ptr byval(%%pair) align 8 %%d) {
entry:
%[4]s  %%private = alloca [%[1]d x i8], align 16
  %%lid = call i32 @gen.local.id(i32 0)
  %%group = call i32 @gen.group.id(i32 0)
  %%first = mul i32 %%group, %[5]d
  %%id = add i32 %%first, %%lid
  %%results = getelementptr [%[6]d x i8], ptr addrspace(1) %%out, i32 %%id
  %%global = getelementptr [%[1]d x i8], ptr addrspace(1) %%scratch, i32 %%id
  %%local = getelementptr [%[1]d x i8], ptr addrspace(3) @locals, i32 %%lid
  call void @llvm.memcpy.p0.p2.i32(ptr align 16 %%private, ptr addrspace(2) align 16 @table, i32 %[1]d, i1 false)
  call void @llvm.memset.p3.i32(ptr addrspace(3) align 16 %%local, i8 7, i32 %[1]d, i1 false)
%[7]s}
`

func (g *generator) source(outputBytes int) string {
	var table strings.Builder
	for range ownBytes {
		fmt.Fprintf(&table, `\%02X`, g.IntN(256))
	}
	return fmt.Sprintf(template, ownBytes, &table, maxGroupSize, &g.entry, g.groupSize, outputBytes, &g.code)
}

func (g *generator) launch(outputBytes int) *launch.Launch {
	items := g.groupSize * pick(g, 1, 1, 2)
	random := func(kind launch.Kind, t launch.Type, size int) launch.Arg {
		data := make([]byte, size)
		for i := range data {
			data[i] = byte(pick(g, 0, 0xFF, g.IntN(256), g.IntN(256), g.IntN(256), g.IntN(256)))
		}
		return launch.Arg{Kind: kind, Type: t, Data: data}
	}
	return &launch.Launch{Global: []int{items}, Local: []int{g.groupSize}, Args: []launch.Arg{
		{Kind: launch.Buffer, Type: launch.UInt, Data: make([]byte, items*outputBytes)},
		random(launch.Buffer, launch.UInt, inputBytes),
		random(launch.Buffer, launch.UInt, items*ownBytes),
		random(launch.Buffer, launch.UInt, 4*counterCount),
		random(launch.Value, launch.UInt, 4),
		random(launch.Value, launch.ULong, 8),
		random(launch.Value, launch.UShort, 8),
		random(launch.Value, launch.UChar, 24),
	}}
}
