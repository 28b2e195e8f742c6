// Package ufo finds launches for ufo's kernels, which come with none: sizes and integer arguments are
// tried until Intel's binary runs without a fault and changes a buffer.
package ufo

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
)

// Trial is a launch, and what Intel's binary makes of it.
type Trial struct {
	// Name gives the sizes and the integer argument.
	Name   string
	Launch *launch.Launch
	Intel  *sim.Outcome
}

// Trials yields each guess at a launch of k, or why it is no fair test.
func Trials(intel *program.Program, k *program.Kernel) iter.Seq2[Trial, error] {
	return func(yield func(Trial, error) bool) {
		for _, s := range shapes {
			l := s.launch(k)
			outcome, err := referenceRun(intel, l)
			if !yield(Trial{fmt.Sprint(s), l, outcome}, err) {
				return
			}
		}
	}
}

// shape is a guess at a launch.
type shape struct {
	global, local []int
	// integer is the value of every integer argument.
	integer int
}

// Rows are a multiple of 32 wide, so that no SIMD width puts two of them in one thread.
var shapes = []shape{
	{[]int{64, 6}, []int{32, 2}, 8}, {[]int{128}, []int{64}, 64}, {[]int{32, 4, 4}, []int{32, 2, 1}, 2},
	{[]int{64, 6}, []int{32, 2}, 1}, {[]int{64, 6}, []int{32, 1}, 64},
	{[]int{32, 32}, []int{32, 32}, 32}, {[]int{64}, []int{64}, 4},
	{[]int{64, 6}, []int{32, 2}, 0}, {[]int{1}, []int{1}, 4},
}

// imageSize has room for every shape's range.
var imageSize = []int{128, 32, 4}

// fixedIntegers gives the arguments that take only certain values.
var fixedIntegers = map[string]int{"o_sign": 1, "sgn": 1, "group_iterations": 1}

const (
	bufferElements = 1 << 15
	referenceSteps = 1 << 20
	// floatTolerance is relative to the larger of a value and 1, the scale of the inputs. It leaves
	// room for a chain of built-ins, each within OpenCL's bounds, and for fused multiplications.
	floatTolerance = 1e-4
)

// referenceRun returns what Intel's binary makes of a launch, or why the launch is no fair test.
func referenceRun(intel *program.Program, l *launch.Launch) (*sim.Outcome, error) {
	outcome, err := sim.Run(intel, l, sim.Options{GroupSteps: referenceSteps})
	if err != nil {
		return nil, err
	}
	for _, order := range []sim.Options{{Backward: true}, {Fused: true}} {
		order.GroupSteps = referenceSteps
		if other, err := sim.Run(intel, l, order); err != nil || SameBuffers(other.Result, outcome.Result) != nil {
			return nil, errors.New("its work-items race")
		}
	}
	changed := changedElements(l, outcome.Result)
	if changed == 0 {
		return nil, errors.New("no buffer changes")
	}
	// If one row reaches all that the whole range does, the rows are racing to do the same work.
	if len(l.Global) > 1 {
		row := *l
		row.Global, row.Local = l.Global[:1], l.Local[:1]
		alone, err := sim.Run(intel, &row, sim.Options{GroupSteps: referenceSteps})
		if err == nil && changedElements(l, alone.Result) == changed {
			return nil, errors.New("the kernel has one dimension")
		}
	}
	return outcome, nil
}

func changedElements(l *launch.Launch, result *launch.Result) (count int) {
	for arg, buffer := range result.Args {
		for i := 0; buffer != nil && i < len(buffer.Data)/buffer.Type.Size(); i++ {
			if buffer.Type.Bits(buffer.Data, i) != buffer.Type.Bits(l.Args[arg].Data, i) {
				count++
			}
		}
	}
	return count
}

func (s shape) launch(k *program.Kernel) *launch.Launch {
	l := &launch.Launch{Kernel: k.Name, Global: s.global, Local: s.local}
	for i, param := range k.Params {
		typ, known := launch.LookupType(strings.TrimRight(param.TypeName, "0123456789*"))
		if param.TypeName == "Label*" {
			typ = launch.Int
		} else if !known {
			typ = launch.Float // ufo's other structs are made of floats
		}
		random := rand.New(rand.NewPCG(uint64(i), 1))
		arg, count := launch.Arg{Kind: launch.Buffer, Type: typ}, bufferElements
		switch param.Space {
		case program.LocalSpace:
			arg, count = launch.Arg{Kind: launch.Local, LocalBytes: 16 << 10}, 0
		case program.SamplerSpace:
			arg, count = launch.Arg{Kind: launch.Sampler, Sampler: images.NewSampler(images.Clamp, true, false)}, 0
		case program.ImageSpace:
			shape, _ := images.ShapeInInfo(param.ImageType)
			arg.Kind, arg.Image, count = launch.Image, &launch.Layout{Size: imageSize[:shape.Coordinates()], Channels: "rgba"}, 4
			for _, size := range arg.Image.Size {
				count *= size
			}
		case program.ByValue:
			arg.Kind, count = launch.Value, param.Size/typ.Size()
		}
		for range count {
			// Floats have few bits, so that sums are exact in any order.
			bits := uint64(random.IntN(3))
			if typ.IsFloat() {
				bits = typ.FloatBits(float64(1+random.IntN(128)) / 64)
			} else if arg.Kind == launch.Value {
				bits = uint64(cmp.Or(fixedIntegers[param.Name], s.integer))
			}
			arg.Data = typ.Append(arg.Data, bits)
		}
		l.Args = append(l.Args, arg)
	}
	return l
}

// SameBuffers compares what a launch left with what Intel's binary made of it.
func SameBuffers(got, want *launch.Result) error { return SameWithin(floatTolerance, got, want) }

// SameWithin is [SameBuffers] with another tolerance for floats.
func SameWithin(tolerance float64, got, want *launch.Result) error {
	for arg, buffer := range want.Args {
		if buffer == nil {
			continue
		}
		typ := buffer.Type
		for i := range len(buffer.Data) / typ.Size() {
			a, b := typ.Bits(got.Args[arg].Data, i), typ.Bits(buffer.Data, i)
			if a == b {
				continue
			}
			if !typ.IsFloat() {
				return fmt.Errorf("argument %d, element %d: got %#x, and Intel's %#x", arg, i, a, b)
			}
			x, y := typ.Float(a), typ.Float(b)
			if near := math.Abs(x-y)/max(math.Abs(y), 1) <= tolerance; !near && typ.ULPs(a, b) != 0 {
				return fmt.Errorf("argument %d, element %d: got %v, and Intel's %v", arg, i, x, y)
			}
		}
	}
	return nil
}
