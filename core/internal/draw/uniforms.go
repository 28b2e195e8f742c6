package draw

// This file does what OpenGL's driver does for a program: it finds resources by their names, and keeps the buffer that
// holds the loose uniforms.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/report"
)

// resolveNames rewrites a copy of a draw so that it has only numbered bindings and push constants. The buffers that it
// makes for uniforms come after the draw's own.
func resolveNames(d *launch.Draw, layout *report.PipelineLayout) error {
	d.Bindings = slices.Clone(d.Bindings)
	for i := range d.Bindings {
		if err := resolveBinding(d, i, layout); err != nil {
			return err
		}
	}
	isUsed := make([]bool, len(d.Uniforms))
	var known []string
	for i := range layout.Bindings {
		b := &layout.Bindings[i]
		if !launch.HasUniforms(b) {
			continue
		}
		if b.IsLoose() {
			blockOf(d, b)
		}
		for j := range b.Members {
			name := launch.UniformName(layout, b, &b.Members[j])
			known = append(known, name)
			for k, u := range d.Uniforms {
				part, isMeant := u.Select(name, b.Members[j])
				if !isMeant {
					continue
				}
				isUsed[k] = true
				if err := u.Write(blockOf(d, b), &part); err != nil {
					return launch.Errorf("draw.uniforms."+u.Name, "%v", err)
				}
			}
		}
	}
	if unused := slices.Index(isUsed, false); unused >= 0 {
		return launch.Errorf("draw.uniforms", "the shader uses no uniform named %.60q%s", d.Uniforms[unused].Name, among(known))
	}
	return nil
}

func among(names []string) string {
	const most = 20
	if len(names) > most {
		names = append(names[:most:most], "more")
	}
	if len(names) == 0 {
		return ""
	}
	return "; it has " + diag.List(names)
}

func resolveBinding(d *launch.Draw, i int, layout *report.PipelineLayout) error {
	given := &d.Bindings[i]
	if given.Name == "" {
		return nil
	}
	path := fmt.Sprintf("draw.bindings[%d]", i)
	var known []string
	for j := range layout.Bindings {
		b := &layout.Bindings[j]
		name := launch.BindingName(layout, b)
		if b.Kind == report.PushConstants {
			continue
		}
		if name != given.Name {
			known = append(known, name)
			continue
		}
		isSame := func(other launch.Binding) bool {
			return other.Set == b.Set && other.Binding == b.Binding && other.Element == given.Element
		}
		if other := slices.IndexFunc(d.Bindings, isSame); other >= 0 {
			return launch.Errorf(path, "%s is also bindings[%d]", name, other)
		}
		given.Set, given.Binding = b.Set, b.Binding
		return nil
	}
	return launch.Errorf(path, "the shader uses no resource named %.60q%s", given.Name, among(known))
}

// blockOf gives the bytes of a block of uniforms to write to. If the draw has none, it adds them with their initial values.
func blockOf(d *launch.Draw, b *report.Binding) []byte {
	buffer := &d.PushConstants
	if b.Kind != report.PushConstants {
		isIts := func(given launch.Binding) bool { return given.Set == b.Set && given.Binding == b.Binding }
		i := slices.IndexFunc(d.Bindings, isIts)
		if i < 0 {
			i = len(d.Bindings)
			d.Bindings = append(d.Bindings, launch.Binding{Set: b.Set, Binding: b.Binding})
		}
		buffer = &d.Bindings[i].Buffer
	}
	if buffer.Data != nil {
		// The caller's draw keeps its own.
		buffer.Data = slices.Clone(buffer.Data)
		return buffer.Data
	}
	*buffer = launch.Arg{Kind: launch.Buffer, Type: launch.UChar, Data: make([]byte, min(b.Size, launch.MaxBytes))}
	for i := range b.Members {
		if numbers := initialNumbers(d, b, &b.Members[i]); len(numbers) > 0 {
			// A uniform that only shares its name with Shadertoy's, and cannot take these, stays zero.
			_ = launch.Uniform{Numbers: numbers}.Write(buffer.Data, &b.Members[i])
		}
	}
	return buffer.Data
}

// initialNumbers are those of a member's initializer, or those that Shadertoy would give it.
func initialNumbers(d *launch.Draw, b *report.Binding, m *report.Member) (numbers []string) {
	switch {
	case m.Initial != "" || !b.IsLoose():
		return strings.Fields(m.Initial)
	case m.Name == "iResolution":
		return []string{strconv.Itoa(d.Size[0]), strconv.Itoa(d.Size[1]), "1"}[:min(m.Rows, 3)]
	case m.Name == "iChannelResolution[]":
		for channel := range m.Arrays[0].Length {
			size := []int{0, 0}
			for _, given := range d.Bindings {
				if given.Name == "iChannel"+strconv.Itoa(channel) && given.Texture != nil {
					size = append(slices.Clip(given.Texture.Levels[0].Image.Size), 1)
				}
			}
			numbers = append(numbers, strconv.Itoa(size[0]), strconv.Itoa(size[1]), "1")
		}
	}
	return numbers
}

// coverPicture gives a lone pixel shader that has no inputs the triangle that its draw has left out.
func coverPicture(d *launch.Draw, plan Plan, layout *report.PipelineLayout) {
	first := plan.Shaders[0]
	isInput := func(v report.StageVariable) bool { return v.Shader == first.Name && !v.IsOutput }
	if layout == nil || first.Kind != program.Pixel || d.Vertices != nil || slices.ContainsFunc(layout.Variables, isInput) {
		return
	}
	d.Vertices = [][]launch.Vec{{launch.Floats(-1, -1, 0, 1)}, {launch.Floats(3, -1, 0, 1)}, {launch.Floats(-1, 3, 0, 1)}}
}
