package vector

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// LowerMemory makes addresses integers, and cuts each access to contiguous memory into messages: a
// gen.load or gen.store for each block that one message moves, and a gather or a scatter for what is left.
//
// Pointers remain, but only as names for 64-bit integers. Local variables follow the bytes that
// "VCSLMSize" reserves: first those that functions name, which are the same for all kernels.
func LowerMemory(funcs []*ir.Func, t *target.Target) {
	shared := &memoryLowering{t: t, locals: map[*ir.Global]int{}}
	dispatchGeneric(funcs)
	for _, f := range funcs {
		shared.localBytes = max(shared.localBytes, f.ReservedLocalBytes())
	}
	for _, f := range funcs {
		if !f.Kernel {
			shared.lowerFunc(f)
		}
	}
	for _, f := range funcs {
		if !f.Kernel {
			continue
		}
		m := &memoryLowering{t: t, localBytes: f.ReservedLocalBytes(), locals: maps.Clone(shared.locals)}
		if len(m.locals) > 0 {
			m.localBytes = shared.localBytes
		}
		if m.lowerFunc(f); m.localBytes > t.LocalBytes {
			diag.Fail(f.Pos, "%s needs %d bytes of local memory, and %s has %d", f.Name, m.localBytes, t.Name, t.LocalBytes)
		}
		reserveLocal(f, m.localBytes)
	}
}

func reserveLocal(f *ir.Func, bytes int) {
	if bytes > f.ReservedLocalBytes() {
		f.Attrs = append(slices.DeleteFunc(slices.Clone(f.Attrs), func(a ir.Attr) bool { return a.Key == "VCSLMSize" }),
			ir.Attr{Key: "VCSLMSize", Value: strconv.Itoa(bytes), Quoted: true})
	}
}

func (m *memoryLowering) lowerFunc(f *ir.Func) {
	var place func(v *ir.Value) *ir.Value
	place = func(v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.OpAggregate && v.Type.Scalar().IsPointer():
			members := slices.Clone(v.Args)
			for i := range members {
				members[i] = place(members[i])
			}
			return ir.NewConstant(v.Op, v.Type, members...)
		case v.Op == ir.OpGlobal && v.Global().InRegisters():
			diag.Fail(m.Pos, "the volatile variable @%s must be in address space 0, and in no constant", v.Global().Name)
		case v.Op == ir.OpGlobal && isLocal(v):
			return ir.ConstBits(v.Type, uint64(m.placeLocal(v.Global())))
		}
		return v
	}
	rewrite(f, func(b builder, v *ir.Value) *ir.Value {
		m.builder = b
		for i, arg := range v.Args {
			v.Args[i] = place(arg)
		}
		return m.lower(v)
	})
}

type memoryLowering struct {
	builder
	t          *target.Target
	localBytes int
	locals     map[*ir.Global]int
}

func (m *memoryLowering) placeLocal(g *ir.Global) int {
	if _, placed := m.locals[g]; !placed {
		// Offset 0 would make its address null.
		m.locals[g] = ir.AlignUp(max(m.localBytes, 1), max(g.Align, gen.OwordBytes))
		m.localBytes = m.locals[g] + g.Type.Size()
	}
	return m.locals[g]
}

func isLocal(pointer *ir.Value) bool { return pointer.Type.Scalar().Space == ir.LocalSpace }

// address is a pointer as messages take it: an i32 in local memory, and otherwise an i64.
func (m *memoryLowering) address(pointer *ir.Value) *ir.Value {
	x := m.integer(pointer)
	switch {
	case !isLocal(pointer):
		return x
	case x.Op == ir.OpZExt && x.Args[0].Type.Scalar() == ir.I32:
		return x.Args[0]
	}
	return m.extend(x, ir.I32, false)
}

func (m *memoryLowering) integer(pointer *ir.Value) *ir.Value {
	switch pointer.Op {
	case ir.OpIntToPtr:
		return pointer.Args[0]
	case ir.OpConst:
		return ir.ConstBits(ir.I64, pointer.Imm)
	}
	return m.Cast(ir.OpPtrToInt, pointer, pointer.Type.WithScalar(ir.I64))
}

func (m *memoryLowering) pointer(x *ir.Value, t *ir.Type) *ir.Value {
	return m.Cast(ir.OpIntToPtr, m.extend(x, ir.I64, false), t)
}

