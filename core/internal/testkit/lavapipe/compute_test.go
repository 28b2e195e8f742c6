package lavapipe_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	if found := regexp.MustCompile(`(?m)^(?://|;) ` + name + `: (.*)`).FindStringSubmatch(source); found != nil {
		return found[1]
	}
	return fallback
}

// launchIn reads the draw in a shader's comments. The first two bindings get random numbers in place of a count of
// zeros, unless the second is the last.
func launchIn(t *testing.T, source string) *launch.Launch {
	text := regexp.MustCompile(`(?s)\{"draw".*?\]\}\}`).FindString(source)
	l, err := launch.Parse([]byte(strings.NewReplacer("//", "", ";", "").Replace(text)))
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

// tool runs one of Khronos's, from the Debian that has this release of lavapipe.
func tool(t *testing.T, release lavapipe.Release, stdin []byte, name string, args ...string) []byte {
	if release == lavapipe.Stable {
		return oracle.Run(t, stdin, name, args...)
	}
	program := oracle.NeedUnstable(t, "files/usr/bin/"+name)
	return oracle.Run(t, stdin, oracle.NeedUnstable(t, "run"), append([]string{program}, args...)...)
}

func build(t *testing.T, release lavapipe.Release, path string) []byte {
	output := filepath.Join(t.TempDir(), "shader.spv")
	if filepath.Ext(path) == ".spvasm" {
		tool(t, release, nil, "spirv-as", "--target-env", "vulkan1.1", "-o", output, path)
	} else {
		tool(t, release, nil, "glslangValidator", "--target-env", "vulkan1.2", "-o", output, path)
	}
	binary, err := os.ReadFile(output)
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

func TestComputeShadersGiveLavapipesResults(t *testing.T) {
	for _, path := range oracle.Glob(t, "testdata/compute/*") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			source := string(text)
			release := lavapipe.Stable
			if setting(source, "lavapipe", "") == "unstable" {
				release = lavapipe.Unstable
			}
			release.Need(t)
			names := strings.Fields(setting(source, "targets", "tgllp ptl skl dg2 bmg"))
			gpus := target.Where(func(gpu *target.Target) bool { return slices.Contains(names, gpu.Name) })
			c := trial{binary: build(t, release, path), launch: launchIn(t, source), spec: setting(source, "spec", ""), scale: 1}
			c.tolerance, _ = strconv.ParseFloat(setting(source, "tolerance", "1e-5"), 64)
			c.simd, _ = strconv.Atoi(setting(source, "simd", "0"))
			want, err := c.expected(release)
			if err != nil {
				t.Fatal(err)
			}
			if err := c.check(want, gpus...); err != nil {
				t.Error(err)
			}
			// Optimized code has phis, and another shape.
			c.binary = tool(t, release, c.binary, "spirv-opt", "-O", "--scalar-block-layout", "-", "-o", "-")
			if err := c.check(want, gpus[len(gpus)/2]); err != nil {
				t.Errorf("after spirv-opt: %v", err)
			}
		})
	}
}

func TestTheLayoutNamesEachMember(t *testing.T) {
	source, options, err := translate(build(t, lavapipe.Stable, "testdata/compute/layouts.comp"), core.Options{})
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
		for i := 0; i < len(b.Members) && b.Type != "Results"; i++ {
			m := b.Members[i]
			fmt.Fprintln(&got, " ", m.Name, m.Scalar, m.Rows, m.Columns,
				"at", m.Offset, "by", m.RowStride, m.ColumnStride, m.Arrays)
		}
	}
	// The offsets and strides are those of the rules std140 and scalar.
	const want = `uniform buffer Scene 0 0 slot 0 size 280 [main]
  wide float 2 3 at 0 by 16 4 []
  square float 4 4 at 32 by 4 16 []
  parts[].place float 3 1 at 96 by 4 0 [{2 96}]
  parts[].weights[] float 1 1 at 112 by 0 0 [{2 96} {2 16}]
  parts[].frame float 3 2 at 144 by 16 4 [{2 96}]
storage buffer Results 1 0 slot 0 size 0 [main]
storage buffer Packed 2 5 slot 1 size 4 [main]
  first float 1 1 at 0 by 0 0 []
  points[] float 3 1 at 4 by 4 0 [{0 12}]
push constants Pushed 0 0 slot -1 size 32 [main]
  turn float 2 2 at 0 by 4 8 []
  table[] float 1 1 at 16 by 0 0 [{4 4}]
`
	if got.String() != want {
		t.Errorf("the layout is\n%swant\n%s", &got, want)
	}
}
