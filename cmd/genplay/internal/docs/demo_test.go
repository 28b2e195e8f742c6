package docs

import (
	"fmt"
	"strings"
	"testing"
)

func TestADemoOpensWithThePanelThatItShowed(t *testing.T) {
	for options, want := range map[string]string{
		"show=asm":               "[] { false}",
		"show=visa":              "[visa assembly] { false}",
		"show=ir":                "[pipeline assembly] {ir true}",
		"passes=inline,dce":      "[pipeline assembly] {dce true}",
		"launch={}":              "[run assembly] { false}",
		"pause=3 launch={}":      "[debug assembly] { false}",
		"show=buffers launch={}": "[buffers run assembly] { false}",
	} {
		m, err := readMarking(strings.Fields("llvm demo " + options))
		if got := fmt.Sprint(panelsFor(m)); got != want || err != nil {
			t.Errorf("%s: got %s, %v, want %s", options, got, err, want)
		}
	}
}

func TestADemoOfVISAIsLabelledSo(t *testing.T) {
	const source = ".version 4.1\n.kernel \"k\"\n.kernel_attr SimdSize=8\n    ret (M1, 1)\n"
	page := build(t, map[string]string{"index.md": fenced("visa demo", source)}).Files["index.html"]
	expectAll(t, page, `<div class="demo-bar"><b>vISA</b>`)
}

func TestAPausedDemoHasItsMomentBuiltIn(t *testing.T) {
	const launch = ` launch={"global":[2],"args":[{"type":"int","count":1},{"type":"int","value":7}]}`
	const assembly = "(W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud\n(W) send.ts (8|M0) null r127 null 0x0 0x02000010 {EOT,@1}\n"
	built := build(t, map[string]string{
		"index.md": fenced("llvm demo pause=line:3"+launch, kernel), "gen.md": fenced("gen demo pause=1", assembly),
	})
	expectAll(t, built.Files["index.html"], ` pause="line:3"`, `debug-current`, `<td class="written" data-state="active">82</td>`)
	expectAll(t, built.Files["gen.html"], `Paused at step 1`)

	for pause, want := range map[string]string{
		"soon": "pause= takes a step", "9999": "the run's last step is", "line:2": "no instruction of that line runs",
	} {
		got := problems(build(t, map[string]string{"index.md": fenced("llvm demo pause="+pause, kernel)}))
		if len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("pause=%s gives %q, want %q", pause, got, want)
		}
	}
}
