package sim

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/randprog"
)

// stateOf describes all that a thread can see as it issues an instruction.
func stateOf(e *Issue) string {
	t := e.Thread.t
	registers := t.allRegisters()
	parts := [][]byte{registers.data, registers.undefined}
	for _, block := range e.Thread.OwnMemory() {
		own, _ := t.areaOf(block)
		parts = append(parts, own.Data, own.undefined)
	}
	for _, block := range t.memory.Blocks() {
		parts = append(parts, block.Data)
	}
	var sums []uint32
	for _, part := range parts {
		sums = append(sums, crc32.ChecksumIEEE(part))
	}
	pixel, _ := e.Thread.Pixel(5)
	return fmt.Sprintln(t.group.id, t.group.serial, t.index, t.slot, t.pc, e.Enabled, t.active, t.called, t.parked, t.depth,
		e.Thread.Tokens(), t.group.barriers[0], t.opensAt[0], e.Thread.Place(), pixel, sums)
}

// sampler notes the state at some steps of a straight run.
type sampler struct {
	recorder
	states map[int64]string
}

func (*sampler) StartGroup([3]int) {}
func (*sampler) Access(*Access)    {}
func (*sampler) Sync(*Sync)        {}

func (s *sampler) Issue(e *Issue) {
	if _, wanted := s.states[e.Step]; wanted {
		s.states[e.Step] = stateOf(e)
	}
}

// checkReplays jumps about in a recording, and compares each moment with that of a straight run.
func checkReplays(t *testing.T, p *program.Program, l *launch.Launch) *Recording {
	t.Helper()
	r, err := Record(p, l)
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, uint64(r.End)))
	steps := []int64{r.End - 1, r.First}
	for range 12 {
		step := r.First + random.Int64N(r.End-r.First)
		steps = append(steps, step, max(step-1, r.First), r.StretchAt(step).Start, r.StretchAt(step).End-1)
	}
	straight := sampler{states: map[int64]string{}}
	for _, step := range steps {
		straight.states[step] = ""
	}
	if options := (Options{Listeners: []Listener{&straight}}); l.Draw != nil {
		_, err = RunDraw(p, l, options)
	} else {
		_, err = Run(p, l, options)
	}
	if fault, _ := errors.AsType[*Fault](err); (fault == nil) != (r.Fault == nil) || fault != nil && *fault != *r.Fault {
		t.Errorf("the recording ends with %v, and the run with %v", r.Fault, err)
	}
	for _, step := range steps {
		var got string
		r.Approach(step)
		// Running on for a while leaves something to be undone.
		r.Play(step, step+random.Int64N(300)+1, Watcher{Issue: func(e *Issue) bool {
			if e.Step == step {
				got = stateOf(e)
			}
			return true
		}})
		if want := straight.states[step]; got != want || want == "" {
			t.Fatalf("at step %d of %d a replay has\n%sand a straight run\n%s", step, r.End, got, want)
		}
	}
	return r
}

func compile(t *testing.T, source string, gpu *target.Target) *program.Program {
	t.Helper()
	u, fault := pipeline.Compile(source, pipeline.Options{Target: gpu})
	if fault != nil {
		t.Fatal(fault)
	}
	p, fault := u.Program()
	if fault != nil {
		t.Fatal(fault)
	}
	return p
}

// busyKernel has barriers, local and private memory, atomics, recursion and printf, in a loop.
const busyKernel = `@tile = internal addrspace(3) global [64 x i32] undef
@format = internal addrspace(2) constant [4 x i8] c"%d\0A\00"
define spir_func i32 @gcd(i32 %a, i32 %b) {
  %found = icmp eq i32 %b, 0
  br i1 %found, label %done, label %again
again:
  %rest = urem i32 %a, %b
  %deeper = call spir_func i32 @gcd(i32 %b, i32 %rest)
  %more = add i32 %deeper, 1
  ret i32 %more
done:
  ret i32 %a
}
define spir_kernel void @busy(ptr addrspace(1) %out, ptr addrspace(1) %view, i32 %rounds) {
entry:
  %id = call i64 @_Z13get_global_idj(i32 0)
  %me = call i64 @_Z12get_local_idj(i32 0)
  %you = sub i64 63, %me
  %mine = getelementptr i32, ptr addrspace(3) @tile, i64 %me
  %yours = getelementptr i32, ptr addrspace(3) @tile, i64 %you
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %ticket = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic
  %gcd = call spir_func i32 @gcd(i32 %ticket, i32 360)
  store i32 %gcd, ptr addrspace(3) %mine
  call void @_Z7barrierj(i32 1)
  %got = load i32, ptr addrspace(3) %yours
  call void @_Z7barrierj(i32 1)
  %wide = mul i64 %id, 37
  %p = getelementptr i32, ptr addrspace(1) %view, i64 %wide
  store i32 %got, ptr addrspace(1) %p
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %loop, label %end
end:
  %printed = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %got)
  ret void
}
declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z12get_local_idj(i32)
declare void @_Z7barrierj(i32) convergent
declare i32 @printf(ptr addrspace(2), ...)`

