package lavapipe_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/lavapipe"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
)

// setting reads a comment such as "// simd: 8".
func setting(source, name, fallback string) string {
	if found := regexp.MustCompile(`(?m)^// ` + name + `: (.*)`).FindStringSubmatch(source); found != nil {
		return found[1]
	}
	return fallback
}

// launchIn reads the draw in a shader's comments. The first two bindings get random numbers in place of a count of
// zeros, unless the second is the last.
func launchIn(t *testing.T, source string) *launch.Launch {
	text := regexp.MustCompile(`(?s)// \{"draw".*?\]\}\}`).FindString(source)
	l, err := launch.Parse([]byte(strings.ReplaceAll(text, "//", "")))
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, b := range l.Draw.Bindings[:min(2, len(l.Draw.Bindings)-1)] {
		if strings.Trim(string(b.Buffer.Data), "\x00") == "" {
			fill(b.Buffer, random)
		}
	}
	return l
}

func glslang(t *testing.T, path string) []byte {
	output := filepath.Join(t.TempDir(), "shader.spv")
	oracle.Run(t, nil, "glslangValidator", "--target-env", "vulkan1.2", "-o", output, path)
	binary, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

func TestComputeShadersGiveLavapipesResults(t *testing.T) {
	lavapipe.Stable.Need(t)
	for _, path := range oracle.Glob(t, "testdata/compute/*.comp") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			source := string(text)
			c := trial{binary: glslang(t, path), launch: launchIn(t, source), spec: setting(source, "spec", ""), scale: 1}
			c.tolerance, _ = strconv.ParseFloat(setting(source, "tolerance", "1e-5"), 64)
			c.simd, _ = strconv.Atoi(setting(source, "simd", "0"))
			want, err := c.expected(lavapipe.Stable)
			if err != nil {
				t.Fatal(err)
			}
			if err := c.check(want, target.SKL, target.TGLLP, target.DG2, target.BMG); err != nil {
				t.Error(err)
			}
			// Optimized code has phis, and another shape.
			c.binary = oracle.Run(t, c.binary, "spirv-opt", "-O", "--scalar-block-layout", "-", "-o", "-")
			if err := c.check(want, target.TGLLP, target.PTL); err != nil {
				t.Error(fmt.Errorf("after spirv-opt: %w", err))
			}
		})
	}
}

func TestTheLayoutNamesEachMember(t *testing.T) {
	source, options, err := translate(glslang(t, "testdata/compute/layouts.comp"), core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	made, err := compile(source, options)
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	for _, b := range made.Layout.Bindings {
		fmt.Fprintln(&got, b.Kind, b.Type, b.Set, b.Binding, "slot", b.Slot, "size", b.Size, b.Shaders)
		if b.Type != "Results" {
			fmt.Fprintln(&got, b.Members)
		}
	}
	// The offsets and strides are those of the rules std140 and scalar.
	const want = `uniform buffer Scene 0 0 slot 0 size 280 [main]
[{wide float 2 3 0 16 4 []} {square float 4 4 32 4 16 []} {parts[].place float 3 1 96 4 0 [{2 96}]} ` +
		`{parts[].weights[] float 1 1 112 0 0 [{2 96} {2 16}]} {parts[].frame float 3 2 144 16 4 [{2 96}]}]
storage buffer Results 1 0 slot 0 size 0 [main]
storage buffer Packed 2 5 slot 1 size 4 [main]
[{first float 1 1 0 0 0 []} {points[] float 3 1 4 4 0 [{0 12}]}]
push constants Pushed 0 0 slot -1 size 32 [main]
[{turn float 2 2 0 4 8 []} {table[] float 1 1 16 0 0 [{4 4}]}]
`
	if got.String() != want {
		t.Errorf("the layout is\n%swant\n%s", &got, want)
	}
}
