package stage

import (
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// restate rewrites an access as one that the sampler has a message for. The cases are those of brw_preprocess_nir
// in Mesa, and the formulas those of Vulkan's chapter "Image Operations".
func (a *access) restate() {
	compares := a.operands[sampling.Reference] != nil
	switch {
	case a.action == sampling.SampleGradients && !a.takesGradients(compares):
		a.sampleAt(a.levelFromGradients())
	case a.action == sampling.Gather:
		a.placeGatherOffsets()
	case !a.action.UsesSampler():
		// A fetch's offsets go into its coordinates, as with Mesa's lower_txf_offset.
		for i := range sampling.Param(3) {
			if a.has(sampling.ShiftU + i) {
				offset := a.take(sampling.ShiftU+i, ir.I32)
				a.operands[sampling.U+i] = a.b.Binary(ir.OpAdd, a.operand(sampling.U+i, ir.I32), offset)
			}
		}
	}
	if a.dim.IsCube() && a.action.UsesSampler() {
		a.scaleDirection()
	}
	if compares && a.has(sampling.Bias) && a.has(sampling.MinLevel) {
		const unclamped = 1
		a.sampleAt(a.add(a.ask(sampling.OpLevel)[unclamped], a.take(sampling.Bias, ir.Float)))
	}
}

// takesGradients reports whether a message has a place for all of a sample with gradients.
func (a *access) takesGradients(compares bool) bool {
	isVolume := a.has(sampling.DRDX) || a.has(sampling.DRDY)
	switch {
	case a.dim.IsCube() || a.has(sampling.CubeIndex), isVolume && !a.t.HasVolumeGradients:
		return false
	case a.has(sampling.MinLevel):
		// As the last of eleven parameters, it would leave no room for a header.
		return !compares && !a.t.HasVolumeGradients
	}
	return !compares || !a.has(sampling.R) || !a.t.PacksArrayIndex
}

// sampleAt makes the access a sample at a level of detail, or at its least.
func (a *access) sampleAt(level *ir.Value) {
	if a.has(sampling.MinLevel) {
		level = a.call(ir.MaxNum, level, a.take(sampling.MinLevel, ir.Float))
	}
	a.action, a.operands[sampling.Level] = sampling.SampleExplicit, level
}

// ask sends a query about the same texture at the same coordinates.
func (a *access) ask(op sampling.Op) [4]*ir.Value {
	query := *a
	clear(query.operands[sampling.CubeIndex+1:])
	if !op.Action().UsesSampler() {
		query.sampler = int32Const(0)
	}
	return query.send(op)
}

// sizeOfLevel asks for the size of the first level and halves that, if it is known which sizes are halved.
// Source: Wa_14012320009, as Mesa has it.
func (a *access) sizeOfLevel() [4]*ir.Value {
	if a.dim == sampling.Unstated || !a.has(sampling.Level) {
		return a.send(sampling.OpSize)
	}
	size, level := a.ask(sampling.OpSize), a.b.BinaryInt(ir.OpAnd, a.operand(sampling.Level, ir.I32), 31)
	for i := range a.dim.Axes() {
		halved := a.b.Binary(ir.OpLShr, reinterpret(a.b, size[i], ir.I32), level)
		size[i] = a.b.Intrinsic(ir.UMax, ir.I32, halved, int32Const(1))
	}
	return size
}

// extents is the size of the first level, in floats.
func (a *access) extents() (size [3]*ir.Value) {
	reply := a.ask(sampling.OpSize)
	for i := range size {
		size[i] = a.b.Cast(ir.OpUIToFP, reinterpret(a.b, reply[i], ir.I32), ir.Float)
	}
	return size
}

// placeGatherOffsets puts them in the header if they fit. Otherwise they are parameters, or move the coordinates.
func (a *access) placeGatherOffsets() {
	fitsHeader := func(i sampling.Param) bool {
		offset := a.operand(sampling.OffsetU+i, ir.I32)
		isSmall := offset.Op == ir.OpConst && offset.Int() >= -8 && offset.Int() <= 7
		return offset.IsInt(0) || isSmall && !a.has(sampling.ShiftU+i)
	}
	if fitsHeader(0) && fitsHeader(1) {
		for i := range sampling.Param(2) {
			if a.has(sampling.OffsetU + i) {
				a.operands[sampling.ShiftU+i] = a.take(sampling.OffsetU+i, ir.I32)
			}
		}
		return
	}
	if a.t.HasGatherOffsets {
		return
	}
	size := a.extents()
	for i := range sampling.Param(2) {
		texels := a.b.Cast(ir.OpSIToFP, a.take(sampling.OffsetU+i, ir.I32), ir.Float)
		a.operands[sampling.U+i] = a.add(a.operand(sampling.U+i, ir.Float), a.mul(texels, a.call(ir.HWInv, size[i])))
	}
}

// vector is three parameters in a row.
func (a *access) vector(first sampling.Param) [3]*ir.Value {
	return [3]*ir.Value{a.operand(first, ir.Float), a.operand(first+1, ir.Float), a.operand(first+2, ir.Float)}
}

// scaleDirection makes a cube's longest coordinate 1 or -1, which the sampler counts on.
func (a *access) scaleDirection() {
	direction := a.vector(sampling.U)
	longer := a.call(ir.MaxNum, a.call(ir.FAbs, direction[0]), a.call(ir.FAbs, direction[1]))
	scale := a.call(ir.HWInv, a.call(ir.MaxNum, longer, a.call(ir.FAbs, direction[2])))
	for i, coordinate := range direction {
		a.operands[sampling.U+sampling.Param(i)] = a.mul(coordinate, scale)
	}
}

// levelFromGradients is the level at which the longer of a pixel's two steps is one texel.
func (a *access) levelFromGradients() *ir.Value {
	size := a.extents()
	var squares [2]*ir.Value
	for i, first := range [...]sampling.Param{sampling.DUDX, sampling.DUDY} {
		step := a.vector(first)
		if a.dim.IsCube() {
			step = a.stepOnFace(step)
		}
		for axis, length := range step {
			if isZeroOrUndef(length) {
				continue
			}
			texels := a.mul(length, size[axis])
			squares[i] = a.add(squares[i], a.mul(texels, texels))
		}
		if squares[i] == nil {
			squares[i] = ir.Zero(ir.Float)
		}
	}
	return a.mul(a.call(ir.HWLog2, a.call(ir.MaxNum, squares[0], squares[1])), ir.ConstFloat(ir.Float, 0.5))
}

// stepOnFace projects a step of a cube's direction onto its face, by the rule for the derivative of a quotient.
// The signs and the order of the two coordinates there change no length.
func (a *access) stepOnFace(step [3]*ir.Value) [3]*ir.Value {
	b, direction := a.b, a.vector(sampling.U)
	x, y, z := a.call(ir.FAbs, direction[0]), a.call(ir.FAbs, direction[1]), a.call(ir.FAbs, direction[2])
	facesZ, prefersY := b.Compare(ir.FOGE, z, a.call(ir.MaxNum, x, y)), b.Compare(ir.FOGE, y, x)
	majorLast := func(v [3]*ir.Value) [3]*ir.Value {
		major, minor := b.Select(prefersY, v[1], v[0]), b.Select(prefersY, v[0], v[1])
		return [3]*ir.Value{minor, b.Select(facesZ, major, v[2]), b.Select(facesZ, v[2], major)}
	}
	direction, step = majorLast(direction), majorLast(step)
	inverse := a.call(ir.HWInv, direction[2])
	growth, halfInverse := a.mul(step[2], inverse), a.mul(inverse, ir.ConstFloat(ir.Float, 0.5))
	for i := range 2 {
		step[i] = a.mul(b.Binary(ir.OpFSub, step[i], a.mul(direction[i], growth)), halfInverse)
	}
	step[2] = ir.Zero(ir.Float)
	return step
}

func (a *access) call(id ir.Intrinsic, operands ...*ir.Value) *ir.Value {
	return a.b.Intrinsic(id, ir.Float, operands...)
}

func (a *access) mul(x, y *ir.Value) *ir.Value { return a.fusable(ir.OpFMul, x, y) }

// add takes nil for a sum of nothing.
func (a *access) add(sum, x *ir.Value) *ir.Value {
	if sum == nil {
		return x
	}
	return a.fusable(ir.OpFAdd, sum, x)
}

func (a *access) fusable(op ir.Op, x, y *ir.Value) *ir.Value {
	v := a.b.Binary(op, x, y)
	v.Flags |= ir.AllowContract
	return v
}