func busyLaunch(t *testing.T, elements, rounds int) *launch.Launch {
	t.Helper()
	l, err := launch.Parse(fmt.Appendf(nil, `{"global": [192], "local": [64], "args": [{"type": "int", "count": %d},
		{"same": 0, "offset": 64}, {"type": "int", "value": %d}]}`, elements, rounds))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAReplayHasTheStateOfAStraightRun(t *testing.T) {
	for _, gpu := range []*target.Target{target.SKL, target.TGLLP, target.BMG} {
		p := compile(t, busyKernel, gpu)
		if r := checkReplays(t, p, busyLaunch(t, 8000, 12)); r.Fault != nil || len(r.checkpoints) < 4 {
			t.Errorf("%s: %d checkpoints, and the fault %v", gpu.Name, len(r.checkpoints), r.Fault)
		}
		if r := checkReplays(t, p, busyLaunch(t, 6000, 12)); r.Fault == nil || r.Fault.Group[0] != 2 {
			t.Errorf("%s: a short buffer gives the fault %v", gpu.Name, r.Fault)
		}
	}
	stuck := strings.Replace(busyKernel, "%next, %rounds", "%next, %gcd", 1)
	if r := checkReplays(t, compile(t, stuck, target.TGLLP), busyLaunch(t, 8000, 0)); r.Fault == nil {
		t.Error("a barrier that some threads leave out gives no fault")
	}
	for seed := range uint64(4) {
		random := randprog.Generate(seed, randprog.Options{})
		checkReplays(t, compile(t, random.Source, target.BMG), random.Launch)
	}
}

func TestAReplayOfAnImageKernelHasItsPixels(t *testing.T) {
	const source = `define spir_kernel void @paint(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %image) {
  %x = call i64 @_Z13get_global_idj(i32 0)
  %y = call i64 @_Z13get_global_idj(i32 1)
  %column = trunc i64 %x to i32
  %row = trunc i64 %y to i32
  %half = insertelement <2 x i32> poison, i32 %column, i32 0
  %at = insertelement <2 x i32> %half, i32 %row, i32 1
  %colour = insertelement <4 x i32> zeroinitializer, i32 %row, i32 0
  call void @_Z12write_imagei14ocl_image2d_woDv2_iDv4_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1) %image,
    <2 x i32> %at, <4 x i32> %colour)
  ret void
}
declare i64 @_Z13get_global_idj(i32)
declare void @_Z12write_imagei14ocl_image2d_woDv2_iDv4_i(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 1), <2 x i32>, <4 x i32>)`
	l, err := launch.Parse([]byte(`{"global": [128, 128], "args": [{"type": "int", "image": [128, 128]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	if r := checkReplays(t, compile(t, source, target.TGLLP), l); r.Fault != nil || len(r.checkpoints) < 3 {
		t.Errorf("%d checkpoints, and the fault %v", len(r.checkpoints), r.Fault)
	}
}

func TestAReplayOfADrawHasTheStateOfAStraightRun(t *testing.T) {
	p, l := handMadeDraw(t, "", "")
	l.Draw.Size = [2]int{200, 150}
	l.Draw.Vertices = slices.Concat(l.Draw.Vertices, l.Draw.Vertices)
	l.Kernel = "ps"
	if r := checkReplays(t, p, l); r.First != 5 || len(r.checkpoints) < 4 {
		t.Errorf("the pixel shader starts at step %d, and has %d checkpoints", r.First, len(r.checkpoints))
	}
	for _, kind := range []program.StageKind{program.Vertex, program.Hull, program.Domain, program.Geometry, program.Pixel} {
		random := randprog.Shaders(1, kind)
		checkReplays(t, compile(t, random.Source, target.TGLLP), random.Launch)
	}
}

func TestALongRecordingStaysSmall(t *testing.T) {
	const loop = `mov (16|M0) r20.0<1>:d 0:w
		Head:
		add (16|M0) r20.0<1>:d r20.0<8;8,1>:d 1:w {@1}
		cmp (16|M0) (ne)f0.0 null<1>:d r20.0<8;8,1>:d 25000:w {@1}
		(f0.0) while (16|M0) Head`
	r, err := Record(assemble(t, target.TGLLP, loop), oneGroup(1024))
	if err != nil || r.Fault != nil {
		t.Fatal(err, r.Fault)
	}
	if r.End < 3_000_000 || len(r.checkpoints) > maxCheckpoints+1 || r.SavedBytes() > maxSavedBytes+2*r.journal.pageBytes {
		t.Errorf("%d steps take %d checkpoints of %d bytes", r.End, len(r.checkpoints), r.SavedBytes())
	}
	if r.interval == firstInterval {
		t.Error("no checkpoint was dropped")
	}
}

func TestDroppedAndNearbyCheckpointsChangeNoMoment(t *testing.T) {
	p, l := compile(t, busyKernel, target.TGLLP), busyLaunch(t, 8000, 60)
	r, err := Record(p, l)
	if err != nil {
		t.Fatal(err)
	}
	stateAt := func(step int64) (state string) {
		r.Approach(step)
		r.Play(step, step+1, Watcher{Issue: func(e *Issue) bool {
			state = stateOf(e)
			return false
		}})
		return state
	}
	var want []string
	for part := range int64(24) {
		want = append(want, stateAt(r.End-1-r.End/24*part))
	}
	r.drop(func(int) bool { return true })
	for part := range int64(24) {
		if step := r.End - 1 - r.End/24*part; stateAt(step) != want[part] {
			t.Fatalf("step %d has changed to %s from %s", step, stateAt(step), want[part])
		}
	}
	if len(r.nearby) != maxNearby || len(r.checkpoints) != maxNearby+2 {
		t.Errorf("%d steps have %d checkpoints, of which %d are nearby", r.End, len(r.checkpoints), len(r.nearby))
	}
}