func (m *memoryLowering) lower(v *ir.Value) *ir.Value {
	if a, ok := v.BlockAccess(); ok {
		address, data := v.Args[a.Address], (*ir.Value)(nil)
		if a.Unit == gen.OwordBytes {
			address = m.BinaryInt(ir.OpShl, address, 4)
		}
		if a.Data >= 0 {
			data = v.Args[a.Data]
		}
		return m.transfer(v.Type, data, address, a.Align)
	}
	if a, ok := v.ScatteredAccess(); ok && a.Base >= 0 {
		offsets := v.Args[a.Address]
		v.Args[a.Address], v.Args[a.Base] = m.binary(ir.OpAdd, offsets, m.spread(v.Args[a.Base], offsets.Type)), ir.Zero(ir.I32)
	}
	switch v.Op {
	case ir.OpAddrSpaceCast:
		if isLocal(v) != isLocal(v.Args[0]) {
			return m.pointer(m.retag(v), v.Type)
		}
	case ir.OpGetElementPtr:
		return m.pointer(m.spread(m.elementAddress(v), v.Type), v.Type)
	case ir.OpIntToPtr:
		return m.pointer(v.Args[0], v.Type)
	case ir.OpPtrToInt:
		return m.extend(m.integer(v.Args[0]), v.Type.Scalar(), false)
	case ir.OpICmp:
		if v.Args[0].Type.Scalar().IsPointer() {
			return m.Compare(v.Pred, m.address(v.Args[0]), m.address(v.Args[1]))
		}
	case ir.OpLoad:
		return m.load(v)
	case ir.OpStore:
		return m.transfer(ir.Void, v.Args[0], m.address(v.Args[1]), v.Align())
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		return m.atomic(v)
	}
	return v
}

// load makes the messages of a volatile or atomic load volatile, so that they stay even if nothing uses them.
func (m *memoryLowering) load(v *ir.Value) *ir.Value {
	first := len(m.Block.Instrs)
	loaded := m.transfer(v.Type, nil, m.address(v.Args[0]), v.Align())
	for _, part := range m.Block.Instrs[first:] {
		if part.Effects() == ir.Reads && v.Flags&(ir.Volatile|ir.Atomic) != 0 {
			part.Flags |= ir.Volatile
		}
	}
	return loaded
}

// elementAddress adds up the terms of a getelementptr. Only one on vectors still has several.
func (m *memoryLowering) elementAddress(v *ir.Value) *ir.Value {
	address, t := m.address(v.Args[0]), v.ElemType()
	for i, index := range v.Args[1:] {
		term := m.extend(cmp.Or(splatOf(index), index), address.Type.Scalar(), true)
		if i > 0 && t.Kind == ir.StructKind {
			t, term = t.Fields[term.Imm], ir.ConstInt(term.Type, int64(t.Offset(int(term.Imm))))
		} else {
			if i > 0 {
				t = t.Elem
			}
			term = m.scale(term, t.Size())
		}
		if term.Type.IsVector() || address.Type.IsVector() {
			address, term = m.spread(address, v.Type), m.spread(term, v.Type)
		}
		address = m.binary(ir.OpAdd, address, term)
	}
	return address
}

// laneAtomics has the intrinsic for each operation on global memory.
var laneAtomics = [ir.NumAtomicOps]ir.Intrinsic{
	ir.AtomicAdd: ir.SVMAtomicAdd, ir.AtomicSub: ir.SVMAtomicSub, ir.AtomicUMin: ir.SVMAtomicMin, ir.AtomicUMax: ir.SVMAtomicMax,
	ir.AtomicMin: ir.SVMAtomicIMin, ir.AtomicMax: ir.SVMAtomicIMax, ir.AtomicXchg: ir.SVMAtomicXchg,
	ir.AtomicAnd: ir.SVMAtomicAnd, ir.AtomicOr: ir.SVMAtomicOr, ir.AtomicXor: ir.SVMAtomicXor,
}

func localSurface() *ir.Value { return ir.ConstInt(ir.I32, ir.LocalSurfaceIndex) }

func (m *memoryLowering) atomic(v *ir.Value) *ir.Value {
	t, local := v.Args[1].Type, isLocal(v.Args[0])
	if t != ir.I32 && local {
		diag.Fail(v.Pos, "an atomic on %s in local memory is not supported in explicit SIMD", t)
	}
	if t.Bits != 32 && t.Bits != 64 {
		diag.Fail(v.Pos, "an atomic on %s is not supported in explicit SIMD", t)
	}
	mask, address := ir.ConstBool(true), m.address(v.Args[0])
	if v.Op == ir.OpAtomicRMW {
		return m.laneAtomic(laneAtomics[v.Imm], mask, address, v.Args[1], ir.Undef(t))
	}
	old := m.laneAtomic(ir.SVMAtomicCmpXchg, mask, address, v.Args[2], v.Args[1], ir.Undef(t))
	return m.Compose(v.Type, old, m.Compare(ir.EQ, old, v.Args[1]))
}

// laneAtomic is id, which is one for global memory, or with addresses of i32 its like for local memory.
func (b builder) laneAtomic(id ir.Intrinsic, mask, addresses *ir.Value, operands ...*ir.Value) *ir.Value {
	args := append([]*ir.Value{mask, addresses}, operands...)
	if addresses.Type.Scalar() == ir.I32 {
		id, args = id-ir.SVMAtomicAdd+ir.DwordAtomicAdd, slices.Insert(args, 1, localSurface())
	}
	return b.Intrinsic(id, operands[0].Type, args...)
}

