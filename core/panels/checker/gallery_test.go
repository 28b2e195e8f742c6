package checker

import (
	"encoding/json"
	"maps"
	"os"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/glsl"
	"github.com/genplay-dev/genplay/core/glsl/glslang"
	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/language"
	"github.com/genplay-dev/genplay/core/panels"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func irOf(t *testing.T, name string, options core.Options) string {
	t.Helper()
	if name == "glsl" {
		oracle.Need(t, "glslangValidator")
		return must(glsl.Translate(options, glslang.Run, nil)).IR
	}
	oracle.Need(t, "clang-19")
	flags, input := must(core.ClangFlags(options, "3.0")), must(core.ClangInput(options, "3.0"))
	return string(oracle.Run(t, []byte(input), "clang-19", append(flags, "-w", "-o", "-", "-")...))
}

// launchInPage is the one that the Run panel opens with.
func launchInPage(t *testing.T, r request, written json.RawMessage) (launch form.Form, kernel string) {
	t.Helper()
	var reply struct {
		Output struct {
			Kernel string
			Launch *form.Form
			Panels struct{ Run paneldata.Run }
		}
	}
	asked := map[string]any{"source": r.Source, "original": r.Original, "kernel": r.Kernel, "panels": []string{"run"}}
	if written != nil {
		asked["launch"] = written
	}
	if err := json.Unmarshal(new(panels.Session).Call("panels", must(json.Marshal(asked))), &reply); err != nil {
		t.Fatal(err)
	}
	launch, given := reply.Output.Panels.Run.Proposal, reply.Output.Launch
	switch {
	case given == nil:
	case given.Draw == nil:
		launch = *given
	default:
		maps.Copy(launch.Draw.Fields, given.Draw.Fields)
		maps.Copy(launch.Draw.Resources, given.Draw.Resources)
	}
	return launch, reply.Output.Kernel
}

func TestTheGalleryHasNoFindings(t *testing.T) {
	const directory = "../../../web/examples/"
	var gallery []struct {
		Name, Language, Kernel string
		Launch                 json.RawMessage
	}
	if err := json.Unmarshal(must(os.ReadFile(directory+"gallery.json")), &gallery); err != nil {
		t.Fatal(err)
	}
	kernels, draws, sampled := 0, 0, 0
	for _, example := range gallery {
		extension := ".ll"
		if example.Language != "" {
			extension = language.Named(example.Language).Extensions[0]
		}
		r := request{Source: string(must(os.ReadFile(directory + example.Name + extension)))}
		r.Kernel = example.Kernel
		switch example.Language {
		case "glsl", "opencl":
			r.Original = r.Source
			r.Source = irOf(t, example.Language, r.Options)
		case "spirv", "visa":
			continue
		}
		r.Launch, r.Kernel = launchInPage(t, r, example.Launch)
		answer, err := call(must(json.Marshal(r)))
		if err != nil || len(answer.Findings) > 0 || answer.Problem != "" || r.Launch.Draw != nil && answer.Findings == nil {
			t.Errorf("%s: got %+v and %v", example.Name, answer, err)
		}
		if r.Launch.Draw != nil {
			draws++
		} else if answer.Findings != nil {
			kernels++
		}
		if answer.SkippedPixels > 0 && answer.SkippedPixels < answer.Pixels {
			sampled++
			t.Logf("%s: %d of %d pixels", example.Name, answer.Pixels-answer.SkippedPixels, answer.Pixels)
		}
	}
	if kernels < 15 || draws < 8 || sampled == 0 {
		t.Errorf("only %d kernels and %d draws were checked, of which %d by a sample", kernels, draws, sampled)
	}
}
