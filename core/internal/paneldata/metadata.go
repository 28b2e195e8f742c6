package paneldata

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/outline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sorting"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// Metadata has the picked kernel at a glance, and then the whole module as a tree.
type Metadata struct {
	// Stage is that of a graphics shader, and empty for a kernel.
	Stage  string          `json:"stage,omitempty"`
	Facts  []*outline.Item `json:"facts"`
	Tables []Table         `json:"tables"`
	Tree   []*outline.Item `json:"tree"`
}

// Table is one of the Metadata panel.
type Table struct {
	Title   string     `json:"title"`
	Help    string     `json:"help"`
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
}

// KernelFacts sums a kernel up. whyThisWidth continues the help on its SIMD width.
func KernelFacts(k *program.Kernel, whyThisWidth string) []*outline.Item {
	size := func(name string, bytes int, help string) *outline.Item {
		return &outline.Item{Name: name, Value: strconv.Itoa(bytes) + " B", Default: bytes == 0, Help: help}
	}
	group := &outline.Item{Name: "Group size", Value: "any", Default: true, Help: "The work-group size that the kernel requires."}
	if g := k.RequiredGroupSize; g != [3]int{} {
		group.Value, group.Default = fmt.Sprintf("%d×%d×%d", g[0], g[1], g[2]), false
	}
	return []*outline.Item{
		{
			Name: "SIMD width", Value: strconv.Itoa(k.SIMD),
			Help: "The work-items that one hardware thread runs" + whyThisWidth + ".",
		},
		group,
		{
			Name: "Barriers", Value: strconv.Itoa(k.Barriers), Default: k.Barriers == 0,
			Help: "The hardware barriers that a work-group needs.",
		},
		size("Local memory", k.LocalBytes, "Shared by a work-group. Local arguments come on top."),
		size("Private memory", k.PrivateBytes, "Scratch for each thread's arrays and stack."),
		size("Spills", k.SpillBytes,
			"Scratch for each thread's values that did not fit in registers, or are saved across a call."),
	}
}

// KernelTables lists a kernel's arguments, payload and binding table, if it has them.
func KernelTables(t *target.Target, k *program.Kernel) []Table {
	tables := []Table{argumentTable(k), payloadTable(t, k), bindingTable(k)}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })
}

func argumentTable(k *program.Kernel) Table {
	arguments := Table{Title: "Arguments", Help: "The kernel's signature.", Columns: []string{"Index", "Name", "Type"}}
	for i, param := range k.Params {
		arguments.Rows = append(arguments.Rows, []string{strconv.Itoa(i), paramName(k, i), paramType(param)})
	}
	return arguments
}

func payloadTable(t *target.Target, k *program.Kernel) Table {
	payload := Table{
		Title: "Payload", Help: "What a thread finds in its registers. rN.S is dword S of register N.",
		Columns: []string{"Register", "Holds", "Bytes"},
	}
	add := func(byteAddress int, holds string, size int) {
		register := fmt.Sprintf("r%d.%d", byteAddress/t.GRFBytes, byteAddress%t.GRFBytes/4)
		if byteAddress%4 != 0 {
			register += "+" + strconv.Itoa(byteAddress%4)
		}
		payload.Rows = append(payload.Rows, []string{register, holds, strconv.Itoa(size)})
	}
	add(0, "thread header", t.GRFBytes)
	if k.LocalIDBytes > 0 {
		add(t.GRFBytes, "local IDs", k.LocalIDBytes)
	}
	byOffset := func(a, b program.Argument) int { return cmp.Compare(a.Offset, b.Offset) }
	fields := slices.Clone(k.Payload)
	sorting.Stable(fields, byOffset)
	for _, field := range fields {
		if field.Size > 0 {
			add(k.CrossThreadStart(t)+field.Offset, fieldName(k, field), field.Size)
		}
	}
	if k.Stage != nil {
		for _, a := range k.Stage.UsedArguments() {
			name, size := shaderInput(k, a)
			add(a.Address, name, size)
		}
	}
	return payload
}

// shaderInput names and measures what lies at the address of a graphics shader's argument.
func shaderInput(k *program.Kernel, a program.StageArgument) (name string, size int) {
	if !a.Varying {
		return a.Name, 4
	}
	name, channels := a.Name, k.SIMD
	if k.Stage.Kind == program.Pixel && channels > target.HalfPixels {
		name, channels = name+", first half", target.HalfPixels
	}
	if a.Area == program.PixelArea && program.PixelValue(a.Offset) <= program.PixelY {
		return name + ", a word for each quad", 2 * channels / 4
	}
	return name, 4 * channels
}

func fieldName(k *program.Kernel, field program.Argument) string {
	switch {
	case field.Bindless:
		field.Bindless = false
		return "bindless handle of " + fieldName(k, field)
	case field.Param < 0:
		return string(field.Kind)
	case field.Kind != program.ArgPointer && field.Kind != program.ArgValue:
		return string(field.Kind) + " of " + paramName(k, field.Param)
	case field.SourceOffset > 0:
		return paramName(k, field.Param) + " + " + strconv.Itoa(field.SourceOffset)
	}
	return paramName(k, field.Param)
}

func bindingTable(k *program.Kernel) Table {
	bindings := Table{
		Title: "Binding table", Help: "The buffers that messages name by an index, and address by a 32-bit offset.",
		Columns: []string{"Index", "Argument"},
	}
	for _, binding := range k.BindingTable {
		bindings.Rows = append(bindings.Rows, []string{strconv.Itoa(binding.Index), paramName(k, binding.Param)})
	}
	for _, binding := range k.DataBindings {
		bindings.Rows = append(bindings.Rows, []string{strconv.Itoa(binding.Index), "the " + binding.Buffer + " buffer"})
	}
	if k.Stage != nil {
		bindings.Help = "The buffers, textures and render targets that messages name by an index."
		bindings.Columns[1] = "Resource"
		for _, r := range k.Stage.Resources {
			bindings.Rows = append(bindings.Rows, []string{strconv.Itoa(r.Index), r.String()})
		}
	}
	return bindings
}

func paramType(param program.Param) string {
	return strings.TrimSpace(string(param.Space) + " " + param.TypeName)
}

func paramName(k *program.Kernel, index int) string {
	if index < len(k.Params) && k.Params[index].Name != "" {
		return k.Params[index].Name
	}
	return "argument " + strconv.Itoa(index)
}
