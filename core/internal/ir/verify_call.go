package ir

func (c *verifier) call(v *Value) *Type {
	c.pointer(v, v.Args[0])
	info := v.Aux.(*CallInfo)
	args := v.Args[1:]
	name := "the callee"
	t := info.Type
	if callee := v.Callee(); callee != nil {
		// LLVM would take a mismatch as undefined behaviour. In typed text it is always a slip.
		name, t = callee.Name, callee.Type
	}
	if len(args) < len(t.Fields) || len(args) > len(t.Fields) && !t.Variadic {
		c.fail("%s takes %d arguments, not %d", name, len(t.Fields), len(args))
	}
	for i, param := range t.Fields {
		if args[i].Type != param {
			c.fail("argument %d of %s must be %s, not %s", i+1, name, param, args[i].Type)
		}
	}
	if v.Type != t.Elem {
		c.fail("%s returns %s, not %s", name, t.Elem, v.Type)
	}
	if info.Type != t {
		c.fail("the call must spell out the type of %s: %s", name, t)
	}
	if len(info.Args) != 0 && len(info.Args) != len(args) {
		c.fail("the call has attributes for %d of its %d arguments", len(info.Args), len(args))
	}
	for i := range info.Args {
		c.paramAttrs(args[i].Type, &info.Args[i])
	}
	return t.Elem
}

func (c *verifier) intrinsic(v *Value) *Type {
	if info, ok := v.Aux.(*CallInfo); ok {
		for i := range min(len(info.Args), len(v.Args)) {
			c.paramAttrs(v.Args[i].Type, &info.Args[i])
		}
	}
	if id := uint32(v.Imm); id == uint32(NoIntrinsic) || id >= uint32(NumIntrinsics) { // the rest is rounding marks
		c.fail("there is no intrinsic %d", id)
	}
	id := v.Intrinsic()
	info := id.Info()
	if len(v.Args) != len(info.Params) {
		c.fail("%s takes %d arguments, not %d", id, len(info.Params), len(v.Args))
	}
	// The operands come first, so that a wrong one is not blamed on the result.
	for i, arg := range v.Args {
		if want := info.Params[i].mismatch(v, i, arg.Type); want != "" {
			c.fail("argument %d of %s must be %s, not %s", i+1, id, want, arg.Type)
		}
	}
	if want := info.Result.mismatch(v, -1, v.Type); want != "" {
		c.fail("%s returns %s, not %s", id, want, v.Type)
	}
	c.intrinsicShapes(v)
	c.intrinsicConstants(v)
	if id.IsExplicitSIMD() {
		c.explicitSIMD(v)
	}
	return v.Type
}

// intrinsicShapes checks what signatures cannot say about lengths and widths.
func (c *verifier) intrinsicShapes(v *Value) {
	id := v.Intrinsic()
	switch {
	case id == RoundToBFloat:
		c.require(v, v.Args[0].Type.Scalar() == Float && v.Type == v.Args[0].Type.WithScalar(I16), "floats, and an i16 for each")
	case id == RoundToTF32:
		c.require(v, v.Type.Scalar() == Float, "floats")
	case id == DotOfBytes:
		c.require(v, v.Type.Scalar() == I32, "integers of 32 bits")
	case id == PowI:
		c.require(v, v.Args[1].Type.IsInt(), "a scalar exponent")
	case id.Info().Elementwise && id != IsFPClass:
		c.require(v, v.Type.IsAggregate() || v.Type.Len == v.Args[0].Type.Len, "a result as long as its arguments")
		c.require(v, id != Ldexp || v.Args[1].Type.Len == v.Type.Len, "one exponent for each element")
		c.require(v, id != BSwap || v.Type.Scalar().Bits%16 == 0, "an even number of bytes")
		c.require(v, id != SCmp && id != UCmp || v.Type.Scalar().Bits > 1, "a result of two bits or more")
	case ReduceAdd <= id && id <= ReduceFMax:
		c.require(v, v.Args[len(v.Args)-1].Type.IsVector(), "a vector")
	case MemCopy <= id && id <= MemSet:
		c.require(v, v.Args[2].Type.IsInt(), "a scalar length")
	case id == SMulHigh || id == UMulHigh:
		c.require(v, v.Type.IsInt(), "scalars")
	case id == Pair:
		c.require(v, v.Type == I64 || v.Type == Double, "a result of i64 or double")
	case id == Low || id == High:
		c.require(v, v.Args[0].Type == I64 || v.Args[0].Type == Double, "an i64 or a double")
	case id == SurfaceCmpXchg:
		c.atomicType(v.Type)
	}
}

