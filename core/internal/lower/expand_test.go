package lower_test

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

func TestIntegerIntrinsicsOnEveryWidth(t *testing.T) {
	forWidths(t, func(t *testing.T, typ *ir.Type) {
		for _, name := range strings.Fields(`llvm.smin llvm.smax llvm.umin llvm.umax gen.smul.high gen.umul.high
			llvm.sadd.sat llvm.uadd.sat llvm.ssub.sat llvm.usub.sat`) {
			newTrial("%r = call $T @"+name+".$t($T %a, $T %b)", typ, typ, typ).check(t)
		}
		for _, name := range strings.Fields("abs ctlz cttz") {
			newTrial("%r = call $T @llvm."+name+".$t($T %a, i1 false)", typ, typ).check(t)
		}
		for _, name := range strings.Fields("ctpop bitreverse bswap") {
			if name != "bswap" || typ.Bits%16 == 0 {
				newTrial("%r = call $T @llvm."+name+".$t($T %a)", typ, typ).check(t)
			}
		}
		for _, name := range strings.Fields("fshl fshr") {
			for _, rest := range []string{"%b, $T %c", "%a, $T %c", "%b, $T 0", "%b, $T -1"} {
				newTrial("%r = call $T @llvm."+name+".$t($T %a, $T "+rest+")", typ, typ, typ, typ).check(t)
			}
		}
		for _, name := range strings.Fields("scmp ucmp") {
			newTrial("%r = call i8 @llvm."+name+".i8.$t($T %a, $T %b)", ir.I8, typ, typ).check(t)
		}
		for _, name := range strings.Fields("sadd uadd ssub usub smul umul") {
			call := "%p = call {$T, i1} @llvm." + name + ".with.overflow.$t($T %a, $T %b)\n%r = extractvalue {$T, i1} %p, "
			newTrial(call+"0", typ, typ, typ).check(t)
			newTrial(call+"1", ir.I1, typ, typ).check(t)
		}
	})
}

func TestConversionsOnEveryWidth(t *testing.T) {
	forWidths(t, func(t *testing.T, integer *ir.Type) {
		for _, float := range floats {
			within := func(low, end float64) func(row []*big.Int) bool {
				return func(row []*big.Int) bool {
					x := math.Trunc(ir.FloatFromBits(float, row[0].Uint64()))
					return x >= low && x < end
				}
			}
			half := math.Ldexp(1, integer.Bits-1)
			newTrial("%r = fptosi $T %a to $R", integer, float).where(within(-half, half)).check(t)
			newTrial("%r = fptoui $T %a to $R", integer, float).where(within(0, 2*half)).check(t)
			for _, sign := range []string{"s", "u"} {
				newTrial("%r = call $R @llvm.fpto"+sign+"i.sat.$r.$t($T %a)", integer, float).check(t)
				tr := newTrial("%r = "+sign+"itofp $T %a to $R", float, integer)
				tr.rows = append(tr.rows, nearTies(integer)...)
				tr.check(t)
			}
		}
	})
}

// nearTies lists integers at and just past the middle between two floats, or two doubles.
func nearTies(t *ir.Type) (rows [][]*big.Int) {
	for _, precision := range []int{24, 53} {
		for past := int64(0); past < 2 && t.Bits-2 > precision; past++ {
			n := new(big.Int).Add(power(t.Bits-2), power(t.Bits-2-precision))
			rows = append(rows, []*big.Int{n.Add(n, big.NewInt(past))})
		}
	}
	return rows
}

func TestFloatIntrinsics(t *testing.T) {
	for _, typ := range floats {
		newTrial("%r = call $T @llvm.canonicalize.$t($T %a)", typ, typ).check(t)
		for _, name := range strings.Fields("copysign minimum maximum") {
			newTrial("%r = call $T @llvm."+name+".$t($T %a, $T %b)", typ, typ, typ).check(t)
			newTrial("%n = fneg $T %a\n%r = call $T @llvm."+name+".$t($T %a, $T %n)", typ, typ).check(t)
		}
		for _, mask := range []int{0, 1, 2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 96, 264, 504, 516, 519, 0x2a5, 1023} {
			newTrial(fmt.Sprintf("%%r = call i1 @llvm.is.fpclass.$t($T %%a, i32 %d)", mask), ir.I1, typ).check(t)
		}
	}
	for _, name := range strings.Fields("floor ceil trunc rint nearbyint roundeven") {
		newTrial("%r = call half @llvm."+name+".f16(half %a)", ir.Half, ir.Half).check(t)
		newTrial("%r = call float @llvm."+name+".f32(float %a)", ir.Float, ir.Float).check(t)
	}
	newTrial("%r = fpext half %a to double", ir.Double, ir.Half).check(t)
}
