// Package glslang runs the glslang on PATH, for the package glsl.
package glslang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/genplay-dev/genplay/core/glsl"
)

// timeLimit is the same as in the page.
const timeLimit = time.Minute

// extensions has glslang's name for each stage.
var extensions = map[glsl.Stage]string{
	"vertex": "vert", "tesscontrol": "tesc", "tesseval": "tese", "geometry": "geom", "fragment": "frag", "compute": "comp",
}

// find looks for the program's name since version 12.3, and then for the older one.
func find() (string, error) {
	for _, name := range []string{"glslang", "glslangValidator"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("GLSL needs glslang, and PATH has neither glslang nor glslangValidator: " +
		"install it (Debian's package is glslang-tools, and Homebrew's glslang), or give SPIR-V")
}

// Run is a [glsl.Glslang].
func Run(stage glsl.Stage, text string) (binary []byte, log string, err error) {
	program, err := find()
	if err != nil {
		return nil, "", err
	}
	// glslang writes a binary only to a file.
	dir, err := os.MkdirTemp("", "genplay-")
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(dir)
	output := filepath.Join(dir, "shader.spv")

	interruptible, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	tooSlow := fmt.Errorf("it took over %v seconds", timeLimit.Seconds())
	limited, cancel := context.WithTimeoutCause(interruptible, timeLimit, tooSlow)
	defer cancel()
	flags := []string{"--stdin", "-S", extensions[stage], "--target-env", "vulkan1.2", "-g", "-o", output}
	cmd := exec.CommandContext(limited, program, flags...)
	cmd.Stdin = strings.NewReader(text)
	printed, err := cmd.CombinedOutput()
	log = strings.ReplaceAll(string(printed), "\r\n", "\n")
	switch {
	case err == nil:
		binary, err = os.ReadFile(output)
		return binary, log, err
	case limited.Err() != nil:
		return nil, "", fmt.Errorf("%s was stopped: %w", program, context.Cause(limited))
	case strings.Contains(log, "ERROR: "):
		return nil, log, nil
	}
	return nil, "", fmt.Errorf("%s failed: %w\n%s", program, err, strings.TrimSpace(log))
}
