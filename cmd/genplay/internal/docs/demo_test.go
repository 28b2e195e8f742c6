package docs

import (
	"fmt"
	"strings"
	"testing"
)

func TestADemoOpensWithThePanelThatItShowed(t *testing.T) {
	for options, want := range map[string]string{
		"show=asm":          "[] { false}",
		"show=visa":         "[visa assembly] { false}",
		"show=ir":           "[pipeline assembly] {ir true}",
		"passes=inline,dce": "[pipeline assembly] {dce true}",
		"launch={}":         "[run assembly] { false}",
		"panels=profile,run launch={} checks=none": "[profile run] { false}",
		"pause=3 launch={}":                        "[debug assembly] { false}",
		"show=buffers launch={}":                   "[buffers run assembly] { false}",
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
	text := fenced("llvm demo pause=line:3 panels=debug checks=none"+launch, kernel)
	page := build(t, map[string]string{"index.md": text}).Files["index.html"]
	expectAll(t, page, ` pause="line:3" panels="debug" checks="none"`)
	expectAll(t, page, `debug-current`, `<td class="written" data-state="active">82</td>`)

	for demo, want := range map[string]string{
		fenced("llvm demo panels=run,", kernel):  "panels= takes names",
		fenced("llvm demo checks=some", kernel):  "checks= takes all or none",
		fenced("llvm demo pause=soon", kernel):   "pause= takes a step",
		fenced("llvm demo pause=9999", kernel):   "the run's last step is",
		fenced("llvm demo pause=line:2", kernel): "no instruction of that line runs",
		fenced("gen demo pause=0", "nop\n"):      "how its kernel is launched",
	} {
		if got := problems(build(t, map[string]string{"index.md": demo})); len(got) != 1 || !strings.Contains(got[0], want) {
			t.Errorf("%s gives %q, want %q", demo, got, want)
		}
	}
}
