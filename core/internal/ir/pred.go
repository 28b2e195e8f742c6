package ir

// Pred is the predicate of a comparison: the set of outcomes for which it is true.
type Pred uint8

// The outcomes of a comparison, and two marks for the kind of its operands.
const (
	IfEqual Pred = 1 << iota
	IfGreater
	IfLess
	IfUnordered
	integerMark
	signedMark
)

// The predicates of fcmp.
const (
	FFalse Pred = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
)

// The predicates of icmp.
const (
	EQ  = integerMark | IfEqual
	NE  = integerMark | IfGreater | IfLess
	UGT = integerMark | IfGreater
	UGE = UGT | IfEqual
	ULT = integerMark | IfLess
	ULE = ULT | IfEqual
	SGT = signedMark | UGT
	SGE = signedMark | UGE
	SLT = signedMark | ULT
	SLE = signedMark | ULE

	// NumPreds is one past the last predicate. Not every number below it is one.
	NumPreds = SLE + 1
)

var predNames = [NumPreds]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	EQ: "eq", NE: "ne", UGT: "ugt", UGE: "uge", ULT: "ult", ULE: "ule", SGT: "sgt", SGE: "sge", SLT: "slt", SLE: "sle",
}

func (p Pred) String() string { return predNames[p] }

// IsInteger reports whether p belongs to icmp.
func (p Pred) IsInteger() bool { return p&integerMark != 0 }

// IsSigned reports whether p orders integers as signed.
func (p Pred) IsSigned() bool { return p&signedMark != 0 }

// IsEquality reports whether p is EQ or NE.
func (p Pred) IsEquality() bool { return p == EQ || p == NE }

// Unsigned is p with its operands ordered as unsigned.
func (p Pred) Unsigned() Pred { return p &^ signedMark }

// Inverse is true exactly when p is false.
func (p Pred) Inverse() Pred {
	if p.IsInteger() {
		return p ^ (IfEqual | IfGreater | IfLess)
	}
	return p ^ FTrue
}

// Swapped gives p's result when the operands change places.
func (p Pred) Swapped() Pred {
	if order := p & (IfGreater | IfLess); order == IfGreater || order == IfLess {
		return p ^ (IfGreater | IfLess)
	}
	return p
}
