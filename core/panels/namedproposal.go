package panels

// This file proposes a draw for shaders in GLSL or SPIR-V. Their names say what most values are for.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/report"
)

// The sizes of pictures. A shader that asks for the resolution can fill a wide one.
const (
	namedSize, namedPixels = "128 × 128", 128 * 128
	wideSize, widePixels   = "256 × 144", 256 * 144
)

// mostElements bounds the rows that an array of resources gets.
const mostElements = 16

// proposeNamed completes a draw that has the fields for its stage. runs counts the items of the last shader.
func proposeNamed(d *form.Draw, layout *report.PipelineLayout, shaders []surveyedShader, runs int) *paneldata.ShaderNames {
	names := &paneldata.ShaderNames{Uniforms: []paneldata.UniformField{}, Resources: []paneldata.ResourceField{}}
	var used []*report.Binding
	for i, b := range layout.Bindings {
		if slices.ContainsFunc(shaders, func(s surveyedShader) bool { return slices.Contains(b.Shaders, s.name) }) {
			used = append(used, &layout.Bindings[i])
		}
	}
	drawsPixels := shaders[len(shaders)-1].kind == program.Pixel
	if drawsPixels {
		d.Fields["size"], runs = namedSize, namedPixels
	}
	d.Uniforms = map[string]string{}
	for _, b := range used {
		for i := 0; launch.HasUniforms(b) && i < len(b.Members); i++ {
			m := &b.Members[i]
			name := launch.UniformName(layout, b, m)
			if _, isListed := d.Uniforms[name]; isListed {
				continue
			}
			value, control := proposeUniform(m, drawsPixels, runs)
			d.Uniforms[name] = cmp.Or(m.Initial, value)
			names.Uniforms = append(names.Uniforms, paneldata.UniformField{Name: name, Type: m.TypeName(), Control: control})
			if strings.HasPrefix(d.Uniforms[name], "width height") {
				d.Fields["size"], runs = wideSize, widePixels
			}
		}
	}
	for _, b := range used {
		for element := 0; !launch.HasUniforms(b) && element < min(b.Count, mostElements); element++ {
			names.Resources = append(names.Resources, proposeBinding(d, form.ElementName(layout, b, element), b, runs)...)
		}
	}
	names.Inputs = proposeInputs(d, layout, shaders[0], drawsPixels)
	return names
}

func proposeBinding(d *form.Draw, name string, b *report.Binding, runs int) (fields []paneldata.ResourceField) {
	add := func(shown string, isSampler bool, r form.Resource) {
		key := form.NamedKey(name, isSampler)
		d.Resources[key] = r
		title := fmt.Sprintf("%s %s, set %d, binding %d", b.Kind, b.Type, b.Set, b.Binding)
		for _, m := range b.Members[:min(len(b.Members), mostElements)] {
			title += fmt.Sprintf("\n%s %s, at byte %d", m.TypeName(), strings.ReplaceAll(m.Name, "[]", ""), m.Offset)
		}
		fields = append(fields, paneldata.ResourceField{Key: key, Name: shown, Title: title})
	}
	sampler := form.Resource{Argument: form.Argument{Kind: form.Sampler, Type: "linear", Values: "repeat"}}
	// Integers cannot be blended.
	if b.Texture.Scalar == "int" || b.Texture.Scalar == "uint" {
		sampler.Type = "nearest"
	}
	switch b.Kind {
	case report.UniformBuffer, report.StorageBuffer:
		add(form.BufferLabel(name, b), false, proposeBlock(b, runs))
	case report.Sampler:
		add(name, true, sampler)
	case report.CombinedSampler:
		add(name, false, form.ProposeTexture(b.Texture, b.Kind == report.StorageImage))
		add(name+" sampler", true, sampler)
	default:
		add(name, false, form.ProposeTexture(b.Texture, b.Kind == report.StorageImage))
	}
	return fields
}

// proposeBlock has the type of the block's last member, and an element of its open array for each run.
func proposeBlock(b *report.Binding, runs int) form.Resource {
	const mostBytes = 4 << 20
	t, bytes := launch.Int, b.Size
	if len(b.Members) > 0 {
		last := &b.Members[len(b.Members)-1]
		t = launch.ScalarOf(last)
		if len(last.Arrays) > 0 && last.Arrays[0].Length == 0 {
			bytes = max(bytes, min(bytes+runs*last.Arrays[0].Stride, mostBytes))
		}
	}
	count := max((bytes+t.Size()-1)/t.Size(), 2)
	values := "0, 1, ..."
	// Counting on would pass the range of a narrow type.
	if t.Size() < 4 {
		values = "0 ... 99"
		count = max(count, 100)
	}
	return form.Resource{Argument: form.Argument{Kind: form.Buffer, Type: t.String(), Count: strconv.Itoa(count), Values: values}}
}

