package finalize

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// scoreboard states each instruction's dependencies, for GPUs that do not track them.
//
// An in-order instruction is named by its distance: "@3" waits for the third one back. A send or a
// math instruction finishes whenever it likes, so it takes a token, and others wait for that token's
// sources to have been read or its result written. Tokens are handed out in turn; taking one that is
// busy waits for its last owner.
//
// What may be in flight at an instruction is found by forward data flow along the thread's own
// path, which includes the skips over blocks that no channel wants. Where paths meet, it is the
// union of theirs. An instruction has room for about one wait; the rest go on a sync before it.
func scoreboard(t *target.Target, code *Code) {
	s := &scoreboarder{t: t, code: code, accesses: make([]access, len(code.Insts)), entry: map[int32]*inFlight{0: {}}}
	s.findAccesses()
	waits := make([]waitSet, len(code.Insts))
	for s.sweep(waits) {
	}
	s.annotate(waits)
}

const (
	// window is how many in-order instructions later a result is sure to be ready.
	window      = 11
	maxDistance = 7
	tokenCount  = 16
)

// registerSet has a bit for each general register.
type registerSet [4]uint64

func (s *registerSet) add(first, last int) {
	for r := first; r <= last; r++ {
		s[r/64] |= 1 << (r % 64)
	}
}

func (s *registerSet) meets(o *registerSet) bool {
	return s[0]&o[0]|s[1]&o[1]|s[2]&o[2]|s[3]&o[3] != 0
}

// access is what an instruction does to the general registers.
type access struct {
	reads, writes registerSet
}

func (a *access) merge(o *access) (changed bool) {
	before := *a
	for i := range a.reads {
		a.reads[i] |= o.reads[i]
		a.writes[i] |= o.writes[i]
	}
	return *a != before
}

// inFlight is the accesses that may not have finished.
type inFlight struct {
	// recent starts with the latest in-order instruction.
	recent [window]access
	tokens [tokenCount]access
	// busy has a bit for each token with accesses, and unmasked for each that a (W) instruction may own.
	busy, unmasked uint32
}

func (f *inFlight) merge(o *inFlight) bool {
	changed := o.unmasked&^f.unmasked != 0
	f.busy, f.unmasked = f.busy|o.busy, f.unmasked|o.unmasked
	for i := range f.recent {
		changed = f.recent[i].merge(&o.recent[i]) || changed
	}
	for i := range f.tokens {
		changed = f.tokens[i].merge(&o.tokens[i]) || changed
	}
	return changed
}

// waitSet is what an instruction must wait for.
type waitSet struct {
	distance uint8
	// results and sources have a bit for each token. unmasked marks those that a (W) instruction may own.
	results, sources, unmasked uint32
}

type scoreboarder struct {
	t        *target.Target
	code     *Code
	accesses []access
	// entry has the state at each instruction that a branch leads to.
	entry map[int32]*inFlight
}

func outOfOrder(in *gen.Inst) bool { return in.Op.IsSend() || in.Op == gen.Math }

func (s *scoreboarder) findAccesses() {
	var next uint8
	for i := range s.code.Insts {
		in, a := &s.code.Insts[i], &s.accesses[i]
		s.include(&a.writes, &in.Dst, in.DstSpan(s.t))
		for n := range in.Sources() {
			s.include(&a.reads, &in.Src[n], in.SrcSpan(s.t, n))
		}
		if outOfOrder(in) && !in.Options.Has(gen.EOT) {
			in.SWSB.Token, in.SWSB.Use = next, gen.TokenSet
			next = (next + 1) % tokenCount
		}
	}
}

func (s *scoreboarder) include(set *registerSet, o *gen.Operand, span gen.Span) {
	switch {
	case o.File == gen.Indirect:
		set.add(0, s.t.GRFCount-1)
	case o.File == gen.GRF && !span.Empty():
		set.add(span.Registers(s.t))
	}
}

// sweep goes through the code once, and reports whether it learnt something about a loop's head.
func (s *scoreboarder) sweep(waits []waitSet) (again bool) {
	var state inFlight
	for i := range s.code.Insts {
		if entry := s.entry[int32(i)]; entry != nil {
			state.merge(entry)
		}
		in := &s.code.Insts[i]
		waits[i] = state.issue(in, &s.accesses[i])
		if !in.Op.IsBranch() {
			continue
		}
		to := in.JIP
		if in.Options.Has(gen.BranchCtrl) {
			to = in.UIP
		}
		if s.entry[to] == nil {
			s.entry[to] = &inFlight{}
		}
		again = s.entry[to].merge(&state) && int(to) <= i || again
	}
	return again
}

