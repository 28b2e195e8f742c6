package interp

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// A private or a local pointer says so in its top bits, as a generic one does in compiled code.
const (
	tagShift   = 61
	privateTag = 1 << tagShift
	localTag   = 2 << tagShift
	// localMask has the bits of a local address that hardware looks at.
	localMask = 1<<28 - 1

	// frameStart keeps private addresses clear of null.
	frameStart      = 256
	maxPrivateBytes = 4 << 20
	// maxHeldBytes bounds the variables, and the values and private memory of all work-items at once.
	maxHeldBytes = 256 << 20

	functionBase    = 0x1000
	functionSpacing = 16
)

// hold accounts for memory that is about to be taken for the rest of the run.
func (d *dispatch) hold(bytes int, pos diag.Pos) {
	d.held += bytes
	if d.held > maxHeldBytes {
		diag.Fail(pos, "the interpreter would need over %d MiB for the variables and values of a work-group", maxHeldBytes>>20)
	}
}

// grow accounts for more values or private memory. An item keeps the room for all that it has ever had.
func (it *item) grow(bytes int, pos diag.Pos) {
	if more := len(it.stack) + 8*len(it.words) + bytes - it.room; more > 0 {
		it.hold(more, pos)
		it.room += more
	}
}

func (d *dispatch) placeVariables() {
	for i, f := range d.module.Funcs {
		d.addresses[f.Address] = functionBase + functionSpacing*uint64(i)
	}
	size, _ := d.kernel.Attrs.Int(ir.LocalBytesAttr)
	size = max(size, d.kernel.ReservedLocalBytes(), d.initializedLocalBytes())
	placeLocal := func(v *ir.Value, bytes, align int) {
		size = ir.AlignUp(size, align)
		d.addresses[v] = localTag | uint64(size)
		size += bytes
		if size > diag.MaxBufferBytes {
			diag.Fail(d.kernel.Pos, "the local memory is too large to interpret")
		}
	}
	for i, param := range d.kernel.Params {
		if bytes := d.launch.Args[i].LocalBytes; bytes > 0 {
			placeLocal(param, bytes, 128)
		}
	}
	var initialized []*ir.Global
	for _, g := range d.module.Globals {
		switch {
		case g.Space() == ir.LocalSpace:
			placeLocal(g.Address, g.Type.Size(), g.Align)
		case g.Type.Size() > diag.MaxBufferBytes:
			diag.Fail(g.Pos, "@%s is too large to interpret", g.Name)
		case g.InRegisters():
			d.registerVariables = append(d.registerVariables, g)
		case g.Init != nil && g.Linkage != ir.Appending:
			d.hold(g.Type.Size(), g.Pos)
			initialized = append(initialized, g)
		}
	}
	d.local = make([]byte, size)
	d.placeGlobals(initialized)
	frameBytes, _ := d.kernel.Attrs.Int(ir.PrivateBytesAttr)
	d.placeRegisterVariables(frameStart + frameBytes)
	for _, g := range initialized {
		data, _ := d.memory.Access(d.addresses[g.Address], g.Type.Size(), false)
		d.writeConstant(g.Init, data, g.Pos)
	}
}

// placeGlobals gives each variable a block of its own, unless patch tokens have given it a place in a buffer.
func (d *dispatch) placeGlobals(globals []*ir.Global) {
	bufferOf := func(g *ir.Global) int {
		if g.Space() == ir.GlobalSpace {
			return 1
		}
		return 0
	}
	var sizes [2]int
	for _, g := range globals {
		if offset, ok := g.Attrs.Int(ir.BufferOffsetAttr); ok {
			sizes[bufferOf(g)] = min(max(sizes[bufferOf(g)], offset+g.Type.Size()), diag.MaxBufferBytes)
		}
	}
	for i, name := range [...]string{"the constant buffer", "the global buffer"} {
		if sizes[i] > 0 {
			d.bases[i] = d.memory.Alloc(name, make([]byte, sizes[i]), 1).Base
		}
	}
	for _, g := range globals {
		if offset, ok := g.Attrs.Int(ir.BufferOffsetAttr); ok && offset >= 0 && offset+g.Type.Size() <= sizes[bufferOf(g)] {
			d.addresses[g.Address] = d.bases[bufferOf(g)] + uint64(offset)
		} else {
			d.addresses[g.Address] = d.memory.Alloc("@"+g.Name, make([]byte, g.Type.Size()), max(g.Align, program.PageBytes)).Base
		}
	}
}

func (d *dispatch) writeConstant(v *ir.Value, data []byte, pos diag.Pos) {
	switch {
	case v.Op == ir.OpZero || v.Op == ir.OpUndef:
	case v.Op == ir.OpBytes:
		copy(data, v.Aux.(string))
	case v.Op == ir.OpAggregate && v.Type.IsAggregate():
		for i, arg := range v.Args {
			d.writeConstant(arg, data[v.Type.Offset(i):], pos)
		}
	default:
		value := make([]uint64, words(v.Type))
		d.constant(v, value, pos)
		encode(v.Type, value, data)
	}
}

