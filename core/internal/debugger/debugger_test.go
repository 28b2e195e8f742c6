package debugger

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/check"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/zebin/reader"
)

// mirror reverses a work-group's values through local memory, and stores those that are odd.
const mirror = `@tile = internal addrspace(3) global [32 x i32] undef
define spir_kernel void @mirror(ptr addrspace(1) %data) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %me = call i64 @_Z12get_local_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %data, i64 %i
  %mine = load i32, ptr addrspace(1) %p
  %to = getelementptr i32, ptr addrspace(3) @tile, i64 %me
  store i32 %mine, ptr addrspace(3) %to
  call void @_Z7barrierj(i32 1)
  %you = sub i64 31, %me
  %at = getelementptr i32, ptr addrspace(3) @tile, i64 %you
  %yours = load i32, ptr addrspace(3) %at
  %odd = trunc i32 %yours to i1
  br i1 %odd, label %write, label %done
write:
  %tripled = mul i32 %yours, 3
  store i32 %tripled, ptr addrspace(1) %p
  br label %done
done:
  ret void
}
declare i64 @_Z13get_global_idj(i32)
declare i64 @_Z12get_local_idj(i32)
declare void @_Z7barrierj(i32) convergent`

const loadLine, localStoreLine, barrierLine, multiplyLine, storeLine = 6, 8, 9, 16, 17

type session struct {
	*Debugger
	*testing.T
	now *Moment
}

func start(t *testing.T, source, launchJSON string) *session {
	t.Helper()
	u, p := pipelinetest.MustBuild(t, source, pipeline.Options{Target: target.TGLLP, SIMD: 16})
	l, err := launch.Parse([]byte(launchJSON))
	if err != nil {
		t.Fatal(err)
	}
	k := u.Kernels[len(u.Kernels)-1]
	l.Kernel = k.Name
	var origins []int32
	for _, origin := range k.Finished.Origins {
		origins = append(origins, origin.Line)
	}
	d, err := New(p, l, origins)
	if err != nil {
		t.Fatal(err)
	}
	return &session{d, t, &Moment{}}
}

func startMirror(t *testing.T, elements int) *session {
	t.Helper()
	values := make([]string, elements)
	for i := range values {
		values[i] = fmt.Sprint(100 + i)
	}
	return start(t, mirror, `{"global": [64], "local": [32], "args": [{"type": "int", "data": [`+strings.Join(values, ",")+`]}]}`)
}

var everything = View{Registers: &RegistersView{}, Memory: &MemoryView{Follow: true}}

func (s *session) move(m Move) *Moment {
	s.Helper()
	if m.Way != ToStep {
		m.Step = s.now.Step
	}
	moment, err := s.Go(m, everything)
	if err != nil {
		s.Fatal(err)
	}
	s.now = moment
	return moment
}

func (s *session) expect(what string, got, want any) {
	s.Helper()
	if !reflect.DeepEqual(got, want) {
		s.Errorf("at step %d %s is %v, want %v", s.now.Step, what, got, want)
	}
}

func (s *session) row(role string) Row {
	s.Helper()
	i := slices.IndexFunc(s.now.Operands, func(r Row) bool { return r.Role == role })
	if i < 0 {
		s.Fatalf("there is no %s among %+v", role, s.now.Operands)
	}
	return s.now.Operands[i]
}

func TestSteppingKeepsToAThreadAndComesBackTheSameWay(t *testing.T) {
	for _, way := range []Way{ByInstruction, ByLine} {
		s := startMirror(t, 64)
		path := []*Moment{s.move(Move{Way: ToThread, Who: &check.Who{Group: 1}})}
		for s.move(Move{Way: way}).Note == "" {
			s.expect("the thread", s.now.Place, "thread 0 of work-group [1]")
			if way == ByLine && s.now.Line == path[len(path)-1].Line {
				t.Errorf("a step by line stays on line %d", s.now.Line)
			}
			path = append(path, s.now)
		}
		if len(path) < 8 {
			t.Fatalf("the thread takes %d steps by %s", len(path), way)
		}
		s.move(Move{Way: ToStep, Step: path[len(path)-1].Step})
		for _, want := range slices.Backward(path[1 : len(path)-1]) {
			s.expect("the moment", s.move(Move{Way: way, Back: true}), want)
		}
	}
}

