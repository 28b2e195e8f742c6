package interp

import (
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
)

// item is a work-item. It runs until it must wait for others.
type item struct {
	*dispatch
	id    [3]int
	lane  int
	state state
	// stage is nil in a kernel.
	stage *invocation

	frames []frame
	// words holds the frames' values, and stack the private memory.
	words []uint64
	stack []byte
	// elements has those of the arrays in registers, by array and index.
	elements map[[2]uint64]uint32
	// room is the most bytes that those two have held.
	room int

	args  [][]uint64
	spare []uint64

	barrierState
	checkState
}

type state uint8

const (
	running state = iota
	atBarrier
	atWave
	// awaitsOthers waits for a condition. See barrier.go.
	awaitsOthers
	// atBackEdge lets a sub-group keep to one iteration of a loop, as a thread does.
	atBackEdge
	ended
	// trapped is an end that no barrier waits for.
	trapped
)

type frame struct {
	*function
	// base is where the frame starts in words, and stackSize the size of the stack before the call.
	base, stackSize int
	block           *ir.Block
	index           int
	// private is the address of the variables that lowering has given fixed offsets.
	private uint64
}

const maxCallDepth = 1000

func (it *item) top() *frame { return &it.frames[len(it.frames)-1] }

func (it *item) current() *ir.Value {
	fr := it.top()
	return fr.block.Instrs[fr.index]
}

// position is where in the source an item is: in a built-in, which has no positions, that is at its call.
func (it *item) position() diag.Pos {
	for _, fr := range slices.Backward(it.frames) {
		if pos := fr.block.Instrs[fr.index].Pos; pos.Known() {
			return pos
		}
	}
	return it.kernel.Pos
}

func (it *item) slot(fr *frame, s slot) []uint64 {
	return it.words[fr.base+int(s.start) : fr.base+int(s.end)]
}

// operands returns the words of v's result and operands. The list is good until the next call.
func (it *item) operands(fr *frame, v *ir.Value) (out []uint64, args [][]uint64) {
	it.args = it.args[:0]
	for _, s := range fr.operands[v.ID] {
		it.args = append(it.args, it.slot(fr, s))
	}
	return it.slot(fr, fr.results[v.ID]), it.args
}

func (it *item) isHelper() bool { return it.stage != nil && it.stage.helper }

func (it *item) start() {
	it.frames, it.words, it.stack = it.frames[:0], it.words[:0], it.stack[:0]
	clear(it.elements)
	it.state, it.barrierState = running, barrierState{}
	if it.isHelper() && !it.lockstep {
		it.state = ended // no neighbour needs it
		return
	}
	it.push(frameStart, 1, it.kernel.Pos)
	it.pushRegisterVariables()
	fr := it.enter(it.kernel)
	for i, param := range it.kernel.Params {
		out, arg := it.slot(fr, fr.results[param.ID]), it.launch.Args[i]
		switch byVal := param.ParamAttrs().ByVal; {
		case byVal != nil:
			out[0] = it.push(byVal.Size(), byVal.Align(), param.Pos)
			copy(it.bytes(out[0], byVal.Size(), true, param.Pos), arg.Data)
		case arg.Kind == launch.Image || arg.Kind == launch.Sampler:
			out[0] = uint64(i)
		case it.buffers[i] != nil:
			out[0] = it.buffers[i].Base
		case param.Type.IsPointer():
			out[0] = it.addresses[param]
		default:
			decode(param.Type, append(slices.Clip(arg.Data), make([]byte, param.Type.Size())...), out)
		}
	}
}

func (it *item) enter(f *ir.Func) *frame {
	fn := it.function(f)
	it.frames = append(it.frames, frame{function: fn, base: len(it.words), stackSize: len(it.stack), block: f.Entry()})
	it.grow(8*len(fn.template), f.Pos)
	it.words = append(it.words, fn.template...)
	if fn.privateBytes > 0 {
		it.top().private = it.push(fn.privateBytes, frameStart, f.Pos) &^ privateTag
	}
	return it.top()
}

// resume steps past the instruction that the item waits at.
func (it *item) resume() {
	if it.checker != nil && it.state == awaitsOthers {
		it.leavePartialBarrier()
	}
	if it.state != atBackEdge {
		it.top().index++
	}
	it.state = running
}

