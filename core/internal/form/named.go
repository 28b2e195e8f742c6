package form

// This file is the part of a draw's form that goes by the names in a shader of GLSL or SPIR-V.

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/report"
)

// The keys of named resources start with these.
const (
	bindingPrefix = "binding."
	samplerPrefix = "sampler."
)

// NamedKey is the key of a binding's buffer or texture, or of its sampler.
func NamedKey(name string, isSampler bool) string {
	if isSampler {
		return samplerPrefix + name
	}
	return bindingPrefix + name
}

// ElementName is a binding's name, with an index if it is an array.
func ElementName(layout *report.PipelineLayout, b *report.Binding, element int) string {
	if b.Count == 1 {
		return launch.BindingName(layout, b)
	}
	return ResourceKey(launch.BindingName(layout, b), element)
}

// BufferLabel is what the page calls a binding's buffer of this name. The code knows a block without a name by its members.
func BufferLabel(name string, b *report.Binding) string {
	if b.Name == "" && len(b.Members) == 1 && b.Count == 1 {
		return strings.ReplaceAll(b.Members[0].Name, "[]", "")
	}
	return name
}

func nameInKey(key string) (name string, isNamed bool) {
	if name, isNamed := strings.CutPrefix(key, bindingPrefix); isNamed {
		return name, true
	}
	return strings.CutPrefix(key, samplerPrefix)
}

// namedBindings gathers the "bindings" of a draw's JSON.
type namedBindings struct {
	list  []any
	names []string
	// data has what each is to hold.
	data []launch.Arg
}

// add takes what [Resource.spell] has made. A texture and its sampler are one binding.
func (n *namedBindings) add(name string, kind Kind, value any, arg launch.Arg) {
	i := slices.Index(n.names, name)
	if i < 0 {
		i = len(n.list)
		binding := object{"name": name}
		if open := strings.LastIndex(name, "["); open > 0 && strings.HasSuffix(name, "]") {
			binding["name"], binding["element"] = name[:open], name[open+1:len(name)-1]
		}
		n.list, n.names, n.data = append(n.list, binding), append(n.names, name), append(n.data, launch.Arg{})
	}
	binding := n.list[i].(object)
	switch kind {
	case Sampler:
		binding["sampler"] = value
		return
	case Image:
		maps.Copy(binding, value.(object))
	default:
		binding["type"], binding["count"] = "int", 1
	}
	n.data[i] = arg
}

func (n *namedBindings) fillIn(d *launch.Draw) {
	for i, arg := range n.data {
		if texture := d.Bindings[i].Texture; texture != nil {
			texture.Levels[0] = arg
		} else if arg.Kind == launch.Buffer {
			d.Bindings[i].Buffer = arg
		}
	}
}

// blame finds the row of a binding that [launch.Parse] has refused.
func (n *namedBindings) blame(err error) *Error {
	if fault, isInLaunch := errors.AsType[*launch.Error](err); isInLaunch {
		key, index := firstStep(strings.TrimPrefix(fault.Field, "draw."))
		if i, err := strconv.Atoi(index); err == nil && key == "bindings" && i < len(n.names) {
			return &Error{"draw." + NamedKey(n.names[i], n.data[i].Data == nil) + ".count", fault.Message}
		}
	}
	return Blame(err)
}

// uniformsOf reads the fields of uniforms. Among their numbers, words may stand for the size of the picture.
func uniformsOf(fields map[string]string, size [2]int) (list []launch.Uniform) {
	width, height := float64(max(size[0], 1)), float64(max(size[1], 1))
	meanings := map[string]float64{
		"width": width, "height": height, "1/width": 1 / width, "1/height": 1 / height, "width/height": width / height,
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		numbers := words(fields[name])
		for i, word := range numbers {
			if value, isKnown := meanings[word]; isKnown {
				numbers[i] = strconv.FormatFloat(value, 'g', -1, 32)
			}
		}
		if len(numbers) == 0 {
			numbers = []string{"0"}
		}
		list = append(list, launch.Uniform{Name: name, Numbers: numbers})
	}
	return list
}

