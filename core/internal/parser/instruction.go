package parser

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

var unsupportedOpcodes = []string{
	"invoke", "callbr", "indirectbr", "resume", "landingpad",
	"catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret", "va_arg",
}

// instruction reads one, and reports whether it ends its block.
func (p *parser) instruction() bool {
	if p.tok.kind == group || p.isWord("uselistorder") { // #dbg_value(...) and its like
		p.skipLine()
		return false
	}
	pos := p.pos()
	origin := p.origin()
	name := token{}
	if p.tok.kind == local {
		name = p.tok
		p.advance()
		p.expect('=')
	}
	v := p.f.NewValue(p.opcode(), ir.Void)
	v.Pos = origin
	result := v
	switch {
	case v.Op == ir.OpCall:
		result = p.call(v)
	case v.Op.IsTerminator():
		p.terminator(v)
	case v.Op == ir.OpPhi:
		p.phi(v)
	case v.Op >= ir.OpAlloca:
		p.access(v)
	default:
		p.computation(v, pos)
	}
	p.trailer(v)
	if result == v {
		if v.Op != ir.OpIntrinsic {
			v.Flags &= v.AllowedFlags()
		}
		v.Block = p.block
		p.block.Instrs = append(p.block.Instrs, v)
	}
	if result.Type != ir.Void {
		p.define(name, result, pos)
	} else if name.kind == local {
		diag.Fail(pos, "this instruction has no result to name")
	}
	return v.Op.IsTerminator()
}

func (p *parser) opcode() ir.Op {
	if p.isWord("tail") || p.isWord("musttail") || p.isWord("notail") {
		p.advance()
	}
	op := opcodes()[p.tok.text]
	switch {
	case p.tok.kind == label || p.tok.kind == '}':
		diag.Errorf(p.pos(), "the block before this does not end").
			WithNote("a block ends with br, switch, ret or unreachable").Raise()
	case p.tok.kind != word:
		p.expected("an instruction")
	case slices.Contains(unsupportedOpcodes, p.tok.text):
		diag.Fail(p.pos(), "%s is not supported", p.tok.text)
	case op == 0:
		diag.Fail(p.pos(), "there is no instruction named %s", p.describe())
	}
	p.advance()
	return op
}

func (p *parser) computation(v *ir.Value, pos diag.Pos) {
	if v.Op.IsCompare() {
		for p.isWord("samesign") || p.tok.kind == word && flagNamed(p.tok.text) != 0 {
			v.Flags |= flagNamed(p.take(word, ""))
		}
		v.Pred = p.predicate(v.Op)
	} else {
		v.Flags = p.prefix().flags
	}
	p.operands(v, pos, p.typedValue)
}

func (p *parser) phi(v *ir.Value) {
	v.Flags = p.prefix().flags
	v.Type = p.memberType()
	in := incoming{phi: v}
	for more := p.tok.kind == '['; more; more = p.acceptOperandComma() {
		p.expect('[')
		v.Args = append(v.Args, p.value(v.Type))
		p.expect(',')
		in.from = append(in.from, p.blockUse())
		p.expect(']')
	}
	p.phis = append(p.phis, in)
}

func (p *parser) successor() {
	p.expectWord("label")
	p.block.AddSucc(p.blockUse())
}

func (p *parser) terminator(v *ir.Value) {
	switch {
	case v.Op == ir.OpUnreachable:
	case v.Op == ir.OpRet:
		if !p.acceptWord("void") {
			v.SetArgs(p.typedValue())
		}
	case v.Op == ir.OpBr && p.isWord("label"):
		p.successor()
	case v.Op == ir.OpBr:
		v.Op = ir.OpCondBr
		v.SetArgs(p.typedValue())
		for range 2 {
			p.expect(',')
			p.successor()
		}
	default:
		v.SetArgs(p.typedValue())
		p.expect(',')
		p.successor()
		p.expect('[')
		for !p.accept(']') {
			v.Args = append(v.Args, p.constantOperand())
			p.expect(',')
			p.successor()
		}
	}
}

// access reads an alloca, or an instruction that reads or writes memory.
func (p *parser) access(v *ir.Value) {
	next := func() *ir.Value {
		p.expect(',')
		return p.typedValue()
	}
	switch v.Op {
	case ir.OpFence:
	case ir.OpAlloca:
		p.prefix()
		p.alloca(v)
	case ir.OpLoad:
		v.Flags = p.prefix().flags
		v.Type = p.memberType()
		v.SetArgs(next())
		v.Imm = uint64(v.Type.Align())
	case ir.OpStore:
		v.Flags = p.prefix().flags
		v.SetArgs(p.typedValue(), next())
		v.Imm = uint64(v.Args[0].Type.Align())
	case ir.OpAtomicRMW:
		if p.acceptWord("volatile") {
			v.Flags = ir.Volatile
		}
		v.Imm = uint64(p.atomicOp())
		v.SetArgs(p.typedValue(), next())
		v.Type = v.Args[1].Type
	case ir.OpCmpXchg:
		v.Flags = p.prefix().flags
		v.SetArgs(p.typedValue(), next(), next())
		v.Type = ir.StructType([]*ir.Type{v.Args[1].Type, ir.I1}, false)
	}
	// Every scope is taken as the widest, and the ordering of a load, a store or a fence as the strongest.
	for p.tok.kind == word && slices.Contains(orderings, p.tok.text) {
		v.Flags |= orderingFlags(p.tok.text) & v.AllowedFlags()
		p.skipAttr()
	}
}

var orderings = []string{"syncscope", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

func orderingFlags(word string) ir.Flags {
	switch word {
	case "acquire":
		return ir.Acquire
	case "release":
		return ir.Release
	case "acq_rel", "seq_cst":
		return ir.Acquire | ir.Release
	}
	return 0
}

func (p *parser) atomicOp() ir.AtomicOp {
	for op := range ir.NumAtomicOps {
		if p.acceptWord(op.String()) {
			return op
		}
	}
	p.expected("an atomic operation that is supported, such as add, xchg or umax")
	return 0
}

func (p *parser) alloca(v *ir.Value) {
	t := p.memberType()
	v.Type = ir.PointerType(ir.PrivateSpace)
	v.Imm = uint64(t.Align())
	if p.acceptOperandComma() {
		switch count := p.typedValue(); {
		case count.IsInt(1):
		case count.Op == ir.OpConst && count.Type.IsInt():
			t = ir.ArrayType(t, int(min(count.Imm, 1<<48)))
		default:
			v.SetArgs(count)
		}
	}
	v.Aux = t
}

// trailer reads the alignment, address space and metadata that may follow an instruction.
func (p *parser) trailer(v *ir.Value) {
	for p.accept(',') {
		switch {
		case p.isWord("align") && v.Op >= ir.OpAlloca && v.Op <= ir.OpCmpXchg:
			align := p.alignment()
			if v.Op <= ir.OpStore { // an atomic operation is always aligned to its size
				v.Imm = uint64(align)
			}
		case p.isWord("addrspace") && v.Op == ir.OpAlloca:
			v.Type = ir.PointerType(p.addressSpace())
		default:
			name := p.take(metaName, "metadata or the end of the instruction")
			if name == "dbg" {
				p.recordOrigin(p.tok.text, v.Pos.Line)
			}
			for _, mark := range &ir.Marks {
				if name == mark.Name {
					v.Mark(mark.Mark)
				}
			}
			isRead := p.cacheAttachment(v, name) || p.unrollAttachment(v, name)
			if !isRead {
				p.skipMetadata()
			}
		}
	}
}
