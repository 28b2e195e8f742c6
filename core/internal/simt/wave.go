package simt

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/isel"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// Operations across channels work, unmasked, on a copy of their operand that has all the channels
// side by side. In a reduction or a scan the disabled ones hold the operation's identity.
//
// A reduction folds the upper half into the lower until one element is left. A scan doubles the runs that are
// complete. For a sum over eight channels, of which the third is disabled:
//
//	copy        1 1 0 1 1 1 1 1
//	runs of 2   1 2 0 1 1 2 1 2
//	runs of 4   1 2 2 3 1 2 3 4
//	runs of 8   1 2 2 3 4 5 6 7

var waveOps = [...]isel.Form{
	ir.WaveSum: {Op: gen.Add}, ir.WaveProduct: {Op: gen.Mul},
	ir.WaveFSum: {Op: gen.Add}, ir.WaveFProduct: {Op: gen.Mul},
	ir.WaveUMin: {Op: gen.Sel, Cond: gen.CondLT, Unsigned: true},
	ir.WaveUMax: {Op: gen.Sel, Cond: gen.CondGE, Unsigned: true},
	ir.WaveSMin: {Op: gen.Sel, Cond: gen.CondLT}, ir.WaveSMax: {Op: gen.Sel, Cond: gen.CondGE},
	ir.WaveFMin: {Op: gen.Sel, Cond: gen.CondLT}, ir.WaveFMax: {Op: gen.Sel, Cond: gen.CondGE},
	ir.WaveOr: {Op: gen.Or}, ir.WaveXor: {Op: gen.Xor}, ir.WaveAnd: {Op: gen.And},
}

func (g *generator) wave(v *ir.Value) {
	if v.IsIntrinsic(ir.WaveShuffle) || v.IsIntrinsic(ir.ShuffleDown) {
		g.shuffle(v)
		return
	}
	uniform := g.scalar
	g.scalar = false
	var result place
	switch v.Intrinsic() {
	case ir.WaveAll:
		result = broadcast(g.startScan(v, v.Args[2], 0).reduce())
	case ir.WavePrefix:
		result = g.prefix(v, v.Args[3], g.k.SIMD)
	case ir.QuadPrefix:
		result = g.prefix(v, ir.ConstBool(true), 4)
	case ir.WaveClustered:
		result = g.clustered(v)
	default:
		unsupported(v)
	}
	g.scalar = uniform
	g.aliasBriefly(v, result.as(typeOf(v.Type)))
}

func constantOperand(v *ir.Value, i int, what string) int {
	if v.Args[i].Op != ir.OpConst {
		diag.Fail(v.Pos, "the %s of %s must be a constant", what, v.Intrinsic())
	}
	return int(v.Args[i].Imm)
}

// waveScan is a reduction or a scan in progress.
type waveScan struct {
	*generator
	form            isel.Form
	lanes, identity visa.Operand
}

// startScan copies the channels of v's operand that take part, moved up by shift places.
func (g *generator) startScan(v, takesPart *ir.Value, shift int) waveScan {
	op := constantOperand(v, 1, "operation")
	if op >= len(waveOps) || (op >= int(ir.WaveFSum)) != v.Type.IsFloat() {
		diag.Fail(v.Pos, "%s has no operation %d on this type", v.Intrinsic(), op)
	}
	x := g.place(v.Args[0])
	if !v.Type.IsFloat() {
		x = x.signed(!waveOps[op].Unsigned)
	}
	s := waveScan{
		generator: g, form: waveOps[op],
		lanes:    g.k.NewLanes("", x.typ(), g.k.SIMD+shift),
		identity: visa.Imm(x.typ(), ir.WaveOp(op).Identity(v.Type)),
	}
	g.unmasked(g.k.SIMD, gen.Mov, s.lanes, s.identity)
	copied := g.spread(s.lanes)
	if shift != 0 {
		copied = g.spread(g.k.NewLanes("", x.typ(), g.k.SIMD))
		g.unmasked(g.k.SIMD, gen.Mov, copied[0], s.identity)
	}
	move := visa.Inst{Op: gen.Mov}
	if !takesPart.IsInt(1) {
		move = g.test(takesPart).predicate(move)
	}
	g.emit(move, copied, x)
	if shift != 0 {
		g.unmasked(g.k.SIMD, gen.Mov, s.lanes.From(shift), copied[0])
	}
	return s
}

// combine folds n elements of from into those of into.
func (s waveScan) combine(n int, into, from visa.Operand) {
	s.unmasked(n, s.form.Op, into, into, from).Cond = s.form.Cond
}

func (s waveScan) reduce() visa.Operand {
	for n := s.k.SIMD / 2; n > 0; n /= 2 {
		s.combine(n, s.lanes, s.lanes.From(n))
	}
	return s.lanes.WithStride(0)
}

// scan leaves each element combined with those before it in its cluster. Each step doubles the runs
// that are complete, by folding the last element of one run into all of the next.
func (s waveScan) scan(cluster int) {
	for run := 1; run < cluster; run *= 2 {
		if run < 4 {
			// Short runs are many, so each instruction takes one element of them all.
			last := s.lanes.From(run - 1).WithStride(2 * run)
			for i := range run {
				s.combine(s.k.SIMD/(2*run), s.lanes.From(run+i).WithStride(2*run), last)
			}
			continue
		}
		for first := run; first < s.k.SIMD; first += 2 * run {
			s.combine(run, s.lanes.From(first), s.lanes.From(first-1).WithStride(0))
		}
	}
}

// prefix scans each cluster of channels. An exclusive scan is an inclusive one of elements that are moved up by one.
func (g *generator) prefix(v, takesPart *ir.Value, cluster int) place {
	shift := 1 - constantOperand(v, 2, "inclusive flag")
	s := g.startScan(v, takesPart, shift)
	if shift != 0 && cluster < g.k.SIMD {
		g.unmasked(g.k.SIMD/cluster, gen.Mov, s.lanes.WithStride(cluster), s.identity)
	}
	s.scan(cluster)
	return g.spread(s.lanes)
}

func (g *generator) clustered(v *ir.Value) place {
	cluster := min(constantOperand(v, 2, "cluster size"), g.k.SIMD)
	if cluster == 0 || cluster&(cluster-1) != 0 {
		diag.Fail(v.Pos, "the cluster size of %s must be a power of two", v.Intrinsic())
	}
	s := g.startScan(v, ir.ConstBool(true), 0)
	s.scan(cluster)
	totals := g.k.NewLanes("", s.lanes.Type, g.k.SIMD)
	for first := 0; first < g.k.SIMD; first += cluster {
		g.unmasked(cluster, gen.Mov, totals.From(first), s.lanes.From(first+cluster-1).WithStride(0))
	}
	return g.spread(totals)
}
