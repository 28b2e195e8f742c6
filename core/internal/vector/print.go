package vector

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Bales prints the IR of the kernel and its functions with each bale in one piece: "+" marks its root, and "|" what that takes in.
// origins has the source line of each line of the text.
func (k *Kernel) Bales() (text string, origins []int32) {
	text, origins = k.ownBales()
	for _, callee := range k.functions {
		own, lines := callee.ownBales()
		text, origins = text+"\n; @"+ir.QuoteName(callee.f.Name)+"\n"+own, slices.Concat(origins, []int32{0, callee.f.Pos.Line}, lines)
	}
	return text, origins
}

func (k *Kernel) ownBales() (text string, origins []int32) {
	spelled := make([]string, len(k.f.Params)) // so that IDs index it
	for line := range strings.Lines(ir.PrintFunc(k.f)) {
		if strings.HasPrefix(line, " ") {
			spelled = append(spelled, strings.TrimSpace(line))
		}
	}
	var out strings.Builder
	put := func(line string, origin int32) {
		out.WriteString(line + "\n")
		origins = append(origins, origin)
	}
	var members func(v *ir.Value, depth int)
	members = func(v *ir.Value, depth int) {
		for i, arg := range v.Args {
			if !arg.IsConstant() && !k.is(arg, root) && depth < 2*maxDepth && !slices.Contains(v.Args[:i], arg) {
				members(arg, depth+1)
				put("  | "+spelled[arg.ID], arg.Pos.Line)
			}
		}
	}
	for _, block := range k.f.Blocks {
		put(ir.QuoteName(cmp.Or(block.Name, "block"+strconv.Itoa(int(block.ID))))+":", 0)
		for _, v := range block.Instrs {
			if !k.is(v, root) {
				continue
			}
			before, mark, note := len(origins), "    ", ""
			if members(v, 0); len(origins) > before {
				mark = "  + "
			}
			if old := k.tied(v); old != nil && k.webs[old.ID].find() == k.webs[v.ID].find() {
				note = " ; in place"
			}
			put(mark+spelled[v.ID]+note, v.Pos.Line)
		}
	}
	return out.String(), origins
}
