package gen_test

import (
	"slices"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/gen/asm"
)

func TestCyclesCountWaitsWhereTheyHappen(t *testing.T) {
	each, total := gen.EstimateCycles(tgllp, asm.MustParse(tgllp, `
		send.dc1 (16|M0) r10 r2 null 0x0 0x04205E01
		mov (16|M0) r20.0<1>:f 1.0:f                              // hidden by the load
		add (16|M0) r20.0<1>:f r20.0<8;8,1>:f r10.0<8;8,1>:f      // issues at 146
		cmp (16|M0) (lt)f0.0 null<1>:f r20.0<8;8,1>:f 0.0:f       // 11 after that
		(f0.0) mov (8|M0) r30.0<1>:f 0.0:f                        // 16 after that`))
	if want := []int{1, 2, 145, 11, 15}; !slices.Equal(each, want) || total != 146+11+16+1 {
		t.Errorf("got %v and %d in all, want %v", each, total, want)
	}
}

func TestLocalMemoryIsNearerThanGlobal(t *testing.T) {
	insts := asm.MustParse(tgllp, "send.dc1 (16|M0) r10 r2 null 0x0 0x04205EFE\nsend.dc1 (16|M0) r10 r2 null 0x0 0x04205E01")
	if local, global := insts[0].Latency(tgllp), insts[1].Latency(tgllp); local != 28 || global != 146 {
		t.Errorf("got %d and %d", local, global)
	}
}

func TestLoopsCountForEachIteration(t *testing.T) {
	const (
		body    = "mul (8|M0) r40.0<1>:f r41.0<8;8,1>:f 2.0:f"
		counter = "r2.0<0;1,0>:d"
	)
	set := func(register, value string) string { return "(W) mov (1|M0) " + register + "<1>:d " + value + "\n" }
	add := func(to, from, value string) string {
		return "(W) add (1|M0) " + to + "<1>:d " + from + "<0;1,0>:d " + value + "\n"
	}
	test := func(cond, left, right string) string {
		return "(W) cmp (1|M0) (" + cond + ")f0.0 null<1>:d " + left + " " + right + "\n"
	}
	counted := func(step, cond, bound string) string {
		return "LOOP:\n" + body + "\n" + add("r2.0", "r2.0", step) + test(cond, counter, bound) + "(W&f0.0) jmpi LOOP\n"
	}
	for _, c := range []struct {
		name, code string
		want       int
	}{
		{"up", set("r2.0", "0:w") + counted("1:w", "lt", "100:w"), 100},
		{"up to and including", set("r2.0", "0:w") + counted("1:w", "le", "100:w"), 101},
		{"in steps that pass the bound", set("r2.0", "1:w") + counted("7:w", "lt", "100:w"), 15},
		{"down to zero", set("r2.0", "12:w") + counted("-2:w", "ne", "0:w"), 6},
		{"down past zero", set("r2.0", "12:w") + counted("-1:w", "ge", "0:w"), 13},
		{"an address up to its end", add("r3.0", "r2.0", "256:w") + counted("4:w", "ne", "r3.0<0;1,0>:d"), 64},
		{"up to an argument", set("r2.0", "0:w") + counted("1:w", "lt", "r3.0<0;1,0>:d"), gen.AssumedTrips},
		{"by an argument", set("r2.0", "0:w") + counted("r3.0<0;1,0>:d", "lt", "100:w"), gen.AssumedTrips},
		{"away from the bound", set("r2.0", "0:w") + counted("-1:w", "lt", "100:w"), gen.AssumedTrips},
		{
			"by way of a copy",
			set("r2.0", "0:w") + "LOOP:\n" + body + "\n" + add("r4.0", "r2.0", "1:w") + test("lt", counter, "19:w") +
				set("r2.0", "r4.0<0;1,0>:d") + "(W&f0.0) jmpi LOOP\n",
			20,
		},
		{
			"left from the middle",
			set("r2.0", "0:w") + "LOOP:\n" + body + "\n" + add("r2.0", "r2.0", "1:w") + test("eq", counter, "30:w") +
				"(W&f0.0) jmpi END\n(W) jmpi LOOP\nEND:\nnop",
			30,
		},
		{
			"nested",
			set("r5.0", "0:w") + "OUTER:\n" + set("r2.0", "0:w") + counted("1:w", "lt", "10:w") + add("r5.0", "r5.0", "1:w") +
				test("lt", "r5.0<0;1,0>:d", "3:w") + "(W&f0.0) jmpi OUTER\n",
			30,
		},
	} {
		insts := asm.MustParse(tgllp, c.code)
		each, _ := gen.EstimateCycles(tgllp, insts)
		// The body waits for nothing, and so takes one cycle each time.
		if got := each[slices.IndexFunc(insts, func(in gen.Inst) bool { return in.Op == gen.Mul })]; got != c.want {
			t.Errorf("%s: the body counts %d times, want %d", c.name, got, c.want)
		}
	}
}
