package visa

// What is known, before registers are allocated, of where an operand lies in them.

// IsAligned reports whether o starts at a multiple of so many bytes, provided that its variable is fixed or does too.
func (k *Kernel) IsAligned(o Operand, bytes int) bool {
	return int(k.Vars[o.Var].Address+o.Offset)%bytes == 0
}

// StartsRegisters reports whether o is sure to start a register, and its variable has so many bytes from there on.
func (k *Kernel) StartsRegisters(o Operand, bytes int) bool {
	v, grf := &k.Vars[o.Var], k.Target.GRFBytes
	return int(v.Align) >= grf && k.IsAligned(o, grf) && int(o.Offset)+bytes <= int(v.Size)
}

// Enlarge pads a variable to a size of whole registers, unless it has that or its place is fixed.
func (k *Kernel) Enlarge(id VarID, size int) {
	if v := &k.Vars[id]; id != 0 && v.Kind != Fixed && int(v.Size) < size {
		v.Size, v.Align = int32(size), int32(min(size, 2*k.Target.GRFBytes))
	}
}
