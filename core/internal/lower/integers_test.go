package lower_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

var (
	widths     = []int{1, 2, 7, 8, 12, 16, 24, 31, 32, 33, 48, 63, 64, 65, 96, 128, 200}
	predicates = strings.Fields("eq ne ugt uge ult ule sgt sge slt sle")
	floats     = []*ir.Type{ir.Half, ir.Float, ir.Double}
)

func forWidths(t *testing.T, test func(t *testing.T, typ *ir.Type)) {
	for _, bits := range widths {
		t.Run(fmt.Sprint("i", bits), func(t *testing.T) { test(t, ir.IntType(bits)) })
	}
}

// dividable rules out division by zero, and of the lowest number by -1.
func dividable(typ *ir.Type, op string) func(row []*big.Int) bool {
	return func(row []*big.Int) bool {
		overflows := row[0].Cmp(power(typ.Bits-1)) == 0 && row[1].Cmp(wrap(big.NewInt(-1), typ.Bits)) == 0
		return row[1].Sign() != 0 && (op[0] == 'u' || !overflows)
	}
}

func TestArithmeticOnEveryWidth(t *testing.T) {
	forWidths(t, func(t *testing.T, typ *ir.Type) {
		for _, op := range strings.Fields("add sub mul and or xor") {
			newTrial("%r = "+op+" $T %a, %b", typ, typ, typ).check(t)
			newTrial("%r = "+op+" $T -1, %a", typ, typ).check(t)
		}
		for _, op := range strings.Fields("shl lshr ashr") {
			newTrial("%r = "+op+" $T %a, %b", typ, typ, typ).below(1, typ.Bits).check(t)
			for _, count := range []int{0, 1, 32, 33, typ.Bits - 1} {
				if count < typ.Bits {
					newTrial(fmt.Sprintf("%%r = %s $T %%a, %d", op, count), typ, typ).check(t)
				}
			}
		}
		for _, pred := range predicates {
			newTrial("%r = icmp "+pred+" $T %a, %b", ir.I1, typ, typ).check(t)
		}
		newTrial("%f = freeze $T %b\n%r = select i1 %c, $T %a, $T %f", typ, typ, typ, ir.I1).check(t)
	})
}

func TestDivisionOutsideTheLibrarysWidths(t *testing.T) {
	for _, bits := range []int{1, 5, 8, 16, 31, 65, 128} {
		typ := ir.IntType(bits)
		for _, op := range strings.Fields("udiv urem sdiv srem") {
			tr := newTrial("%r = "+op+" $T %a, %b", typ, typ, typ).where(dividable(typ, op))
			tr.rows = tr.rows[:min(len(tr.rows), 64)]
			tr.check(t)
		}
	}
}

func TestTheWidestInteger(t *testing.T) {
	typ := ir.IntType(1024)
	tr := newTrial("%p = mul $T %a, %b\n%s = ashr $T %p, %c\n%r = sub $T %s, %b", typ, typ, typ, typ).below(2, typ.Bits)
	tr.rows = tr.rows[:groupSize]
	tr.check(t)
}

func TestComparisonsWithConstants(t *testing.T) {
	for _, pred := range predicates {
		for _, n := range []int64{0, -1, 5, 1 << 32, 1<<32 - 1, -1 << 31} {
			newTrial(fmt.Sprintf("%%r = icmp %s i64 %%a, %d", pred, n), ir.I1, ir.I64).check(t)
			newTrial(fmt.Sprintf("%%x = sext i32 %%a to i64\n%%r = icmp %s i64 %d, %%x", pred, n), ir.I1, ir.I32).check(t)
		}
	}
}

func TestOperandsWhoseUpperHalvesAreKnown(t *testing.T) {
	for _, first := range []string{"zext", "sext"} {
		for _, second := range []string{"zext", "sext"} {
			extended := "%x = " + first + " i32 %a to i64\n%y = " + second + " i32 %b to i64\n"
			for _, op := range strings.Fields("add sub mul and or xor") {
				newTrial(extended+"%r = "+op+" i64 %x, %y", ir.I64, ir.I32, ir.I32).check(t)
			}
			for _, pred := range predicates {
				newTrial(extended+"%r = icmp "+pred+" i64 %x, %y", ir.I1, ir.I32, ir.I32).check(t)
			}
			newTrial(extended+"%p = mul i64 %x, -12\n%r = ashr i64 %p, 35", ir.I64, ir.I32, ir.I32).check(t)
		}
	}
}

func TestResizingBetweenWidths(t *testing.T) {
	forWidths(t, func(t *testing.T, from *ir.Type) {
		for _, bits := range []int{1, 5, 8, 16, 20, 32, 40, 64, 100, 128} {
			switch to := ir.IntType(bits); {
			case bits < from.Bits:
				newTrial("%r = trunc $T %a to $R", to, from).check(t)
			case bits > from.Bits:
				newTrial("%r = zext $T %a to $R", to, from).check(t)
				newTrial("%r = sext $T %a to $R", to, from).check(t)
			}
		}
	})
}

func TestPhisRoundALoop(t *testing.T) {
	forWidths(t, func(t *testing.T, typ *ir.Type) {
		newTrial(`br label %loop
loop:
  %x = phi $T [ %a, %entry ], [ %y, %loop ]
  %y = phi $T [ -1, %entry ], [ %r, %loop ]
  %n = phi i32 [ 0, %entry ], [ %m, %loop ]
  %low = call $T @llvm.smin.$t($T %x, $T %b)
  %r = add $T %low, %y
  %m = add i32 %n, 1
  %again = icmp ult i32 %m, 4
  br i1 %again, label %loop, label %done
done:`, typ, typ, typ).check(t)
	})
}
