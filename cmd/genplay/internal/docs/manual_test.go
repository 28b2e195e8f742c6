package docs

import (
	"os"
	"regexp"
	"testing"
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
	{`(?s)\$0\}.* add [^\n]*\$0\.dst`, `\{@1\}`, `(?s) mul .* xor .* mach `},
	{`(?s) cmp [^\n]*f0\.0.* goto .* join `},
}

func TestOurOwnManual(t *testing.T) {
	built, err := Build(os.DirFS("../../../../docs"), "..")
	if err != nil {
		t.Fatal(err)
	}
	for _, problem := range problems(built) {
		t.Error(problem)
	}
	outputs := texts(built.Files["tour.html"], `<gen-play.*?</pre>.*?(<pre.*?)</pre>`)
	if len(outputs) != len(tourClaims) {
		t.Fatalf("the tour has %d demos, and claims for %d", len(outputs), len(tourClaims))
	}
	for i, claims := range tourClaims {
		for _, claim := range claims {
			if !regexp.MustCompile(claim).MatchString(outputs[i]) {
				t.Errorf("demo %d of the tour no longer prints %s, so its text needs a look:\n%s", i+1, claim, outputs[i])
			}
		}
	}
}
