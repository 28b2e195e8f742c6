package panels

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/outline"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
)

func metadataPanel(q query) any {
	u, k := q.unit, q.kernel
	data := paneldata.Metadata{Facts: []*outline.Item{}, Tables: []paneldata.Table{}, Tree: u.Metadata().Tree()}
	if k != nil {
		chosen := k.Variants[len(k.Variants)-1]
		data.Facts = append(paneldata.KernelFacts(k.Kernel, "; "+chosen.Outcome), codeFacts(k)...)
		data.Tables = append(paneldata.KernelTables(u.Target, k.Kernel), variantTable(k))
	}
	if !lean.Build && k != nil && k.Stage != nil {
		data.Stage = string(k.Stage.Kind)
		data.Facts = shaderFacts(data.Facts, k.Stage.Kind, k.Variants[len(k.Variants)-1].Outcome)
		data.Tables = append(paneldata.LayoutTables(u.StageSettings.Layout, k.Kernel), data.Tables...)
	}
	return data
}

// shaderFacts leaves out of a kernel's facts those that mean nothing for a stage.
func shaderFacts(facts []*outline.Item, stage program.StageKind, whyThisWidth string) []*outline.Item {
	return slices.DeleteFunc(facts, func(fact *outline.Item) bool {
		fact.Help = strings.NewReplacer("the kernel", "the shader", " Local arguments come on top.", "").Replace(fact.Help)
		switch fact.Name {
		case "SIMD width":
			fact.Help = "The invocations that one hardware thread runs; " + whyThisWidth + "."
		case "Group size", "Local memory":
			return stage != program.Compute
		case "Barriers":
			return stage != program.Compute && stage != program.Hull
		case "Stack", "Bindings":
			return true
		case "Stateless", "Atomics":
			return fact.Default
		}
		return false
	})
}

// codeFacts has what a binary would not tell.
func codeFacts(k *pipeline.Kernel) []*outline.Item {
	count := func(name string, n int, suffix, help string) *outline.Item {
		return &outline.Item{Name: name, Value: strconv.Itoa(n) + suffix, Default: n == 0, Help: help}
	}
	figures := k.Figures()
	return []*outline.Item{
		count("Stack", k.Finished.StackBytes, " B", "The part of private memory that holds the frames of stack calls."),
		count("Bindings", len(k.BindingTable), fmt.Sprintf(" (%#x)", figures.BindingTableBitmap),
			"The entries of the binding table, and their bitmap."),
		count("Stateless", figures.StatelessAccesses, "",
			"Loads, stores and atomics that go by a 64-bit address, not through the binding table."),
		count("Atomics", figures.Atomics, "", "The atomic operations in the code."),
		count("Instructions", len(k.Finished.Insts), "",
			"Machine instructions, with those of the functions that the kernel calls."),
		count("Cycles", figures.Cycles, "", "An estimate for a lone thread, with loops weighed by their trip counts."),
	}
}

func variantTable(k *pipeline.Kernel) paneldata.Table {
	variants := paneldata.Table{
		Title: "SIMD variants", Help: "The widths that were considered, widest first.", Columns: []string{"Width", "Outcome"},
	}
	for _, variant := range k.Variants {
		variants.Rows = append(variants.Rows, []string{strconv.Itoa(variant.SIMD), variant.Outcome})
	}
	return variants
}
