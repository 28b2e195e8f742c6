package builtins

import "github.com/genplay-dev/genplay/core/internal/ir"

// The bits of SPIR-V's memory semantics.
const (
	acquireSemantics = 0x2
	releaseSemantics = 0x4
	orderSemantics   = 0x1e
	// memoryShift brings the bits for work-group and cross-work-group memory to OpenCL's fence flags.
	memoryShift    = 8
	imageSemantics = 0x800
	// bufferSemantics is UniformMemory, which is what Vulkan calls that of storage buffers.
	bufferSemantics = 0x40
)

// fenceFlags is what OpenCL calls the memory in operand i. It is a constant if that is one.
func (c *call) fenceFlags(i int) operand {
	semantics := c.word(i)
	if semantics.Op != ir.OpConst {
		return unsigned(semantics)
	}
	flags := int(semantics.Imm >> memoryShift & fenceAll)
	if semantics.Imm&imageSemantics != 0 {
		flags |= fenceImage
	}
	if semantics.Imm&bufferSemantics != 0 {
		flags |= ir.FenceGlobal
	}
	return unsigned(int32Of(flags))
}

func addSPIRVMemory(t table) {
	t.add("ControlBarrier", takes(scalarInt, scalarInt, scalarInt), func(c *call) *ir.Value {
		return c.with(c.result, c.fenceFlags(2)).inScope(c.args[0], "barrier")
	})
	t.add("MemoryBarrier", takes(scalarInt, scalarInt), func(c *call) *ir.Value { return c.fence(c.fenceFlags(1).Value) })
	asyncCopy := takes(scalarInt, numberPointer, anyPointer, scalarInt, scalarInt, anyValue)
	t.add("GroupAsyncCopy", asyncCopy, func(c *call) *ir.Value {
		if !c.args[0].IsInt(workGroupScope) {
			return nil
		}
		return c.with(c.result, c.args[1:]...).invoke("async_work_group_strided_copy")
	})
	t.add("GroupWaitEvents", takes(scalarInt, scalarInt, anyValue), func(c *call) *ir.Value {
		return c.with(c.result, unsigned(int32Of(fenceAll))).inScope(c.args[0], "barrier")
	})
	t.add("GenericCastToPtrExplicit", takes(anyPointer, scalarInt), castFromGeneric)
	t.add("GenericPtrMemSemantics", takes(anyPointer), func(c *call) *ir.Value {
		return c.BinaryInt(ir.OpShl, c.with(ir.I32, c.args...).invoke("get_fence"), memoryShift)
	})
}

// memoryOrder is what C11 calls the order in operand i, or a stronger one.
func (c *call) memoryOrder(i int) operand {
	order := sequentiallyConsistent
	if semantics := c.word(i); semantics.Op == ir.OpConst {
		switch semantics.Imm & orderSemantics {
		case 0:
			order = relaxed
		case acquireSemantics:
			order = acquire
		case releaseSemantics:
			order = release
		}
	}
	return signed(int32Of(order))
}

// An atomic instruction takes a pointer, a scope and semantics, and then its values.
func addSPIRVAtomics(t table) {
	for _, row := range [...]spirvAtomic{
		{name: "AtomicIAdd", c11: "fetch_add", values: pattern{scalarNumber}},
		{name: "AtomicFAddEXT", c11: "fetch_add", values: pattern{scalarNumber}},
		{name: "AtomicISub", c11: "fetch_sub", values: pattern{scalarNumber}},
		{name: "AtomicExchange", c11: "exchange", values: pattern{scalarNumber}},
		{name: "AtomicStore", c11: "store", values: pattern{scalarNumber}},
		{name: "AtomicSMin", c11: "fetch_min", values: pattern{scalarNumber}},
		{name: "AtomicFMinEXT", c11: "fetch_min", values: pattern{scalarNumber}},
		{name: "AtomicUMin", c11: "fetch_min", values: pattern{scalarInt}, unsigned: true},
		{name: "AtomicSMax", c11: "fetch_max", values: pattern{scalarNumber}},
		{name: "AtomicFMaxEXT", c11: "fetch_max", values: pattern{scalarNumber}},
		{name: "AtomicUMax", c11: "fetch_max", values: pattern{scalarInt}, unsigned: true},
		{name: "AtomicAnd", c11: "fetch_and", values: pattern{scalarNumber}},
		{name: "AtomicOr", c11: "fetch_or", values: pattern{scalarNumber}},
		{name: "AtomicXor", c11: "fetch_xor", values: pattern{scalarNumber}},
		{name: "AtomicLoad", c11: "load"},
		{name: "AtomicFlagTestAndSet", c11: "flag_test_and_set"},
		{name: "AtomicFlagClear", c11: "flag_clear"},
		{name: "AtomicIIncrement", c11: "fetch_add", byOne: true},
		{name: "AtomicIDecrement", c11: "fetch_sub", byOne: true},
	} {
		t.add(row.name, takes(append(pattern{anyPointer, scalarInt, scalarInt}, row.values...)...), row.build)
	}
	// These have semantics for success and for failure, then the desired value, and then the expected one.
	t.addAll([]string{"AtomicCompareExchange", "AtomicCompareExchangeWeak"},
		takes(anyPointer, scalarInt, scalarInt, scalarInt, scalarNumber, scalarNumber), spirvCompareExchange)
}

// spirvAtomic is an instruction that is C11's function atomic_NAME_explicit.
type spirvAtomic struct {
	name, c11 string
	values    pattern
	// byOne says that the value is not given, and is 1.
	unsigned, byOne bool
}

func (a spirvAtomic) build(c *call) *ir.Value {
	pointer := c.atomicPointer(a.unsigned)
	args := append([]operand{pointer}, c.args[3:]...)
	if a.byOne {
		args = append(args, signed(ir.ConstBits(bitsType(pointer.pointee), 1)))
	}
	return c.with(c.result, append(args, c.memoryOrder(2))...).invoke("atomic_" + a.c11 + "_explicit")
}

func spirvCompareExchange(c *call) *ir.Value {
	exchange := c.with(c.result, c.atomicPointer(false), c.args[5], c.args[4])
	build := ordered(0, func(*call) *ir.Value { return exchange.invoke("atomic_cmpxchg") })
	return build(c.with(c.result, c.memoryOrder(2)))
}

// atomicPointer is the first operand. It points to the type of the result, or else of the value, or else to a flag.
func (c *call) atomicPointer(isUnsigned bool) operand {
	pointer := operand{c.args[0].Value, isUnsigned, ir.I32}
	if isNumber(c.result) && c.result != ir.I1 {
		pointer.pointee = c.result
	} else if len(c.args) > 3 {
		pointer.pointee = c.args[3].Type
	}
	return pointer
}
