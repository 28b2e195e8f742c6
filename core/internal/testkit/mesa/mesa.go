// Package mesa is the oracle for graphics. From one set of GLSL shaders it gets three things:
//
//   - pixels, from Mesa's software renderer llvmpipe, as Debian 12 has it;
//   - machine code, from today's release of Mesa's Intel driver, with the state that it would set beside it;
//   - our IR, from the same front end that users have.
//
// Mesa's code in our simulator must give llvmpipe's pixels, which makes the simulator trustworthy.
// Our code must then give them too. Shaders for Vulkan get their pixels from lavapipe.
package mesa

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

	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
)

//go:embed testdata
var testdata embed.FS

// Targets lists the GPUs that run graphics.
var Targets = []*target.Target{target.SKL, target.TGLLP, target.DG2, target.MTL, target.LNL, target.BMG, target.PTL}

// pciIDs has a product of each.
var pciIDs = map[string]string{
	"skl": "1912", "tgllp": "9a49", "dg2": "56a0", "mtl": "7d55", "lnl": "64a0", "bmg": "e20b", "ptl": "b080",
}

const clang = "clang-19"

// debianFiles has a file from each package that gldraw is built from or loads.
var debianFiles = []string{
	"/usr/include/libdrm/drm.h", "/usr/include/EGL/egl.h", "/usr/include/GL/gl.h", "/usr/include/gbm.h",
	"/usr/lib/x86_64-linux-gnu/dri/swrast_dri.so", "/usr/lib/x86_64-linux-gnu/libEGL_mesa.so.0",
}

// Installed says what this machine lacks, if anything.
func Installed() error {
	_, err := exec.LookPath(clang)
	_, missing := exec.LookPath("glslangValidator")
	err = errors.Join(err, missing)
	for _, path := range debianFiles {
		_, missing := os.Stat(path)
		err = errors.Join(err, missing)
	}
	return err
}

// Need ends the test as oracle.Missing says, unless Mesa is installed.
func Need(t testing.TB) {
	t.Helper()
	if err := Installed(); err != nil {
		oracle.Missing(t, fmt.Sprintf("Mesa (%v)", err))
	}
}

// NeedDriver is [Need] for a test of the Intel driver's code, which comes from Debian unstable.
func NeedDriver(t testing.TB) {
	t.Helper()
	Need(t)
	oracle.NeedUnstable(t, "run")
}

// buildGLDraw builds the program in testdata/gldraw with one more of the files there, and returns its path.
func buildGLDraw(device string, options ...string) (string, error) {
	sources, err := fs.Sub(testdata, "testdata/gldraw")
	if err != nil {
		return "", err
	}
	var key []byte
	for _, name := range []string{"gldraw.c", "nogpu.h", "textures.h", device} {
		text, err := fs.ReadFile(sources, name)
		if err != nil {
			return "", err
		}
		key = append(key, text...)
	}
	return corpus.Remember(clang, key, func(work string) error {
		if err := os.CopyFS(work, sources); err != nil {
			return err
		}
		_, err := corpus.Command(work, clang, append(options,
			"-rdynamic", "-I/usr/include/libdrm", "gldraw.c", device, "-o", corpus.Product, "-lEGL", "-lGL", "-lgbm")...)
		return err
	})
}

// renderer is a way to run gldraw.
type renderer struct {
	command, settings []string
	// identity stands for the program and its Mesa in the keys of the cache.
	identity string
}

var softwareRenderer = sync.OnceValues(func() (renderer, error) {
	program, err := buildGLDraw("software.c")
	// llvmpipe would otherwise take one level of detail for a whole quad, even if the shader gives it.
	settings := []string{"LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=llvmpipe", "LP_NUM_THREADS=0", "GALLIVM_PERF=no_quad_lod"}
	return renderer{[]string{program}, settings, fmt.Sprint(filepath.Base(program), settings)}, err
})

// DriverVersion is the release of Mesa whose Intel driver compiles the cases.
func DriverVersion() (string, error) { return oracle.UnstableVersion("libgl1-mesa-dri") }

var intelDriver = sync.OnceValues(func() (renderer, error) {
	version, err := DriverVersion()
	if err != nil {
		return renderer{}, err
	}
	run, err := oracle.Unstable("run")
	if err != nil {
		return renderer{}, err
	}
	usr := filepath.Join(filepath.Dir(run), "files/usr")
	program, err := buildGLDraw("nogpu.c", fmt.Sprintf("-DXE_DRM_H=%q", usr+"/include/drm/xe_drm.h"))
	return renderer{[]string{run, program}, []string{
		"MESA_LOADER_DRIVER_OVERRIDE=iris", "GBM_BACKENDS_PATH=" + usr + "/lib/x86_64-linux-gnu/gbm",
		"__EGL_VENDOR_LIBRARY_FILENAMES=" + usr + "/share/glvnd/egl_vendor.d/50_mesa.json",
	}, filepath.Base(program) + version}, err
})

// render gives a script to llvmpipe, and returns what gldraw reads back.
func render(s script) ([]byte, error) {
	r, err := softwareRenderer()
	if err != nil {
		return nil, err
	}
	return r.execute(s, nil)
}

// compile gives a script to the Intel driver, and returns its log.
func compile(s script, t *target.Target, settings ...string) (string, error) {
	r, err := intelDriver()
	if err != nil {
		return "", err
	}
	log, err := r.execute(s, []string{pciIDs[t.Name]}, settings...)
	return string(log), err
}

// execute runs gldraw with nothing in its environment but the settings. With args, the result is its log.
func (r renderer) execute(s script, args []string, settings ...string) ([]byte, error) {
	key := fmt.Appendf(nil, "%q %q %q %s", r.identity, args, settings, s)
	path, err := corpus.Remember("gldraw", key, func(work string) error {
		var result, log bytes.Buffer
		cmd := exec.Command(r.command[0], slices.Concat(r.command[1:], args)...)
		cmd.Env = slices.Concat([]string{"MESA_SHADER_CACHE_DISABLE=true"}, r.settings, settings)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(s), &result, &log
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("gldraw: %w\n%s", err, log.Bytes()[max(log.Len()-2000, 0):])
		}
		if args != nil {
			result = log
		}
		return os.WriteFile(filepath.Join(work, corpus.Product), result.Bytes(), 0o644)
	})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}
