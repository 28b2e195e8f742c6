// Package corpus fetches other projects' kernels for tests and benchmarks, and remembers what
// outside compilers make of them. Everything lives in a cache that is never committed.
package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
)

// Set is the part of one Debian package that holds kernels.
type Set struct {
	Package string
	// part tells the set from others of its package.
	part string
	// folders are tar patterns. Only these are unpacked, since all of piglit takes 2 GB.
	folders []string
}

// The outside kernels.
var (
	UFO       = Set{"ufo-filters-data", "", []string{"*/usr/share/ufo/*"}}
	Darktable = Set{"darktable", "", []string{"*/usr/share/darktable/kernels/*"}}
	Piglit    = Set{"piglit", "", []string{"*/piglit/tests/cl/program/execute/*", "*/piglit/generated_tests/cl/*"}}
	// PiglitShaders is GLSL, for Mesa.
	PiglitShaders = Set{"piglit", "-shaders", []string{"*/piglit/tests/*.shader_test"}}
	Hashcat       = Set{"hashcat-data", "", []string{"*/usr/share/hashcat/OpenCL/inc_*"}}
	// HashcatKernels has the files that include those.
	HashcatKernels = Set{"hashcat-data", "-kernels", []string{"*/usr/share/hashcat/OpenCL/*"}}
)

// The libraries that hold their kernels as strings, for [Set.Embedded].
var (
	CLBlast       = Set{"libclblast1", "", []string{"*/libclblast.so.*"}}
	OpenCVCore    = Set{"libopencv-core406", "", []string{"*/libopencv_core.so.*"}}
	OpenCVDNN     = Set{"libopencv-dnn406", "", []string{"*/libopencv_dnn.so.*"}}
	OpenCVImgproc = Set{"libopencv-imgproc406", "", []string{"*/libopencv_imgproc.so.*"}}
)

// Folder returns where the set is unpacked, downloading it on first use.
func (s Set) Folder() (string, error) {
	dir, err := oracle.CachePath(s.Package + s.part)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		if err := s.download(dir); err != nil {
			return "", fmt.Errorf("downloading %s: %w", s.Package, err)
		}
	}
	return dir, nil
}

// Embedded joins some of a library's C strings: for each mark, the first that contains it.
func (s Set) Embedded(marks ...string) (text []byte, err error) {
	dir, err := s.Folder()
	if err != nil {
		return nil, err
	}
	files := os.DirFS(dir)
	paths, err := fs.Glob(files, "usr/lib/*/*.so.*")
	if err != nil || len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no library: delete it, and it will be downloaded again", dir)
	}
	library, err := fs.ReadFile(files, paths[0])
	if err != nil {
		return nil, err
	}
	for _, mark := range marks {
		at := bytes.Index(library, []byte(mark))
		if at < 0 {
			return nil, fmt.Errorf("%s has no text with %q", s.Package, mark)
		}
		start := bytes.LastIndexByte(library[:at], 0) + 1
		found, _, _ := bytes.Cut(library[start:], []byte{0})
		text = append(append(text, found...), '\n')
	}
	return text, nil
}

// Files lists the set's .cl, .program_test and .shader_test files in order, downloading them on first use.
func (s Set) Files() ([]string, error) {
	dir, err := s.Folder()
	if err != nil {
		return nil, err
	}
	var files []string
	err = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if slices.Contains([]string{".cl", ".program_test", ".shader_test"}, filepath.Ext(path)) {
			files = append(files, path)
		}
		return err
	})
	if err == nil && len(files) == 0 {
		return nil, fmt.Errorf("%s holds no kernels: delete it, and it will be downloaded again", dir)
	}
	return files, err
}

// Need is Files for a test, which ends as oracle.Missing says if the set cannot be had.
func (s Set) Need(t testing.TB) []string {
	t.Helper()
	files, err := s.Files()
	if err != nil {
		oracle.Missing(t, fmt.Sprintf("%s (%v)", s.Package, err))
	}
	return files
}

// download unpacks beside dir and then renames, so that dir is whole or absent.
func (s Set) download(dir string) error {
	work, err := os.MkdirTemp(filepath.Dir(dir), "download")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	const script = `apt-get download "$0" && mkdir files &&
		dpkg-deb --fsys-tarfile ./*.deb | tar -x -C files --wildcards "$@"`
	if _, err := Command(work, "sh", append([]string{"-c", script, s.Package}, s.folders...)...); err != nil {
		return err
	}
	// Another process may have finished the same download first.
	if err := os.Rename(filepath.Join(work, "files"), dir); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// Refusal is the error of a tool that ran and failed, as opposed to one that could not start.
type Refusal struct {
	Tool, Output string
}

func (r *Refusal) Error() string { return r.Tool + " failed: " + r.Output }

// Command runs a tool in dir, and returns its standard output.
func Command(dir, tool string, args ...string) ([]byte, error) {
	return commandWith(nil, dir, tool, args...)
}

// commandWith is Command with more variables in the environment.
func commandWith(env []string, dir, tool string, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(tool, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	err := cmd.Run()
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		return nil, &Refusal{tool, fmt.Sprintf("%v\n%s%s", err, &stderr, &stdout)}
	}
	return stdout.Bytes(), err
}
