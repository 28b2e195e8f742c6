package ir

import (
	"slices"
)

// FlagKeywords spells the qualifiers that follow an opcode, in the order in which LLVM wants them.
var FlagKeywords = [...]struct {
	Flags   Flags
	Keyword string
}{
	{NoUnsignedWrap, "nuw"}, {NoSignedWrap, "nsw"}, {Exact, "exact"}, {InBounds, "inbounds"},
	{Atomic, "atomic"}, {Volatile, "volatile"},
	{FastMath, "fast"}, {AllowReassoc, "reassoc"}, {NoNaNs, "nnan"}, {NoInfs, "ninf"}, {NoSignedZeros, "nsz"},
	{AllowReciprocal, "arcp"}, {AllowContract, "contract"}, {ApproxFunc, "afn"},
}

// AllowedFlags is the set of qualifiers that LLVM 19 lets v's operation have.
func (v *Value) AllowedFlags() Flags {
	switch v.Op {
	case OpAdd, OpSub, OpMul, OpShl:
		return NoUnsignedWrap | NoSignedWrap
	case OpUDiv, OpSDiv, OpLShr, OpAShr:
		return Exact
	case OpGetElementPtr:
		return InBounds
	case OpLoad, OpStore:
		return Atomic | Volatile
	case OpAtomicRMW, OpCmpXchg:
		return Volatile | Acquire | Release
	case OpFCmp:
		return FastMath
	case OpFAdd, OpFSub, OpFMul, OpFDiv, OpFRem, OpFNeg, OpSelect, OpPhi, OpCall, OpIntrinsic:
		if v.Type.Scalar().IsFloat() {
			return FastMath
		}
	}
	return 0
}

func (p *printer) value(v *Value) {
	switch {
	case v.IsConstant():
		p.constant(v)
	case int(v.ID) < len(p.valueNames) && p.valueNames[v.ID] != "":
		p.put("%", p.valueNames[v.ID])
	default:
		p.put("%<missing>") // so that a function that fails to verify can still be looked at
	}
}

func (p *printer) typed(v *Value) {
	p.typ(v.Type)
	p.put(" ").value(v)
}

func (p *printer) label(b *Block) { p.put("label %", p.blockNames[b.ID]) }

func (p *printer) instruction(v *Value) {
	p.put("  ")
	if v.Type != Void {
		p.value(v)
		p.put(" = ")
	}
	if v.Op == OpUnreachable {
		p.put("unreachable\n")
		return
	}
	p.opcode(v)
	switch {
	case v.Op.IsTerminator():
		p.terminator(v)
	case v.Op.IsBinary() || v.Op.IsCompare():
		p.typed(v.Args[0])
		p.put(", ").value(v.Args[1])
	case v.Op == OpPhi:
		p.phi(v)
	case v.Op == OpCall || v.Op == OpIntrinsic:
		p.call(v)
	default:
		p.operands(v)
	}
	if policy := v.Caching(); policy != DefaultCaching {
		p.put(", !", CachingAttachment, " !{i32 ").number(int(policy)).put("}")
	}
	if hint := v.UnrollHint(); hint != NoUnrollHint {
		p.unrollHint(hint)
	}
	for _, mark := range &Marks {
		if v.Marked(mark.Mark) {
			p.put(", !", mark.Name, " !{}")
		}
	}
	p.put("\n")
}

func (p *printer) opcode(v *Value) {
	p.put(v.Op.String(), " ")
	flags := v.Flags & v.AllowedFlags()
	for _, flag := range FlagKeywords {
		if flags.Has(flag.Flags) {
			p.put(flag.Keyword, " ")
			flags &^= flag.Flags
		}
	}
	switch v.Op {
	case OpICmp, OpFCmp:
		p.put(v.Pred.String(), " ")
	case OpAtomicRMW:
		p.put(AtomicOp(v.Imm).String(), " ")
	}
}