// push allocates private memory.
func (it *item) push(size, align int, pos diag.Pos) uint64 {
	start := ir.AlignUp(len(it.stack), align)
	if size < 0 || start+size > maxPrivateBytes {
		diag.Fail(pos, "a work-item needs over %d bytes of private memory", maxPrivateBytes)
	}
	it.grow(start+size-len(it.stack), pos)
	it.stack = append(it.stack, make([]byte, start+size-len(it.stack))...)
	return privateTag | uint64(start)
}

// bytes returns the memory that a pointer leads to.
func (it *item) bytes(address uint64, size int, write bool, pos diag.Pos) []byte {
	if it.checker != nil {
		return it.checkedBytes(address, size, write)
	}
	var area []byte
	var name string
	offset := address & (1<<tagShift - 1)
	switch address >> tagShift {
	case privateTag >> tagShift:
		area, name = it.stack, "private"
		if offset < frameStart {
			return it.outOfBounds(size, pos, "an access of %d bytes lies before the start of private memory", size)
		}
	case localTag >> tagShift:
		area, name, offset = it.local, "local", offset&localMask
	default:
		data, err := it.memory.Access(address, size, write)
		if err != nil {
			return it.outOfBounds(size, pos, "%v", err)
		}
		return data
	}
	if size < 0 || offset+uint64(size) > uint64(len(area)) {
		return it.outOfBounds(size, pos, "an access of %d bytes at offset %d lies outside the %d bytes of %s memory",
			size, offset, len(area), name)
	}
	return area[offset : offset+uint64(size)]
}

// outOfBounds is a fault, except for a helper pixel, whose inputs may lie beyond those of any that is shown.
func (it *item) outOfBounds(size int, pos diag.Pos, format string, args ...any) []byte {
	if !it.isHelper() || size < 0 || size > maxPrivateBytes {
		diag.Fail(pos, format, args...)
	}
	return make([]byte, size)
}

// tagged restores the tag of a pointer that has been through a narrow integer.
func tagged(address uint64, t *ir.Type) uint64 {
	if t.Space == ir.LocalSpace {
		return address | localTag
	}
	return address
}

// pointee returns the memory that an operand of v points to.
func (it *item) pointee(v, pointer *ir.Value, address uint64, size int, write bool) []byte {
	if it.stage != nil && graphics.IsResource(pointer.Type) {
		return it.buffer(v, pointer, address, size, write)
	}
	address = tagged(address, pointer.Type)
	data := it.bytes(address, size, write, v.Pos)
	if write && it.isHelper() && address>>tagShift == 0 {
		return make([]byte, size)
	}
	return data
}

// access runs an alloca, or an instruction that reads or writes memory.
func (it *item) access(v *ir.Value, out []uint64, args [][]uint64) {
	at := func(i int, t *ir.Type, write bool) []byte {
		return it.pointee(v, v.Args[i], args[i][0], t.StoreSize(), write)
	}
	switch v.Op {
	case ir.OpAlloca:
		count := 1
		if len(args) > 0 {
			count = int(min(args[0][0], maxPrivateBytes))
		}
		out[0] = it.push(count*min(v.ElemType().Size(), maxPrivateBytes+1), v.Align(), v.Pos)
	case ir.OpLoad:
		decode(v.Type, at(0, v.Type, false), out)
	case ir.OpStore:
		encode(v.Args[0].Type, args[0], at(1, v.Args[0].Type, true))
	case ir.OpAtomicRMW:
		update(ir.AtomicOp(v.Imm), v.Type, at(0, v.Type, true), args[1][0], out)
	case ir.OpCmpXchg:
		t := v.Args[1].Type
		out[len(out)-1] = bit(exchangeIfEqual(t, at(0, t, true), args[1], args[2], out[:len(out)-1]))
	}
}

func exchangeIfEqual(t *ir.Type, data []byte, expected, next, old []uint64) bool {
	decode(t, data, old)
	for i := range old {
		if old[i] != expected[i] {
			return false
		}
	}
	encode(t, next, data)
	return true
}

func update(op ir.AtomicOp, t *ir.Type, data []byte, operand uint64, old []uint64) {
	decode(t, data, old)
	x, next := old[0], operand
	switch op {
	case ir.AtomicXchg:
	case ir.AtomicNand:
		next = ^(x & operand)
	case ir.AtomicUSubCond:
		next = x
		if x >= operand {
			next = x - operand
		}
	case ir.AtomicUSubSat:
		next = x - min(x, operand)
	case ir.AtomicUIncWrap:
		next = 0
		if x < operand {
			next = x + 1
		}
	case ir.AtomicUDecWrap:
		if x != 0 && x <= operand {
			next = x - 1
		}
	default:
		next = atomicReducers[op].apply(t, x, operand)
	}
	encode(t, []uint64{next}, data)
}

