package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
)

// rotates is a kernel that holds n dwords of each work-item at once, and stores each in the place of another.
func rotates(n int, attachments string) string {
	var body strings.Builder
	for i := range n {
		fmt.Fprintf(&body, "%%p%d = getelementptr [16 x i32], ptr addrspace(1) %%at, i32 %[1]d\n", i)
		fmt.Fprintf(&body, "%%v%d = load volatile i32, ptr addrspace(1) %%p%[1]d\n", i)
	}
	for i := range n {
		fmt.Fprintf(&body, "store volatile i32 %%v%d, ptr addrspace(1) %%p%d\n", (i+1)%n, i)
	}
	return `define spir_kernel void @k(ptr addrspace(1) align 4 %p) ` + attachments + ` {
		%id = call i32 @gen.local.id(i32 0)
		%at = getelementptr i32, ptr addrspace(1) %p, i32 %id
		` + body.String() + "ret void\n}\n"
}

func TestXe3TakesTheFewestRegistersThatHoldAKernel(t *testing.T) {
	const wholeGroup = "!reqd_work_group_size !{i32 1024, i32 1, i32 1}"
	for _, c := range []struct {
		live, asked     int
		largeGRF        bool
		attachments     string
		simd, registers int
		spills          bool
	}{
		{live: 4, simd: 32, registers: 32},
		{live: 20, simd: 32, registers: 64},
		{live: 36, simd: 32, registers: 96},
		{live: 52, simd: 32, registers: 128},
		{live: 70, simd: 16, registers: 96},
		{live: 140, simd: 16, registers: 160},
		{live: 170, simd: 16, registers: 192},
		{live: 220, simd: 16, registers: 256},
		{live: 300, simd: 16, registers: 256, spills: true},
		{live: 70, asked: 32, simd: 32, registers: 160},
		{live: 4, largeGRF: true, simd: 32, registers: 256},
		// With more registers, too few threads would run at once to make up this work-group.
		{live: 140, attachments: wholeGroup, simd: 16, registers: 128, spills: true},
	} {
		options := pipeline.Options{Target: target.PTL, SIMD: c.asked}
		options.Flags.LargeGRF = c.largeGRF
		source := rotates(c.live, c.attachments)
		u, p := pipelinetest.MustBuild(t, source, options)
		if k := p.Kernels[0]; k.SIMD != c.simd || k.GRFCount != c.registers || k.SpillBytes > 0 != c.spills {
			t.Errorf("%+v: SIMD%d with %d registers and %d bytes of spills; %v",
				c, k.SIMD, k.GRFCount, k.SpillBytes, u.Kernels[0].Variants)
		}
		if c.attachments != "" {
			continue
		}
		l := randomBuffers("k", 1, 16)
		l.Args[0].Data = append(l.Args[0].Data, make([]byte, 64*c.live)...)
		pipelinetest.FillBuffers(l, rand.New(rand.NewPCG(1, 2)))
		if err := agree(source, l, options); err != nil {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestTheFileIsDoubledWhereThatIsFasterAndEveryLaunchStillWorks(t *testing.T) {
	const smallGroup = "!reqd_work_group_size !{i32 64, i32 1, i32 1}"
	const wholeGroup = "!reqd_work_group_size !{i32 1024, i32 1, i32 1}"
	for _, c := range []struct {
		live                 int
		attachments, options string
		registers            int
	}{
		{live: 200, attachments: smallGroup, registers: 256},
		{live: 200, options: "-ze-intel-enable-auto-large-GRF-mode", registers: 256},
		{live: 100, attachments: smallGroup, registers: 128},
		// A few spills cost less than half the threads.
		{live: 128, attachments: smallGroup, registers: 128},
		// These may be launched with, or require, more work-items than the threads would then hold.
		{live: 200, registers: 128},
		{live: 200, attachments: wholeGroup, registers: 128},
		{live: 200, attachments: smallGroup, options: "-cl-intel-128-GRF-per-thread", registers: 128},
		{live: 200, attachments: smallGroup, options: "-cl-intel-regular-grf-kernel k", registers: 128},
	} {
		options := must(pipeline.Request{Target: "bmg", CLOptions: c.options}.Options())
		u, p := pipelinetest.MustBuild(t, rotates(c.live, c.attachments), options)
		if k := p.Kernels[0]; k.GRFCount != c.registers || k.SpillBytes > 0 != (c.live >= k.GRFCount) {
			t.Errorf("%+v: %d registers and %d bytes of spills; %v", c, k.GRFCount, k.SpillBytes, u.Kernels[0].Variants)
		}
	}
}
