package docs

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"regexp"
	"testing"

	"github.com/genplay-dev/genplay/core/run"
)

// tourClaims has, for each demo of docs/tour.md, what the text around it says that it prints.
var tourClaims = [][]string{
	{`gen.group.id`, `gen.enqueued.local.size`, `gen.local.id`, `gen.global.offset`, `zext i32`},
	{`gen.umul.high.i32\(i32 %n, i32 -858993459\)`, `lshr i32 %\w+, 3`},
	{`(?s)load <2 x float>.*fadd float.*fadd float.*store <2 x float>`},
	{`gen.carry`},
	{`gen.load\S*\(i32 0, i32`, `gen.store\S*\(i32 0, i32`, `shl i32 %\w+, 2`, `gen.buffer.offset`},
	{`_old .*num_elts=16`, `add \(M1, 16\).*_old`, `_step .*num_elts=1 `, `xor \(M1_NM, 1\)`, `\.input`, `raw_sends`},
	{`\(16\|M0\)`, `\(W\) +xor`, `r0\.1<0;1,0>`, `<8;8,1>`, `:uw`, `\{EOT\}`},
	{`(?s)\$0\}.* add [^\n]*\$0\.dst`, `\{@1\}`, `(?s) mad .* xor .* add .* send`},
	{`(?s) cmp [^\n]*f0\.0.* goto .* join `},
}

// graphicsClaims is the same for docs/graphics.md.
var graphicsClaims = [][]string{
	{`perspective\.b1`, `in1\.x\.p .*in1\.x\.q .*in1\.x\.c`, `(?s)( mad .*){4}`, `sendc.*\{EOT`},
	{`=handle`, `in0\.x`, `at slot 1,`, `\{EOT.*at slot 3,`},
	{`=cb0\.0`, `send\.dc`},
}

const manual = "../../../../docs"

func TestOurOwnManual(t *testing.T) {
	built, err := Build(os.DirFS(manual), "..")
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range problems(built) {
		t.Error(problem)
	}
	checkClaims(t, built, "tour.html", tourClaims)
	expectAll(t, built.Files["tour.html"], `<dd data-awaited><b>$0</b> of line 4`, `<b>0, 2–3, 6–7, 9–11, 13–15</b> until`)
	checkClaims(t, built, "graphics.html", graphicsClaims)
}

func checkClaims(t *testing.T, built *Built, page string, claims [][]string) {
	t.Helper()
	outputs := texts(built.Files[page], `<gen-play.*?</pre>.*?(<pre.*?)</pre>`)
	if len(outputs) != len(claims) {
		t.Fatalf("%s has %d demos, and claims for %d", page, len(outputs), len(claims))
	}
	for i, output := range outputs {
		for _, claim := range claims[i] {
			if !regexp.MustCompile(claim).MatchString(output) {
				t.Errorf("demo %d of %s no longer prints %s, so its text needs a look:\n%s", i+1, page, claim, output)
			}
		}
	}
}

func TestThePictureOfTheFirstShaderIsWhatItDraws(t *testing.T) {
	page, err := os.ReadFile(manual + "/graphics.md")
	if err != nil {
		t.Fatal(err)
	}
	demo := regexp.MustCompile("(?s)launch=(\\S+)\n(.*?)```").FindSubmatch(page)
	result, err := run.Source(string(demo[2]), demo[1], run.Options{})
	if err != nil || result.Failed() {
		t.Fatal(err, result)
	}
	file, err := os.ReadFile(manual + "/ramp.png")
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	drawn := result.Targets[0]
	level := func(x float32) uint8 { return uint8(float64(x)*255 + 0.5) }
	for i := range drawn.Width * drawn.Height {
		pixel := drawn.Data[4*i:]
		want := color.NRGBA{level(pixel[0]), level(pixel[1]), level(pixel[2]), level(pixel[3])}
		// A PNG starts with its top row, and a render target with its bottom one.
		x, y := i%drawn.Width, drawn.Height-1-i/drawn.Width
		if got := picture.At(x, y); got != want {
			t.Fatalf("ramp.png has %v at (%d, %d), and the shader draws %v", got, x, y, want)
		}
	}
}
