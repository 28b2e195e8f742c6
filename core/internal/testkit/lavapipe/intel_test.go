//go:build conformance

package lavapipe_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
)

// intelDriver is Debian unstable's Vulkan driver for Intel's GPUs, on the stand-in for Linux's that the package mesa has.
type intelDriver struct{ run, program string }

func needIntelDriver(t *testing.T) intelDriver {
	d := intelDriver{run: oracle.NeedUnstable(t, "run"), program: filepath.Join(t.TempDir(), "vkcompile")}
	header := oracle.NeedUnstable(t, "files/usr/include/drm/xe_drm.h")
	oracle.Run(t, nil, "clang-19", "-rdynamic", "-I/usr/include/libdrm", fmt.Sprintf("-DXE_DRM_H=%q", header),
		"testdata/intel/vkcompile.c", "../mesa/testdata/gldraw/nogpu.c", "-o", d.program, "-lvulkan")
	return d
}

// compilesForBMG is false if the driver reports an error in the shader, or crashes on it.
func (d intelDriver) compilesForBMG(binary []byte) (bool, error) {
	version, err := oracle.UnstableVersion("mesa-vulkan-drivers")
	if err != nil {
		return false, err
	}
	_, err = corpus.Remember("vkcompile", append([]byte("vkcompile "+version), binary...), func(work string) error {
		const bmg, setUpFailed = "e20b", 2
		cmd := exec.Command(d.run, d.program, bmg)
		cmd.Stdin = bytes.NewReader(binary)
		cmd.Env = []string{
			"MESA_SHADER_CACHE_DISABLE=true", "VK_LOADER_LAYERS_DISABLE=*",
			"VK_ICD_FILENAMES=" + filepath.Join(filepath.Dir(d.run), "files/usr/share/vulkan/icd.d/intel_icd.json"),
		}
		output, err := cmd.CombinedOutput()
		if exit, failed := errors.AsType[*exec.ExitError](err); failed && exit.ExitCode() != setUpFailed {
			return &corpus.Refusal{Tool: "vkcompile", Output: exit.Error()}
		}
		return errors.Join(err, os.WriteFile(filepath.Join(work, corpus.Product), output, 0o644))
	})
	if _, isRefused := errors.AsType[*corpus.Refusal](err); isRefused {
		return false, nil
	}
	return err == nil, err
}
