package gen

// The rules about where operands lie. Their wording is in the table in validate.go.

// anyRegion looks at the sources that have a region of the form <V;W,H>.
func (s subject) anyRegion(is func(Region) bool) bool {
	return s.anySource(func(o *Operand) bool { return o.File != Immediate && o.Region.V != PerRow && is(o.Region) })
}

func (s subject) regionValuesExist() bool {
	return isPowerOfTwo(s.Dst.Region.H, 4) && !s.anySource(func(o *Operand) bool {
		r := o.Region
		vertical := r.V == 0 || isPowerOfTwo(r.V, 32) || r.V == PerRow && o.File == Indirect
		return o.File != Immediate && (!vertical || !isPowerOfTwo(r.W, 16) || r.H != 0 && !isPowerOfTwo(r.H, 4))
	})
}

func (s subject) widthFits() bool {
	return !s.anySource(func(o *Operand) bool { return o.File != Immediate && o.Region.W > s.ExecSize })
}

func (s subject) fullRowsAdjoin() bool {
	return !s.anyRegion(func(r Region) bool { return r.W == s.ExecSize && r.W > 1 && r.H != 0 && r.V != r.W*r.H })
}

func (s subject) singleColumnHasNoStride() bool {
	return !s.anyRegion(func(r Region) bool { return r.W == 1 && r.H != 0 || s.ExecSize == 1 && r.V != 0 })
}

func (s subject) scalarIsOneWide() bool {
	return !s.anyRegion(func(r Region) bool { return r.V == 0 && r.H == 0 && r.W != 1 })
}

func (s subject) widestTypeFits() bool {
	return !s.anyOperand(func(o *Operand) bool { return s.n()*o.Type.Size() > 2*s.t.GRFBytes })
}

// anySpan looks at each direct operand, and the bytes that it touches.
func (s subject) anySpan(is func(*Operand, Span) bool) bool {
	if s.Dst.isDirect() && is(&s.Dst, s.DstSpan(s.t)) {
		return true
	}
	for i := range s.NumSources() {
		if s.Src[i].isDirect() && is(&s.Src[i], s.SrcSpan(s.t, i)) {
			return true
		}
	}
	return false
}

func (s subject) spansTwoRegisters() bool {
	return s.Op == Pln || !s.anySpan(func(o *Operand, span Span) bool {
		first, last := span.Registers(s.t)
		return o.File == GRF && last-first > 1
	})
}

func (s subject) rowsStayInRegister() bool {
	return !s.anySource(func(o *Operand) bool {
		if o.File != GRF || o.Region.H == 0 {
			return false
		}
		for row, width := 0, int(o.Region.W); row < s.n(); row += width {
			start := int(o.Offset)
			first, last := Span{start + o.SrcOffset(row), start + o.SrcOffset(row+width-1) + 1}.Registers(s.t)
			if first != last {
				return true
			}
		}
		return false
	})
}

// addressBytes is the size of a0: sixteen words.
const addressBytes = 32

func (s subject) fileBytes(f File) int {
	switch f {
	case GRF:
		return s.t.GRFCount * s.t.GRFBytes
	case Accumulator:
		return choose(s.xeHP(), s.t.GRFCount/32, 2) * s.t.GRFBytes
	case FlagFile:
		return 4 * s.t.FlagRegisters
	case Address:
		return addressBytes
	case ChannelEnable, InstructionPointer:
		return 4
	}
	return s.t.GRFBytes
}

func (s subject) insideFile() bool {
	return !s.anySpan(func(o *Operand, span Span) bool {
		offset := int(o.Offset)
		return offset < 0 || offset >= o.File.RegisterBytes(s.t) || offset%max(o.Type.Size(), 1) != 0 || span.End > s.fileBytes(o.File)
	})
}

func (s subject) dstStrideBytes() int { return s.Dst.DstOffset(1) }

func (s subject) writesPackedBytes() bool { return s.n() > 1 && s.dstStrideBytes() == 1 }

func (s subject) packedBytesAreCopied() bool {
	return !s.writesPackedBytes() || s.Op == Mov && isByte(&s.Src[0]) && s.Src[0].Mod == 0 && !s.Options.Has(Saturate)
}

func (s subject) dstHasExecutionStride() bool {
	exec, dst := s.ExecType().Size(), &s.Dst
	if s.n() == 1 || exec <= dst.Type.Size() || s.writesPackedBytes() || (s.mixesFloats() && dst.Type == HF || dst.Type == BF) && dst.Region.H == 1 {
		return true
	}
	spaced := s.dstStrideBytes() == exec || isByte(dst) && exec == 2 && dst.Region.H == 4
	return spaced && (dst.File == Indirect || int(dst.Offset)%exec <= choose(isByte(dst) || s.mixesFloats(), dst.Type.Size(), 0))
}

