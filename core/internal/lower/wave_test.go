package lower_test

import (
	"fmt"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
)

// someChannels runs a call with the channels whose %c is false switched off.
func someChannels(call string) string {
	return `br i1 %c, label %some, label %all
some:
  %w = call $T @llvm.genx.GenISA.` + call + `
  br label %all
all:
  %r = phi $T [ %w, %some ], [ %a, %entry ]`
}

func TestReductionsAndScans(t *testing.T) {
	for _, typ := range []*ir.Type{ir.I1, ir.I8, ir.IntType(20), ir.IntType(40), ir.I64, ir.VectorType(ir.I8, 2)} {
		for op := ir.WaveSum; op <= ir.WaveAnd; op++ {
			for _, call := range []string{
				"WaveAll.$t($T %%a, i8 %d, i1 %%b, i32 0)",
				"WaveAll.$t($T %%a, i8 %d, i1 false, i32 0)",
				"WavePrefix.$t($T %%a, i8 %d, i1 true, i1 %%b, i32 0)",
				"WavePrefix.$t($T %%a, i8 %d, i1 false, i1 true, i32 0)",
				"WaveClustered.$t($T %%a, i8 %d, i32 4, i32 0)",
				"QuadPrefix.$t($T %%a, i8 %d, i1 true)",
				"QuadPrefix.$t($T %%a, i8 %d, i1 false)",
			} {
				tr := newTrial(someChannels(fmt.Sprintf(call, op)), typ, typ, ir.I1, ir.I1)
				tr.rows = tr.rows[:2*groupSize]
				tr.check(t)
				if typ.Scalar() == ir.I8 {
					tr.checkAlone(t, promoteInt8)
				}
			}
		}
	}
}

func TestShuffles(t *testing.T) {
	for _, typ := range []*ir.Type{ir.I1, ir.I8, ir.IntType(40), ir.I64, ir.IntType(128), ir.Double, ir.VectorType(ir.I64, 2)} {
		for _, call := range []string{"WaveShuffleIndex.$t($T %a, i32 %c, i32 0)", "simdShuffleDown.$t($T %a, $T %b, i32 %c)"} {
			newTrial("%r = call $T @llvm.genx.GenISA."+call, typ, typ, typ, ir.I32).below(2, 8).check(t)
		}
	}
}
