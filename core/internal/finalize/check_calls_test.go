package finalize

import (
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// chainOfCalls is a kernel that keeps a variable across a call of outer, which calls inner, which has one too.
func chainOfCalls() (k *visa.Kernel, kept, innermost visa.VarID) {
	k = visa.NewKernel("k", target.SKL, 8)
	link := visa.Scalar(k.NewFixed("link", gen.UD, 32, 16), gen.UD, 0)
	k.Linkage = &visa.Linkage{SharedRegisters: 2, Link: link}
	inner, outer := k.NewFunction("inner"), k.NewFunction("outer")
	k.Linkage.Functions = []*visa.Kernel{inner, outer}
	body := func(f *visa.Kernel, middle visa.Inst) visa.VarID {
		x := f.NewLanes("x", gen.D, 8)
		f.Blocks = []*visa.Block{{Insts: []*visa.Inst{
			{Op: gen.Mov, ExecSize: 8, Dst: x, Src: [3]visa.Operand{visa.Imm(gen.D, 1)}},
			&middle,
			{Op: gen.Mov, ExecSize: 8, Dst: null(), Src: [3]visa.Operand{x}},
			{Op: gen.Ret, ExecSize: 8, Src: [3]visa.Operand{link}},
		}}}
		return x.Var
	}
	body(outer, visa.Inst{Op: gen.Call, ExecSize: 8, Dst: link})
	kept = body(k, visa.Inst{Op: gen.Call, ExecSize: 8, Dst: link, Target: 1})
	innermost = body(inner, visa.Inst{Op: gen.Nop})
	return k, kept, innermost
}

func TestCheckSeesWhatCallsDestroy(t *testing.T) {
	k, kept, innermost := chainOfCalls()
	a, fits := Allocate(k, Remedies{})
	if err := Check(k, a); !fits || a.SpillBytes != 0 || err != nil {
		t.Fatalf("callers should keep their values in registers: fits %t, %d bytes spilled, %v", fits, a.SpillBytes, err)
	}
	faults := map[int32]string{
		a.Address[kept]: "is overwritten before it is read",
		0:               "of the shared registers is overwritten",
	}
	for address, want := range faults {
		a.part(1).Address[innermost] = address
		if err := Check(k, a); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
