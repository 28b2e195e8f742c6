package profile

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// An instruction reads a register of each source at once, and one that spans two registers does that twice. A read takes
// a cycle more if two of the registers lie in one bundle, or all three in one bank. But each source remembers the register
// that it read last, and does not read that again. The second remembers both registers of a wide operand of floats.
//
// Source: what Intel's compiler counts for its listings, in G4_BB::emitBankConflictXe, at the cost that its allocator
// assumes, BANK_CONFLICT_SIMD8_OVERHEAD_CYCLE.

// sourceCache has, for each source, one more than the number of each register that it remembers.
type sourceCache [3][2]int

// registerConflicts gives the extra cycles of each instruction, if it runs after the one before it in the code.
func registerConflicts(t *target.Target, code []gen.Inst) []int {
	conflicts := make([]int, len(code))
	var cache sourceCache
	for i := range code {
		in := &code[i]
		if t.Banks.Bundles == 0 || !in.Op.IsALU() || in.Op == gen.Math || in.Op.IsSystolic() {
			cache = sourceCache{}
			continue
		}
		for half := range halvesOf(t, in) {
			conflicts[i] += conflictsAmong(t.Banks, cache.read(t, in, half))
		}
		cache.overwrite(t, in)
	}
	return conflicts
}

func halvesOf(t *target.Target, in *gen.Inst) int {
	isWide := func(o *gen.Operand, span gen.Span) bool {
		first, last := span.Registers(t)
		return o.File == gen.GRF && last > first
	}
	wide := isWide(&in.Dst, in.DstSpan(t))
	for s := range in.Sources() {
		wide = wide || isWide(&in.Src[s], in.SrcSpan(t, s))
	}
	if wide {
		return 2
	}
	return 1
}

// read lists the distinct registers that one half of an instruction must fetch.
func (c *sourceCache) read(t *target.Target, in *gen.Inst, half int) (registers []int) {
	for s, source := range in.Sources() {
		if source.File != gen.GRF {
			continue
		}
		first, last := in.SrcSpan(t, s).Registers(t)
		register, remembered := min(first+half, last), &c[s][0]
		if s == 1 && (source.Type == gen.F || source.Type == gen.DF) {
			remembered = &c[s][register-first]
		}
		if *remembered != register+1 && !slices.Contains(registers, register) {
			registers = append(registers, register)
		}
		*remembered = register + 1
	}
	return registers
}

// overwrite forgets the registers that an instruction writes.
func (c *sourceCache) overwrite(t *target.Target, in *gen.Inst) {
	if in.Dst.File != gen.GRF {
		return
	}
	first, last := in.DstSpan(t).Registers(t)
	for s := range c {
		for i, remembered := range c[s] {
			if first < remembered && remembered <= last+1 {
				c[s][i] = 0
			}
		}
	}
}

func conflictsAmong(banks target.Banks, registers []int) (conflicts int) {
	var inBank [2]int
	for i, register := range registers {
		inBank[banks.Bank(register)]++
		sharesBundle := func(other int) bool { return banks.Bundle(other) == banks.Bundle(register) }
		if slices.ContainsFunc(registers[:i], sharesBundle) {
			conflicts++
		}
	}
	if max(inBank[0], inBank[1]) == 3 {
		return max(conflicts, 1)
	}
	return conflicts
}
