package mesa

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
)

// slotsOf names every slot that a hull, domain or geometry shader has left, and gives counts as slots too.
func slotsOf(r *draw.Result) map[string]launch.Vec {
	slots := map[string]launch.Vec{}
	list := func(name string, values []launch.Vec) {
		for i, v := range values {
			slots[fmt.Sprint(name, " ", i)] = v
		}
	}
	vertex := func(name string, v draw.Vertex) {
		slots[name+" position"] = v.Position
		slots[name+" header"] = launch.Floats(0, float32(v.Header[1]), float32(v.Header[2]), floats(v.Header)[3])
		list(name+" clip distances", v.Clip[:])
		list(name+" attribute", v.Attributes)
	}
	for i, v := range r.Vertices {
		vertex(fmt.Sprint("vertex ", i), v)
	}
	for i, patch := range r.Patches {
		factors := []launch.Vec{{patch.Factors[0], patch.Factors[1]}, launch.Vec(patch.Factors[2:])}
		list(fmt.Sprint("patch ", i, " factors"), factors)
		list(fmt.Sprint("patch ", i, " constant"), patch.Constants)
		for j, point := range patch.Points {
			vertex(fmt.Sprint("patch ", i, " point ", j), point)
		}
	}
	for i, emitted := range r.Primitives {
		slots[fmt.Sprint("primitive ", i, " count")] = launch.Floats(float32(len(emitted)), 0, 0, 0)
		for j, v := range emitted {
			vertex(fmt.Sprint("primitive ", i, " vertex ", j), v.Vertex)
			if v.Cut {
				slots[fmt.Sprint("primitive ", i, " cut ", j)] = launch.Floats(1, 0, 0, 0)
			}
		}
	}
	return slots
}

func checkSameOutputs(t *testing.T, who string, result, reference *draw.Result) {
	t.Helper()
	got, want := slotsOf(result), slotsOf(reference)
	if len(want) < 10 {
		t.Fatalf("there are only %d outputs", len(want))
	}
	for _, side := range []map[string]launch.Vec{want, got} {
		for name := range side {
			if !areClose(got[name], want[name], tolerance) {
				t.Errorf("%s: %s is %v, want %v", who, name, floats(got[name]), floats(want[name]))
				return
			}
		}
	}
}

// clearPadding zeroes what Mesa's code writes beside a short vector, only to fill its slot.
func clearPadding(c *Case, stage program.StageKind, r *draw.Result) {
	if strings.Contains(c.Shaders[program.Domain], "isolines") {
		for i := range r.Patches {
			clear(r.Patches[i].Factors[:4]) // lines have only the last two
		}
	}
	vertices := slices.Clone(r.Vertices)
	for _, emitted := range slices.Concat(r.Primitives...) {
		vertices = append(vertices, emitted.Vertex)
	}
	for _, size := range []int{2, 3} {
		for _, attribute := range c.numbers(stage, `location = (\d+)\) out vec`+strconv.Itoa(size)) {
			for _, vertex := range vertices {
				clear(vertex.Attributes[attribute][size:])
			}
		}
	}
}

// wideHeaders leaves room for clip distances in every vertex, as Mesa does for separate programs.
const wideHeaders = `!{!"URBInfo", !{!"has64BVertexHeaderInput", i1 true}, !{!"has64BVertexHeaderOutput", i1 true}}`

// firstPatchLocation is that of a case's first patch constant. Mesa packs those, and we number them by location.
const firstPatchLocation = 8

// withoutPatchGap drops the patch constants that no variable has.
func withoutPatchGap(r *draw.Result) *draw.Result {
	for i := range r.Patches {
		r.Patches[i].Constants = r.Patches[i].Constants[firstPatchLocation:]
	}
	return r
}

func TestOtherStagesAgreeWithMesasCode(t *testing.T) {
	eachCase(t, "stages", func(t *testing.T, c *Case) {
		for _, compiled := range validated(t, c) {
			for _, theirs := range compiled.Shaders {
				t.Run(compiled.Target.Name+"/"+theirs.Name, func(t *testing.T) { checkStage(t, c, compiled, theirs) })
			}
		}
	})
}