// transfer loads a value of type t, or stores data, as a vector of the widest integers that are aligned.
func (m *memoryLowering) transfer(t *ir.Type, data, address *ir.Value, align int) *ir.Value {
	if data != nil {
		t = data.Type
	}
	switch integers := t.WithScalar(ir.I64); {
	case t == ir.I1 && data == nil:
		return m.Cast(ir.OpTrunc, m.transfer(ir.I8, nil, address, align), t)
	case t == ir.I1:
		return m.transfer(t, m.extend(data, ir.I8, false), address, align)
	case t.Scalar().IsPointer() && data == nil:
		return m.pointer(m.transfer(integers, nil, address, align), t)
	case t.Scalar().IsPointer():
		return m.transfer(t, m.integer(data), address, align)
	case t.TotalBits()%8 != 0:
		diag.Fail(m.Pos, "%s in memory is not supported in explicit SIMD", t)
	}
	size := t.StoreSize()
	unit := ir.AlignAt(ir.AlignAt(4, align), size)
	element := ir.IntType(8 * unit)
	if t.Scalar().IsFloat() && t.Scalar().Size() == unit {
		element = t.Scalar()
	}
	whole := ir.Undef(shaped(element, size/unit))
	if data != nil {
		whole = m.bitcast(data, whole.Type)
	}
	for done := 0; done < size; {
		at := m.binaryInt(ir.OpAdd, address, int64(done))
		n := m.blockBytes(size-done, ir.AlignAt(align, done), address.Type == ir.I32, data != nil)
		isBlock := n > 0 && unit == 4
		if !isBlock {
			n = size - done
		}
		switch part := shaped(element, n/unit); {
		case data == nil && isBlock:
			whole = m.write(whole, m.Intrinsic(ir.SurfaceLoad, part, surfaceOf(at), at), done/unit, 1)
		case data == nil:
			whole = m.write(whole, m.scattered(ir.ConstBool(true), m.consecutive(at, part), ir.Undef(part), unit, unit, false), done/unit, 1)
		case isBlock:
			m.Intrinsic(ir.SurfaceStore, ir.Void, surfaceOf(at), at, m.read(part, whole, done/unit, 1))
		default:
			m.scattered(ir.ConstBool(true), m.consecutive(at, part), m.read(part, whole, done/unit, 1), unit, unit, true)
		}
		done += n
	}
	if data != nil {
		return nil
	}
	return m.bitcast(whole, t)
}

func surfaceOf(address *ir.Value) *ir.Value {
	if address.Type == ir.I32 {
		return ir.ConstInt(ir.I32, int64(ir.LocalSurface))
	}
	return ir.ConstInt(ir.I32, int64(ir.FlatSurface))
}

// blockBytes is the most of so many bytes that one message moves from one address, which may be none.
func (m *memoryLowering) blockBytes(size, align int, local, write bool) int {
	switch {
	case m.t.HasLSC:
		return floorPower(min(size, 64*4))
	case size < gen.OwordBytes || align < gen.OwordBytes && write || local && !m.t.HasLocalBlocks:
		return 0
	}
	return floorPower(min(size, gen.MaxBlockOwords*gen.OwordBytes))
}

// consecutive has the address of each element of a t.
func (b builder) consecutive(address *ir.Value, t *ir.Type) *ir.Value {
	steps := series(address.Type, t.Lanes(), func(i int) int { return i * t.Scalar().Size() })
	return b.binary(ir.OpAdd, b.spread(address, t), b.bitcast(steps, t.WithScalar(address.Type)))
}

// scattered moves the low bytes of each element of data to or from its address. A load keeps the lanes outside the mask.
func (b builder) scattered(mask, addresses, data *ir.Value, bytes, align int, stores bool) *ir.Value {
	t, local := data.Type, addresses.Type.Scalar() == ir.I32
	if bytes == 8 && (local || align < 4) {
		halves := b.bitcast(data, ir.VectorType(ir.I32, 2*t.Lanes()))
		for i := range 2 {
			half := b.scattered(mask, b.binaryInt(ir.OpAdd, addresses, int64(4*i)), b.read(t.WithScalar(ir.I32), halves, i, 2), 4, align, stores)
			if !stores {
				halves = b.write(halves, half, i, 2)
			}
		}
		return b.bitcast(halves, t)
	}
	slots, integers := t.WithScalar(ir.IntType(8*max(bytes, 4))), t.WithScalar(ir.IntType(t.Scalar().Bits))
	id, args, carried := ir.Gather, []*ir.Value{mask, ir.ConstInt(ir.I32, int64(bytes/2)), addresses}, slots
	switch {
	case local:
		id, args = ir.GatherScaled, slices.Insert(args, 2, ir.Zero(ir.I16), localSurface(), ir.Zero(ir.I32))
	case bytes >= 4 && align >= 4:
		args[1] = ir.Zero(ir.I32)
	default:
		carried = ir.VectorType(ir.I8, 4*t.Lanes())
	}
	if args = append(args, ir.Undef(carried)); data.Op != ir.OpUndef {
		args[len(args)-1] = b.bitcast(b.extend(b.bitcast(data, integers), slots.Scalar(), false), carried)
	}
	if stores { // each kind of scatter follows its gather among the intrinsics
		return b.Intrinsic(id+1, ir.Void, args...)
	}
	return b.bitcast(b.extend(b.bitcast(b.Intrinsic(id, carried, args...), slots), integers.Scalar(), false), t)
}