// operands writes the usual form: each operand with its type, and what the operation adds at either end.
func (p *printer) operands(v *Value) {
	switch v.Op {
	case OpAlloca, OpGetElementPtr:
		p.typ(v.ElemType())
		p.putIf(len(v.Args) > 0, ", ")
	case OpLoad:
		p.typ(v.Type)
		p.put(", ")
	}
	p.list(len(v.Args), func(i int) { p.typed(v.Args[i]) })
	switch v.Op {
	case OpShuffleVector:
		p.put(", ").typed(shuffleMask(v.Indexes()))
	case OpExtractValue, OpInsertValue:
		p.put(", ").list(len(v.Indexes()), func(i int) { p.number(v.Indexes()[i]) })
	case OpAlloca:
		p.put(", align ").number(v.Align()).putIf(v.Type.Space != PrivateSpace, ",").space(v.Type.Space)
	case OpLoad, OpStore:
		p.putIf(v.Flags.Has(Atomic), " seq_cst").put(", align ").number(v.Align())
	case OpAtomicRMW:
		p.put(ordering(v.Flags))
	case OpCmpXchg:
		// A failure stores nothing, and so cannot be a release alone.
		onFailure := v.Flags
		if !onFailure.Has(Acquire) {
			onFailure = 0
		}
		p.put(ordering(v.Flags), ordering(onFailure))
	case OpFence:
		p.put("seq_cst")
	default:
		if v.Op.IsCast() {
			p.put(" to ").typ(v.Type)
		}
	}
}

func ordering(flags Flags) string {
	switch flags & (Acquire | Release) {
	case 0:
		return " monotonic"
	case Acquire:
		return " acquire"
	case Release:
		return " release"
	}
	return " seq_cst"
}

func shuffleMask(indexes []int) *Value {
	mask := make([]*Value, len(indexes))
	for i, index := range indexes {
		if index < 0 {
			mask[i] = Undef(I32)
		} else {
			mask[i] = ConstInt(I32, int64(index))
		}
	}
	return NewConstant(OpAggregate, VectorType(I32, len(mask)), mask...)
}

// phi lists its operands in the order of their blocks, which does not depend on how edges were made.
func (p *printer) phi(v *Value) {
	preds := v.Block.Preds
	order := make([]int, min(len(preds), len(v.Args)))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return p.blockPlaces[preds[i].ID] - p.blockPlaces[preds[j].ID] })
	p.typ(v.Type)
	p.putIf(len(order) > 0, " ").list(len(order), func(i int) {
		p.put("[ ").value(v.Args[order[i]])
		p.put(", %", p.blockNames[preds[order[i]].ID], " ]")
	})
}

func (p *printer) terminator(v *Value) {
	succs := v.Block.Succs
	if len(v.Args) > 0 {
		p.typed(v.Args[0])
		p.putIf(len(succs) > 0, ", ")
	}
	if v.Op != OpSwitch {
		p.putIf(v.Op == OpRet && len(v.Args) == 0, "void").list(len(succs), func(i int) { p.label(succs[i]) })
		return
	}
	p.label(succs[0])
	p.put(" [\n")
	for i := 1; i < min(len(succs), len(v.Args)); i++ {
		p.put("    ").typed(v.Args[i])
		p.put(", ").label(succs[i])
		p.put("\n")
	}
	p.put("  ]")
}

func (p *printer) call(v *Value) {
	args := v.Args
	info, _ := v.Aux.(*CallInfo)
	if info != nil && info.Type.Variadic {
		p.typ(info.Type)
	} else {
		p.typ(v.Type)
	}
	if v.Op == OpCall {
		p.put(" ").value(args[0])
		args = args[1:]
	} else {
		p.put(" @", p.mentionIntrinsic(v))
	}
	p.put("(").list(len(args), func(i int) {
		p.typ(args[i].Type)
		if info != nil && i < len(info.Args) {
			p.paramAttrs(&info.Args[i])
		}
		p.put(" ").value(args[i])
	}).put(")")
}

func (p *printer) mentionIntrinsic(v *Value) string {
	name := mangledName(v)
	if !p.declared[name] {
		if p.declared == nil {
			p.declared = map[string]bool{}
		}
		p.declared[name] = true
		p.intrinsicCalls = append(p.intrinsicCalls, v)
	}
	return name
}

func (p *printer) declareIntrinsics() {
	for _, v := range p.intrinsicCalls {
		p.put("declare ").typ(v.Type)
		p.put(" @", mangledName(v), "(").list(len(v.Args), func(i int) { p.typ(v.Args[i].Type) }).put(")\n")
	}
}
