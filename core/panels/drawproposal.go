package panels

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// The size of a proposed draw.
const (
	proposedSide   = 64
	proposedGroups = 2
)

// propose makes a draw that gives the shaders something to show.
func (survey *runSurvey) propose(shaders []surveyedShader) (*form.Draw, *paneldata.ShaderNames) {
	d := &form.Draw{Fields: map[string]string{}, Resources: map[string]form.Resource{}}
	attributes := max(shaders[0].Inputs, 1)
	runs := proposedSide
	switch s := survey.settings; shaders[len(shaders)-1].kind {
	case program.Pixel:
		d.Fields["size"] = fmt.Sprintf("%d × %[1]d", proposedSide)
		d.Fields["depthTest"] = ""
		runs = proposedSide * proposedSide
		// One triangle that covers the picture.
		positions, coordinates := []string{"-1 -1 0 1", "3 -1 0 1", "-1 3 0 1"}, []string{"0 0", "2 0", "0 2"}
		d.Fields["vertices"] = proposeVertices(3, attributes, positions, coordinates)
		if len(shaders) > 2 {
			d.Fields["vertexShader"] = shaders[0].name
		}
	case program.Compute:
		size := shaders[0].groupSize
		d.Fields["groups"] = strconv.Itoa(proposedGroups)
		runs = proposedGroups * size[0] * size[1] * size[2]
		if shaders[0].WritesImage() {
			// An item for each pixel.
			groupsFor := func(items int) int { return (form.ImageSide + items - 1) / items }
			across, up := groupsFor(size[0]), groupsFor(size[1])
			d.Fields["groups"] = fmt.Sprintf("%d × %d", across, up)
			runs = across * up * size[0] * size[1] * size[2]
		}
	case program.Vertex:
		d.Fields["vertices"] = proposeCorners(3, attributes)
	case program.Hull:
		d.Fields["vertices"] = proposeCorners(s.InputPoints, attributes)
	case program.Geometry:
		d.Fields["vertices"] = proposeCorners(s.InputVertices, attributes)
	case program.Domain:
		d.Fields["vertices"] = proposeCorners(s.OutputPoints, attributes)
		d.Fields["domainPoints"], d.Fields["factors"] = "1 0 0\n0 1 0\n0 0 1\n0.5 0.25 0.25", "1 1 1 1 1 1"
		if s.PatchConstants > 0 {
			d.Fields["patchConstants"] = strings.TrimSpace(strings.Repeat("1 1 1 1\n", s.PatchConstants))
		}
	}
	if layout := survey.settings.Layout; layout != nil {
		return d, proposeNamed(d, layout, shaders, runs)
	}
	proposeResources(d.Resources, shaders, runs)
	return d, nil
}

// proposeCorners goes round a square.
func proposeCorners(count, attributes int) string {
	positions := []string{"-1 -1 0 1", "1 -1 0 1", "1 1 0 1", "-1 1 0 1"}
	coordinates := []string{"0 0", "1 0", "1 1", "0 1"}
	return proposeVertices(count, attributes, positions, coordinates)
}

// proposeVertices takes the attributes for a position, texture coordinates, and then colours.
func proposeVertices(count, attributes int, positions, coordinates []string) string {
	kinds := [][]string{positions, coordinates, {"1 0 0 1", "0 1 0 1", "0 0 1 1"}}
	lines := make([]string, count)
	for i := range lines {
		parts := make([]string, attributes)
		for a := range parts {
			values := kinds[min(a, len(kinds)-1)]
			parts[a] = values[i%len(values)]
		}
		lines[i] = strings.Join(parts, " | ")
	}
	return strings.Join(lines, "\n")
}

// proposeResources adds all that the shaders use, with room for an element for each of their runs.
func proposeResources(into map[string]form.Resource, shaders []surveyedShader, runs int) {
	uses, movesVertices := map[graphics.Resource]graphics.Use{}, map[graphics.Resource]bool{}
	for _, s := range shaders {
		for r, use := range s.Resources {
			uses[r] = use.With(uses[r])
			movesVertices[r] = movesVertices[r] || s.kind != program.Pixel && s.kind != program.Compute
		}
		for n, used := range s.Samplers {
			if used {
				sampler := form.Argument{Kind: form.Sampler, Type: "linear", Values: "repeat"}
				into[form.ResourceKey("samplers", n)] = form.Resource{Argument: sampler}
			}
		}
	}
	for r, use := range uses {
		switch {
		case r.Kind == program.Texture:
			into[form.ResourceKey("textures", r.Number)] = form.ProposeTexture(use.TextureType(), use.Stored)
		case r.Kind == program.WritableBuffer:
			into[form.ResourceKey("buffers", r.Number)] = proposeBuffer(use, runs, "0, 1, ...")
		case r.Number == program.RuntimeValues:
			into["runtimeValues"] = proposeConstants(use, movesVertices[r])
		case r.Kind == program.ConstantBuffer:
			into[form.ResourceKey("constantBuffers", r.Number)] = proposeConstants(use, movesVertices[r])
		}
	}
}

// proposeConstants picks numbers that leave something to see: a vertex's are likely to be a matrix
// or a scale, and a pixel's a colour or a threshold.
func proposeConstants(use graphics.Use, movesVertices bool) form.Resource {
	const matrixBytes, indexedElements = 64, 16
	values := "1"
	switch {
	case use.Floats && !movesVertices:
		values = "0.5"
	case use.Floats && use.Bytes >= matrixBytes:
		values = "1 0 0 0, 0 1 0 0, 0 0 1 0, 0 0 0 1"
	}
	return proposeBuffer(use, indexedElements, values)
}

func proposeBuffer(use graphics.Use, elements int, values string) form.Resource {
	const mostWords = 1 << 20
	buffer := form.Argument{Kind: form.Buffer, Type: "int", Values: values}
	buffer.Count = strconv.Itoa(min(max((max(use.Bytes, use.Stride*elements)+3)/4, 2), mostWords))
	if use.Floats {
		buffer.Type = "float"
	}
	return form.Resource{Argument: buffer}
}
