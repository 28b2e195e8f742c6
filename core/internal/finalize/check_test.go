package finalize

import (
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// sketch builds a kernel from lines such as "a = 1", "b = a", "use a", "goto 2" and "maybe 0"; "|" starts a block.
func sketch(text string) (*visa.Kernel, map[string]visa.VarID) {
	k := visa.NewKernel("k", target.TGLLP, 8)
	vars := map[string]visa.VarID{}
	lanes := func(name string) visa.Operand {
		if vars[name] == 0 {
			vars[name] = k.NewLanes(name, gen.D, 8).Var
		}
		return visa.Packed(vars[name], gen.D, 0)
	}
	for blockText := range strings.SplitSeq(text, "|") {
		b := &visa.Block{}
		add := func(in visa.Inst) {
			in.ExecSize = 8
			b.Insts = append(b.Insts, k.NewInst(in))
		}
		for line := range strings.SplitSeq(blockText, ";") {
			switch words := strings.Fields(line); words[0] {
			case "use":
				add(visa.Inst{Op: gen.Mov, Dst: null(), Src: [3]visa.Operand{lanes(words[1])}})
			case "goto":
				add(visa.Inst{Op: gen.Goto, Target: int32(words[1][0] - '0')})
			case "maybe":
				flag, zero := k.NewFlag(8), visa.Imm(gen.D, 0)
				add(visa.Inst{Op: gen.Cmp, Cond: gen.CondEQ, Flag: flag, Dst: null(), Src: [3]visa.Operand{zero, zero}})
				eachChannel := gen.Predicate{Mode: gen.PredEach}
				add(visa.Inst{Op: gen.Goto, Target: int32(words[1][0] - '0'), Flag: flag, Pred: eachChannel})
			default:
				source := visa.Imm(gen.D, 1)
				if words[2] != "1" {
					source = lanes(words[2])
				}
				add(visa.Inst{Op: gen.Mov, Dst: lanes(words[0]), Src: [3]visa.Operand{source}})
			}
		}
		k.Blocks = append(k.Blocks, b)
	}
	return k, vars
}

func TestCheckFindsWhenTwoVariablesCannotShareARegister(t *testing.T) {
	for _, c := range []struct {
		name, code string
		clash      bool
	}{
		{"one after the other", "a = 1; use a; b = 1; use b", false},
		{"overlapping", "a = 1; b = 1; use a; use b", true},
		{"each in its own arm", "maybe 2 | a = 1; use a; goto 3 | b = 1; use b | c = 1", false},
		{"needed by the channels parked at the other arm", "a = 1; maybe 2 | b = 1; use b; goto 3 | use a | c = 1", true},
		{"needed by the next iteration", "a = 1 | use a; b = 1; use b; maybe 1 | c = 1", true},
		{"needed by the channels that have left the loop", "c = 1 | b = 1; use b; a = 1; maybe 1 | use a", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			k, vars := sketch(c.code)
			a, _ := Allocate(k, Remedies{})
			if err := Check(k, a); err != nil {
				t.Fatalf("the allocator's own answer: %v", err)
			}
			const unused = 100 * 32
			a.Address[vars["a"]], a.Address[vars["b"]] = unused, unused
			if err := Check(k, a); (err != nil) != c.clash {
				t.Errorf("with one register for both: %v", err)
			}
		})
	}
}

func TestCheckFindsAMisalignedVariable(t *testing.T) {
	k, vars := sketch("a = 1; use a")
	a, _ := Allocate(k, Remedies{})
	a.Address[vars["a"]] += 4
	if Check(k, a) == nil {
		t.Error("a register-sized variable may straddle two")
	}
}

func TestCheckFindsAResultOverHalfOfASource(t *testing.T) {
	k := visa.NewKernel("k", target.TGLLP, 16)
	x, y := k.NewLanes("x", gen.D, 16), k.NewLanes("y", gen.D, 16)
	k.Vars[x.Var].Align, k.Vars[y.Var].Align = 32, 32
	k.Blocks = []*visa.Block{{Insts: []*visa.Inst{
		{Op: gen.Mov, ExecSize: 16, Dst: x, Src: [3]visa.Operand{visa.Imm(gen.D, 1)}},
		{Op: gen.Mov, ExecSize: 16, Dst: y, Src: [3]visa.Operand{x}},
	}}}
	for register, clash := range map[int32]bool{9: false, 10: false, 11: true, 12: false} {
		a := &Allocation{Address: []int32{0, 0, 10 * 32, register * 32}}
		if err := Check(k, a); (err != nil) != clash {
			t.Errorf("with x in r10 and y in r%d: %v", register, err)
		}
	}
}

func TestCheckFindsWhenAValueCannotBeComputedAgain(t *testing.T) {
	for _, c := range []struct {
		name, code string
		wrong      bool
	}{
		{"from the same source", "a = 1; x = a | again = a; use again; maybe 1 | use a", false},
		{"from a source that has changed", "a = 1; x = a; a = 1; again = a; use again", true},
		{"from one that the last trip has changed", "a = 1; x = a | again = a; use again; a = 1; maybe 1 | use a", true},
		{"from one that other channels change", "a = 1; x = a; maybe 2 | a = 1; goto 3 | again = a; use again | use a", false},
		{"on a path that skips the original", "a = 1; maybe 2 | x = a | again = a; use again", true},
		{"in another way", "a = 1; x = a; again = 1; use again", true},
		{"too late", "a = 1; x = a; use again; again = a", true},
	} {
		k, vars := sketch(c.code)
		// The repeat must be the last variable.
		repeat := k.NewLanes("again", gen.D, 8).Var
		k.Vars[repeat].RepeatOf = vars["x"]
		for _, b := range k.Blocks {
			for _, in := range b.Insts {
				for i := range visa.NumOperands {
					if o := in.Operand(i); o.Var == vars["again"] {
						o.Var = repeat
					}
				}
			}
		}
		if err := (witness{k, repeat}).check(); (err != nil) != c.wrong {
			t.Errorf("%s: %v", c.name, err)
		}
	}
}

func TestCheckFindsAnArrayOverwrittenBetweenBlocks(t *testing.T) {
	k, vars := sketch("array = 1; b = 1; use b | array = 1; use array")
	array := vars["array"]
	k.Vars[array].Kind, k.Vars[array].Size = visa.Resident, 64
	// The second write fills the other half, and the read takes the first.
	k.Blocks[1].Insts[0].Dst.Offset = 32
	a, _ := Allocate(k, Remedies{})
	if err := Check(k, a); err != nil {
		t.Fatalf("the allocator's own answer: %v", err)
	}
	a.Address[vars["b"]] = a.Address[array]
	if Check(k, a) == nil {
		t.Error("another variable may overwrite an array")
	}
}