// issue returns what in must wait for, and then puts in in flight.
func (f *inFlight) issue(in *gen.Inst, a *access) (w waitSet) {
	for age := range f.recent {
		earlier := &f.recent[age]
		if earlier.writes.meets(&a.reads) || outOfOrder(in) && (earlier.writes.meets(&a.writes) || earlier.reads.meets(&a.writes)) {
			w.distance = uint8(min(age+1, maxDistance))
			break
		}
	}
	own := uint32(0)
	if in.SWSB.Use == gen.TokenSet {
		own = 1 << in.SWSB.Token
	}
	for busy := f.busy &^ own; busy != 0; busy &= busy - 1 {
		token := bits.TrailingZeros32(busy)
		switch earlier := &f.tokens[token]; {
		case earlier.writes.meets(&a.reads) || earlier.writes.meets(&a.writes):
			w.results |= 1 << token
			*earlier = access{}
		case earlier.reads.meets(&a.writes):
			w.sources |= 1 << token
			earlier.reads = registerSet{}
		}
	}
	w.unmasked = f.unmasked & (w.results | w.sources)
	f.busy, f.unmasked = f.busy&^w.results|own, f.unmasked&^(w.results|own)
	switch {
	case own != 0:
		f.tokens[in.SWSB.Token] = *a
		if in.Options.Has(gen.NoMask) {
			f.unmasked |= own
		}
	case !outOfOrder(in) && in.Op != gen.Sync && in.Op != gen.Nop:
		copy(f.recent[1:], f.recent[:])
		f.recent[0] = *a
	}
	return w
}

// annotate writes the waits into the code, and moves branches and fixups past the syncs that it adds.
func (s *scoreboarder) annotate(waits []waitSet) {
	old := *s.code
	n := len(old.Insts) + len(old.Insts)/8
	code := s.code
	code.Insts, code.Origins, code.Pressure = make([]gen.Inst, 0, n), make([]diag.Pos, 0, n), make([]uint16, 0, n)
	start := make([]int32, len(old.Insts)+1)
	for i := range old.Insts {
		in, w := old.Insts[i], waits[i]
		// Nothing tracks a control register, so its writer and the next instruction each wait for the one before.
		if in.Dst.File == gen.Control || i > 0 && old.Insts[i-1].Dst.File == gen.Control {
			w.distance = 1
		}
		s.absorb(&in, &w)
		code.Insts = append(appendSyncs(code.Insts, w), in)
		for len(code.Origins) < len(code.Insts) {
			code.Origins, code.Pressure = append(code.Origins, old.Origins[i]), append(code.Pressure, old.Pressure[i])
		}
		start[i+1] = int32(len(code.Insts))
	}
	for i := range code.Insts {
		if in := &code.Insts[i]; in.Op.IsBranch() {
			in.JIP, in.UIP = start[in.JIP], start[in.UIP]
		}
	}
	for i := range code.Fixups {
		code.Fixups[i].Inst = int(start[code.Fixups[i].Inst+1] - 1)
	}
}

// absorb moves as much of w into in as the encoding has room for.
func (s *scoreboarder) absorb(in *gen.Inst, w *waitSet) {
	in.SWSB.Distance = w.distance
	if outOfOrder(in) {
		return
	}
	// A fused thread with no channel enabled skips a masked instruction and its wait, yet ran the (W) send.
	var refused uint32
	if s.t.HasFusedEUs && !in.Options.Has(gen.NoMask) {
		refused = w.unmasked
	}
	take := func(tokens *uint32, use gen.TokenUse) {
		if allowed := *tokens &^ refused; allowed != 0 && in.SWSB.Use == gen.TokenNone {
			in.SWSB.Token, in.SWSB.Use = uint8(bits.TrailingZeros32(allowed)), use
			*tokens &^= 1 << in.SWSB.Token
		}
	}
	take(&w.results, gen.TokenDst)
	if w.distance == 0 {
		take(&w.sources, gen.TokenSrc)
	}
}

func appendSyncs(insts []gen.Inst, w waitSet) []gen.Inst {
	for _, group := range [...]struct {
		tokens uint32
		use    gen.TokenUse
		all    gen.SyncFunc
	}{{w.results, gen.TokenDst, gen.SyncAllWr}, {w.sources, gen.TokenSrc, gen.SyncAllRd}} {
		sync := gen.Inst{Op: gen.Sync, ExecSize: 1, Options: gen.NoMask}
		switch bits.OnesCount32(group.tokens) {
		case 0:
			continue
		case 1:
			sync.Src[0] = gen.Operand{File: gen.Null, Type: gen.UB}
			sync.SWSB = gen.SWSB{Token: uint8(bits.TrailingZeros32(group.tokens)), Use: group.use}
		default:
			sync.Sync, sync.Src[0] = group.all, gen.Operand{File: gen.Immediate, Type: gen.UD, Imm: uint64(group.tokens)}
		}
		insts = append(insts, sync)
	}
	return insts
}