func (it *item) run() {
	it.latest = it
	if it.checker != nil {
		it.runChecked()
		return
	}
	for it.state == running {
		fr := it.top()
		v := fr.block.Instrs[fr.index]
		it.steps++
		if it.steps > it.stepLimit {
			what := "a work-group"
			if it.stage != nil {
				what = "the shader"
			}
			diag.Errorf(v.Pos, "%s is still running after %d instructions", what, it.groupSteps).
				WithNote("this loop may never end, or wait for a work-item that has yet to run: " +
					"they take turns only at barriers").Raise()
		}
		if it.computed != nil {
			it.tellComputed(fr)
		}
		it.step(fr, v)
	}
}

// tellComputed tells of the instruction before the current one, or of all the block's phis.
func (it *item) tellComputed(fr *frame) {
	var id [3]int
	for i := range id {
		id[i] = it.Offset[i] + it.group[i]*it.Local[i] + it.id[i]
	}
	for _, v := range slices.Backward(fr.block.Instrs[:fr.index]) {
		it.computed(id, v, it.slot(fr, fr.results[v.ID]))
		if v.Op != ir.OpPhi {
			return
		}
	}
}

// step runs the current instruction, or begins to wait at it.
func (it *item) step(fr *frame, v *ir.Value) {
	out, args := it.operands(fr, v)
	switch {
	case v.Op.IsTerminator():
		it.leave(fr, v, args)
	case v.Op == ir.OpCall && !isWave(v):
		it.call(v, out, args)
	case v.IsIntrinsic(ir.Barrier):
		it.state = atBarrier
	case v.IsIntrinsic(ir.BarrierWait):
		it.awaitArrivals(v.Pos)
	case v.IsIntrinsic(ir.NamedBarrierWait):
		it.awaitNamed(v.Pos, args[0][0])
	case v.IsIntrinsic(ir.SplitMatrixMad):
		it.awaitPartner(v)
	case v.IsIntrinsic(ir.Trap):
		if !v.Pos.Known() && !it.assertedAt.Known() {
			it.assertedAt = it.position()
			if it.checker != nil {
				it.assertedBy = it.who()
			}
		}
		it.state = trapped
	case isWave(v):
		it.state = atWave
	default:
		it.execute(v, out, args)
		fr.index++
	}
}

func (it *item) execute(v *ir.Value, out []uint64, args [][]uint64) {
	switch {
	case v.Op >= ir.OpAlloca && v.Op <= ir.OpFence:
		it.access(v, out, args)
	case v.Op == ir.OpIntrinsic && v.Intrinsic().IsGraphics():
		it.graphicsIntrinsic(v, out, args)
	case v.Op == ir.OpIntrinsic && v.Intrinsic().IsExplicitSIMD():
		it.explicitSIMD(v, out, args)
	case v.Op == ir.OpIntrinsic:
		if ran := it.environment(v, out, args); !ran {
			compute(it.floatMode, v, out, args)
		}
	default:
		compute(it.floatMode, v, out, args)
	}
}

// leave runs a block's terminator, and the phis of the block that it leads to. Those all read before any writes,
// since one may be another's operand.
func (it *item) leave(fr *frame, v *ir.Value, args [][]uint64) {
	edge := 0
	switch v.Op {
	case ir.OpUnreachable:
		it.state = trapped
		return
	case ir.OpRet:
		it.ret(fr, args)
		return
	case ir.OpCondBr:
		edge = 1 - int(args[0][0])
	case ir.OpSwitch:
		edge = 1 + slices.IndexFunc(args[1:], func(c []uint64) bool { return slices.Equal(c, args[0]) })
	}
	from, to := fr.block, fr.block.Succs[edge]
	phis, pred := to.Phis(), to.PredIndex(from)
	it.spare = it.spare[:0]
	for _, phi := range phis {
		it.spare = append(it.spare, it.slot(fr, fr.operands[phi.ID][pred])...)
	}
	next := it.spare
	for _, phi := range phis {
		next = next[copy(it.slot(fr, fr.results[phi.ID]), next):]
	}
	fr.block, fr.index = to, len(phis)
	if it.lockstep && fr.rank[to.ID] <= fr.rank[from.ID] {
		it.state = atBackEdge
	}
}

func (it *item) call(v *ir.Value, out []uint64, args [][]uint64) {
	ran := false
	if it.top().explicitSIMD {
		ran = it.runInPlace(v, out, args)
	}
	if !ran {
		it.callFunction(v, args)
		return
	}
	if it.state == running {
		it.top().index++
	}
}

