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
		for _, property := range loop.node.Items {
			if hint := unrollHintOf(property); hint != ir.NoUnrollHint {
				loop.branch.SetUnrollHint(hint)
			}
		}
	}
}

// unrollHintOf reads the one item of gen.unroll, or a property of llvm.loop, such as !{!"llvm.loop.unroll.count", i32 4}.
func unrollHintOf(property *ir.Node) ir.UnrollHint {
	if count := numbersOf(&ir.Node{Items: []*ir.Node{property}}); count != nil {
		return copiesHint(count[0])
	}
	for _, named := range &ir.NamedUnrollHints {
		if property != nil && property.String == named.Name {
			return named.Hint
		}
	}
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
			return copiesHint(count[0])
		}
	}
	return ir.NoUnrollHint
}

func copiesHint(count uint64) ir.UnrollHint {
	return ir.UnrollHint(min(count, uint64(ir.MaxUnrollCopies)))
}