func (s subject) halfIntegerAligned() bool {
	converts := s.Op == Mov && s.hasType(HF) && s.anyOperand(isInteger)
	return !converts || s.Dst.Offset%4 == 0 && (s.n() == 1 || s.dstStrideBytes() == 4)
}

func (s subject) vectorImmediateAligned() bool {
	return !s.anySource(func(o *Operand) bool {
		return o.Type.IsVector() && (s.Dst.Offset%16 != 0 || s.n() > 1 && s.dstStrideBytes() != o.Type.Size() && s.dstStrideBytes() != 4)
	})
}

func (s subject) indirectFits() bool {
	if s.Op == Movi && !isIndirect(&s.Src[0]) {
		return false
	}
	return !s.anySource(func(o *Operand) bool {
		if o.File != Indirect || o.Region.V != PerRow {
			return false
		}
		return o != &s.Src[0] || s.Cond != CondNone || s.xeHP() && (isFloat(o) || isQword(o)) ||
			2*(int(o.Reg)+s.n()/int(o.Region.W)) > addressBytes
	})
}

func (s subject) architectureSourceFirst() bool {
	return !s.gen9() || s.NumSources() < 2 || !s.Src[1].isARF()
}

// followsDst reports whether a source is a scalar, or has each channel where the destination has it.
func (s subject) followsDst(o *Operand) bool {
	stride, uniform := o.Region.Stride(s.n())
	if o.File == Immediate || uniform && stride == 0 {
		return true
	}
	placed := o.Offset == s.Dst.Offset || o.File == Indirect || s.Dst.File == Indirect || s.Dst.File == Null
	return uniform && placed && stride*o.Type.Size() == s.dstStrideBytes()
}

// needsAlignment reports whether the instruction runs in a pipe that cannot move data between channels.
func (s subject) needsAlignment() bool { return s.xeHP() && (isFloat(&s.Dst) || s.anyOperand(isQword)) }

func (s subject) channelsStayInPlace() bool {
	if !s.needsAlignment() {
		return true
	}
	// Packed halves beside floats fill either half of a register.
	mixed := s.hasType(F) && s.hasType(HF, BF)
	atStart := func(o *Operand) bool { return int(o.Offset)%(s.t.NativeWidth()*o.Type.Size()) == 0 }
	return !s.anySource(func(o *Operand) bool {
		stride, uniform := o.Region.Stride(s.n())
		packedMix := mixed && uniform && stride == 1 && s.Dst.Region.H == 1 && atStart(o) && atStart(&s.Dst)
		return !packedMix && !s.followsDst(o)
	})
}

func (s subject) alignedNamesNoARF() bool {
	return !s.needsAlignment() || !s.anyOperand(func(o *Operand) bool { return o.isARF() && o.File != Null && o.File != Accumulator })
}

// subDwordsStayInPlace allows a source to be as many times further into its register than the
// destination, as it is spaced more widely.
func (s subject) subDwordsStayInPlace() bool {
	dstStride := s.dstStrideBytes()
	if !s.hpc() || s.n() == 1 || dstStride >= 4 || isFloat(&s.Dst) {
		return true
	}
	return !s.anySource(func(o *Operand) bool {
		stride, uniform := o.Region.Stride(s.n())
		stride *= o.Type.Size()
		if o.File != GRF || s.Dst.File != GRF || o.Type.Size() >= 4 || !uniform || stride <= dstStride {
			return false
		}
		channels := s.t.GRFBytes / stride
		return int(s.Dst.Offset)/dstStride%channels != int(o.Offset)/stride
	})
}

// halvesIndependent exempts Gen9, for which Intel's compiler freely overlaps the halves.
func (s subject) halvesIndependent() bool {
	dst, half := s.DstSpan(s.t), s.n()/2
	if s.gen9() || s.Dst.File != GRF || s.n()*max(s.dstStrideBytes(), s.ExecType().Size()) <= s.t.GRFBytes {
		return true
	}
	for i := range s.NumSources() {
		o := &s.Src[i]
		src := s.SrcSpan(s.t, i)
		if o.File != GRF || !src.Overlaps(dst) {
			continue
		}
		for early := range half {
			written := dst.Start + s.Dst.DstOffset(early)
			for late := half; late < s.n(); late++ {
				read := src.Start + o.SrcOffset(late)
				if (Span{written, written + s.Dst.Type.Size()}).Overlaps(Span{read, read + o.Type.Size()}) {
					return false
				}
			}
		}
	}
	return true
}
