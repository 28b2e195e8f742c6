package pipeline_test

import (
	"fmt"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// The Statistics panel compiles at widths that the arrays were not sized for. They then crowd out all else, or cannot be
// resident at all. Most indexes here are out of bounds, and a long vector is live across them.
func TestArraysInRegistersWorkAtAnyWidth(t *testing.T) {
	const source = `define spir_kernel void @k(ptr addrspace(1) align 4 %%data, i32 %%n) {
entry:
  %%id = call i32 @gen.local.id(i32 0)
  %%own = getelementptr <16 x i32>, ptr addrspace(1) %%data, i32 %%id
  %%kept = load volatile <16 x i32>, ptr addrspace(1) %%own, align 4
  br label %%loop
loop:
  %%i = phi i32 [ -2, %%entry ], [ %%next, %%loop ]
  %%sum = phi i32 [ %%id, %%entry ], [ %%all, %%loop ]
  call void @gen.array.store(i32 0, i32 %%i, i32 %[1]d, i32 0, i32 %%sum)
  call void @gen.array.store(i32 0, i32 %%id, i32 %[1]d, i32 0, i32 %%i)
  %%x = call i32 @gen.array.load(i32 0, i32 %%i, i32 %[1]d, i32 0)
  %%y = call i32 @gen.array.load(i32 0, i32 %%id, i32 %[1]d, i32 0)
  %%both = xor i32 %%x, %%y
  %%all = add i32 %%sum, %%both
  %%next = add i32 %%i, 5
  %%more = icmp slt i32 %%next, %%n
  br i1 %%more, label %%loop, label %%done, !gen.unroll !{!"never"}
done:
  %%result = insertelement <16 x i32> %%kept, i32 %%all, i32 3
  store <16 x i32> %%result, ptr addrspace(1) %%own, align 4
  ret void
}`
	l, err := launch.Parse([]byte(`{"global": [32], "args": [{"type": "int", "count": 512}, {"type": "int", "value": 90}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for i := range 32 * 16 * 4 {
		l.Args[0].Data[i] = byte(i * 7)
	}
	for _, gpu := range target.All {
		for _, limit := range []int{23, 47} {
			if err := agree(fmt.Sprintf(source, limit), l, pipeline.Options{Target: gpu, SIMD: 32, Check: true}); err != nil {
				t.Errorf("%d elements on %s: %v", limit+1, gpu.Name, err)
			}
		}
	}
}

// Neither an array that is indexed indirectly nor an argument can be spilled, and here both do not fit.
func TestAnArrayLeavesRoomForTheArguments(t *testing.T) {
	var params, stores string
	args := `{"type": "int", "count": 512}`
	for i := range 16 {
		params += fmt.Sprintf(", <16 x i32> %%v%d", i)
		stores += fmt.Sprintf("%%w%d = insertelement <16 x i32> %%v%[1]d, i32 %%x, i32 3\n", i)
		stores += fmt.Sprintf("store volatile <16 x i32> %%w%d, ptr addrspace(1) %%own, align 4\n", i)
		args += `, {"type": "int", "value": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]}`
	}
	source := `define spir_kernel void @k(ptr addrspace(1) align 4 %data` + params + `) {
  %id = call i32 @gen.local.id(i32 0)
  %own = getelementptr <16 x i32>, ptr addrspace(1) %data, i32 %id
  call void @gen.array.store(i32 0, i32 %id, i32 23, i32 0, i32 %id)
  %x = call i32 @gen.array.load(i32 0, i32 %id, i32 23, i32 0)
  ` + stores + "ret void\n}"
	l := must(launch.Parse([]byte(`{"global": [32], "args": [` + args + `]}`)))
	if err := agree(source, l, pipeline.Options{Target: target.TGLLP, SIMD: 32, Check: true}); err != nil {
		t.Error(err)
	}
}
