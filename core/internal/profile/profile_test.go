package profile

import (
	"slices"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/gen/asm"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/report"
)

// On tgllp a shift's result takes 10 cycles and a load's 146, and the port takes a cycle and a half for a cache line.
func TestCyclesEqualAWorkedExample(t *testing.T) {
	code, _, err := gen.Encode(target.TGLLP, asm.MustParse(target.TGLLP, `
		shl (16|M0) r10.0<1>:ud r1.0<16;16,1>:uw 6:w                  // issues at 0, for two registers
		send.dc1 (16|M0) r12 r10 null 0x0 0x04205E00 {@1,$0}          // at 10, and 16 lines add 24 to its 146
		(W) mov (8|M0) r127.0<1>:ud r0.0<8;8,1>:ud                    // at 11, hidden by the load
		mov (16|M0) r14.0<1>:ud r12.0<8;8,1>:ud {$0.dst}              // at 180 and not 12
		(W) send.ts (8|M0) null r127 null 0x0 0x02000010 {EOT,@2}`))
	if err != nil {
		t.Fatal(err)
	}
	p := &program.Program{Target: target.TGLLP, Kernels: []*program.Kernel{{
		Name: "k", Code: code, SIMD: 16, GRFCount: 128, LocalIDBytes: 32, BindingTable: []program.Binding{{}},
		Payload: []program.Argument{{Kind: program.ArgPointer, Size: 8, Space: program.GlobalSpace}},
	}}}
	// Four threads issue and stall side by side, as one would, but take turns at the port.
	for threads, memory := range map[int]float64{1: 24, 4: 96} {
		buffer := launch.Arg{Kind: launch.Buffer, Type: launch.UInt, Data: make([]byte, 1024)}
		l := &launch.Launch{Global: []int{16 * threads}, Local: []int{16}, Args: []launch.Arg{buffer}}
		var profiler Profiler
		if _, err := sim.Run(p, l, sim.Options{Listeners: []sim.Listener{&profiler}}); err != nil {
			t.Fatal(err)
		}
		r := profiler.Report(nil)
		var got []report.CycleParts
		for _, in := range r.Instructions {
			got = append(got, in.Parts)
		}
		want := []report.CycleParts{
			{Issue: 2, Stall: 8}, {Issue: 1, Memory: memory, Stall: 168}, {Issue: 1}, {Issue: 2}, {Issue: 1},
		}
		if !slices.Equal(got, want) || r.Cycles != 183+int64(memory) {
			t.Errorf("%d threads: got %v and %d in all, want %v", threads, got, r.Cycles, want)
		}
	}
}

// An Xe-HPC core is published as doing 256 flops in a cycle, 512 in halves, and 4,096 in matrices of bfloats.
func TestPeaksAreThePublishedOnes(t *testing.T) {
	for text, want := range map[string]int{
		"mad (32|M0) r10.0<1>:f r12.0<8;1>:f r14.0<8;1>:f r16.0<1>:f":     256,
		"mad (32|M0) r10.0<1>:hf r12.0<8;1>:hf r14.0<8;1>:hf r16.0<1>:hf": 512,
		"dpas.8x8 (16|M0) r10:f r20:f r30:bf r40.0:bf":                    4096,
		"dpas.8x8 (16|M0) r10:d r20:d r30:b r40.0:b":                      0,
	} {
		in := &asm.MustParse(target.PVC, text)[0]
		if got := costOf(target.PVC, in).peakFlops * target.PVC.XeCore.EUs; got != want {
			t.Errorf("%s: got %d, want %d", text, got, want)
		}
	}
}

func TestRegisterConflictsFollowTheBanksOfEachGPU(t *testing.T) {
	const code = `
		add (8|M0) r2.0<1>:f r10.0<1;1,0>:f r26.0<1;1,0>:f            // 16 apart
		add (8|M0) r2.0<1>:f r11.0<1;1,0>:f r75.0<1;1,0>:f            // 64 apart
		mad (8|M0) r2.0<1>:f r12.0<1;0>:f r14.0<1;0>:f r18.0<1>:f     // all even
		mad (8|M0) r2.0<1>:f r20.0<1;0>:f r24.0<1;0>:f r32.0<1>:f     // all multiples of 4
		mad (8|M0) r2.0<1>:f r28.0<1;0>:f r24.0<1;0>:f r36.0<1>:f     // r24 is not read again
		mad (16|M0) r2.0<1>:f r40.0<1;0>:f r44.0<1;0>:f r48.0<1>:f    // both halves conflict`
	for gpu, want := range map[*target.Target][]int{target.TGLLP: {1, 1, 1, 1, 0, 2}, target.DG2: {0, 1, 0, 1, 0, 2}} {
		if got := registerConflicts(gpu, asm.MustParse(target.DG2, code)); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", gpu.Name, got, want)
		}
	}
}
