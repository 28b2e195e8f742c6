package form

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
)

// Draw is the form for graphics shaders. Its keys are those of a draw's JSON.
type Draw struct {
	// Fields has "size", "vertices" and the like. A vertex is a line, with a bar between its attributes.
	Fields map[string]string `json:"fields"`
	// Resources has "runtimeValues", "textures[2]" and the like, or else each under its [NamedKey].
	Resources map[string]Resource `json:"resources"`
	// Uniforms has the numbers of each, by its name.
	Uniforms map[string]string `json:"uniforms,omitempty"`
}

// Resource is a buffer, a texture or a sampler.
type Resource struct {
	Argument
	// More has the keys of its JSON that the form has no field for, such as "mipmaps".
	More map[string]any `json:"more,omitempty"`
}

// ResourceKey names a member of one of a draw's lists.
func ResourceKey(list string, number int) string { return list + "[" + strconv.Itoa(number) + "]" }

// read spells the form as JSON for [launch.Parse] to check, and then fills in the buffers and textures.
func (d *Draw) read() (*launch.Launch, *Error) {
	draw := object{}
	for _, key := range slices.Sorted(maps.Keys(d.Fields)) {
		if text := strings.TrimSpace(d.Fields[key]); text != "" {
			draw[key] = fieldValue(key, text)
		}
	}
	room := launch.MaxBytes
	var named namedBindings
	var fills []func(*launch.Draw)
	for _, key := range slices.Sorted(maps.Keys(d.Resources)) {
		r := d.Resources[key]
		list, index, _ := strings.Cut(strings.TrimSuffix(key, "]"), "[")
		n, err := strconv.ParseUint(cmp.Or(index, "0"), 10, 8)
		name, isNamed := nameInKey(key)
		isNumbered := err == nil && resourceKinds[list] == r.Kind
		if !isNamed && !isNumbered || r.Kind != Buffer && r.Kind != Image && r.Kind != Sampler {
			return nil, errorf("", "a draw has no %s named %.40q", r.Kind, key)
		}
		value, arg, wrong := r.spell(room)
		if wrong != nil {
			wrong.Field = "draw." + key + "." + wrong.Field
			return nil, wrong
		}
		room -= len(arg.Data)
		if isNamed {
			named.add(name, r.Kind, value, arg)
			draw["bindings"] = named.list
			continue
		}
		if list != "runtimeValues" {
			values, _ := draw[list].([]any)
			values = append(values, make([]any, max(int(n)+1-len(values), 0))...)
			values[n] = value
			draw[list] = values
		}
		fills = append(fills, func(into *launch.Draw) { fillIn(into, list, int(n), arg) })
	}
	// All of it is text, or has been read from JSON.
	text, _ := json.Marshal(object{"draw": draw})
	l, err := launch.Parse(text)
	if err != nil {
		return nil, named.blame(err)
	}
	named.fillIn(l.Draw)
	l.Draw.Uniforms = uniformsOf(d.Uniforms, l.Draw.Size)
	for _, fill := range fills {
		fill(l.Draw)
	}
	return l, nil
}

// resourceKinds has what each of a draw's lists holds.
var resourceKinds = map[string]Kind{
	"runtimeValues": Buffer, "constantBuffers": Buffer, "buffers": Buffer, "textures": Image, "samplers": Sampler,
}

// spell gives a resource's JSON without its data, which is in the argument.
func (r Resource) spell(room int) (value any, arg launch.Arg, err *Error) {
	members := object{}
	maps.Copy(members, r.More)
	if r.Kind == Sampler {
		members["filter"] = r.Type
		members["addressing"] = r.Values
		return members, arg, nil
	}
	arg, err = r.read(room)
	if err != nil || r.Kind == Buffer {
		return nil, arg, err
	}
	members["type"] = arg.Type.String()
	members["image"] = arg.Image.Size
	members["channels"] = arg.Image.Channels
	members["normalized"] = arg.Image.Normalized
	if r.isPattern() {
		members["data"] = patternValues // which a draw makes for each layer and face
	}
	return members, arg, nil
}

func fillIn(d *launch.Draw, list string, n int, arg launch.Arg) {
	switch list {
	case "runtimeValues":
		d.RuntimeValues = arg
	case "constantBuffers":
		d.ConstantBuffers[n] = arg
	case "buffers":
		d.Buffers[n] = arg
	case "textures":
		d.Textures[n].Levels[0] = arg
	}
}

// fieldValue is the JSON for a field's text. Numbers stay strings, which a launch may have.
func fieldValue(key, text string) any {
	var rows []any
	switch key {
	case "size", "groups":
		return sizeWords(text, true)
	case "factors":
		return words(text)
	case "depthTest":
		return text == "true"
	case "vertices", "positions", "domainPoints", "patchConstants":
		for line := range strings.Lines(text) {
			if parts := attributes(line); key != "vertices" {
				rows = append(rows, parts...)
			} else if strings.TrimSpace(line) != "" {
				rows = append(rows, parts)
			}
		}
		return rows
	}
	return text
}

// attributes splits a line at its bars, or after each list in brackets. A type may stand before the numbers.
func attributes(line string) []any {
	list := []any{}
	for _, part := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("|])}", r) }) {
		numbers := words(part)
		if len(numbers) == 0 {
			continue
		}
		if _, typed := launch.LookupType(numbers[0]); typed {
			list = append(list, map[string]any{"type": numbers[0], "data": numbers[1:]})
		} else {
			list = append(list, numbers)
		}
	}
	return list
}
