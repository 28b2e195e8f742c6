// Package tuned is the kernels that people tune, each with a small launch: those of some libraries in Debian, and ours,
// which are written as a performance engineer would write them and not to suit any compiler.
package tuned

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
)

// Kernel is one program, with the launch of one of its kernels.
type Kernel struct {
	Name, Family string
	// HeldOut marks every third kernel of a family. Do not read their code or figures while changing the compiler:
	// they show whether a gain carries over to kernels that nobody looked at.
	HeldOut bool
	// Entry is the name of the kernel function.
	Entry string
	// AssumesWidth says that its result depends on the SIMD width, though it requires none.
	AssumesWidth bool

	source        func() (corpus.Source, error)
	global, local []int
	args          []arg
	// needs is the macro of an extension that it cannot do without.
	needs string
}

// family is kernels that do the same kind of work.
type family struct {
	name    string
	kernels []Kernel
}

// Families names the kinds of kernel.
func Families() (names []string) {
	for _, family := range families {
		names = append(names, family.name)
	}
	return names
}

// All lists the kernels, family by family.
func All() (all []Kernel) {
	for _, family := range families {
		for i, k := range family.kernels {
			k.Family, k.HeldOut = family.name, i%3 == 2
			if k.source == nil {
				k.source = ours(k.Name)
			}
			if k.Entry == "" {
				k.Entry = "k"
			}
			all = append(all, k)
		}
	}
	return all
}

// Source returns the program and its build options, downloading it on first use.
func (k *Kernel) Source() (corpus.Source, error) { return k.source() }

// Suits reports whether a GPU has the extensions that the kernel needs.
func (k *Kernel) Suits(t *target.Target) bool { return k.needs == "" || t.Macros("3.0")[k.needs] != "" }

// Launch makes the arguments, which are the same each time.
func (k *Kernel) Launch() *launch.Launch {
	l := &launch.Launch{Kernel: k.Entry, Global: k.global, Local: k.local}
	for i, a := range k.args {
		l.Args = append(l.Args, makeArg(a, rand.New(rand.NewPCG(uint64(i), 1))))
	}
	return l
}

// Tolerance is how far two right results may differ, relative to the larger of a value and 1.
func (k *Kernel) Tolerance(source corpus.Source) float64 {
	if slices.Contains(source.Options, relaxedMath) {
		return 2e-3 // OpenCL allows sin and cos an absolute error of 2^-11 there
	}
	return 1e-4
}

// arg is a [buffer], or a value: an int, a uint16 or a float64, which stands for a float.
type arg any

// buffer has random elements. Its floats have so few bits that sums of their products are exact in any order.
type buffer struct {
	element launch.Type
	count   int
}

func floats(count int) buffer { return buffer{launch.Float, count} }
func halves(count int) buffer { return buffer{launch.Half, count} }
func uints(count int) buffer  { return buffer{launch.UInt, count} }

func makeArg(a arg, random *rand.Rand) launch.Arg {
	value := func(t launch.Type, bits uint64) launch.Arg {
		return launch.Arg{Kind: launch.Value, Type: t, Data: t.Append(nil, bits)}
	}
	switch a := a.(type) {
	case int:
		return value(launch.Int, uint64(a))
	case uint16:
		return value(launch.UShort, uint64(a))
	case float64:
		return value(launch.Float, launch.Float.FloatBits(a))
	case buffer:
		var data []byte
		for range a.count {
			data = a.element.Append(data, randomBits(a.element, random))
		}
		return launch.Arg{Kind: launch.Buffer, Type: a.element, Data: data}
	}
	panic(fmt.Sprintf("an argument of type %T", a))
}

// randomBits gives any integer, or a float between -1 and 1.
func randomBits(t launch.Type, random *rand.Rand) uint64 {
	if !t.IsFloat() {
		return random.Uint64()
	}
	steps := 32
	if t == launch.Half {
		steps = 4
	}
	return t.FloatBits(float64(random.IntN(2*steps+1)-steps) / float64(steps))
}
