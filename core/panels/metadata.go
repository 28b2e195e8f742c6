package panels

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// metadataData has the picked kernel at a glance, and then the whole module as a tree.
type metadataData struct {
	Facts  []*metadata.Item `json:"facts"`
	Tables []table          `json:"tables"`
	Tree   []*metadata.Item `json:"tree"`
}

type table struct {
	Title   string     `json:"title"`
	Help    string     `json:"help"`
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
}

func metadataPanel(u *pipeline.Unit, k *pipeline.Kernel) any {
	data := metadataData{Facts: []*metadata.Item{}, Tables: []table{}, Tree: u.Metadata().Tree()}
	if k != nil {
		data.Facts, data.Tables = kernelFacts(k.Kernel, "; "+k.Variants[len(k.Variants)-1].Outcome), kernelTables(u.Target, k.Kernel)
		data.Facts, data.Tables = append(data.Facts, codeFacts(k)...), append(data.Tables, variantTable(k))
	}
	return data
}

func kernelFacts(k *program.Kernel, whyThisWidth string) []*metadata.Item {
	size := func(name string, bytes int, help string) *metadata.Item {
		return &metadata.Item{Name: name, Value: strconv.Itoa(bytes) + " B", Default: bytes == 0, Help: help}
	}
	group := &metadata.Item{Name: "Group size", Value: "any", Default: true, Help: "The work-group size that the kernel requires."}
	if g := k.RequiredGroupSize; g != [3]int{} {
		group.Value, group.Default = fmt.Sprintf("%d×%d×%d", g[0], g[1], g[2]), false
	}
	return []*metadata.Item{
		{Name: "SIMD width", Value: strconv.Itoa(k.SIMD), Help: "The work-items that one hardware thread runs" + whyThisWidth + "."},
		group,
		{Name: "Barriers", Value: strconv.Itoa(k.Barriers), Default: k.Barriers == 0, Help: "The hardware barriers that a work-group needs."},
		size("Local memory", k.LocalBytes, "Shared by a work-group. Local arguments come on top."),
		size("Private memory", k.PrivateBytes, "Scratch for each thread's arrays and stack."),
		size("Spills", k.SpillBytes, "Scratch for each thread's values that did not fit in registers, or are saved across a call."),
	}
}

// codeFacts has what a binary would not tell.
func codeFacts(k *pipeline.Kernel) []*metadata.Item {
	count := func(name string, n int, suffix, help string) *metadata.Item {
		return &metadata.Item{Name: name, Value: strconv.Itoa(n) + suffix, Default: n == 0, Help: help}
	}
	figures := k.Figures()
	return []*metadata.Item{
		count("Stack", k.Finished.StackBytes, " B", "The part of private memory that holds the frames of stack calls."),
		count("Bindings", len(k.BindingTable), fmt.Sprintf(" (%#x)", figures.BindingTableBitmap), "The entries of the binding table, and their bitmap."),
		count("Stateless", figures.StatelessAccesses, "", "Loads, stores and atomics that go by a 64-bit address, not through the binding table."),
		count("Atomics", figures.Atomics, "", "The atomic operations in the code."),
		count("Instructions", len(k.Finished.Insts), "", "Machine instructions, with those of the functions that the kernel calls."),
		count("Cycles", figures.Cycles, "", "An estimate for a lone thread that runs each instruction once."),
	}
}

func variantTable(k *pipeline.Kernel) table {
	variants := table{Title: "SIMD variants", Help: "The widths that were considered, widest first.", Columns: []string{"Width", "Outcome"}}
	for _, variant := range k.Variants {
		variants.Rows = append(variants.Rows, []string{strconv.Itoa(variant.SIMD), variant.Outcome})
	}
	return variants
}

func kernelTables(t *target.Target, k *program.Kernel) []table {
	tables := []table{argumentTable(k), payloadTable(t, k), bindingTable(k)}
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.Rows) == 0 })
}

func argumentTable(k *program.Kernel) table {
	arguments := table{Title: "Arguments", Help: "The kernel's signature.", Columns: []string{"Index", "Name", "Type"}}
	for i, param := range k.Params {
		arguments.Rows = append(arguments.Rows, []string{strconv.Itoa(i), paramName(k, i), paramType(param)})
	}
	return arguments
}

func payloadTable(t *target.Target, k *program.Kernel) table {
	payload := table{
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
	for _, field := range slices.SortedStableFunc(slices.Values(k.Payload), byOffset) {
		if field.Size > 0 {
			add(k.CrossThreadStart(t)+field.Offset, fieldName(k, field), field.Size)
		}
	}
	return payload
}

func fieldName(k *program.Kernel, field program.Argument) string {
	switch {
	case field.Param < 0:
		return string(field.Kind)
	case field.Kind != program.ArgPointer && field.Kind != program.ArgValue:
		return string(field.Kind) + " of " + paramName(k, field.Param)
	case field.SourceOffset > 0:
		return paramName(k, field.Param) + " + " + strconv.Itoa(field.SourceOffset)
	}
	return paramName(k, field.Param)
}

func bindingTable(k *program.Kernel) table {
	bindings := table{
		Title: "Binding table", Help: "The buffers that messages name by an index, and address by a 32-bit offset.",
		Columns: []string{"Index", "Argument"},
	}
	for _, binding := range k.BindingTable {
		bindings.Rows = append(bindings.Rows, []string{strconv.Itoa(binding.Index), paramName(k, binding.Param)})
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