func checkStage(t *testing.T, c *Case, compiled *Compiled, theirs *program.Kernel) {
	gpu, m := compiled.Target, must(c.Translate(theirs.Stage.Kind))(t)
	m.Draw.PatchConstants = append(make([]launch.Vec, firstPatchLocation), m.Draw.PatchConstants...)
	usual := build(t, m.IR, pipeline.Options{Target: gpu}, true)
	wide := build(t, withMetadata(m.IR, wideHeaders), pipeline.Options{Target: gpu}, false)
	run := func(p *program.Program, d *launch.Draw) *draw.Result {
		return must(sim.RunDraw(p, &launch.Launch{Draw: d}, sim.Options{}))(t).Result
	}
	want := run(&program.Program{Target: gpu, Kernels: []*program.Kernel{theirs}}, compiled.Draw)
	clearPadding(c, theirs.Stage.Kind, want)
	checkSameOutputs(t, "the interpreter", withoutPatchGap(interpret(t, m).Result), want)
	checkSameOutputs(t, "our code", withoutPatchGap(run(usual, m.Draw)), want)
	checkSameOutputs(t, "our code with wide headers", withoutPatchGap(run(wide, m.Draw)), want)
	// Mesa packs the built-ins of a control point, where ours have a vertex's header before them.
	if !strings.Contains(c.Shaders[program.Hull], "gl_out") {
		checkSameLayout(t, wide.Kernels[0].Stage, theirs.Stage)
	}
	checkURBMessages(t, gpu, wide.Kernels[0].Code)
}

// checkSameLayout compares the URB entries that two shaders read and write.
func checkSameLayout(t *testing.T, ours, theirs *program.Stage) {
	for _, entries := range [][2][]program.Varying{{ours.InputEntry, theirs.InputEntry}, {ours.OutputEntry, theirs.OutputEntry}} {
		// Inputs that a shader does not read may be left out of either list.
		for i := range min(len(entries[0]), len(entries[1])) {
			if a, b := entries[0][i], entries[1][i]; a != b && a != program.Unused && b != program.Unused {
				t.Errorf("our entry is %v, and Mesa's %v", entries[0], entries[1])
			}
		}
	}
	sizes := func(s *program.Stage, gap int) [3]int {
		return [...]int{len(s.OutputEntry), max(s.Patch.Constants-gap, 0), s.Geometry.ControlSlots}
	}
	if a, b := sizes(ours, firstPatchLocation), sizes(theirs, 0); a != b {
		t.Errorf("a vertex, the patch constants and the cut bits take %v slots, and in Mesa %v", a, b)
	}
}

var descriptorField = regexp.MustCompile(`Desc\[[\d:]+\] +(\w+) +(0x\w+)`)

// checkURBMessages has iga64 decode each URB descriptor, and compares that with what the simulator took it for.
func checkURBMessages(t *testing.T, gpu *target.Target, code []byte) {
	insts, _, err := gen.Decode(gpu, code)
	if err != nil {
		t.Fatal(err)
	}
	seen := map[gen.Message]bool{}
	for _, in := range insts {
		m := in.Message
		if !in.Op.IsSend() || m.Unit != gen.UnitURB || seen[m] {
			continue
		}
		seen[m] = true
		decoded := decodeURBMessage(t, gpu, m)
		if request := must(in.Request(gpu))(t); request != decoded {
			t.Errorf("iga64 reads %q as %q", request, decoded)
		}
	}
	if len(seen) == 0 {
		t.Error("there is no URB message")
	}
}

func decodeURBMessage(t *testing.T, gpu *target.Target, m gen.Message) gen.Request {
	args := []string{"-p=" + gpu.Platform, "-Xdsd", "urb", fmt.Sprintf("%#x", m.ExDesc), fmt.Sprintf("%#x", m.Desc)}
	if gpu.UnitInExDesc {
		args = []string{args[0], args[1], fmt.Sprintf("%#x", int(m.Src1Len)<<6|int(m.Unit)), args[4]}
	}
	fields := map[string]int{}
	for _, match := range descriptorField.FindAllSubmatch(oracle.Run(t, nil, oracle.Newest(t, "iga64", gpu), args...), -1) {
		fields[string(match[1])] = int(must(strconv.ParseInt(string(match[2]), 0, 32))(t))
	}
	const lscStore, lscFence, write, fence = 4, 31, 7, 9
	r := gen.Request{Kind: gen.MsgURB, Lanes: gpu.NativeWidth()}
	switch {
	case fields["Opcode"] == lscFence || fields["URBOpcode"] == fence:
		return gen.Request{Kind: gen.MsgURBFence}
	case gpu.AddressesURB:
		r.ByteAddress, r.Write = true, fields["Opcode"] == lscStore
		r.Offset, r.Count = fields["ImmediateOffset"], gen.URBCounts[fields["VecSize"]]
		return r
	}
	r.Write, r.Offset, r.Count = fields["URBOpcode"] == write, fields["GlobalUrbOffset"], fields["Rlen"]
	r.SlotOffsets, r.Masked = fields["PerSlotOffsetPresent"] == 1, fields["ChannelMaskEnable"] == 1
	if r.Write {
		r.Count = fields["Mlen"] + int(m.Src1Len) - 1 - fields["PerSlotOffsetPresent"] - fields["ChannelMaskEnable"]
	}
	return r
}