// TakeBindings fills in the form from the "bindings" and "pushConstants" of a launch that was written as
// `genplay run` takes it. It needs the shader's layout, since the form knows them by name, and uniforms one by one.
func (d *Draw) TakeBindings(launchJSON json.RawMessage, layout *report.PipelineLayout) {
	written, _ := decode(launchJSON)["draw"].(object)
	// Without positions the first attribute is the position, which proposed ones must not override.
	if written["vertices"] != nil && written["positions"] == nil {
		d.Fields["positions"] = ""
	}
	uniforms := map[string]string{}
	for i := range layout.Bindings {
		b := &layout.Bindings[i]
		givens := listOf(written["bindings"])
		if b.Kind == report.PushConstants {
			givens = []any{written["pushConstants"]}
		}
		for _, value := range givens {
			given, isObject := value.(object)
			if !isObject || !isFor(given, layout, b) {
				continue
			}
			if launch.HasUniforms(b) {
				spellUniforms(uniforms, given, layout, b)
				continue
			}
			element, _ := strconv.Atoi(member(given, "element"))
			name := ElementName(layout, b, element)
			if b.Slot >= 0 {
				d.Resources[NamedKey(name, false)] = resourceFrom(Buffer, given)
			}
			if sampler, _ := given["sampler"].(object); b.SamplerSlot >= 0 {
				d.Resources[NamedKey(name, true)] = resourceFrom(Sampler, sampler)
			}
		}
		takeUniforms(uniforms, d.Uniforms, layout, b)
	}
	if len(uniforms) > 0 {
		d.Uniforms = uniforms
	}
}

func isFor(given object, layout *report.PipelineLayout, b *report.Binding) bool {
	set, _ := strconv.Atoi(member(given, "set"))
	return b.Kind == report.PushConstants || member(given, "name") == launch.BindingName(layout, b) ||
		set == b.Set && member(given, "binding") == strconv.Itoa(b.Binding)
}

// spellUniforms takes the members of a block out of a buffer that a launch has for it.
func spellUniforms(into map[string]string, buffer object, layout *report.PipelineLayout, b *report.Binding) {
	arg, wrong := argumentFrom(buffer).read(launch.MaxBytes)
	if wrong != nil {
		return
	}
	for i := range b.Members {
		into[launch.UniformName(layout, b, &b.Members[i])] = spellMember(arg.Data, &b.Members[i])
	}
}

// takeUniforms gives what was written under any spelling of a member's name, or for some of its elements, its own field.
func takeUniforms(into, written map[string]string, layout *report.PipelineLayout, b *report.Binding) {
	for i := 0; launch.HasUniforms(b) && i < len(b.Members); i++ {
		m := &b.Members[i]
		name := launch.UniformName(layout, b, m)
		for _, key := range slices.Sorted(maps.Keys(written)) {
			u := launch.Uniform{Name: key, Numbers: words(written[key])}
			part, isMeant := u.Select(name, *m)
			if !isMeant {
				continue
			}
			block := make([]byte, min(b.Size, launch.MaxBytes))
			// Without earlier numbers, the other elements stay zero.
			_ = launch.Uniform{Numbers: words(cmp.Or(into[name], m.Initial))}.Write(block, m)
			into[name] = written[key]
			if len(part.Arrays) < len(m.Arrays) && u.Write(block, &part) == nil {
				into[name] = spellMember(block, m)
			}
		}
	}
}

// spellMember reads zeros past the end of a block, as a shader does.
func spellMember(block []byte, m *report.Member) string {
	t := launch.ScalarOf(m)
	var numbers []string
	for _, offset := range m.Offsets() {
		var bits uint64
		if offset >= 0 && offset+t.Size() <= len(block) {
			bits = t.Bits(block[offset:], 0)
		}
		numbers = append(numbers, strings.Trim(string(t.AppendList(nil, 1, func(int) uint64 { return bits })), `["]`))
	}
	return strings.Join(numbers, space)
}
