package runner

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/panels"
)

func example(t *testing.T, name, kernel string) runRequest {
	t.Helper()
	source, err := os.ReadFile(filepath.Join("../../../web/examples", name+".ll"))
	if err != nil {
		source, err = os.ReadFile(filepath.Join("../../testdata/dialect", name+".ll"))
	}
	if err != nil {
		t.Fatal(err)
	}
	toCompiler := map[string]any{"source": string(source), "kernel": kernel, "panels": []string{"run"}}
	data := ask[compiled](t, new(panels.Session).Call, "panels", toCompiler).Output.Panels.Run
	if data.Proposal.Draw == nil {
		t.Fatalf("%s has no draw proposed", name)
	}
	if data.Proposal.Draw.Fields["size"] != "" {
		data.Proposal.Draw.Fields["size"] = "8x8"
	}
	return runRequest{Program: data.Program, Launch: data.Proposal}
}

func TestTheProposedDrawShowsSomethingForEveryStage(t *testing.T) {
	for _, c := range [][3]string{
		{"julia", "", "target 0"}, {"push", "", "target 0"},
		{"vertex", "paint", "target 0"}, {"vertex", "tilt", "target 0, vertices"},
		{"hull", "", "patches, control points"}, {"domain", "", "vertices"},
		{"geometry", "", "emitted vertices"}, {"compute", "", "buffer 0"},
	} {
		r := ask[reply[result]](t, Call, "run", example(t, c[0], c[1]))
		var shown []string
		for _, s := range r.Answer.Surfaces {
			if slices.Max(s.Data) > 0 {
				shown = append(shown, s.Name)
			}
		}
		for _, table := range r.Answer.Tables {
			shown = append(shown, table.Title)
		}
		for _, b := range r.Answer.Buffers {
			if b.Changed > 0 {
				shown = append(shown, b.Name)
			}
		}
		if got := strings.Join(shown, ", "); got != c[2] || len(r.Answer.Faults) > 0 || len(r.Answer.Counts) == 0 {
			t.Errorf("%s %s shows %q, want %q; %v %v", c[0], c[1], got, c[2], r.Refusal, r.Answer.Faults)
		}
	}
}

func TestVerticesAreReadAsTyped(t *testing.T) {
	for _, text := range []string{"1 2 | 9\r\n\r\n3, 4 | int 9\r\n", "[[1, 2], [9]],\n[[3, 4], [9]]"} {
		r := example(t, "geometry", "")
		r.Launch.Draw.Fields["vertices"] = text
		answer := ask[reply[result]](t, Call, "run", r)
		if answer.Refusal != nil || !slices.Equal(answer.Answer.Tables[0].Page.Rows[7], []string{"1.3", "4 5 0 1", "cut"}) {
			t.Errorf("%q: %+v", text, answer)
		}
	}
}

func TestARefusedDrawNamesItsField(t *testing.T) {
	for _, c := range []struct {
		key, text string
		want      form.Error
	}{
		{"size", "8", form.Error{Field: "draw.size", Message: "must be [WIDTH, HEIGHT]"}},
		{"size", "2048 1024", form.Error{Field: "draw.size", Message: "the page draws up to"}},
		{"vertices", "0\n0 x\n0", form.Error{Field: "draw.vertices", Message: `vertex 1: "x" is not a number`}},
		{"vertices", "0\n0", form.Error{Field: "draw.vertices", Message: "has 2, but a triangle takes 3"}},
	} {
		r := example(t, "push", "")
		r.Launch.Draw.Fields[c.key] = c.text
		got := ask[reply[result]](t, Call, "run", r).Refusal
		if got == nil || got.Field != c.want.Field || !strings.HasPrefix(got.Message, c.want.Message) {
			t.Errorf("%s %q: %v, want %v", c.key, c.text, got, &c.want)
		}
	}
}
