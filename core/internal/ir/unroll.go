package ir

// UnrollHint is what the source asks of the unroller for one loop: one of the constants below, or else the number of
// copies of the body. It lies on a branch of the loop, at first the one back to its header. Any pass may drop it.
type UnrollHint uint32

// The hints that are no number of copies.
const (
	NoUnrollHint UnrollHint = 0
	UnrollNever  UnrollHint = 1
	// MaxUnrollCopies bounds the others.
	MaxUnrollCopies UnrollHint = 1 << 16
	UnrollFully     UnrollHint = MaxUnrollCopies + 1
	// UnrolledAlready marks the loops that partial unrolling has left.
	UnrolledAlready UnrollHint = MaxUnrollCopies + 2
)

// UnrollAttachment is the name of the metadata that spells a hint. LLVM's own, llvm.loop, is read too.
const UnrollAttachment = "gen.unroll"

// NamedUnrollHints spells those that are no number.
var NamedUnrollHints = [...]struct {
	Hint UnrollHint
	Name string
}{{UnrollNever, "never"}, {UnrollFully, "fully"}, {UnrolledAlready, "done"}}

func (p *printer) unrollHint(hint UnrollHint) {
	p.put(", !", UnrollAttachment, " !{")
	for _, named := range &NamedUnrollHints {
		if named.Hint == hint {
			p.put(`!"`, named.Name, `"}`)
			return
		}
	}
	p.put("i32 ").number(int(hint)).put("}")
}

func (v *Value) isBranch() bool { return OpBr <= v.Op && v.Op <= OpSwitch }

// UnrollHint is the hint on v.
func (v *Value) UnrollHint() UnrollHint {
	if !v.isBranch() {
		return NoUnrollHint
	}
	return UnrollHint(v.Imm)
}

// SetUnrollHint gives v a hint, if it is a branch.
func (v *Value) SetUnrollHint(hint UnrollHint) {
	if v.isBranch() {
		v.Imm = uint64(hint)
	}
}
