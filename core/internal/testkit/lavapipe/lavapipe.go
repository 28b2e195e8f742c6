// Package lavapipe is the judge of Vulkan's SPIR-V: it runs a module and one of our draws on Mesa's software driver.
//
// A draw becomes a script (script.go) for a small program in C (testdata/vkrun.c). Results are cached.
package lavapipe

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/report"
)

//go:embed testdata/*.c
var sources embed.FS

const (
	clang          = "clang-19"
	stableManifest = "/usr/share/vulkan/icd.d/lvp_icd.x86_64.json"
	// SubGroupSize is the only one that lavapipe has, with vectors of 256 bits.
	SubGroupSize = 8
)

// Release is one of Mesa's.
type Release int

// The releases. Unstable's has later extensions.
const (
	Stable Release = iota
	Unstable
)

// Need ends the test unless the release is installed.
func (r Release) Need(t testing.TB) {
	t.Helper()
	oracle.Need(t, clang)
	for _, path := range []string{stableManifest, "/usr/include/vulkan/vulkan.h"} {
		if _, err := os.Stat(path); err != nil {
			oracle.Missing(t, path)
		}
	}
	if r == Unstable {
		oracle.NeedUnstable(t, "run")
	}
}

// Shader is one entry point of a module.
type Shader struct {
	Binary []byte
	Entry  string
	// Constants has the bits of specialization constants, by their IDs.
	Constants map[uint32]uint32
}

// Compute runs a compute shader, and returns the bytes of each of the draw's bindings. Of the layout it takes only the
// kind and the length of each binding.
func (r Release) Compute(shader Shader, layout *report.PipelineLayout, d *launch.Draw) ([][]byte, error) {
	var s script
	s.shader(computeStage, shader)
	s.resources(layout, d)
	s.words(dispatchCommand, d.Groups[0], d.Groups[1], d.Groups[2])
	output, err := r.execute(s.text)
	if err != nil {
		return nil, err
	}
	return s.cut(output, len(d.Bindings))
}

var runner = sync.OnceValues(func() (string, error) {
	files, err := fs.Sub(sources, "testdata")
	if err != nil {
		return "", err
	}
	names, err := fs.Glob(files, "*.c")
	var key []byte
	for _, name := range names {
		text, unread := fs.ReadFile(files, name)
		key, err = append(key, text...), errors.Join(err, unread)
	}
	if err != nil {
		return "", err
	}
	return corpus.Remember(clang, key, func(work string) error {
		if err := os.CopyFS(work, files); err != nil {
			return err
		}
		_, err := corpus.Command(work, clang, "vkrun.c", "-o", corpus.Product, "-lvulkan")
		return err
	})
})

// command gives the way to start vkrun, the manifest of the driver, and the driver's version if that moves on.
func (r Release) command() (command []string, manifest, version string, err error) {
	program, err := runner()
	if err != nil || r == Stable {
		return []string{program}, stableManifest, "", err
	}
	run, err := oracle.Unstable("run")
	if err != nil {
		return nil, "", "", err
	}
	version, err = oracle.UnstableVersion("mesa-vulkan-drivers")
	return []string{run, program}, filepath.Join(filepath.Dir(run), "files/usr/share/vulkan/icd.d/lvp_icd.json"), version, err
}

// execute runs vkrun with nothing in its environment but our settings.
func (r Release) execute(script []byte) ([]byte, error) {
	command, manifest, version, err := r.command()
	if err != nil {
		return nil, err
	}
	// llvmpipe would otherwise take one level of detail for a whole quad, even if the shader gives it.
	settings := []string{
		"MESA_SHADER_CACHE_DISABLE=true", "LP_NUM_THREADS=0", "LP_NATIVE_VECTOR_WIDTH=256", "GALLIVM_PERF=no_quad_lod",
	}
	if r == Unstable {
		settings[len(settings)-1] += ",nopt" // its shaders are large
	}
	key := fmt.Appendf(nil, "%q %q %q %s", filepath.Base(command[len(command)-1]), version, settings, script)
	path, err := corpus.Remember("vkrun", key, func(work string) error {
		var output, log bytes.Buffer
		// LLVM takes minutes over a few real shaders.
		cmd := exec.Command("prlimit", slices.Concat([]string{"--cpu=10", "--core=0"}, command)...)
		cmd.Env = slices.Concat(settings, []string{"VK_ICD_FILENAMES=" + manifest, "VK_LOADER_LAYERS_DISABLE=*"})
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(script), &output, &log
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("lavapipe: %w\n%s", err, log.Bytes()[max(log.Len()-2000, 0):])
		}
		return os.WriteFile(filepath.Join(work, corpus.Product), output.Bytes(), 0o644)
	})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
