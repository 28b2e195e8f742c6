package ir

// A private array that stays in registers, though it is indexed at run time, is a row of dwords for each work-item.
// Only a kernel has such arrays, and they have no address: ArrayLoad and ArrayStore name one by its number.

// MaxArrayElements bounds the dwords of an array in registers, and the numbers of the arrays.
const MaxArrayElements = 256

// ArrayAccess is the operands of an ArrayLoad or an ArrayStore. The element is min(Index, Limit) + Offset, with Index
// read as unsigned. So no index leads out of the array, whose length is what its accesses can reach.
type ArrayAccess struct {
	Array         int
	Index         *Value
	Limit, Offset int
}

// IsArrayAccess reports whether v is an ArrayLoad or an ArrayStore.
func (v *Value) IsArrayAccess() bool { return v.IsIntrinsic(ArrayLoad) || v.IsIntrinsic(ArrayStore) }

// ArrayAccess gives v's operands. A constant index becomes part of the offset, and leaves a limit of 0.
func (v *Value) ArrayAccess() ArrayAccess {
	a := ArrayAccess{int(v.Args[0].Imm), v.Args[1], int(v.Args[2].Imm), int(v.Args[3].Imm)}
	if a.Index.IsConstant() {
		a.Offset += int(min(a.Index.Imm, uint64(a.Limit)))
		a.Limit = 0
	}
	return a
}

// ArrayValue is the operand of an ArrayStore that is stored.
const ArrayValue = 4
