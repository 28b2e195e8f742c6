package opt_test

import (
	"fmt"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/opt"
	"github.com/genplay-dev/genplay/core/internal/testkit/irtest"
)

// countedLoop takes a body that computes %x, the bound of the counter, and a hint.
const countedLoop = `define spir_kernel void @k(ptr addrspace(1) %%out, i32 %%n) {
entry:
  %%array = alloca [64 x i32]
  %%id = call i32 @gen.local.id(i32 0)
  %%own = getelementptr i32, ptr addrspace(1) %%out, i32 %%id
  br label %%loop
loop:
  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%sum = phi i32 [ %%id, %%entry ], [ %%all, %%loop ]
  %s
  %%all = add i32 %%sum, %%x
  %%next = add i32 %%i, 1
  %%more = icmp slt i32 %%next, %s
  br i1 %%more, label %%loop, label %%done%s
done:
  store i32 %%all, ptr addrspace(1) %%own
  ret void
}`

// Each decision is also carried out, and must keep the results.
func TestEachLoopGetsItsCopiesAndItsReason(t *testing.T) {
	const (
		square = "%x = mul i32 %sum, %sum"
		load   = "%x = load i32, ptr addrspace(1) %own"
		divide = "%y = udiv i32 %sum, %n\n %z = urem i32 %y, %n\n %w = udiv i32 %sum, %n\n %x = xor i32 %z, %w"
		tile   = divide + "\n %p = getelementptr i8, ptr %array, i32 %i\n store i8 1, ptr %p"
		reduce = load + "\n %total = call i32 @llvm.genx.GenISA.WaveAll.i32(i32 %sum, i8 0, i1 true, i32 0)\n" +
			"store i32 %total, ptr addrspace(1) %own"
	)
	l, err := launch.Parse([]byte(`{"global": [8], "args": [{"type": "int", "count": 8}, {"type": "int", "value": 7}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		body, bound, hint string
		copies            int
		reason            opt.UnrollReason
	}{
		{square, "16", "", 16, opt.UnrollsForOverhead},
		{square, "2002", "", 7, opt.UnrollsForOverhead},
		{square, "%n", "", 0, opt.RolledUnknownTrips},
		{square, "16", `!"never"`, 0, opt.RolledByHint},
		{square, "%id", "i32 3", 3, opt.UnrollsForHint},
		{load, "%n", "", 4, opt.UnrollsForOverhead},
		{load, "1009", "", 4, opt.UnrollsForOverhead},
		{load, "%id", "", 0, opt.RolledUnknownTrips},
		{divide, "16", "", 0, opt.RolledTooLarge},
		{divide, "16", `!"fully"`, 16, opt.UnrollsForHint},
		{tile, "16", "", 16, opt.UnrollsForArray},
		// A remainder would part the channels of a reduction.
		{reduce, "%n", "", 0, opt.RolledUnknownTrips},
		{reduce, "%id", "i32 2", 2, opt.UnrollsForHint},
		{reduce, "5", "", 5, opt.UnrollsForOverhead},
	} {
		hint := ""
		if c.hint != "" {
			hint = ", !gen.unroll !{" + c.hint + "}"
		}
		source := fmt.Sprintf(countedLoop, c.body, c.bound, hint)
		if plan := opt.PlanUnrolling(irtest.Parse(t, source).Func("k"))[0]; plan.Copies != c.copies || plan.Reason != c.reason {
			t.Errorf("%d copies because %s, want %d because %s, of\n%s", plan.Copies, plan.Reason, c.copies, c.reason, source)
		}
		irtest.KeepsResults(t, source, l, irtest.EachFunc(func(f *ir.Func) { opt.UnrollLoops(f) }))
	}
}
