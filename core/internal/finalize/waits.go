package finalize

import (
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// A wait for a token that does not fit in its instruction costs a sync. But it is never wrong to wait sooner, as long as
// the token's owner has been issued. So there are three ways to save a sync:
//
//   - A wait in a loop for a message that was sent before the loop is made once, before it.
//   - An instruction just before, which has room, takes the wait.
//   - A sync that is needed anyway also waits for the replies that the next instructions want, if those come about as soon.

const (
	// replyReach and payloadReach are how many instructions sooner a wait may be. The wait for a reply is the longer one,
	// and what it passes would have filled it.
	replyReach, payloadReach = 2, 6
	// mergeReach is how far a sync looks for later waits, and mergeSlack by how many instructions their messages may be
	// younger than its own.
	mergeReach, mergeSlack = 48, 8
)

// hoistWaits moves waits out of loops, inner ones first.
func (s *scoreboarder) hoistWaits(waits []waitSet) {
	insts := s.code.Insts
	// The branches to each instruction come from between first and last.
	first, last := slices.Repeat([]int{len(insts)}, len(insts)+1), make([]int, len(insts)+1)
	for i := range insts {
		labels := [...]int32{insts[i].JIP, insts[i].UIP}
		for _, to := range labels[:insts[i].NumLabels()] {
			first[to], last[to] = min(first[to], i), i
		}
	}
	for tail := range insts {
		head := loopHead(&insts[tail], tail)
		if head == 0 || slices.Min(first[head:tail+1]) < head || slices.Max(last[head:tail+1]) > tail {
			continue // only the instruction before a loop may lead into it
		}
		var setHere uint32
		var usesPipe [gen.PipeScalar + 1]bool
		for _, in := range s.insts[head-1 : tail+1] {
			setHere |= in.token
			if in.inOrder {
				usesPipe[in.pipe], usesPipe[gen.PipeAll] = true, true
			}
		}
		before := &waits[head-1]
		for i := head; i <= tail; i++ {
			w := &waits[i]
			sources, results := w.sources&^setHere, w.results&^setHere
			w.sources, w.results = w.sources&^sources, w.results&^results
			before.sources, before.results = before.sources|sources, before.results|results
			before.unmasked |= sources | results // so that a thread with no channel enabled waits too
			// A distance stays in its instruction, which a fused thread must then not skip.
			if w.distance != 0 && !usesPipe[w.pipe] && !s.insts[head-1].skippable {
				before.waitFor(w.pipe, int(w.distance))
				w.distance, w.pipe = 0, gen.PipeImplied
			}
		}
		before.sources &^= before.results
	}
}

// loopHead is where a branch at an index leads, if that is backwards, and otherwise 0.
func loopHead(in *gen.Inst, index int) int {
	to := in.JIP
	if in.Options.Has(gen.BranchCtrl) {
		to = in.UIP
	}
	if in.NumLabels() == 0 || in.Op == gen.Call || int(to) > index {
		return 0
	}
	return int(to)
}

// waitSooner hands waits of w to the last instructions of out, which lie in the same block. masked says that
// a fused thread may skip the instruction which needs them.
func (s *scoreboarder) waitSooner(out []gen.Inst, w *waitSet, masked bool) {
	var setSince uint32
	for back := 1; back <= min(payloadReach, len(out)) && w.results|w.sources != 0; back++ {
		in := &out[len(out)-back]
		if in.SWSB.Use == gen.TokenSet {
			setSince |= 1 << in.SWSB.Token
		}
		if !in.Op.IsALU() || in.Options.Has(gen.Atomic) {
			continue
		}
		refused := setSince
		if s.t.HasFusedEUs && !in.Options.Has(gen.NoMask) {
			if !masked {
				continue
			}
			refused |= w.unmasked
		}
		w.sources &^= s.takeToken(in, w.sources&^refused, gen.TokenSrc)
		if back <= replyReach {
			w.results &^= s.takeToken(in, w.results&^refused, gen.TokenDst)
		}
	}
}

// mergeWaits adds to w, which takes a sync before instruction i, the like waits of those after it in its block. sentAt has the
// instruction that last took each token.
func (s *scoreboarder) mergeWaits(w *waitSet, i int, waits []waitSet, starts []bool, sentAt *[maxTokens]int) {
	if i < s.code.SecondEntry {
		return
	}
	results, sources := noYounger(w.results, sentAt), noYounger(w.sources, sentAt)
	if s.t.Needs(target.SendWriteAfterRead) {
		sources = 0 // such a wait is more than a sync
	}
	for next := i + 1; next < min(i+mergeReach, len(waits)) && !starts[next]; next++ {
		set := s.insts[next-1].token
		results, sources = results&^set, sources&^set
		later := &waits[next]
		w.results, w.sources = w.results|later.results&results, w.sources|later.sources&sources
		later.results, later.sources = later.results&^results, later.sources&^sources
	}
	w.sources &^= w.results
}

// noYounger gives the tokens that were taken at most a little later than one of these.
func noYounger(tokens uint32, sentAt *[maxTokens]int) (older uint32) {
	if tokens == 0 {
		return 0
	}
	latest := 0
	for ; tokens != 0; tokens &= tokens - 1 {
		latest = max(latest, sentAt[bits.TrailingZeros32(tokens)])
	}
	for token, at := range sentAt {
		if at <= latest+mergeSlack {
			older |= 1 << token
		}
	}
	return older
}
