package parser

import "github.com/genplay-dev/genplay/core/internal/ir"

// loopAttachment is the metadata on a loop's branch. It can be read only once the whole module has been.
type loopAttachment struct {
	branch *ir.Value
	node   *ir.Node
}

// unrollAttachment reads the node of an attachment that has this name, and reports whether it is one about a loop.
func (p *parser) unrollAttachment(v *ir.Value, name string) bool {
	if name != "llvm.loop" && name != ir.UnrollAttachment {
		return false
	}
	if node := p.node(); isTuple(node) {
		p.loops = append(p.loops, loopAttachment{v, node})
	}
	return true
}

// applyUnrollHints gives each branch the hint that its metadata spells.
func (p *parser) applyUnrollHints() {
	for _, loop := range p.loops {
		if own := numbersOf(loop.node); len(own) == 1 { // as the printer writes it
			loop.branch.SetUnrollHint(ir.UnrollHint(own[0]))
			continue
		}
		for _, property := range loop.node.Items {
			if hint := unrollHintOf(property); hint != ir.NoUnrollHint {
				loop.branch.SetUnrollHint(hint)
			}
		}
	}
}

// unrollHintOf reads one property of llvm.loop, such as !{!"llvm.loop.unroll.count", i32 4}.
func unrollHintOf(property *ir.Node) ir.UnrollHint {
	if !isTuple(property) || len(property.Items) == 0 || property.Items[0] == nil {
		return ir.NoUnrollHint
	}
	switch property.Items[0].String {
	case "llvm.loop.unroll.disable":
		return ir.UnrollNever
	case "llvm.loop.unroll.enable", "llvm.loop.unroll.full":
		return ir.UnrollFully
	case "llvm.loop.unroll.count":
		if count := numbersOf(&ir.Node{Items: property.Items[1:]}); len(count) == 1 {
			return ir.UnrollHint(min(count[0], uint64(ir.MaxUnrollCopies)))
		}
	}
	return ir.NoUnrollHint
}
