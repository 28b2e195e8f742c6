package panels

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
)

// panelOf asks for one panel, and reads its data back as the page would.
func panelOf[Data any](t *testing.T, name string, r request) Data {
	t.Helper()
	r.Panels = []string{name}
	requestJSON, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	var reply struct {
		Diagnostics []core.Diagnostic
		Output      *struct{ Panels map[string]Data }
	}
	if err := json.Unmarshal(new(Session).Call("panels", requestJSON), &reply); err != nil || reply.Output == nil {
		t.Fatal(err, reply.Diagnostics)
	}
	return reply.Output.Panels[name]
}

func example(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../web/examples", name+".ll"))
	if err != nil {
		text, err = os.ReadFile(filepath.Join("../testdata/dialect", name+".ll"))
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// originOf is the source line of the first line that holds some text.
func originOf(t *testing.T, code paneldata.TiedText, part string) int32 {
	t.Helper()
	lines := strings.Split(code.Text, "\n")
	i := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, part) })
	if i < 0 || len(lines) != len(code.Origins) {
		t.Fatalf("want %q and %d lines in\n%s", part, len(code.Origins), code.Text)
	}
	return code.Origins[i]
}

// crowded keeps n loaded values alive at once. They are loaded from line 4 on.
func crowded(n int) string {
	var text strings.Builder
	text.WriteString(`define spir_kernel void @crowded(ptr addrspace(1) %base) {
  %i = call i64 @_Z13get_global_idj(i32 0)
  %p = getelementptr i32, ptr addrspace(1) %base, i64 %i
`)
	for i := range n {
		fmt.Fprintf(&text, "  %%x%d = load volatile i32, ptr addrspace(1) %%p\n", i)
	}
	for i := range n {
		fmt.Fprintf(&text, "  store volatile i32 %%x%d, ptr addrspace(1) %%p\n", i)
	}
	return text.String() + "  ret void\n}\ndeclare i64 @_Z13get_global_idj(i32)"
}

func valuesOf(figures []paneldata.Figure, name string) (values []float64) {
	for _, value := range figures[slices.IndexFunc(figures, func(f paneldata.Figure) bool { return f.Name == name })].Values {
		if value != nil {
			values = append(values, *value)
		}
	}
	return values
}

func TestVISAIsTiedToTheSource(t *testing.T) {
	if line := originOf(t, panelOf[paneldata.TiedText](t, "visa", request{Source: twoKernels}), "xor "); line != 2 {
		t.Errorf("the xor comes from line %d", line)
	}
}

func TestALongTextIsCutAtALine(t *testing.T) {
	const lines = paneldata.MaxTextBytes / 4
	cut := paneldata.TiedText{Text: strings.Repeat("1234567\n", lines), Origins: make([]int32, lines)}.Capped()
	if kept := strings.Count(cut.Text, "\n") + 1; kept != lines/2 || len(cut.Origins) != kept || cut.Omitted != lines-kept {
		t.Errorf("kept %d lines and %d origins, and omitted %d", kept, len(cut.Origins), cut.Omitted)
	}
}

func TestPressureTracesThePeakAndTheSpills(t *testing.T) {
	fits := panelOf[paneldata.PressureData](t, "pressure", request{Source: crowded(20), Options: core.Options{SIMD: 16}})
	peak, line := fits.Live[fits.Peak], fits.Code.Origins[fits.Peak]
	if peak != slices.Max(fits.Live) || peak < 40 || line != 4+19 || len(fits.Spills) != 0 {
		t.Errorf("the peak is %d at line %d, with the spills %v", peak, line, fits.Spills)
	}

	for _, target := range core.Targets() {
		options := core.Options{Target: target.Name, SIMD: 32}
		spills := panelOf[paneldata.PressureData](t, "pressure", request{Source: crowded(150), Options: options})
		if len(spills.Stores) == 0 || len(spills.Fills) == 0 {
			t.Errorf("%s has %d spills and %d fills", target.Name, len(spills.Stores), len(spills.Fills))
		}
		for _, site := range spills.Spills {
			if isLoad := site.Line < 4+150; site.Line >= 4 && (isLoad != (site.Stores > 0) || !isLoad && site.Fills == 0) {
				t.Errorf("on %s loads should spill and stores should fill, but got %+v", target.Name, site)
			}
		}
	}
}

