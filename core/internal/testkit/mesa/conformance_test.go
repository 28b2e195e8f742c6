//go:build conformance

package mesa

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
)

func init() { *everyGPU = true }

var every = flag.Int("every", 10, "take every `n`th of piglit's shader tests")

var (
	piglitSection = regexp.MustCompile(`(?m)^\[(.*)\]\s*$`)
	piglitVersion = regexp.MustCompile(`(?m)^GLSL >= (\d)\.(\d\d)`)
	doubleTypes   = regexp.MustCompile(`double|dvec|dmat`)
)

// piglitShaders reads a shader test. It gives nothing for one with two shaders in a stage.
func piglitShaders(text string) map[program.StageKind]string {
	shaders := map[program.StageKind]string{}
	bodies := piglitSection.Split(text, -1)[1:]
	for i, title := range piglitSection.FindAllStringSubmatch(text, -1) {
		body := bodies[i]
		if title[1] == "vertex shader passthrough" {
			body = "void main() { gl_Position = gl_Vertex; }"
		} else if version := piglitVersion.FindStringSubmatch(text); version != nil && !strings.Contains(body, "#version") {
			body = "#version " + version[1] + version[2] + "\n" + body
		}
		for kind, names := range stageNames {
			if strings.TrimSuffix(title[1], " passthrough") != names.listing+" shader" {
				continue
			}
			if shaders[kind] != "" {
				return nil
			}
			shaders[kind] = body
		}
	}
	return shaders
}

// survivingListings leaves out, and counts, the programs on which Mesa crashes or runs out of memory.
func survivingListings(gpu *target.Target, batch []map[program.StageKind]string) (made []Listing, crashes int) {
	made, err := Listings(gpu, batch)
	if err == nil {
		return made, 0
	}
	for alone := range slices.Chunk(batch, 1) {
		listings, err := Listings(gpu, alone)
		made = append(made, listings...)
		if err != nil {
			crashes++
		}
	}
	return made, crashes
}

func TestConformanceOfOurCodeWithIGA(t *testing.T) { checkOurCodeForAll(t, 1) }

func TestConformanceOfEveryPairOnEveryGPU(t *testing.T) { TestMesasCodeDrawsWhatLLVMPipeDoes(t) }

func TestConformanceWithMesasCode(t *testing.T) {
	NeedDriver(t)
	var programs []map[program.StageKind]string
	for paths := range slices.Chunk(corpus.PiglitShaders.Need(t), *every) {
		// Where the GPU has no 64-bit arithmetic, Mesa takes minutes to inline a library for it.
		if text := string(must(os.ReadFile(paths[0]))(t)); !doubleTypes.MatchString(text) {
			programs = append(programs, piglitShaders(text))
		}
	}
	for _, gpu := range Targets {
		t.Run(gpu.Name, func(t *testing.T) {
			t.Parallel()
			listings, instructions, crashes := map[program.StageKind]int{}, 0, 0
			for batch := range slices.Chunk(programs, 25) {
				made, lost := survivingListings(gpu, batch)
				crashes += lost
				for _, listing := range made {
					count, err := validate(gpu, listing.Code)
					if err != nil {
						t.Errorf("a %s shader at SIMD%d: %v", listing.Kind, listing.SIMD, err)
					}
					listings[listing.Kind]++
					instructions += count
				}
			}
			t.Logf("%d instructions for %d tests, of which %d crash Mesa: %v", instructions, len(programs), crashes, listings)
			if len(listings) != len(graphics.Stages) || crashes > len(programs)/100 {
				t.Error("too little was checked")
			}
		})
	}
}

func TestConformanceOfTexturesOnEveryGPU(t *testing.T) {
	t.Run("ours", TestTexturesGiveLLVMPipesPixels)
	t.Run("Mesa's", TestMesasTextureMessagesGiveLLVMPipesPixels)
}