// guess is a value for whatever has one of some words in its name, and so many components.
type guess struct {
	words       string
	least, most int
	value       string
	control     paneldata.Control
}

// floatGuesses is tried in order. A value is cut to the length of its vector.
var floatGuesses = [...]guess{
	{"channelresolution", 3, 3, "32 32 1", ""},
	{"texel invres invsize inverseres rcpframe pixelsize", 2, 2, "1/width 1/height", ""},
	{"resolution screensize viewport windowsize framesize outputsize", 2, 4, "width height 1 1", ""},
	{"aspect", 1, 1, "width/height", ""},
	{"width", 1, 1, "width", ""},
	{"height", 1, 1, "height", ""},
	{"mouse", 2, 4, "0 0 0 0", paneldata.Pointer},
	{"delta", 1, 1, "0.016", ""},
	{"time seconds", 1, 1, "2", paneldata.TimeSlider},
	{"framerate", 1, 1, "60", ""},
	{"samplerate", 1, 1, "44100", ""},
	{"idate", 4, 4, "2024 0 1 36000", ""},
	{"shininess specularpower exponent", 1, 1, "32", ""},
	{"gamma", 1, 1, "2.2", ""},
	{"linear quadratic", 1, 1, "0.05", ""},
	{"near", 1, 1, "0.1", ""},
	{"far", 1, 1, "100", ""},
	{"bias offset translat angle rotation shift", 1, 4, "0 0 0 0", ""},
	{"rough metal threshold cutoff amount mix factor radius strength", 1, 1, "0.5", ""},
	{"ambient", 1, 4, "0.15 0.15 0.2 1", ""},
	{"lightcol specular", 3, 4, "1 1 1 1", ""},
	{"col tint diffuse albedo", 3, 4, "1 0.6 0.3 1", ""},
	{"eye cam view", 3, 4, "0 0 3 1", ""},
	{"light sun pos dir", 3, 4, "0.48 0.6 0.64 1", ""},
	{"center centre pos", 2, 2, "0 0", ""},
}

var integerGuesses = [...]guess{
	{"resolution screensize viewport", 2, 4, "width height 1 1", ""},
	{"width", 1, 1, "width", ""},
	{"height", 1, 1, "height", ""},
	{"frame offset first base index mode", 1, 4, "0 0 0 0", ""},
	{"iter step", 1, 1, "32", ""},
}

func mentions(name, words string) bool {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "")
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(name, word) })
}

func proposeUniform(m *report.Member, drawsPixels bool, runs int) (value string, control paneldata.Control) {
	if m.Columns > 1 {
		columns := make([]string, m.Columns)
		for i := range columns {
			numbers := slices.Repeat([]string{"0"}, m.Rows)
			if i < m.Rows {
				numbers[i] = "1"
			}
			columns[i] = strings.Join(numbers, " ")
		}
		return strings.Join(columns, ", "), ""
	}
	guesses := floatGuesses[:]
	if !launch.ScalarOf(m).IsFloat() {
		guesses = integerGuesses[:]
		own := strings.ToLower(m.Name[strings.LastIndex(m.Name, ".")+1:])
		if !drawsPixels && launch.ScalarOf(m).Size() >= 4 && m.Rows == 1 && (own == "n" || mentions(own, "count size len num")) {
			return strconv.Itoa(runs), ""
		}
	}
	// The last part of a name says the most: light.color is a colour.
	for _, name := range []string{m.Name[strings.LastIndex(m.Name, ".")+1:], m.Name} {
		for _, g := range guesses {
			needsPicture := strings.Contains(g.value, "width") || strings.Contains(g.value, "height")
			if g.least <= m.Rows && m.Rows <= g.most && mentions(name, g.words) && (drawsPixels || !needsPicture) {
				if len(m.Arrays) == 0 {
					control = g.control
				}
				return strings.Join(strings.Fields(g.value)[:m.Rows], " "), control
			}
		}
	}
	return strings.TrimSpace(strings.Repeat("1 ", m.Rows)), ""
}

// corners has values for an attribute at the corners of a triangle that covers the picture, and at those of a square.
type corners struct {
	words            string
	triangle, square string
}

