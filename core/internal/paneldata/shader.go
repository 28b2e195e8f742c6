package paneldata

// This file is the Metadata panel's tables for a shader in GLSL or SPIR-V.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/report"
)

// maxLocations is more than a stage has.
const maxLocations = 64

// LocationNames names each location of an input or an output: a matrix has one for each column.
func LocationNames(v *report.StageVariable) []string {
	name := cmp.Or(strings.ReplaceAll(v.Name, "[]", ""), "location "+strconv.Itoa(v.Location))
	count := v.Columns
	for _, length := range v.Lengths {
		count = min(count*length, maxLocations)
	}
	if count <= 1 || v.Location < 0 || v.Location > maxLocations {
		return []string{name}
	}
	names := make([]string, min(count, maxLocations))
	for i := range names {
		names[i] = fmt.Sprintf("%s[%d]", name, i)
	}
	return names
}

// LayoutTables say where each binding, uniform, input and output of a shader went.
func LayoutTables(layout *report.PipelineLayout, k *program.Kernel) []Table {
	if layout == nil || k.Stage == nil {
		return nil
	}
	resources := Table{
		Title: "Resources", Help: "Each binding that the shader uses, and how the code reaches it.",
		Columns: []string{"Set", "Binding", "Name", "Type", "Went to"},
	}
	members := Table{
		Title: "Members", Help: "Where the members of blocks lie. Loose uniforms are gathered in the block named uniforms.",
		Columns: []string{"Block", "Byte", "Name", "Type"},
	}
	for i := range layout.Bindings {
		b := &layout.Bindings[i]
		if !slices.Contains(b.Shaders, k.Name) {
			continue
		}
		name := launch.BindingName(layout, b)
		set, binding, typ := strconv.Itoa(b.Set), strconv.Itoa(b.Binding), b.Type
		if len(b.Members) > 0 {
			typ = string(b.Kind)
		}
		if b.Kind == report.PushConstants {
			set, binding = "", ""
		}
		resources.Rows = append(resources.Rows, []string{set, binding, name, typ, placeOf(b, k)})
		for _, m := range b.Members {
			row := []string{name, strconv.Itoa(m.Offset), strings.TrimSuffix(m.Name, "[]"), m.TypeName()}
			members.Rows = append(members.Rows, row)
		}
	}
	variables := Table{
		Title: "Inputs and outputs", Help: "Location n is attribute n, or in a fragment shader's outputs render target n.",
		Columns: []string{"Way", "Location", "Name", "Type"},
	}
	for _, way := range []string{"in", "out"} {
		for _, v := range layout.Variables {
			if v.Shader == k.Name && v.IsOutput == (way == "out") {
				variables.Rows = append(variables.Rows, []string{way, strconv.Itoa(v.Location), v.Name, v.TypeName()})
			}
		}
	}
	return slices.DeleteFunc([]Table{resources, members, variables}, func(t Table) bool { return len(t.Rows) == 0 })
}

// placeOf names a binding's slots, and its index in the binding table.
func placeOf(b *report.Binding, k *program.Kernel) string {
	numbers := func(first int) string {
		if b.Count == 1 {
			return strconv.Itoa(first)
		}
		return fmt.Sprintf("%d to %d", first, first+b.Count-1)
	}
	kind := program.Texture
	switch b.Kind {
	case report.PushConstants:
		return "runtime values"
	case report.Sampler:
		return "sampler " + numbers(b.SamplerSlot)
	case report.UniformBuffer:
		kind = program.ConstantBuffer
	case report.StorageBuffer:
		kind = program.WritableBuffer
	}
	place := kind.String() + " " + numbers(b.Slot)
	i := slices.IndexFunc(k.Stage.Resources, func(r program.Resource) bool { return r.Kind == kind && r.Number == b.Slot })
	if i >= 0 {
		place += fmt.Sprintf(" (index %d)", k.Stage.Resources[i].Index)
	} else if kind == program.ConstantBuffer && k.Stage.Kind != program.Compute {
		place += " (pushed)"
	}
	if b.SamplerSlot >= 0 {
		place += ", sampler " + numbers(b.SamplerSlot)
	}
	return place
}
