package stage

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// A patch's URB entry has its tessellation factors, then its constants, and then the attributes of each control
// point (Mesa's brw_compute_tess_vue_map). A hull shader writes it, and a domain shader reads it.

const (
	// patchHeader is the slots of tessellation factors.
	patchHeader = 2
	// tessFactorsMask picks the header's dwords 2 to 7, which hold them.
	tessFactorsMask = 0xFC
	// maxPushedPatch bounds the slots of a patch that a domain shader gets in registers. It is a choice, and Mesa's too.
	maxPushedPatch = 32
)

// The payload of a hull shader that runs one patch (Mesa's brw_tcs_thread_payload), and that of a domain
// shader (brw_tes_thread_payload).
const (
	// These are dwords of r0. Only a hull shader has the last.
	patchHandleDword      = 0
	patchPrimitiveIDDword = 1
	hullInstanceDword     = 2

	// A hull shader's r1 to r4 have a dword for each input point's handle.
	pointHandleRegister  = 1
	pointHandleRegisters = 4

	// A domain shader's r1 to r3 have u, v and w, and r4 has its output handles.
	domainPointRegister  = 1
	domainHandleRegister = 4
)

func (l *vertices) describePatch() *program.PatchState {
	l.State.Patch = program.PatchState{
		InputPoints: l.settings.InputPoints, OutputPoints: l.settings.OutputPoints, Constants: l.settings.PatchConstants,
	}
	return &l.State.Patch
}

// pointEntry lists the slots of a control point.
func (l *vertices) pointEntry() []program.Varying {
	return vertexEntry(l.settings.PointHeader, l.settings.PointSlots(), false)
}

// layOutHull chooses between the two ways to run a hull shader. With several patches, a channel is a patch and each
// control point has its own thread. With one, a channel is a control point. Both give the same results, so a module
// that asks for one patch gets several where there is no other way.
func (l *vertices) layOutHull() {
	state, patch := &l.State, l.describePatch()
	dispatch := l.settings.HullDispatch
	isWanted := dispatch == graphics.MultiPatch || dispatch == graphics.AnyDispatch && l.t.PrefersMultiPatch
	patch.MultiPatch = isWanted || !l.t.HasSinglePatch
	state.OutputEntry = l.pointEntry()
	l.vertexCount = patch.InputPoints
	if patch.MultiPatch {
		l.handle = l.fixedLanes(program.OutputHandle, ir.I32, outputHandleRegister)
		l.handles = l.afterPrimitiveIDs()
		state.ConstantStart = l.handles + patch.InputPoints
		return
	}
	l.handle = l.fixedDword(program.OutputHandle, patchHandleDword)
	l.handles = pointHandleRegister
	state.ConstantStart = pointHandleRegister + pointHandleRegisters
	state.PrimitiveID = false // r0 has it anyway
	if patch.OutputPoints%program.SinglePatchLanes != 0 {
		l.skipSurplusChannels()
	}
}

// skipSurplusChannels is needed because a thread for one patch starts with all eight enabled.
func (l *vertices) skipSurplusChannels() {
	entry := l.f.Entry()
	body := entry.Split(0, "point")
	if l.exit == entry {
		l.exit = body
	}
	l.splitExit()
	b := ir.NewBuilder(entry, l.f.Pos)
	b.CondBr(b.CompareInt(ir.ULT, l.controlPoint(b), int64(l.State.Patch.OutputPoints)), body, l.exit)
}

// controlPoint is the number of the control point that a channel of a hull shader computes.
func (l *vertices) controlPoint(b *ir.Builder) *ir.Value {
	patch, field := &l.State.Patch, l.t.HullInstance
	if !patch.MultiPatch && patch.Threads() == 1 {
		return b.Intrinsic(ir.LaneID, ir.I32)
	}
	shifted := b.BinaryInt(ir.OpLShr, l.fixedDword("instance", hullInstanceDword), int64(field.Shift))
	instance := b.BinaryInt(ir.OpAnd, shifted, int64(field.Max()))
	if patch.MultiPatch {
		return instance
	}
	return b.Binary(ir.OpAdd, b.Intrinsic(ir.LaneID, ir.I32), b.BinaryInt(ir.OpMul, instance, program.SinglePatchLanes))
}

func (l *vertices) layOutDomain() {
	l.describePatch()
	l.State.InputEntry = l.pointEntry()
	l.State.PrimitiveID = false // r0 has it anyway
	l.handle = l.fixedLanes(program.OutputHandle, ir.I32, domainHandleRegister)
	l.State.ConstantStart = domainHandleRegister + 1
}

// readPatch has a domain shader's input pushed if it lies near the start of the entry.
func (l *vertices) readPatch(b *ir.Builder, from address, slots int) func(int) *ir.Value {
	if from.offset != nil || from.slot+slots > maxPushedPatch {
		return l.readURB(b, l.fixedDword("patch", patchHandleDword), from)
	}
	l.State.Patch.PushedSlots = max(l.State.Patch.PushedSlots, ir.AlignUp(from.slot+slots, 2))
	return func(i int) *ir.Value {
		at := 4*from.slot + i
		where := program.StageArgument{Area: program.InputArea, Offset: at * dword}
		return l.param(componentName("patch.slot", at), ir.Float, where)
	}
}

func checkIndex(v, index *ir.Value, what string, count int) {
	if index.Op == ir.OpConst && index.Imm >= uint64(count) {
		diag.Fail(v.Pos, "there is no %s %d: the patch has %d", what, index.Int(), count)
	}
}

func (l *vertices) patchConstantAddress(b *ir.Builder, v, attribute *ir.Value) address {
	checkIndex(v, attribute, "patch constant", l.settings.PatchConstants)
	return address{slot: patchHeader}.plus(b, attribute, 1)
}

func (l *vertices) controlPointAddress(b *ir.Builder, v, point, attribute *ir.Value) address {
	checkIndex(v, point, "control point", l.settings.OutputPoints)
	checkIndex(v, attribute, "attribute", l.settings.PointAttributes)
	if _, known := l.located[point]; !known {
		firstPoint := address{slot: patchHeader + l.settings.PatchConstants + l.settings.PointHeader}
		l.located[point] = locatedVertex{address: firstPoint.plus(b, point, l.settings.PointSlots())}
	}
	return l.located[point].plus(b, attribute, 1)
}
