package interp

// Unoptimized IR takes many small steps: each use of a variable is a load. So a checked run keeps in the frame each
// variable whose address is never taken, and decodes ahead the instructions that work on one word.

import (
	"math"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// plan is what a checked run works out about a function, once.
type plan struct {
	// code has, by the ID of a block, an entry for each of its instructions.
	code [][]quickStep
	// shadows is a new frame's.
	shadows []shadow
	// homes has, by the ID of an alloca, the place of a variable that is kept in the frame.
	homes []*home
	// subscripts has the getelementptrs whose indexes must stay inside their arrays.
	subscripts map[*ir.Value]bool

	// copies and awaitsCopies mark the built-ins async_work_group_copy and wait_group_events.
	copies, awaitsCopies bool
	// retries says that the function has a compare-and-exchange. The plain read with which a loop of those starts is
	// only a guess, so here a read does not race with atomics.
	retries bool
}

type home struct {
	slot
	*declaration
}

// homeOf gives the variable that v loads or stores, if that is kept in the frame.
func (p *plan) homeOf(v *ir.Value) *home {
	if v.Op != ir.OpLoad && v.Op != ir.OpStore {
		return nil
	}
	if pointer := v.Args[len(v.Args)-1]; !pointer.IsConstant() {
		return p.homes[pointer.ID]
	}
	return nil
}

// accessedType is that of what a load or a store moves through its operand i, or else nil.
func accessedType(v *ir.Value, i int) *ir.Type {
	switch {
	case v.Op == ir.OpLoad:
		return v.Type
	case v.Op == ir.OpStore && i == 1:
		return v.Args[0].Type
	}
	return nil
}

// planOf makes a function's plan. add gives it more room in the frame.
func (d *dispatch) planOf(fn *function, add func(*ir.Type) slot) *plan {
	isBuiltIn := func(c, spirv string) bool {
		return fn.Library && (strings.Contains(fn.Name, c) || strings.Contains(fn.Name, spirv))
	}
	p := &plan{
		code: make([][]quickStep, fn.NumBlocks()), homes: make([]*home, fn.NumValues()),
		copies: isBuiltIn("async_work_group_", "GroupAsyncCopy"), awaitsCopies: isBuiltIn("wait_group_events", "GroupWaitEvents"),
	}
	escapes := make([]bool, fn.NumValues())
	for v := range fn.Instructions {
		p.retries = p.retries || comparesAndExchanges(v)
		for i, arg := range v.Args {
			if arg.Op == ir.OpAlloca && accessedType(v, i) != arg.ElemType() {
				escapes[arg.ID] = true
			}
		}
	}
	for _, v := range fn.Entry().Instrs {
		if v.Op == ir.OpAlloca && len(v.Args) == 0 && !escapes[v.ID] && !v.ElemType().IsAggregate() {
			p.homes[v.ID] = &home{add(v.ElemType()), d.checker.variableOf(v, v.ElemType())}
		}
	}
	p.subscripts = d.subscriptsOf(fn.Func)
	decoder := decoder{dispatch: d, fn: fn, plan: p, zero: add(ir.I64).start}
	for _, b := range fn.Blocks {
		p.code[b.ID] = make([]quickStep, len(b.Instrs))
		for i, v := range b.Instrs {
			p.code[b.ID][i] = decoder.decode(v)
		}
	}
	p.shadows = make([]shadow, len(fn.template))
	for _, h := range p.homes {
		if h != nil {
			spoil(p.shadows[h.start:h.end], h.t, shadow{undefined: 1})
		}
	}
	return p
}

func comparesAndExchanges(v *ir.Value) bool {
	if f := v.Callee(); f != nil && f.Library {
		for inner := range f.Instructions {
			if inner.Op == ir.OpCmpXchg {
				return true
			}
		}
	}
	return v.Op == ir.OpCmpXchg
}

// subscriptsOf finds the getelementptrs that index an array on the way to a load or a store, as in a[i][j].x.
// An array of one element may be a struct's flexible tail.
func (d *dispatch) subscriptsOf(f *ir.Func) map[*ir.Value]bool {
	subscripts := map[*ir.Value]bool{}
	for v := range f.Instructions {
		switch {
		case !d.checker.AsWritten || f.Library:
		case d.checker.drawing != nil:
			// An optimizer may have moved one above the branch that guards its access.
			for _, at := range v.Args {
				for ; v.Op != ir.OpGetElementPtr && at.Op == ir.OpGetElementPtr && at.Block == v.Block; at = at.Args[0] {
					subscripts[at] = len(at.Args) > 2 && at.Args[1].IsInt(0)
				}
			}
		case v.Op == ir.OpLoad || v.Op == ir.OpStore:
			for at := v.Args[len(v.Args)-1]; selectsMember(at); at = at.Args[0] {
				subscripts[at] = at.ElemType().Kind == ir.ArrayKind && at.ElemType().Len > 1
			}
		}
	}
	return subscripts
}

func selectsMember(v *ir.Value) bool {
	return v.Op == ir.OpGetElementPtr && len(v.Args) == 3 && v.Args[1].IsInt(0)
}

type decoder struct {
	*dispatch
	fn   *function
	plan *plan
	// zero is a word that stays 0, and stands for an operand that an instruction lacks.
	zero int32
}

const unlimited = math.MaxUint64

// limitOf is what an index into a type must stay below. An array of length 0 or 1 may go on to the end of its buffer.
func limitOf(t *ir.Type) uint64 {
	switch {
	case t.Kind == ir.StructKind:
		return unlimited
	case t.Len <= 1:
		return math.MaxInt64
	}
	return uint64(t.Len)
}

func isWord(t *ir.Type) bool { return (t.IsInt() || t.IsFloat() || t.IsPointer()) && t.Bits <= 64 }

// choices has the comparison under which each of these intrinsics gives its first operand.
var choices = [ir.NumIntrinsics]ir.Pred{ir.SMin: ir.SLT, ir.SMax: ir.SGT, ir.UMin: ir.ULT, ir.UMax: ir.UGT}

var quickOnFloats = [ir.NumOps]quickOp{ir.OpFAdd: quickFAdd, ir.OpFSub: quickFSub, ir.OpFMul: quickFMul, ir.OpFCmp: quickFCmp}

func (d decoder) decode(v *ir.Value) quickStep {
	slow := quickStep{op: slowStep, a: d.zero, b: d.zero, c: d.zero}
	q := slow
	if v.Op == ir.OpAlloca && d.plan.homes[v.ID] != nil {
		q.op, q.out = quickCopy, d.zero
		return q
	}
	operands := [...]*int32{&q.a, &q.b, &q.c}
	if len(v.Args) > len(operands) || v.Type != ir.Void && !isWord(v.Type) {
		return slow
	}
	for i, arg := range v.Args {
		if !isWord(arg.Type) {
			return slow
		}
		*operands[i] = d.fn.operands[v.ID][i].start
	}
	q.out = d.fn.results[v.ID].start
	var first *ir.Type
	if len(v.Args) > 0 {
		first, q.width = v.Args[0].Type, uint8(v.Args[0].Type.Bits)
	}
	if v.Type != ir.Void {
		q.mask = wordMask(v.Type)
	}
	isPlainFloat := first == ir.Float && d.floatMode == ir.FloatMode{}
	q.irOp, q.pred = v.Op, v.Pred
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpStore:
		d.decodeAccess(v, &q)
	case v.Op == ir.OpGetElementPtr:
		d.decodeAddress(v, &q)
	case v.Op == ir.OpBr || v.Op == ir.OpCondBr:
		d.decodeBranch(v, &q)
	case v.Op == ir.OpAdd:
		q.op = quickAdd
	case v.Op == ir.OpMul:
		q.op = quickMul
	case v.Op.IsBinary() && first.IsInt():
		q.op = quickInteger
	case v.Op == ir.OpICmp:
		q.op = quickCompare
	case v.Op == ir.OpIntrinsic && choices[v.Intrinsic()] != 0:
		q.op, q.pred = quickChoose, choices[v.Intrinsic()]
	case isQuery(v):
		q.op, q.intrinsic = quickQuery, v.Intrinsic()
	case v.Op == ir.OpSExt:
		q.op = quickSExt
	case v.Op == ir.OpZExt || v.Op == ir.OpTrunc:
		q.op = quickTrunc
	case v.Op == ir.OpBitcast:
		q.op = quickCopy
	case v.Op == ir.OpSelect:
		q.op = quickSelect
	case isPlainFloat && (v.IsIntrinsic(ir.FMulAdd) || v.IsIntrinsic(ir.FMA)):
		q.op = quickFMA
	case isPlainFloat:
		q.op = quickOnFloats[v.Op]
	}
	if (q.op == quickCompare || q.op == quickChoose) && q.pred.IsSigned() {
		q.signBit = 1 << (q.width - 1)
	}
	return q
}