// intrinsicConstants checks the operands that are part of the operation rather than data.
func (c *verifier) intrinsicConstants(v *Value) {
	id := v.Intrinsic()
	constant := func(i int, least, most int64) int64 {
		arg := v.Args[i]
		if arg.Op != OpConst {
			c.fail("argument %d of %s must be a constant", i+1, id)
		}
		if arg.Int() < least || arg.Int() > most {
			c.fail("argument %d of %s must be from %d to %d, not %d", i+1, id, least, most, arg.Int())
		}
		return arg.Int()
	}
	const allClasses, maxOffset = 1<<10 - 1, 1<<31 - 1
	switch {
	case id == Abs || id == Ctlz || id == Cttz || MemCopy <= id && id <= MemSet:
		constant(len(v.Args)-1, -1, 0)
	case id == IsFPClass:
		constant(1, 0, allClasses)
	case LocalID <= id && id <= GlobalOffset:
		constant(0, 0, 2)
	case ImageSample <= id && id <= SamplerFact:
		c.imageIntrinsic(v, constant)
	case id == PrivateAddress:
		constant(0, 0, maxOffset)
		constant(1, 0, maxOffset)
	case v.IsArrayAccess():
		constant(0, 0, MaxArrayElements-1)
		limit := constant(2, 0, MaxArrayElements-1)
		constant(3, 0, MaxArrayElements-1-limit)
	case id == ArgumentWord:
		constant(1, 0, maxOffset)
	case id == DotOfBytes:
		constant(3, 0, int64(2*DotSaturates-1))
	case v.IsBlock2D():
		c.block2D(v, constant)
	case id == Prefetch || id == BlockPrefetch:
		constant(1, 1, 64)
		c.require(v, v.Args[0].Type.Scalar() == I64, "an address of 64 bits")
	case id == NamedBarrierSignal:
		constant(1, int64(ProducerAndConsumer), int64(Consumer))
	case v.IsMatrixMad():
		constant(3, 0, int64(NumPrecisions-1))
		constant(4, 0, int64(NumPrecisions-1))
		constant(5, 8, 16)
		if !v.MatrixShape().Takes(v.Type, v.Args[1].Type, v.Args[2].Type) {
			c.fail("%s has no form with these types and precisions", id)
		}
	case SurfaceLoad <= id && id <= SurfaceCmpXchg || v.IsBlockAccess():
		if v.IsBlockAccess() {
			constant(0, int64(LocalSurface), int64(len(c.f.Params)-1))
			c.blockShape(v, constant(2, 1, 8))
		}
		surface := Surface(constant(0, int64(PrivateSurface), int64(len(c.f.Params)-1)))
		address := I32
		if surface == FlatSurface {
			address = I64
		}
		if surface >= 0 && !c.f.Params[surface].Type.IsPointer() {
			c.fail("surface %d belongs to a parameter that is not a pointer", surface)
		}
		if v.Args[1].Type != address {
			c.fail("an address in surface %d is %s, not %s", surface, address, v.Args[1].Type)
		}
		if id == SurfaceAtomic {
			c.atomicOp(uint64(constant(2, 0, int64(NumAtomicOps-1))), v.Type)
		}
	}
}
