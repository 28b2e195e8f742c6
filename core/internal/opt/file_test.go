package opt_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/opt"
	"github.com/genplay-dev/genplay/core/internal/parser"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

const expectationMark = "; ---- becomes\n"

// TestFiles runs on each file the pass that its directory names, and then DCE.
func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*/*.ll")
	for _, path := range paths {
		t.Run(strings.TrimPrefix(path, "testdata/"), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			source, want, _ := strings.Cut(string(text), expectationMark)
			got := runPass(t, filepath.Base(filepath.Dir(path)), parse(t, source))
			if *update {
				if err := os.WriteFile(path, []byte(source+expectationMark+got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func parse(t *testing.T, source string) *ir.Module {
	m, err := parser.Parse(source)
	if err == nil {
		err = ir.Verify(m)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func runPass(t *testing.T, name string, m *ir.Module) string {
	if name == "inline" {
		if err := diag.Catch(func() { opt.Inline(m, opt.EveryCall) }); err != nil {
			return "error: " + err.Error() + "\n"
		}
	}
	var text strings.Builder
	for _, f := range m.Funcs {
		if !f.Defined() {
			continue
		}
		if name != "inline" {
			passes[name](f)
		}
		if err := ir.Verify(m); err != nil {
			t.Fatal(err)
		}
		opt.DCE(f)
		text.WriteString(ir.PrintFunc(f))
	}
	return text.String()
}

func TestInliningStopsAtTheGrowthLimit(t *testing.T) {
	source := "define spir_kernel void @k() {\n call void @f40()\n ret void\n}\ndefine void @f0() {\n ret void\n}\n"
	for i := range 40 {
		source += fmt.Sprintf("define void @f%d() {\n call void @f%d()\n call void @f%[2]d()\n ret void\n}\n", i+1, i)
	}
	err := diag.Catch(func() { opt.Inline(parse(t, source), opt.EveryCall) })
	if err == nil || !err.Pos.Known() || !strings.Contains(err.Message, "makes @k longer than") {
		t.Errorf("got %v", err)
	}
}

const callerAndCallee = `define spir_kernel void @k(float %x) {
  %y = call float @negate(float %x)
  ret void
}
define float @negate(float %x) {
  %y = fneg float %x
  ret float %y
}`

func TestLibraryCodeTakesThePositionOfItsCall(t *testing.T) {
	for library, line := range map[bool]int32{true: 2, false: 6} {
		m := parse(t, callerAndCallee)
		m.Func("negate").Library = library
		opt.Inline(m, opt.EveryCall)
		if v := m.Func("k").Entry().Instrs[0]; v.Op != ir.OpFNeg || v.Pos.Line != line {
			t.Errorf("with Library = %v, got %v on line %d", library, v.Op, v.Pos.Line)
		}
	}
}

func TestUnwantedCallsStay(t *testing.T) {
	m := parse(t, callerAndCallee)
	opt.Inline(m, func(*ir.Value) bool { return false })
	if callee := m.Func("k").Entry().Instrs[0].Callee(); callee == nil || callee != m.Func("negate") {
		t.Error(ir.Print(m))
	}
}
