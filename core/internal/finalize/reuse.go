package finalize

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// The legalizer sees one instruction at a time. If many read an operand in a form that the hardware lacks, it copies the
// operand for each. Local value numbering leaves one copy for them all:
//
//	mov t1 x<2>:hf          mov t1 x<2>:hf
//	mad a a t1 y      →     mad a a t1 y
//	mov t2 x<2>:hf          mad b b t1 z
//	mad b b t2 z
//
// It likewise drops the naming of a surface that a0 already holds.

// reuseReach bounds how many instructions a copy waits for its next reader, since it takes registers meanwhile.
const reuseReach = 128

// copyKey is all that decides what a copy writes.
type copyKey struct {
	dst, src          visa.Operand
	execSize, channel uint8
	options           gen.Options
	// version counts the writes of the source before the copy.
	version, size int32
}

// knownCopy is a temporary that holds a copy, and the index in the block of the latest instruction to want it.
type knownCopy struct {
	id     visa.VarID
	wanted int
}

type copyReuser struct {
	*visa.Kernel
	firstTemporary visa.VarID
	// These are indexed by variable. writes counts them all, and version those that have been passed.
	writes, version []int32
	replacement     []visa.VarID
	known           map[copyKey]knownCopy
	// naming is the last write of a0, if that put there a value which cannot change.
	naming *visa.Inst
}

// reuseCopies drops repeated copies to the variables from firstTemporary on, which the legalizer has made.
func reuseCopies(k *visa.Kernel, firstTemporary visa.VarID) {
	r := &copyReuser{
		Kernel: k, firstTemporary: firstTemporary, known: map[copyKey]knownCopy{},
		writes: make([]int32, len(k.Vars)), version: make([]int32, len(k.Vars)), replacement: make([]visa.VarID, len(k.Vars)),
	}
	for _, b := range k.Blocks {
		for _, in := range b.Insts {
			r.writes[in.Dst.Var]++
		}
	}
	for _, b := range k.Blocks {
		r.forget()
		for i, in := range b.Insts {
			if r.visit(in, i) {
				b.Insts[i] = nil
			}
		}
		b.Insts = slices.DeleteFunc(b.Insts, func(in *visa.Inst) bool { return in == nil })
	}
}

func (r *copyReuser) forget() {
	if len(r.known) > 0 {
		r.known = map[copyKey]knownCopy{} // to clear a map takes as long as it once was large
	}
	r.naming = nil
}

// visit reports whether the instruction at an index is not needed.
func (r *copyReuser) visit(in *visa.Inst, index int) (isRedundant bool) {
	for s := range in.Src {
		if to := r.replacement[in.Src[s].Var]; to != 0 {
			in.Src[s].Var = to
		}
	}
	r.version[in.Dst.Var]++
	switch {
	case in.Op == gen.Call || in.Dst.File == gen.Control || r.Vars[in.Dst.Var].Kind == visa.Fixed:
		// A conversion depends on the modes, and fixed variables may overlap one another.
		r.forget()
	case in.Dst.File == gen.Address:
		return r.repeatsNaming(in)
	case r.isPlainCopy(in):
		return r.repeatsCopy(in, index)
	}
	return false
}

func (r *copyReuser) repeatsNaming(in *visa.Inst) bool {
	last := r.naming
	r.naming = nil
	if in.Masked() || in.Flag != 0 || in.Src[0].Var != r.R0 || !in.Src[1].IsImm() || in.Src[2].File != gen.Absent {
		return false
	}
	r.naming = in
	return last != nil && last.Op == in.Op && last.ExecSize == in.ExecSize && last.Dst == in.Dst && last.Src == in.Src
}

// isPlainCopy reports whether in is a move that alone gives a temporary its value.
func (r *copyReuser) isPlainCopy(in *visa.Inst) bool {
	id := in.Dst.Var
	isTemporary := id >= r.firstTemporary && in.Dst.File == gen.GRF && r.writes[id] == 1 && r.Vars[id].Kind == visa.General
	isDirect := in.Src[0].File == gen.GRF || in.Src[0].IsImm()
	return in.Op == gen.Mov && in.Conformed && isTemporary && isDirect && in.Flag == 0 && in.Fixup == nil
}

func (r *copyReuser) repeatsCopy(in *visa.Inst, index int) bool {
	id := in.Dst.Var
	key := copyKey{in.Dst, in.Src[0], in.ExecSize, in.Channel, in.Options, r.version[in.Src[0].Var], r.Vars[id].Size}
	key.dst.Var = 0
	earlier, found := r.known[key]
	if !found || index-earlier.wanted > reuseReach {
		r.known[key] = knownCopy{id, index}
		return false
	}
	r.known[key] = knownCopy{earlier.id, index}
	r.replacement[id] = earlier.id
	r.Vars[earlier.id].Align = max(r.Vars[earlier.id].Align, r.Vars[id].Align)
	return true
}
