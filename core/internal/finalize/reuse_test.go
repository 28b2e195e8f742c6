package finalize_test

import (
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
)

// On dg2 a float instruction cannot read a half where a load leaves it, in every other word.
func TestReadersShareACopyOfTheirOperand(t *testing.T) {
	const source = `define spir_kernel void @k(ptr addrspace(1) %p) {
		%id = call i32 @gen.local.id(i32 0)
		%at = getelementptr half, ptr addrspace(1) %p, i32 %id
		%x = load half, ptr addrspace(1) %at
		%a = fmul half %x, 3.0
		%b = fadd half %a, %x
		%c = fsub half %b, %x
		%d = fmul half %c, %x
		store half %d, ptr addrspace(1) %at
		ret void
	}`
	u, _ := pipelinetest.MustBuild(t, source, pipeline.Options{Target: target.DG2, SIMD: 16})
	if copies := strings.Count(u.Assembly(), "<2;1,0>:uw"); copies != 1 {
		t.Errorf("the reply is read %d times:\n%s", copies, u.Assembly())
	}
}