func (d decoder) decodeAccess(v *ir.Value, q *quickStep) {
	t, pointer := accessedType(v, len(v.Args)-1), v.Args[len(v.Args)-1]
	switch home := d.plan.homeOf(v); {
	case home != nil && v.Op == ir.OpLoad:
		q.op, q.a = quickCopy, home.start
	case home != nil:
		q.op, q.out = quickCopy, home.start
	case graphics.IsResource(pointer.Type): // it holds an offset, and no address
	case t.Bits == 8*t.StoreSize() && !v.Flags.HasAny(ir.Atomic|ir.Volatile) && v.Pos.Known():
		q.op = quickLoad
		if v.Op == ir.OpStore {
			q.op = quickStore
		}
		q.width, q.site, q.offset = uint8(t.StoreSize()), d.checker.siteAt(v.Pos), tagged(0, pointer.Type)
	}
}

// decodeAddress takes a getelementptr of which only the last index may vary.
func (d decoder) decodeAddress(v *ir.Value, q *quickStep) {
	t, last := v.ElemType(), v.Args[len(v.Args)-1]
	q.width, q.limit = uint8(last.Type.Bits), unlimited
	if d.plan.subscripts[v] {
		q.limit = limitOf(t)
	}
	switch {
	case len(v.Args) == 2:
		q.op, q.scale = quickAddress, uint64(t.Size())
	case len(v.Args) != 3 || !v.Args[1].IsInt(0):
	case t.Kind == ir.ArrayKind:
		q.op, q.b, q.scale = quickAddress, q.c, uint64(t.Elem.Size())
	case t.Kind == ir.StructKind:
		q.op, q.offset = quickAddress, uint64(t.Offset(int(last.Imm)))
	}
}

// decodeBranch leaves to the usual way a branch that leads to phis, or at which a sub-group must wait.
func (d decoder) decodeBranch(v *ir.Value, q *quickStep) {
	for _, to := range v.Block.Succs {
		if len(to.Phis()) > 0 || d.lockstep && d.fn.rank[to.ID] <= d.fn.rank[v.Block.ID] {
			return
		}
	}
	q.op = quickBranch
}