var atomicReducers = [ir.NumAtomicOps]reducer{
	ir.AtomicAdd: {op: ir.OpAdd}, ir.AtomicSub: {op: ir.OpSub},
	ir.AtomicAnd: {op: ir.OpAnd}, ir.AtomicOr: {op: ir.OpOr}, ir.AtomicXor: {op: ir.OpXor},
	ir.AtomicMax: {id: ir.SMax}, ir.AtomicMin: {id: ir.SMin}, ir.AtomicUMax: {id: ir.UMax}, ir.AtomicUMin: {id: ir.UMin},
	ir.AtomicFAdd: {op: ir.OpFAdd}, ir.AtomicFSub: {op: ir.OpFSub},
	ir.AtomicFMax: {id: ir.MaxNum}, ir.AtomicFMin: {id: ir.MinNum},
	ir.AtomicFMaximum: {id: ir.Maximum}, ir.AtomicFMinimum: {id: ir.Minimum},
	// The interpreter's minnum and maxnum put -0 below +0 anyway.
	ir.AtomicFMaximumNum: {id: ir.MaxNum}, ir.AtomicFMinimumNum: {id: ir.MinNum},
}

// surface returns the memory that a message reaches.
func (it *item) surface(v *ir.Value, address uint64, t *ir.Type, write bool) []byte {
	if t.Scalar().Size() >= 4 && address%4 != 0 && !v.Marked(ir.Unaligned) {
		diag.Fail(v.Pos, "a message for dwords has the misaligned address %#x", address)
	}
	switch surface := v.Surface(); surface {
	case ir.FlatSurface:
		address &= 1<<tagShift - 1
	case ir.LocalSurface:
		address |= localTag
	case ir.PrivateSurface:
		address |= privateTag
	default:
		if it.buffers[surface] == nil {
			diag.Fail(v.Pos, "argument %d is null", surface)
		}
		address += it.buffers[surface].Base
	}
	return it.bytes(address, t.StoreSize(), write, v.Pos)
}

func (it *item) memoryIntrinsic(v *ir.Value, out []uint64, args [][]uint64) bool {
	span := func(i int, write bool) []byte {
		if args[2][0] == 0 {
			return nil
		}
		return it.pointee(v, v.Args[i], args[i][0], int(args[2][0]), write)
	}
	switch id := v.Intrinsic(); id {
	case ir.MemCopy, ir.MemMove:
		copy(span(0, true), span(1, false))
	case ir.MemSet:
		data := span(0, true)
		for i := range data {
			data[i] = byte(args[1][0])
		}
	case ir.MemFence, ir.Prefetch, ir.BlockPrefetch:
	case ir.BarrierArrive:
		it.arrive(v.Pos)
	case ir.NewNamedBarrier:
		it.made++
		out[0] = uint64(uint32(args[0][0])<<ir.NamedBarrierCountShift) | uint64(it.made)
	case ir.Block2DLoad, ir.Block2DStore, ir.Block2DPrefetch:
		it.moveBlock2D(v, out, args)
	case ir.SurfaceLoad:
		decode(v.Type, it.surface(v, args[1][0], v.Type, false), out)
	case ir.SurfaceStore:
		encode(v.Args[2].Type, args[2], it.surface(v, args[1][0], v.Args[2].Type, true))
	case ir.BlockLoad, ir.BlockStore:
		it.moveBlock(v, out, args)
	case ir.SurfaceAtomic:
		update(ir.AtomicOp(args[2][0]), v.Type, it.surface(v, args[1][0], v.Type, true), args[3][0], out)
	case ir.SurfaceCmpXchg:
		exchangeIfEqual(v.Type, it.surface(v, args[1][0], v.Type, true), args[2], args[3], out)
	case ir.ImageBlockLoad, ir.ImageBlockStore:
		it.moveImageBlock(v, out, args)
	case ir.ImageSample, ir.ImageLoad, ir.ImageStore, ir.ImageFact:
		it.imageIntrinsic(v, out, args)
	case ir.SamplerFact:
		out[0] = uint64(it.sampler(v, args[0][0]).Fact(v.Fact()))
	case ir.PrivateAddress:
		out[0] = it.top().private + args[0][0]
	case ir.ArrayLoad:
		out[0] = uint64(it.elements[arrayElement(args)])
	case ir.ArrayStore:
		if it.elements == nil {
			it.elements = map[[2]uint64]uint32{}
		}
		it.elements[arrayElement(args)] = uint32(args[ir.ArrayValue][0])
	case ir.ArgumentWord:
		decode(v.Type, it.bytes(args[0][0]+args[1][0], v.Type.StoreSize(), false, v.Pos), out)
	case ir.PrintfBuffer:
		out[0] = it.memory.PrintfBuffer().Base
	case ir.HostAddress:
		out[0] = args[0][0]
	case ir.BufferOffset:
		out[0] = 0
	case ir.ConstantBase, ir.GlobalBase:
		out[0] = it.bases[id-ir.ConstantBase]
	default:
		return false
	}
	return true
}

// arrayElement gives the array and the index that the operands of an ir.ArrayAccess name.
func arrayElement(args [][]uint64) [2]uint64 {
	return [2]uint64{args[0][0], min(args[1][0], args[2][0]) + args[3][0]}
}