var (
	positionCorners = corners{"pos vert point", "-1 -1 0 1, 3 -1 0 1, -1 3 0 1", "-1 -1 0 1, 1 -1 0 1, 1 1 0 1, -1 1 0 1"}
	textureCorners  = corners{"uv tex", "0 0 0 1, 2 0 0 1, 0 2 0 1", "0 0 0 1, 1 0 0 1, 1 1 0 1, 0 1 0 1"}
	colourCorners   = corners{"col", "1 0 0 1, 0 2 0 1, 0 0 2 1", "1 0 0 1, 0 1 0 1, 0 0 1 1"}
)

// attributeGuesses is tried in order. The normals bulge, so that light falls on them unevenly.
func attributeGuesses() []corners {
	return []corners{
		colourCorners,
		{"norm", "-0.6 -0.6 1 0, 1.8 -0.6 1 0, -0.6 1.8 1 0", "0 0 1 0"},
		{"bitangent", "0 1 0 1", "0 1 0 1"},
		{"tangent", "1 0 0 1", "1 0 0 1"},
		{"weight", "1 0 0 0", "1 0 0 0"},
		{"offset instance", "0 0 0 0", "0 0 0 0"},
		{"light", "0.48 0.6 0.64 1", "0.48 0.6 0.64 1"},
		{"view eye", "0 0 1 1", "0 0 1 1"},
		textureCorners,
		positionCorners,
	}
}

// proposeInputs gives each vertex the attributes that the first shader reads, and returns their names.
func proposeInputs(d *form.Draw, layout *report.PipelineLayout, first surveyedShader, drawsPixels bool) []string {
	names := []string{}
	count := strings.Count(d.Fields["vertices"], "\n") + 1
	if first.kind == program.Compute {
		return names
	}
	var columns [][]string
	for _, v := range layout.Variables {
		if v.Shader != first.name || v.IsOutput || v.IsPatch {
			continue
		}
		for i, name := range paneldata.LocationNames(&v) {
			for len(names) <= v.Location+i {
				names, columns = append(names, ""), append(columns, []string{"0"})
			}
			names[v.Location+i] = strings.TrimPrefix(names[v.Location+i]+", "+name, ", ")
			columns[v.Location+i] = proposeAttribute(&v, i, first.kind, drawsPixels)
		}
	}
	lines, positions := make([]string, count), make([]string, count)
	square := positionCorners.values(drawsPixels)
	for i := range lines {
		parts := make([]string, len(columns))
		for a, values := range columns {
			parts[a] = values[i%len(values)]
		}
		lines[i], positions[i] = cmp.Or(strings.Join(parts, " | "), "|"), square[i%len(square)]
	}
	d.Fields["vertices"] = strings.Join(lines, "\n")
	switch {
	case first.kind == program.Pixel && len(names) == 0:
		// The draw then covers the picture by itself.
		d.Fields["vertices"] = ""
	case first.kind != program.Vertex:
		d.Fields["positions"] = strings.Join(positions, "\n")
	}
	return names
}

func (c corners) values(coversPicture bool) []string {
	if coversPicture {
		return strings.Split(c.triangle, ", ")
	}
	return strings.Split(c.square, ", ")
}

// proposeAttribute gives the values of one location of an input, for one vertex after another.
func proposeAttribute(v *report.StageVariable, part int, kind program.StageKind, coversPicture bool) []string {
	if v.Scalar != "float" && v.Scalar != "half" {
		return []string{"int 0 0 0 0"}
	}
	guess := textureCorners
	guesses := attributeGuesses()
	// The "tex" in aVertexPosition is no texture.
	name := strings.ReplaceAll(strings.ToLower(v.Name), "vertex", "vert")
	switch i := slices.IndexFunc(guesses, func(c corners) bool { return mentions(name, c.words) }); {
	case v.Columns > 1:
		column := []string{"1 0 0 0", "0 1 0 0", "0 0 1 0", "0 0 0 1"}[part%v.Columns%4]
		guess = corners{"", column, column}
	case i >= 0:
		guess = guesses[i]
	case kind == program.Vertex && v.Location == 0:
		guess = positionCorners
	case v.Rows > 2:
		guess = colourCorners
	}
	values := guess.values(coversPicture)
	for i, value := range values {
		values[i] = strings.Join(strings.Fields(value)[:min(v.Component+v.Rows, 4)], " ")
	}
	return values
}