// runInPlace runs inline assembly or a named intrinsic, which need no frame, and reports whether v calls one.
func (it *item) runInPlace(v *ir.Value, out []uint64, args [][]uint64) bool {
	if v.Args[0].Op == ir.OpInlineAsm {
		it.runAssembly(v, out, args)
		return true
	}
	return it.callNamed(v, out, args)
}

// functionAt follows a function pointer, and gives nil if it leads to none.
func (d *dispatch) functionAt(address uint64) *ir.Func {
	offset := address - functionBase
	if offset%functionSpacing != 0 || offset/functionSpacing >= uint64(len(d.module.Funcs)) {
		return nil
	}
	return d.module.Funcs[offset/functionSpacing]
}

func (it *item) callFunction(v *ir.Value, args [][]uint64) {
	callee := v.Callee()
	if callee == nil {
		callee = it.functionAt(args[0][0])
	}
	switch {
	case callee == nil:
		diag.Fail(v.Pos, "the call goes to %#x, where there is no function", args[0][0])
	case !callee.Defined() && strings.HasPrefix(callee.Name, "llvm."):
		diag.Fail(v.Pos, "the intrinsic %s is not supported", callee.Name)
	case !callee.Defined() && it.functionName != nil:
		diag.Fail(v.Pos, "the function %s is not defined", it.functionName(callee))
	case !callee.Defined():
		diag.Fail(v.Pos, "%s is not defined", callee.Name)
	case callee.Type != v.Aux.(*ir.CallInfo).Type:
		diag.Fail(v.Pos, "the call goes to %s, which has another type", callee.Name)
	case len(it.frames) == maxCallDepth:
		diag.Fail(v.Pos, "calls are nested over %d deep", maxCallDepth)
	}
	fr := it.enter(callee)
	for i, param := range callee.Params {
		out := it.slot(fr, fr.results[param.ID])
		copy(out, args[i+1])
		if t := param.ParamAttrs().ByVal; t != nil {
			out[0] = it.push(t.Size(), max(t.Align(), param.ParamAttrs().Align), v.Pos)
			copy(it.bytes(out[0], t.Size(), true, v.Pos), it.bytes(args[i+1][0], t.Size(), false, v.Pos))
		}
	}
}

func (it *item) ret(fr *frame, args [][]uint64) {
	if len(it.frames) == 1 {
		it.state = ended
		return
	}
	it.frames, it.stack = it.frames[:len(it.frames)-1], it.stack[:fr.stackSize]
	caller := it.top()
	if len(args) > 0 {
		copy(it.slot(caller, caller.results[it.current().ID]), args[0])
	}
	it.words = it.words[:fr.base]
	caller.index++
}

// environment runs an intrinsic that depends on the launch or on memory, and reports whether v is one.
func (it *item) environment(v *ir.Value, out []uint64, args [][]uint64) bool {
	if !isQuery(v) {
		return it.memoryIntrinsic(v, out, args)
	}
	var dimension uint64
	if len(args) > 0 {
		dimension = args[0][0]
	}
	out[0] = it.query(v.Intrinsic(), dimension)
	return true
}

// isQuery reports whether v asks what a work-item knows of itself.
func isQuery(v *ir.Value) bool {
	return v.Op == ir.OpIntrinsic && ir.LocalID <= v.Intrinsic() && v.Intrinsic() <= ir.SIMDWidth
}

func (it *item) linearID() int { return (it.id[2]*it.Local[1]+it.id[1])*it.Local[0] + it.id[0] }

func (it *item) query(id ir.Intrinsic, dimension uint64) uint64 {
	var list [3]int
	switch id {
	case ir.LocalID:
		list = it.id
	case ir.FirstLocalID:
		list = it.LocalID(it.linearID() - it.lane)
	case ir.SubGroupID:
		list[0] = it.linearID() / it.simd
	case ir.GroupID:
		list = it.group
	case ir.LocalSize, ir.EnqueuedLocalSize:
		list = it.Local
	case ir.GlobalSize:
		list = it.Global
	case ir.GroupCount:
		list = it.Groups()
	case ir.GlobalOffset:
		list = it.Offset
	case ir.WorkDim:
		list[0] = it.Dimensions
	case ir.LaneID:
		list[0] = it.lane
	case ir.SIMDWidth:
		list[0] = it.simd
	}
	return uint64(uint32(list[dimension]))
}
