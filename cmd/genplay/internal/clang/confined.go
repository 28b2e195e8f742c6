package clang

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// RunConfined is Run for a text that may read no file but clang's own OpenCL headers and the given ones, as in the page.
// Those are texts, by their paths from the source's directory.
//
// Searching the text for #include would not do: macros can build a name, and __has_include, #embed and
// some pragmas reach files too. All of them go through clang's virtual file system, so clang is given
// one that holds those headers and nothing else.
func (j Job) RunConfined(headers map[string]string) (Output, error) {
	resources, err := resourceDir()
	if err != nil {
		return Output{}, err
	}
	dir, err := os.MkdirTemp("", "genplay")
	if err != nil {
		return Output{}, err
	}
	defer os.RemoveAll(dir)
	// Clang finds relative names from the directory's real path.
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return Output{}, err
	}

	var files []map[string]string
	onDisk := map[string]string{}
	add := func(name, contents string) {
		onDisk[name] = contents
		files = append(files, map[string]string{"type": "file", "name": name, "external-contents": contents})
	}
	for _, name := range []string{"opencl-c-base.h", "opencl-c.h"} {
		header := filepath.Join(resources, "include", name)
		add(header, header)
	}
	for i, name := range slices.Sorted(maps.Keys(headers)) {
		// A header's name is only ever a virtual one, so it may lead anywhere.
		contents := filepath.Join(dir, strconv.Itoa(i))
		if err := os.WriteFile(contents, []byte(headers[name]), 0o600); err != nil {
			return Output{}, err
		}
		add(filepath.Join(dir, name), contents)
	}
	// This is the format of LLVM's RedirectingFileSystem. Without fallthrough, a name that is not listed is not
	// looked for on the disk.
	overlay, err := json.Marshal(map[string]any{"version": 0, "fallthrough": false, "use-external-names": false, "roots": files})
	if err != nil {
		return Output{}, err
	}
	file := filepath.Join(dir, "overlay.json")
	if err := os.WriteFile(file, overlay, 0o600); err != nil {
		return Output{}, err
	}
	read := func(path string) ([]byte, error) { return os.ReadFile(onDisk[filepath.Clean(path)]) }
	output, err := j.run(dir, read, "-ivfsoverlay", file)
	for i, d := range output.Diagnostics {
		if name, err := filepath.Rel(dir, d.Header); err == nil {
			output.Diagnostics[i].Header = name
		}
	}
	return output, err
}

var resourceDir = sync.OnceValues(func() (string, error) {
	program, err := find()
	if err != nil {
		return "", err
	}
	dir, err := exec.Command(program, "-print-resource-dir").Output()
	if err != nil {
		return "", fmt.Errorf("%s -print-resource-dir failed: %w", program, err)
	}
	return strings.TrimSpace(string(dir)), nil
})