func TestBreakpointsStopOnceInEachThread(t *testing.T) {
	s := startMirror(t, 64)
	var places []string
	run := Move{Way: ToBreakpoint, BreakLines: []int32{barrierLine}}
	for s.move(run).Note == "" {
		places = append(places, fmt.Sprint(s.now.Group, s.now.Thread, s.now.Line))
	}
	s.expect("the list of stops", places, []string{"0 0 9", "0 1 9", "1 0 9", "1 1 9"})
	run.Back = true
	last := s.move(run)
	s.expect("the place", last.Place, "thread 1 of work-group [1]")
	s.expect("the place", s.move(Move{Way: ToBreakpoint, Back: true, BreakInstructions: []int{last.Index}}).Place,
		"thread 0 of work-group [1]")
	run.OneThread = true
	s.expect("the note", s.move(run).Note, "This is the thread's first instruction.")
}

func TestAMomentShowsTheMaskTheOperandsAndTheTokens(t *testing.T) {
	s := startMirror(t, 64)
	m := s.move(Move{Way: ToLine, Line: multiplyLine, Who: &check.Who{}})
	s.expect("channel 0", m.Channels[0], Channel{Name: "0", State: Active})
	s.expect("channel 1", m.Channels[1], Channel{Name: "1", State: Parked})
	s.expect("what is parked", m.Parked[0].Channels, "1, 3, 5, 7, 9, 11, 13, 15")
	s.expect("src0", s.row("src0").Cells[:3], []string{"131", "130", "129"})
	s.expect("what is read", s.row("src0").Read, uint32(0x5555))
	s.expect("the result", s.row("dst").Cells[2], "387")
	lit := slices.IndexFunc(m.Registers, func(r Register) bool { return slices.Contains(r.Cells, "131") && r.Read != nil })
	s.expect("the cells that are read", m.Registers[max(lit, 0)].Read, []int{0, 2, 4, 6})

	load := s.move(Move{Way: ToLine, Line: loadLine, Who: &check.Who{Group: 1, Item: 18}})
	s.expect("the channel", load.Channel, 2)
	s.expect("its work-item", load.Channels[2].Name, "50")
	s.expect("the offset", s.row("byte").Cells[2], "200")
	s.expect("the data", s.row("loads").Cells[2], "150")
	s.expect("the memory", []any{load.Memory.Name, load.Memory.Read[0], load.Memory.Cells[50]}, []any{"data", 48, "150"})

	m = s.move(Move{Way: ToLine, Line: localStoreLine, Who: &check.Who{Group: 1, Item: 18}})
	s.expect("the memory", []any{m.Memory.Name, m.Memory.Written[0]}, []any{"local memory", 16})
	for !slices.ContainsFunc(s.now.Tokens, func(token Token) bool { return token.Index == load.Index && token.Awaited }) {
		if s.move(Move{Way: ByInstruction, Back: true}).Step == load.Step {
			t.Fatal("nothing waits for the load")
		}
	}
}

// The second work-group finds nothing of what the first has left, and a step back takes a write away again.
func TestLocalMemoryIsUnknownUntilItIsWritten(t *testing.T) {
	s := startMirror(t, 64)
	s.move(Move{Way: ToBreakpoint})
	m := s.move(Move{Way: ToLine, Line: localStoreLine, Who: &check.Who{Group: 1, Item: 18}})
	s.expect("the first thread's element and the second's", m.Memory.Cells[15:17], []string{"147", "?"})
	s.expect("the store", []string{s.row("stores").Before[2], s.row("stores").Cells[2]}, []string{"?", "150"})
}

func TestAnElementLeadsToItsLastWrite(t *testing.T) {
	s := startMirror(t, 64)
	m := s.move(Move{Way: ToWrite, Memory: "argument 0", Offset: 4 * 52, Size: 4})
	s.expect("the line", m.Line, int32(storeLine))
	s.expect("the work-item", m.Channels[m.Channel].Name, "52")
	s.expect("the store", []string{s.row("stores").Before[m.Channel], s.row("stores").Cells[m.Channel]}, []string{"152", "429"})
	s.expect("the note", s.move(Move{Way: ToWrite, Memory: "argument 0", Offset: 4 * 53, Size: 4}).Note,
		"Nothing in this run changes that element.")
	s.expect("the step", s.now.Step, m.Step)
}

