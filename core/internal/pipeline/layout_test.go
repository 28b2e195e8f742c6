package pipeline_test

import (
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
)

// OpenCL leaves this undefined, but ufo's reductions rely on it, and Intel's code gives what they expect.
func TestWhatAWorkItemStoresBeforeItReturnsIsSeenAfterABarrier(t *testing.T) {
	const source = `
@cache = addrspace(3) global [8 x i32] undef
define spir_kernel void @k(ptr addrspace(1) %out) {
  %id = call i32 @gen.local.id(i32 0)
  %own = getelementptr i32, ptr addrspace(3) @cache, i32 %id
  %inside = icmp ult i32 %id, 4
  br i1 %inside, label %reduce, label %pad
reduce:
  call void @_Z7barrierj(i32 1)
  %other = getelementptr i32, ptr addrspace(3) %own, i32 4
  %x = load i32, ptr addrspace(3) %other
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %x, ptr addrspace(1) %to
  ret void
pad:
  store i32 %id, ptr addrspace(3) %own
  ret void
}
declare void @_Z7barrierj(i32)`
	l := must(launch.Parse([]byte(`{"global": [8], "local": [8], "args": [{"type": "uchar", "count": 16}]}`)))
	for _, gpu := range []*target.Target{target.TGLLP, target.BMG} {
		_, p := pipelinetest.MustBuild(t, source, pipeline.Options{Target: gpu})
		got := must(pipelinetest.Simulate(p, l)).Result.Args[0].Data
		if want := "\x04\x00\x00\x00\x05\x00\x00\x00\x06\x00\x00\x00\x07\x00\x00\x00"; string(got) != want {
			t.Errorf("%s: got %x, want %x", gpu.Name, got, want)
		}
	}
}
