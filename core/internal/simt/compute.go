package simt

import (
	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// compute is the stage of an OpenCL kernel. Its thread starts with r0, then the local IDs of its
// channels, then the cross-thread data that all threads share: arguments, and facts about the launch.
type compute struct {
	*generator
	// uses marks the intrinsics that the kernel calls, and dimensions counts the local IDs that it needs.
	uses       [ir.NumIntrinsics]bool
	dimensions int
	// crossesChannels says that a result depends on which work-items share a thread.
	crossesChannels bool
	// stateful and offset mark the parameters that are used as a surface, and that need a buffer offset.
	stateful, offset []bool

	// crossThread is the address of the cross-thread data, and size how much of it is laid out.
	crossThread, size int
	localIDs          [3]visa.Operand
	params, offsets   []visa.Operand
	launch            [ir.NumIntrinsics]visa.Operand
	privateBase       visa.Operand
	// samplers counts the entries of the sampler table.
	samplers int
	facts    map[handleFact]visa.Operand
}

// launchFields lists the facts about a launch that a kernel can ask for.
var launchFields = [...]struct {
	id          ir.Intrinsic
	kind        program.ArgumentKind
	size, align int
}{
	{ir.GlobalOffset, program.GlobalOffset, 12, 4},
	{ir.EnqueuedLocalSize, program.EnqueuedLocalSize, 12, 4},
	{ir.LocalSize, program.LocalSize, 12, 4},
	{ir.GlobalSize, program.GlobalSize, 12, 4},
	{ir.GroupCount, program.GroupCount, 12, 4},
	{ir.WorkDim, program.WorkDimensions, 4, 4},
	{ir.ConstantBase, program.ConstantBase, 8, 8},
	{ir.GlobalBase, program.GlobalBase, 8, 8},
	{ir.PrintfBuffer, program.PrintfBuffer, 8, 8},
}

func (c *compute) begin() {
	c.findUses()
	c.inheritUses()
	linearize := c.needsLinearIDs()
	if linearize {
		c.dimensions = max(c.dimensions, 2)
		c.uses[ir.LocalSize] = true
		c.uses[ir.LaneID] = c.uses[ir.LaneID] || c.t.GeneratesLocalIDs
	}
	c.placeLocalIDs()
	c.k.CrossThreadAddress = c.crossThread
	c.params, c.offsets = make([]visa.Operand, len(c.f.Params)), make([]visa.Operand, len(c.f.Params))
	for _, field := range launchFields {
		if c.uses[field.id] {
			argument := program.Argument{Kind: field.kind, Size: field.size, Param: -1}
			c.launch[field.id] = c.addField(string(field.kind), field.align, argument)
		}
	}
	for i, handle := range analysis.Handles(c.f) {
		if handle.Exists() {
			c.placeHandle(i, handle)
		} else {
			c.placeParam(i, c.f.Params[i])
		}
	}
	c.placeImageUses()
	c.k.CrossThreadBytes = ir.AlignUp(c.size, 32)
	c.info.LocalBytes = attribute(c.f, ir.LocalBytesAttr)
	c.info.PrivateBytes = PrivateBytes(c.f) * c.k.SIMD
	c.describeFrames()
	c.generateFunctions()
	c.loadLaneValues()
	if linearize {
		c.makeIDsLinear()
	}
}

// loadLaneValues computes, if they are needed, the channels' numbers and the start of private memory.
func (c *compute) loadLaneValues() {
	if c.uses[ir.LaneID] || c.uses[ir.PrivateAddress] || c.uses[ir.ShuffleDown] {
		c.loadLaneIDs()
	}
	if c.uses[ir.PrivateAddress] {
		c.loadPrivateBase()
	}
}

// PrivateBytes is the private memory that one work-item of a lowered kernel needs.
func PrivateBytes(f *ir.Func) int { return attribute(f, ir.PrivateBytesAttr) }

func attribute(f *ir.Func, key string) int {
	n, _ := f.Attrs.Int(key)
	return n
}

// findUses notes what the code reads of the payload, which is laid out to hold no more.
func (c *compute) findUses() {
	c.stateful, c.offset = make([]bool, len(c.f.Params)), make([]bool, len(c.f.Params))
	for v := range c.f.Instructions {
		if v.Op != ir.OpIntrinsic {
			continue
		}
		c.uses[v.Intrinsic()] = true
		c.crossesChannels = c.crossesChannels || crossesChannels(v.Intrinsic())
		switch v.Intrinsic() {
		case ir.LocalID, ir.FirstLocalID:
			c.dimensions = max(c.dimensions, int(v.Args[0].Imm)+1)
		case ir.BufferOffset:
			c.offset[v.Args[0].Imm], c.stateful[v.Args[0].Imm] = true, true
		case ir.SurfaceLoad, ir.SurfaceStore, ir.SurfaceAtomic, ir.SurfaceCmpXchg, ir.BlockLoad, ir.BlockStore:
			if surface := v.Surface(); surface >= 0 {
				c.stateful[surface] = true
			}
		}
	}
}

// placeLocalIDs puts a row for each dimension after r0. The cross-thread data follows them.
func (c *compute) placeLocalIDs() {
	grf, each := c.t.GRFBytes, c.info.LocalIDRow(c.t)
	for d := range c.dimensions {
		c.localIDs[d] = visa.Packed(c.k.NewFixed("local_id_"+"xyz"[d:d+1], gen.UW, grf+d*each, each), gen.UW, 0)
	}
	c.k.LocalIDBytes, c.info.LocalIDBytes = c.dimensions*each, c.dimensions*each
	if c.dimensions > 0 && c.Stage == nil {
		c.info.LocalIDBytes = 3 * each // the driver passes all three or none
	}
	c.crossThread = c.info.CrossThreadStart(c.t)
}

// addField appends a field to the cross-thread data.
func (c *compute) addField(name string, align int, field program.Argument) visa.Operand {
	field.Offset = ir.AlignUp(c.size, min(align, c.t.GRFBytes))
	if field.Offset%c.t.GRFBytes+field.Size > c.t.GRFBytes {
		// vISA lets an input run into another register only from the start of one.
		field.Offset = ir.AlignUp(field.Offset, c.t.GRFBytes)
	}
	c.size = field.Offset + field.Size
	return visa.Scalar(isel.AddField(c.k, c.info, name, field), gen.UD, 0)
}

// placeParam gives a parameter its field, and a buffer that is used as a surface its entry in the binding table.
func (c *compute) placeParam(i int, param *ir.Value) {
	field, t := isel.ParamField(param)
	if field.Space == program.LocalSpace {
		field.LocalAlign = localAlign(param.ParamAttrs())
		if c.uses[ir.BlockLoad] || c.uses[ir.BlockStore] {
			field.LocalAlign = max(field.LocalAlign, gen.OwordBytes)
		}
	}
	isel.CheckArgumentBytes(c.f, c.size+field.Size)
	c.params[i] = c.addField(param.Name, max(t.Align(), 4), field)
	if c.stateful[i] {
		surface := program.Argument{Kind: program.ArgPointer, Param: i, Space: field.Space, Stateful: true}
		c.info.Payload = append(c.info.Payload, surface)
		c.info.BindingTable = append(c.info.BindingTable, program.Binding{Index: len(c.info.BindingTable), Param: i})
	}
	if c.offset[i] {
		c.offsets[i] = c.addField(param.Name+"_offset", 4, program.Argument{Kind: program.BufferOffset, Size: 4, Param: i})
	}
}

// localAlign is the alignment to ask for a local argument: that of the widest vector if nothing is known.
func localAlign(attrs *ir.ParamAttrs) int {
	switch {
	case attrs.Align != 0:
		return max(attrs.Align, 4)
	case attrs.Pointee != nil:
		return max(attrs.Pointee.Align(), 4)
	}
	return 128
}

// loadPrivateBase finds the thread's private memory: in its scratch space, after the spills.
// Their size is not known yet, so a fixup adds it.
func (c *compute) loadPrivateBase() {
	const scratchDword, scratchMask = 5, 0xFFFFFC00
	c.privateBase = c.k.NewLanes("private_base", gen.UD, 1)
	if c.t.HasScratchSurface { // where addresses count from the start of the thread's own scratch
		c.unmasked(1, gen.Mov, c.privateBase, visa.Imm(gen.UD, 0)).Fixup = &visa.Fixup{}
		return
	}
	c.unmasked(1, gen.And, c.privateBase, visa.Scalar(c.k.R0, gen.UD, 4*scratchDword), visa.Imm(gen.UD, scratchMask))
	c.unmasked(1, gen.Add, c.privateBase, c.privateBase, visa.Imm(gen.UD, 0)).Fixup = &visa.Fixup{}
}

func (c *compute) input(v *ir.Value) (place, bool) {
	if v.Op == ir.OpParam {
		return c.param(v), true
	}
	var operand int
	if len(v.Args) > 0 {
		operand = int(v.Args[0].Imm)
	}
	switch id := v.Intrinsic(); id {
	case ir.LocalID:
		return c.spread(c.localIDs[operand]), true
	case ir.FirstLocalID:
		return broadcast(c.localIDs[operand].WithStride(0)), true
	case ir.SubGroupID:
		return broadcast(visa.Scalar(c.k.R0, gen.UB, threadNumberByte)), true
	case ir.GroupID:
		return broadcast(visa.Scalar(c.k.R0, gen.D, 4*visa.GroupIDDwords[operand])), true
	case ir.ArgumentWord:
		return broadcast(c.params[operand]).shifted(int(v.Args[1].Imm)), true
	case ir.BufferOffset:
		return broadcast(c.offsets[operand]).as(gen.D), true
	case ir.ImageFact, ir.SamplerFact:
		return broadcast(c.facts[factOf(v)]).as(gen.D), true
	case ir.PrivateAddress:
		return c.privateAddress(v), true
	default:
		field := broadcast(c.launch[id])
		return field.shifted(4 * operand).as(typeOf(v.Type)), field.exists()
	}
}

func (c *compute) param(v *ir.Value) place {
	p := broadcast(c.params[v.Imm])
	switch {
	case v.Type.IsAggregate():
		return p
	case v.Type == ir.I1:
		mask := c.k.NewLanes(v.Name, gen.D, 1)
		c.unmasked(1, gen.And, mask, p[0].As(gen.UB), visa.Imm(gen.UW, 1))
		c.unmasked(1, gen.Mov, mask, mask.Negated())
		return broadcast(mask)
	}
	return p.as(typeOf(v.Type))
}

// privateAddress places a variable's copies side by side, one for each channel.
func (c *compute) privateAddress(v *ir.Value) place {
	offset, size := v.Args[0].Int(), v.Args[1].Int()
	first := c.privateStarts[size]
	if first[0].Var < c.firstVar {
		first = c.temp(v.Name, gen.D)
		c.op(gen.Mul, first, c.spread(c.laneIDs), imm(gen.D, size))
		c.op(gen.Add, first, first, broadcast(c.privateBase).as(gen.D))
		c.privateStarts[size] = first
	}
	if offset == 0 {
		return first
	}
	address := c.temp(v.Name, gen.D)
	c.op(gen.Add, address, first, imm(gen.D, offset*int64(c.k.SIMD)))
	return address
}

func (c *compute) end() { c.unmasked(1, visa.EndThread, visa.Operand{}) }