func TestRunningOnStopsAtTheFault(t *testing.T) {
	s := startMirror(t, 50)
	m := s.move(Move{Way: ToBreakpoint})
	s.expect("the place", []any{m.Line, m.Place}, []any{int32(loadLine), "thread 1 of work-group [1]"})
	s.expect("the fault", strings.HasPrefix(m.Fault, "out of bounds: read of 4 bytes at offset 200"), true)
	s.move(Move{Way: ToStep})
	s.expect("the moment", s.move(Move{Way: ToFault}), m)
}

func TestAPixelLeadsToTheThreadThatPaintedIt(t *testing.T) {
	const shader = `define void @flat() "genplay-stage"="pixel" {
  %z = call float @llvm.genx.GenISA.DCL.inputVec.f32(i32 2, i32 2)
  call void @llvm.genx.GenISA.OUTPUT.f32(float %z, float %z, float %z, float 1.0, i32 0, i32 0, i32 15)
  ret void
}`
	// The second triangle lies behind the first, and covers more.
	s := start(t, shader, `{"draw": {"size": [64, 64], "depthTest": true, "vertices": [
		[[-1, -1, 0.25, 1]], [[1, -1, 0.25, 1]], [[-1, 1, 0.25, 1]], [[-1, -1, 0.5, 1]], [[2, -1, 0.5, 1]], [[-1, 2, 0.5, 1]]]}}`)
	for _, c := range []struct {
		x, y             int
		triangle, colour string
	}{{9, 40, "triangle 0", "0.25"}, {41, 40, "triangle 1", "0.5"}} {
		m := s.move(Move{Way: ToPixel, X: c.x, Y: c.y})
		s.expect("the pixel", m.Channels[m.Channel].Name, fmt.Sprint(c.x, ",", c.y))
		s.expect("the triangle", strings.HasSuffix(m.Place, c.triangle), true)
		s.move(Move{Way: ToBreakpoint, OneThread: true})
		s.expect("the red that is written", s.row("src0").Cells[m.Channel], c.colour)
	}
	s.expect("the note", s.move(Move{Way: ToPixel, X: 63, Y: 63}).Note, "The shader does not run for pixel (63, 63).")
}

// Intel's code has instructions and messages that ours does not, and each must have a moment.
func TestEveryStepOfIntelsCodeCanBeShown(t *testing.T) {
	const source = `kernel void mix(global float *out, global uchar *bytes) {
  local float tile[32];
  int id = get_local_id(0);
  float table[8];
  for (int i = 0; i < 8; i++) table[i] = bytes[id + i] / (i + 1.0f);
  tile[id] = table[bytes[id] % 8];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (id % 3) out[id] = tile[31 - id] + convert_float((long)id * bytes[0] << 33 >> 33) + 40;
  atomic_inc((global int *)bytes + 15);
}`
	l, err := launch.Parse([]byte(`{"global": [32], "args": [{"type": "float", "count": 32}, {"type": "uchar", "count": 64}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, gpu := range []*target.Target{target.SKL, target.TGLLP, target.BMG} {
		p, err := reader.Read(corpus.Source{Text: []byte(source), Options: []string{"-cl-std=CL2.0"}}.NeedOcloc(t, gpu))
		if err != nil {
			t.Fatal(err)
		}
		d, err := New(p, l, nil)
		if err != nil {
			t.Fatal(err)
		}
		s := &session{d, t, &Moment{}}
		for step := range d.Outline().Last + 1 {
			for _, row := range s.move(Move{Way: ToStep, Step: step}).Operands {
				if row.Text == "" && len(row.Cells) != len(s.now.Channels) {
					t.Fatalf("%s: at step %d the row %+v does not fit the channels", gpu.Name, step, row)
				}
			}
		}
		m := s.move(Move{Way: ToWrite, Memory: "argument 0", Offset: 4 * 20, Size: 4})
		s.expect("the work-item on "+gpu.Name, m.Channels[m.Channel].Name, "20")
		s.expect("what it stores", s.row("stores").Cells[m.Channel], "40")
	}
}
