package main

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"golang.org/x/term"

	"github.com/genplay-dev/genplay/cmd/genplay/internal/highlight"
)

// outputFlag is the -o of each command that has one.
type outputFlag struct {
	Output string `short:"o" placeholder:"OUT" default:"-" help:"Write to this file, and not to standard output."`
}

// spare refuses an output that would replace one of the inputs.
func (o outputFlag) spare(inputs ...string) error {
	output, _ := os.Stat(o.Output)
	if output == nil || o.Output == "-" || !output.Mode().IsRegular() {
		return nil
	}
	for _, path := range inputs {
		if input, err := os.Stat(path); err == nil && os.SameFile(input, output) {
			return usageError{fmt.Errorf("-o %s would replace an input", o.Output)}
		}
	}
	return nil
}

// write sends data where the flag says. On a terminal it is coloured, if it is in some language.
func (o outputFlag) write(data []byte, language highlight.Language) error {
	if o.Output != "-" {
		if err := replaceFile(o.Output, data); err != nil {
			if failed, ok := errors.AsType[*os.PathError](err); ok {
				err = failed.Err // its path may be that of a temporary file
			}
			return fmt.Errorf("cannot write %s: %w", o.Output, err)
		}
		return nil
	}
	if language != nil && wantsColour(os.Stdout) {
		painted, err := language.ForTerminal(string(data))
		if err != nil {
			return err
		}
		data = []byte(painted)
	}
	_, err := os.Stdout.Write(data)
	return err
}

// replaceFile leaves either the old file or all of the new one. Like other compilers it does not wait
// for the disk, which would take longer than a small kernel does.
func replaceFile(path string, data []byte) error {
	const mode = 0o666
	old, err := os.Stat(path)
	// Renaming would put a file in the place of a device, a pipe or a symbolic link.
	if err == nil && !old.Mode().IsRegular() {
		return os.WriteFile(path, data, mode)
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".genplay-%x", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err == nil {
		_, err = file.Write(data)
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
	}
	return err
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func wantsColour(file *os.File) bool {
	return isTerminal(file) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
