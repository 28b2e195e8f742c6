package analysis_test

import (
	"fmt"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/testkit/irtest"
)

const countedLoop = `define void @f(%[1]s %%x) {
entry:
  %%low = and %[1]s %%x, 15
  %%past = add %[1]s %%x, 12
  br label %%loop
loop:
  %%i = phi %[1]s [ %[2]s, %%entry ], [ %%next, %%loop ]
  %%next = add nsw %[1]s %%i, %[3]d
  %%more = icmp %[4]s %[1]s %%next, %[5]s
  br i1 %%more, label %%loop, label %%done
done:
  ret void
}`

// Every start, step, bound and predicate of 4 bits is counted, and then run.
func TestTripCountsAreThoseOfARun(t *testing.T) {
	const width = 4
	i4 := ir.IntType(width)
	f := irtest.Parse(t, fmt.Sprintf(countedLoop, i4, "0", 1, "eq", "0")).Func("f")
	nest := analysis.Loops(f)
	phi, next, test := f.Blocks[1].Instrs[0], f.Blocks[1].Instrs[1], f.Blocks[1].Instrs[2]
	holds := func(x, y *ir.Value) bool {
		a, b := int64(x.Imm), int64(y.Imm)
		if test.Pred.IsSigned() {
			a, b = x.Int(), y.Int()
		}
		return a < b && test.Pred&ir.IfLess != 0 || a == b && test.Pred&ir.IfEqual != 0 || a > b && test.Pred&ir.IfGreater != 0
	}
	for _, test.Pred = range []ir.Pred{ir.EQ, ir.NE, ir.UGT, ir.UGE, ir.ULT, ir.ULE, ir.SGT, ir.SGE, ir.SLT, ir.SLE} {
		for n := range uint64(1 << (3 * width)) {
			start, step, bound := ir.ConstBits(i4, n), ir.ConstBits(i4, n>>width), ir.ConstBits(i4, n>>(2*width))
			phi.Args[f.Blocks[1].PredIndex(f.Entry())], next.Args[1], test.Args[1] = start, step, bound
			want := uint64(1)
			for want <= 1<<width && holds(ir.ConstBits(i4, start.Imm+want*step.Imm), bound) {
				want++
			}
			if want > 1<<width {
				want = 0 // it never ends
			}
			got := nest.TripCount(nest.Loops[0]).Count
			last := int64(start.Imm) + int64(want)*step.Int()
			signedLast := start.Int() + int64(want)*step.Int()
			wraps := last != int64(ir.ConstInt(i4, last).Imm) || signedLast != ir.ConstInt(i4, signedLast).Int()
			mayBeUnknown := wraps && !test.Pred.IsEquality()
			if got != want && (got != 0 || !mayBeUnknown) {
				t.Fatalf("from %s by %s while %s %s: %d trips, want %d", start, step, test.Pred, bound, got, want)
			}
		}
	}
}

func TestTripCountsAndTheirBounds(t *testing.T) {
	for _, c := range []struct {
		t, start    string
		step        int
		pred, bound string
		count, most uint64
	}{
		{"i32", "0", 1, "slt", "8", 8, 8},
		{"i32", "10", -3, "sge", "-5", 6, 6},
		{"i8", "0", 3, "ule", "100", 34, 34},
		{"i64", "0", 3, "ne", "3000000000000", 1e12, 1e12},
		{"i32", "%x", 4, "ne", "%past", 3, 3},
		{"i32", "%low", 16, "slt", "64", 4, 4},
		{"i32", "%low", 16, "slt", "60", 0, 4},
		{"i32", "0", 1, "slt", "%low", 0, 15},
		{"i32", "%x", 1, "slt", "64", 0, 0},
	} {
		f := irtest.Parse(t, fmt.Sprintf(countedLoop, c.t, c.start, c.step, c.pred, c.bound)).Func("f")
		nest := analysis.Loops(f)
		known := analysis.FindKnownBits(f)
		trips := nest.TripCount(nest.Loops[0]).ForAnyStart(known)
		if most := trips.MostTrips(known); trips.Exiting == nil || trips.Count != c.count || most != c.most {
			t.Errorf("%v: %d trips, and at most %d", c, trips.Count, most)
		}
	}
}

func TestATestOfTwoConstantsCountsNoTrips(t *testing.T) {
	f := irtest.Parse(t, fmt.Sprintf(countedLoop, ir.I32, "0", 1, "slt", "8")).Func("f")
	f.Blocks[1].Instrs[2].Args[0] = ir.ConstInt(ir.I32, 3)
	nest := analysis.Loops(f)
	if trips := nest.TripCount(nest.Loops[0]); trips.Exiting != nil {
		t.Errorf("got %+v", trips)
	}
}
