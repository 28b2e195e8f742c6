package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/corpus"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// ufo's kernels come with no launches, so one is sought for each: sizes and integer arguments are
// tried until Intel's binary runs without a fault and changes a buffer. Ours must then agree.

// shape is a guess at a launch.
type shape struct {
	global, local []int
	// integer is the value of every integer argument.
	integer int
}

// Rows are a multiple of 32 wide, so that no SIMD width puts two of them in one thread.
var shapes = []shape{
	{[]int{64, 6}, []int{32, 2}, 8}, {[]int{128}, []int{64}, 64}, {[]int{32, 4, 4}, []int{32, 2, 1}, 2},
	{[]int{64, 6}, []int{32, 2}, 1}, {[]int{64, 6}, []int{32, 1}, 64}, {[]int{32, 32}, []int{32, 32}, 32}, {[]int{64}, []int{64}, 4},
	{[]int{64, 6}, []int{32, 2}, 0}, {[]int{1}, []int{1}, 4},
}

// imageSize has room for every shape's range.
var imageSize = []int{128, 32, 4}

// fixedIntegers gives the arguments that take only certain values.
var fixedIntegers = map[string]int{"o_sign": 1, "sgn": 1, "group_iterations": 1}

const (
	bufferElements = 1 << 15
	referenceSteps = 1 << 20
	// launchesPerKernel is how many valid launches are compared.
	launchesPerKernel = 2
	// floatTolerance is relative to the larger of a value and 1, the scale of the inputs. It leaves
	// room for a chain of built-ins, each within OpenCL's bounds, and for fused multiplications.
	floatTolerance = 1e-4
)

func runUFO(r row, path string) (verdicts []verdict) {
	name := filepath.Base(path)
	source, err := corpus.Read(path)
	if err != nil {
		return []verdict{failure(err)}
	}
	intel, err := ocloc.build(source, r.target)
	if _, refused := errors.AsType[*corpus.Refusal](err); refused {
		return nil // a header, or a template that ufo completes at run time
	}
	if err != nil {
		return []verdict{{name: name, status: failed, detail: err.Error()}}
	}
	for _, k := range intel.Kernels {
		v := compareWithIntel(r, source, intel, k)
		v.name = name + ": " + k.Name
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func compareWithIntel(r row, source corpus.Source, intel *program.Program, k *program.Kernel) verdict {
	r.compiler.kernel = k.Name
	ours, err := r.compiler.build(source, r.target)
	if err != nil {
		return buildVerdict(err)
	}
	if usesSampler(r.target, ours.Kernels[0]) && !usesSampler(r.target, k) {
		// edge.cl adds them to a variable that it never initializes.
		return verdict{status: disputed, reason: "Intel's binary leaves out the reads of an image"}
	}
	v := verdict{status: unsupported, reason: "no valid launch"}
	valid := 0
	for _, s := range shapes {
		l := s.launch(k)
		want, err := referenceRun(intel, l)
		if err != nil {
			v.detail = err.Error()
			continue
		}
		if err := runBothWays(ours, l, func(got *launch.Result) error { return sameBuffers(got, want) }); err != nil {
			if skipsBarrier(r.compiler, source, l) {
				continue
			}
			return failure(fmt.Errorf("with %v: %w", s, err))
		}
		if v, valid = (verdict{}), valid+1; valid == launchesPerKernel {
			break
		}
	}
	return v
}

// skipsBarrier reports whether a launch makes some work-items return before a barrier, which OpenCL
// leaves undefined. Hardware counts threads, so only the interpreter can tell.
func skipsBarrier(c compiler, source corpus.Source, l *launch.Launch) bool {
	text, err := source.Clang(c.clang, c.level)
	if err != nil {
		return false
	}
	u, fault := pipeline.Optimize(string(text), []*pipeline.Pass{pipeline.Lookup("link-builtins")}, pipeline.Options{Target: target.Default})
	if fault != nil {
		return false
	}
	_, err = interp.Run(u.Module, l, interp.Options{})
	return err != nil && strings.Contains(err.Error(), "without reaching this barrier")
}

// usesSampler looks at code that build has decoded once already.
func usesSampler(t *target.Target, k *program.Kernel) bool {
	code, _, _ := gen.Decode(t, k.Code)
	return slices.ContainsFunc(code, func(in gen.Inst) bool { return in.Op.IsSend() && in.Message.Unit == gen.UnitSampler })
}

// referenceRun returns what Intel's binary makes of a launch, or why the launch is no fair test.
func referenceRun(intel *program.Program, l *launch.Launch) (*launch.Result, error) {
	outcome, err := sim.Run(intel, l, sim.Options{GroupSteps: referenceSteps})
	if err != nil {
		return nil, err
	}
	for _, order := range []sim.Options{{Backward: true}, {Fused: true}} {
		order.GroupSteps = referenceSteps
		if other, err := sim.Run(intel, l, order); err != nil || sameBuffers(other.Result, outcome.Result) != nil {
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
		if alone, err := sim.Run(intel, &row, sim.Options{GroupSteps: referenceSteps}); err == nil && changedElements(l, alone.Result) == changed {
			return nil, errors.New("the kernel has one dimension")
		}
	}
	return outcome.Result, nil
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

func sameBuffers(got, want *launch.Result) error {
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
			if near := math.Abs(x-y)/max(math.Abs(y), 1) <= floatTolerance; !near && typ.ULPs(a, b) != 0 {
				return fmt.Errorf("argument %d, element %d: got %v, and Intel's %v", arg, i, x, y)
			}
		}
	}
	return nil
}
