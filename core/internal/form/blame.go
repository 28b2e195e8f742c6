package form

import (
	"errors"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
)

// Blame ties an error in a launch to the field of the form where it is mended. Any other error names no field.
func Blame(err error) *Error {
	fault, isInLaunch := errors.AsType[*launch.Error](err)
	if !isInLaunch {
		return &Error{Message: err.Error()}
	}
	path, isInDraw := strings.CutPrefix(fault.Field, "draw.")
	key, index := firstStep(path)
	switch {
	case isInDraw && index != "" && resourceKinds[key] != "":
		return &Error{"draw." + key + "[" + index + "].values", fault.Message}
	case isInDraw && strings.HasPrefix(path, "uniforms."):
		return &Error{fault.Field, fault.Message}
	case isInDraw && (key == "bindings" || key == "uniforms" || key == "pushConstants"):
		// These name the resource themselves.
		return &Error{Message: fault.Message}
	case isInDraw && index != "" && key == "vertices":
		return &Error{"draw.vertices", "vertex " + index + ": " + fault.Message}
	case isInDraw:
		return &Error{"draw." + key, fault.Message}
	case key == "args" && strings.HasSuffix(path, ".offset"):
		return &Error{strings.TrimSuffix(path, "offset") + "count", fault.Message}
	case key == "args" && strings.HasSuffix(path, ".same"):
		return &Error{strings.TrimSuffix(path, "same") + "values", fault.Message}
	case key == "args" && index != "":
		return &Error{"args[" + index + "].values", fault.Message}
	case key == "global" || key == "local" || key == "offset":
		return &Error{key, fault.Message}
	}
	return &Error{Message: err.Error()}
}

// firstStep gives "args" and "2" for the path "args[2].data[0]".
func firstStep(path string) (key, index string) {
	step, _, _ := strings.Cut(path, ".")
	key, index, _ = strings.Cut(step, "[")
	index, _, _ = strings.Cut(index, "]")
	return key, index
}
