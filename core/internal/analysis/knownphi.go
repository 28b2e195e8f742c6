package analysis

import "github.com/genplay-dev/genplay/core/internal/ir"

// A phi is met before the values that come round its loop. Two things can be read off those without
// iterating: how a counter steps, and the test on its back edge.
//
//	%i = phi i32 [ 0, %entry ], [ %next, %loop ]
//	%next = add nsw i32 %i, 4        from 0 and without wrapping, so %i is a multiple of 4 and not negative
//	%more = icmp slt i32 %next, 100  holds on the back edge, so %i is at most 99

func (kb *KnownBits) ofPhi(phi *ir.Value) Known {
	var k Known
	for i, arg := range phi.Args {
		arg = arg.Resolved()
		incoming := kb.Of(arg)
		pred, bound := edgeTest(arg, phi.Block.Preds[i], phi.Block)
		// A counter: this operand is the phi plus a step, and the other is where it starts.
		if len(phi.Args) == 2 && arg.Op == ir.OpAdd && arg.Args[0].Resolved() == phi {
			start := phi.Args[1-i].Resolved()
			step := arg.Args[1].Resolved()
			incoming = kb.Of(start).afterSteps(kb.Of(step), arg.Flags)
			// A test of the counter itself bounds the next value too.
			if own, limit := edgeTest(phi, phi.Block.Preds[i], phi.Block); limit != nil {
				tested := incoming.boundedBy(own, kb.Of(limit))
				next := unknown(incoming.width).ofBinary(arg, tested, kb.Of(step))
				incoming = incoming.withRange(next.Min, next.Max)
			}
			if pred == ir.NE && kb.isInvariant(bound, phi) {
				incoming = kb.ofCounter(incoming, start, step, bound, phi.Block.Preds[1-i], phi.Block)
			}
		}
		// A counter that is halved stays between 0 and its start.
		if len(phi.Args) == 2 && (arg.Op == ir.OpLShr || arg.Op == ir.OpAShr) && arg.Args[0].Resolved() == phi {
			if start := kb.Of(phi.Args[1-i].Resolved()); start.Min >= 0 {
				incoming = incoming.withRange(0, start.Max)
			}
		}
		if bound != nil {
			incoming = incoming.boundedBy(pred, kb.Of(bound))
		}
		if i > 0 {
			incoming = incoming.union(k)
		}
		k = incoming
	}
	return k
}

// afterSteps is what holds of a counter that starts as k, however often step is added.
func (k Known) afterSteps(step Known, flags ir.Flags) Known {
	next := unknown(k.width).withBits(ir.Mask(min(k.TrailingZeros(), step.TrailingZeros())), 0)
	switch {
	case flags.Has(ir.NoSignedWrap) && step.Min >= 0:
		next.Min = k.Min
	case flags.Has(ir.NoSignedWrap) && step.Max <= 0:
		next.Max = k.Max
	}
	return next
}

// isInvariant reports whether v, which the loop of phi uses, is defined before that loop.
func (kb *KnownBits) isInvariant(v, phi *ir.Value) bool {
	return v.Block == nil || v.Block != phi.Block && int(v.ID) < len(kb.facts) && kb.facts[v.ID].width != 0
}

// ofCounter adds to k that a counter which steps by one towards bound, and stops there, never passes it.
// The counter has the value start on the edge from entry to header.
func (kb *KnownBits) ofCounter(k Known, start, step, bound *ir.Value, entry, header *ir.Block) Known {
	from, to := kb.Of(start), kb.Of(bound)
	// A guard such as "if (n != 0)" before the loop shows that a count from 0 starts below an unsigned bound.
	isGuarded := from.Max == to.Min && start.IsInt(0) && isNonzeroOnEdge(bound, entry, header)
	switch {
	case step.IsInt(1) && (from.Max < to.Min || isGuarded):
		return k.withRange(from.Min, to.Max-1)
	case step.IsInt(-1) && from.Min > to.Max:
		return k.withRange(to.Min+1, from.Max)
	}
	return k
}

// isNonzeroOnEdge reports whether a branch has tested v != 0 on this edge, or on the one before a preheader.
func isNonzeroOnEdge(v *ir.Value, from, to *ir.Block) bool {
	if len(from.Succs) == 1 && len(from.Preds) == 1 {
		from, to = from.Preds[0], from
	}
	pred, other := edgeTest(v, from, to)
	if other == nil && v.Op == ir.OpZExt {
		pred, other = edgeTest(v.Args[0].Resolved(), from, to)
	}
	return pred == ir.NE && other.IsInt(0)
}

// edgeTest gives the comparison of v with another value that holds along an edge, if there is one.
func edgeTest(v *ir.Value, from, to *ir.Block) (pred ir.Pred, other *ir.Value) {
	branch := from.Terminator()
	if branch.Op != ir.OpCondBr || from.Succs[0] == from.Succs[1] || branch.Args[0].Resolved().Op != ir.OpICmp {
		return 0, nil
	}
	test := branch.Args[0].Resolved()
	pred = test.Pred
	if to != from.Succs[0] {
		pred = pred.Inverse()
	}
	switch x, y := test.Args[0].Resolved(), test.Args[1].Resolved(); v {
	case x:
		return pred, y
	case y:
		return pred.Swapped(), x
	}
	return 0, nil
}

// boundedBy adds to k the upper bound, if any, that a true comparison with limit sets.
func (k Known) boundedBy(pred ir.Pred, limit Known) Known {
	switch pred {
	case ir.ULT:
		return k.atMost(max(limit.UMax(), 1) - 1)
	case ir.ULE:
		return k.atMost(limit.UMax())
	case ir.SLT:
		return k.withRange(k.Min, subSat(limit.Max, 1))
	case ir.SLE:
		return k.withRange(k.Min, limit.Max)
	}
	return k
}
