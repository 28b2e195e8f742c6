// Package clang finds the system's clang, runs it, and reads its diagnostics.
package clang

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/genplay-dev/genplay/core"
)

// Diagnostic is one of clang's. Its column counts bytes.
type Diagnostic struct {
	// Header is the path of the file that it is in, or empty for the text that was compiled.
	Header string
	core.Diagnostic
}

// ColumnIn gives the column in characters, for the text of the diagnostic's line.
func (d *Diagnostic) ColumnIn(line string) int {
	return utf8.RuneCountInString(line[:min(max(d.Column-1, 0), len(line))]) + 1
}

// Output is what clang made of a text.
type Output struct {
	// IR is empty after an error.
	IR          string
	Diagnostics []Diagnostic
	// Headers has the path of each file that was included.
	Headers []string
}

// Job is a text of OpenCL C, with all that clang needs to read it for one GPU.
type Job struct {
	attempts []core.ClangAttempt
	options  core.Options
}

// NewJob prepares options.Original.
func NewJob(options core.Options) (Job, error) {
	attempts, err := core.ClangAttempts(options)
	return Job{attempts, options}, err
}

// Whole gives a job whose IR also has the functions of headers that nothing calls.
func (j Job) Whole() Job {
	j.attempts = slices.DeleteFunc(slices.Clone(j.attempts), func(a core.ClangAttempt) bool { return a.Holds != nil })
	return j
}

// Run translates the text, whose own headers are in dir. A fault in the text is among the
// diagnostics; the error is for a clang that is missing or fails in another way.
func (j Job) Run(dir string) (Output, error) { return j.run(dir, os.ReadFile) }

// readFile reads a header, by its path in Output.Headers.
type readFile func(path string) ([]byte, error)

// run gives the first attempt that succeeds, or else the faults of the first that is not pruned.
func (j Job) run(dir string, read readFile, moreFlags ...string) (Output, error) {
	var outputs []Output
	for _, a := range j.attempts {
		a.Flags = slices.Concat(a.Flags, moreFlags)
		output, err := j.try(a, dir)
		if a.Holds != nil && !errors.Is(err, errStopped) && !j.holds(a, output, read) {
			continue
		}
		if err != nil || output.IR != "" {
			return output, err
		}
		outputs = append(outputs, output)
	}
	return outputs[0], nil
}

func (j Job) holds(a core.ClangAttempt, output Output, read readFile) bool {
	texts := []string{j.options.Original}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(output.Headers))) {
		text, err := read(path)
		if err != nil {
			return false
		}
		texts = append(texts, string(text))
	}
	return a.Holds(output.IR, texts)
}

func (j Job) try(a core.ClangAttempt, dir string) (Output, error) {
	program, err := find()
	if err != nil {
		return Output{}, err
	}
	var ir, log bytes.Buffer
	// The host's own headers are for another machine. -H lists the headers in the log.
	args := slices.Concat(a.Flags, []string{"-nostdlibinc", "-H", "-o", "-", "-"})
	err = runLimited(timeLimit, program, args, func(cmd *exec.Cmd) {
		cmd.Dir = dir
		cmd.Stdin = strings.NewReader(a.Input)
		cmd.Stdout = &ir
		cmd.Stderr = &log
	})
	if errors.Is(err, errStopped) {
		return Output{}, err
	}
	headers, messages := cutHeaders(log.String(), dir)
	diagnostics := parseLog(messages, dir)
	for i, d := range diagnostics {
		diagnostics[i].Note = cmp.Or(core.ClangNote(j.options, d.Message), d.Note)
	}
	if err != nil && !slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return d.Severity == core.Error }) {
		return Output{}, fmt.Errorf("%s failed: %w\n%s", program, err, strings.TrimSpace(messages))
	}
	return Output{ir.String(), diagnostics, headers}, nil
}

// find returns clang, or else the clang-N on PATH with the highest N.
func find() (string, error) {
	if path, err := exec.LookPath("clang"); err == nil {
		return path, nil
	}
	if path := newestVersioned(); path != "" {
		return path, nil
	}
	return "", errors.New("OpenCL C needs clang, and PATH has neither clang nor clang-N: " +
		"install it (14 or later), or give LLVM IR")
}

// newestVersioned returns the clang-N on PATH with the highest N, or "".
func newestVersioned() string {
	best, newest := "", 0
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // PATH often names directories that do not exist.
		for _, entry := range entries {
			suffix, isClang := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".exe"), "clang-")
			if version, _ := strconv.Atoi(suffix); isClang && version > newest {
				if path, err := exec.LookPath(entry.Name()); err == nil {
					best, newest = path, version
				}
			}
		}
	}
	return best
}

// cutHeaders takes out of a log the lines of -H: a dot for each level of nesting, and a path with C's escapes.
func cutHeaders(log, dir string) (headers []string, rest string) {
	pattern := regexp.MustCompile(`(?m)^\.+ (.*?)\r?\n`)
	for _, match := range pattern.FindAllStringSubmatch(log, -1) {
		path := strings.NewReplacer(`\\`, `\`, `\"`, `"`).Replace(match[1])
		if path == preludeName {
			continue
		}
		if !filepath.IsAbs(path) {
			// filepath.Join would resolve ".." without regard to symbolic links.
			path = dir + string(filepath.Separator) + path
		}
		headers = append(headers, path)
	}
	return headers, pattern.ReplaceAllString(log, "")
}

const stdinName, preludeName = "<stdin>", "<built-in>"

func parseLog(log, dir string) (diagnostics []Diagnostic) {
	pattern := regexp.MustCompile(`(?m)^(?:(.+?):(\d+):(\d+): )?(?:fatal )?(error|warning|note): (.*?)\r?$`)
	for _, match := range pattern.FindAllStringSubmatch(log, -1) {
		file, severity, message := match[1], match[4], match[5]
		line, _ := strconv.Atoi(match[2])
		column, _ := strconv.Atoi(match[3])
		switch {
		case file == stdinName || file == "":
			file = ""
		case file[0] != '<' && !filepath.IsAbs(file):
			file = filepath.Join(dir, file)
		}
		if severity != "note" {
			diagnostics = append(diagnostics, Diagnostic{file, core.Diagnostic{
				Severity: core.Severity(severity), Line: line, Column: column, Message: message,
			}})
		} else if len(diagnostics) > 0 {
			diagnostics[len(diagnostics)-1].addNote(file, line, message)
		}
	}
	return diagnostics
}

// addNote keeps the first note that points elsewhere. The others list every overload of a built-in.
func (d *Diagnostic) addNote(file string, line int, message string) {
	switch {
	case d.Note != "":
	case strings.HasPrefix(message, "candidate") && (file == preludeName || file == d.Header && line == d.Line):
	case line == 0 || file == preludeName:
		d.Note = message
	case file == "":
		d.Note = fmt.Sprintf("line %d: %s", line, message)
	default:
		d.Note = fmt.Sprintf("%s:%d: %s", file, line, message)
	}
}
