package interp

import (
	"math"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// A wave intrinsic, such as a shuffle or a reduction, combines the work-items of a sub-group that reach it together.
// Which those are depends on the order in which a hardware thread would run the blocks, so the interpreter keeps to
// that order: every item runs until it must wait, and then those that are earliest in the code go on.
//
// In "if (lane < 2) x = reduce(x); y = reduce(y)", lanes 0 and 1 wait at the first reduction and the others at the
// second. The first comes earlier, so it runs with two lanes. Those then reach the second, which runs with all.
//
// In a loop, an item that is an iteration ahead could meet one that is behind. So items also wait on a back edge,
// which counts as the end of its loop.

// isWave reports whether v needs other work-items of the sub-group.
func isWave(v *ir.Value) bool {
	if v.Op != ir.OpIntrinsic {
		return v.IsInlineAssembly() && !v.Block.Func.ExplicitSIMD() || isSubGroupBarrier(v)
	}
	id := v.Intrinsic()
	return id >= ir.WaveAll && id <= ir.ShuffleDown || id == ir.MatrixMad || id == ir.NamedBarrierSignal || needsQuad(v)
}

// isSubGroupBarrier reports whether v calls the built-in of that name, or SPIR-V's barrier with that scope. Its body
// is only a fence, since in a hardware thread the work-items are in step already.
func isSubGroupBarrier(v *ir.Value) bool {
	f := v.Callee()
	if f == nil || !f.Library || v.Type != ir.Void || !f.Defined() {
		return false
	}
	const subGroupScope = 3
	return strings.Contains(f.Name, "sub_group_barrier") ||
		strings.Contains(f.Name, "ControlBarrier") && len(v.Args) > 1 && v.Args[1].IsInt(subGroupScope)
}

// runSubGroup runs work-items until each has ended or waits at a barrier. Of those that wait for the
// sub-group, the ones earliest in the code go on first and together, as in a hardware thread.
func runSubGroup(items []*item) {
	for {
		var first []*item
		var earliest []int
		for _, it := range items {
			it.run()
			if it.state != atWave && it.state != atBackEdge {
				continue
			}
			switch place := it.place(); {
			case first == nil || slices.Compare(place, earliest) < 0:
				first, earliest = []*item{it}, place
			case slices.Equal(place, earliest):
				first = append(first, it)
			}
		}
		// In a checked run, one that spins lets the other sub-groups have a turn.
		if first == nil || items[0].checker != nil && slices.ContainsFunc(items, (*item).isSpinning) {
			return
		}
		if first[0].state == atWave {
			runWave(first)
		}
		for _, it := range first {
			if it.state == atBackEdge && it.isLeftBehind(first) {
				it.state = ended
			} else {
				it.resume()
			}
		}
	}
}

// place says how far through the code a waiting item is: a block and an instruction for each frame. Of two back
// edges that end in one block, the inner loop's comes first.
func (it *item) place() (place []int) {
	for _, fr := range it.frames {
		place = append(place, fr.rank[fr.block.ID], fr.index)
	}
	if fr := it.top(); it.state == atBackEdge {
		place = append(place[:len(place)-2], fr.loopEnd[fr.block.ID], math.MaxInt-fr.rank[fr.block.ID])
	}
	return place
}

var waveReducers = [...]reducer{
	ir.WaveSum: {op: ir.OpAdd}, ir.WaveProduct: {op: ir.OpMul},
	ir.WaveOr: {op: ir.OpOr}, ir.WaveXor: {op: ir.OpXor}, ir.WaveAnd: {op: ir.OpAnd},
	ir.WaveUMin: {id: ir.UMin}, ir.WaveUMax: {id: ir.UMax}, ir.WaveSMin: {id: ir.SMin}, ir.WaveSMax: {id: ir.SMax},
	ir.WaveFSum: {op: ir.OpFAdd}, ir.WaveFProduct: {op: ir.OpFMul}, ir.WaveFMin: {id: ir.MinNum}, ir.WaveFMax: {id: ir.MaxNum},
}

// runWave runs the wave intrinsic at which all these items wait.
func runWave(items []*item) {
	v, simd := items[0].current(), items[0].simd
	if items[0].checker != nil {
		checkWave(items, v)
	}
	if isSubGroupBarrier(v) {
		return
	}
	if v.IsInlineAssembly() {
		runLaneAssembly(items)
		return
	}
	operands := make([][][]uint64, simd)
	for _, it := range items {
		_, operands[it.lane] = it.operands(it.top(), v)
	}
	if v.IsIntrinsic(ir.NamedBarrierSignal) {
		args := operands[items[0].lane]
		items[0].signalNamed(items, args[0][0], ir.BarrierRole(args[1][0]), int(args[2][0]), int(args[3][0]))
		return
	}
	for _, it := range items {
		out, own := it.slot(it.top(), it.top().results[v.ID]), operands[it.lane]
		clear(out)
		if needsQuad(v) {
			it.quadIntrinsic(v, out, operands)
			continue
		}
		switch v.Intrinsic() {
		case ir.WaveShuffle:
			if from := operands[own[1][0]%uint64(simd)]; from != nil {
				copy(out, from[0])
			}
		case ir.ShuffleDown:
			at := (it.lane + int(own[2][0])) % (2 * simd)
			if from := operands[at%simd]; from != nil {
				copy(out, from[at/simd])
			}
		case ir.MatrixMad:
			multiplyMatrices(v, out, operands, it.lane)
		default:
			reduceLanes(it.floatMode, v, out, operands, it.lane)
		}
	}
}

// reduceLanes gives one lane its result of a reduction or a scan.
func reduceLanes(mode ir.FloatMode, v *ir.Value, out []uint64, operands [][][]uint64, lane int) {
	own, t := operands[lane], v.Type.Scalar()
	op := ir.WaveOp(own[1][0])
	if int(op) >= len(waveReducers) || op >= ir.WaveFSum != t.IsFloat() || t.Bits > 64 {
		diag.Fail(v.Pos, "%s has no operation %d on this type", v.Intrinsic(), op)
	}
	for i := range out {
		out[i] = op.Identity(t)
	}
	eachCombined(v, operands, lane, func(other int) {
		for i := range out {
			out[i] = waveReducers[op].inMode(mode, t, out[i], operands[other][0][i])
		}
	})
}

// eachCombined visits the lanes whose values go into one lane's result of a reduction or a scan.
func eachCombined(v *ir.Value, operands [][][]uint64, lane int, visit func(other int)) {
	own := operands[lane]
	from, to, predicate := 0, len(operands), 0
	switch v.Intrinsic() {
	case ir.WaveAll:
		predicate = 2
	case ir.WavePrefix:
		to, predicate = lane+int(own[2][0]), 3
	case ir.QuadPrefix:
		from, to = lane&^3, lane+int(own[2][0])
	case ir.WaveClustered:
		size := int(max(min(own[2][0], uint64(to)), 1))
		from = lane / size * size
		to = min(from+size, to)
	}
	for other := from; other < to; other++ {
		if operands[other] != nil && (predicate == 0 || operands[other][predicate][0] != 0) {
			visit(other)
		}
	}
}