func TestStatisticsAddUpAndExplainTheWidth(t *testing.T) {
	data := panelOf[paneldata.StatisticsData](t, "statistics", request{Source: crowded(40)})
	if v := data.Variants; !v[1].Chosen || !strings.HasPrefix(v[2].Outcome, "would spill") {
		t.Errorf("the variants are %+v", v)
	}
	if moves := valuesOf(data.Figures, "Spills and fills"); moves[0] != 0 || moves[1] != 0 || moves[2] == 0 {
		t.Errorf("the widths have %v spills and fills", moves)
	}
	var instructions []float64
	for _, v := range data.Variants {
		forced := ask(t, crowded(40), core.Options{SIMD: v.SIMD}, "assembly")
		instructions = append(instructions, float64(forced.Output.Panels.Assembly.Instructions))
	}
	if diff := cmp.Diff(instructions, valuesOf(data.Figures, "Instructions")); diff != "" {
		t.Errorf("the variants differ from forced widths:\n%s", diff)
	}
	var sum paneldata.Share
	for _, kind := range data.Mix {
		sum.Instructions += kind.Instructions
		sum.Cycles += kind.Cycles
	}
	want := paneldata.Share{Instructions: int(instructions[1]), Cycles: int(valuesOf(data.Figures, "Estimated cycles")[1])}
	if sum != want {
		t.Errorf("the mix adds up to %v, not %v", sum, want)
	}
}

func TestARequiredSubGroupSizeHasNoOtherVariant(t *testing.T) {
	r := request{Source: twoKernels, Options: core.Options{SubGroupSize: 16}}
	data := panelOf[paneldata.StatisticsData](t, "statistics", r)
	if values := valuesOf(data.Figures, "Instructions"); len(values) != 1 {
		t.Errorf("got %v", values)
	}
}

func TestCompareVariesWhatTheBaselineNames(t *testing.T) {
	compare := func(b baseline) paneldata.CompareData {
		return panelOf[paneldata.CompareData](t, "compare", request{Source: twoKernels, Compare: b})
	}
	narrow := 8
	other := compare(baseline{Target: "skl", SIMD: &narrow})
	if a := other.Baseline; a.Target != "skl" || a.SIMD != 8 || len(a.Differing) != 0 || originOf(t, a.Code, "xor ") != 2 {
		t.Errorf("got %+v", a)
	}
	if diff := cmp.Diff([]float64{8, 32}, valuesOf(other.Figures, "SIMD width")); diff != "" {
		t.Error(diff)
	}

	older := strings.Replace(twoKernels, "xor", "and", 1)
	edited := compare(baseline{Source: &older})
	for opcode, s := range map[string]paneldata.Side{"and ": edited.Baseline, "xor ": edited.Current} {
		if len(s.Differing) != 1 || !strings.Contains(strings.Split(s.Code.Text, "\n")[s.Differing[0]], opcode) {
			t.Errorf("the lines %v differ in\n%s", s.Differing, s.Code.Text)
		}
	}
	if slices.Max(edited.Baseline.Code.Origins) != 0 {
		t.Error("another text is tied to the editor's lines")
	}

	broken := "\noops"
	for want, b := range map[string]baseline{"line 2: ": {Source: &broken}, "no target named": {Target: "gone"}} {
		if data := compare(b); !strings.Contains(data.Baseline.Problem, want) || data.Current.Code.Text == "" {
			t.Errorf("want %q, got %+v", want, data)
		}
	}
}

func TestThePanelsAboutAKernelDoWithoutOne(t *testing.T) {
	for _, name := range []string{"pipeline", "visa", "flow", "pressure", "statistics", "compare"} {
		if data := panelOf[map[string]any](t, name, request{Source: "@x = addrspace(1) global i32 1"}); data == nil {
			t.Errorf("%s has no data", name)
		}
	}
}

func TestFunctionsAreShownWithTheirKernel(t *testing.T) {
	r := request{Source: `define spir_kernel void @k(ptr addrspace(1) %out, i32 %n) {
  %x = call i32 @down(i32 %n)
  store i32 %x, ptr addrspace(1) %out
  ret void
}
define i32 @down(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %stop, label %more
more:
  %half = lshr i32 %n, 1
  %rest = call i32 @down(i32 %half)
  %mixed = xor i32 %rest, %n
  ret i32 %mixed
stop:
  ret i32 1
}`}
	if line := originOf(t, panelOf[paneldata.TiedText](t, "visa", r), "xor "); line != 12 {
		t.Errorf("the xor comes from line %d", line)
	}
	flow := panelOf[paneldata.FlowData](t, "flow", r)
	entry := slices.IndexFunc(flow.Blocks, func(b paneldata.FlowBlock) bool { return b.Name == "@down" })
	if entry < 1 || int(slices.Min(flow.Blocks[entry].Successors)) <= entry ||
		!slices.Contains(flow.Marks, paneldata.LineMark{Line: 12, Mark: "varying"}) {
		t.Errorf("got %+v", flow)
	}
}
