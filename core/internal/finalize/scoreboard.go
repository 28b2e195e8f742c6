package finalize

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// From Xe on, the hardware does not track dependencies between instructions. Each states its own, in
// the field for the software scoreboard (SWSB). There are two kinds:
//
//   - An in-order instruction is named by its distance. "@3" waits for the third one back, and from Xe-HP
//     on "F@3" for the third in the float pipe. A pipe finishes in order, so that covers all before it too.
//   - A send finishes whenever it likes, so it takes a token, "$0". Others wait for its sources to have been
//     read, "$0.src", or its result written, "$0.dst". Tokens are handed out in turn, and taking one that
//     is busy waits for its last owner.
//
// For example:
//
//	shl  r2 r1 2
//	add  r4 r1 1
//	send r8 r2         {@2,$0}        the address is two back
//	mul  r6 r4 3       {@1}           a send does not count in a distance
//	add  r8 r8 r6      {@1,$0.dst}    reads the reply
//	send null r2 r8    {@1,$1}
//	mov  r2 0          {$1.src}       overwrites a payload
//
// The work has three parts:
//
//  1. describe finds the registers that each instruction reads and writes, and hands out the tokens.
//  2. sweep is a forward data flow, whose state is the accesses that may be in flight (inflight.go). It
//     follows the thread's own path, with the skips over blocks that no channel wants. Where paths meet it
//     takes their union, and it is repeated until the heads of loops learn nothing new.
//  3. annotate writes the waits. An instruction has room for about one, and the rest go on a sync before it,
//     unless waits.go finds a better place for them.
//
// Mesa's brw_lower_scoreboard.cpp and IGC's SWSB_G4IR.cpp do the same job, and are the sources of the rules here.

// Scoreboard states each instruction's dependencies, for GPUs that do not track them.
func Scoreboard(t *target.Target, code *Code) {
	s := recycledScoreboarders.Get().(*scoreboarder)
	defer s.recycle()
	s.t, s.code, s.entry = t, code, map[int32]*inFlight{}
	s.insts = append(s.insts, make([]issued, len(code.Insts))...)
	for i := range code.Insts {
		s.describe(&code.Insts[i], &s.insts[i])
	}
	waits := make([]waitSet, len(code.Insts))
	for again := true; again; {
		again = s.sweep(waits)
	}
	s.hoistWaits(waits)
	s.annotate(waits)
}

type scoreboarder struct {
	t         *target.Target
	code      *Code
	insts     []issued
	nextToken uint8
	// entry has the state at each instruction that a branch leads to.
	entry map[int32]*inFlight
}

var recycledScoreboarders = sync.Pool{New: func() any { return new(scoreboarder) }}

// recycle offers the memory of insts to the next kernel.
func (s *scoreboarder) recycle() {
	*s = scoreboarder{insts: s.insts[:0]}
	recycledScoreboarders.Put(s)
}

func (s *scoreboarder) describe(in *gen.Inst, out *issued) {
	out.pipe, out.inOrder = in.Pipe(s.t)
	out.unmasked = in.Options.Has(gen.NoMask)
	out.skippable = s.t.HasFusedEUs && !out.unmasked
	out.changesMask = in.Op.IsBranch()
	out.writesBytes = s.t.ByteWritesMerge && in.Dst.Type.Size() == 1
	s.include(&out.writes, &out.arfWrites, &in.Dst, in.DstSpan(s.t))
	for n := range in.Sources() {
		s.include(&out.reads, &out.arfReads, &in.Src[n], in.SrcSpan(s.t, n))
	}
	if in.Op.IsSystolic() && s.t.Needs(target.WholeDpasSource) {
		first := int(in.Src[1].Reg)
		out.reads.add(first, min(first+dpasRegisters, s.t.GRFCount)-1)
	}
	if in.Op == gen.Call || in.Op == gen.Ret {
		// The other side of a call assumes that nothing is in flight, as in IGC's SWSB::insertTokenSync.
		out.reads.add(0, s.t.GRFCount-1)
		out.writes = out.reads
	}
	if in.Pred.Mode != gen.PredNone {
		out.arfReads |= arfBit(gen.FlagFile, uint8(in.Flag/2))
	}
	if in.Cond != gen.CondNone && in.Op != gen.Sel && in.Op != gen.Csel {
		out.arfWrites |= arfBit(gen.FlagFile, uint8(in.Flag/2))
	}
	if in.UsesToken(s.t) && (!in.Options.Has(gen.EOT) || s.t.WaitingSendsNeedToken) {
		in.SWSB.Token, in.SWSB.Use = s.nextToken, gen.TokenSet
		out.token = 1 << s.nextToken
		s.describeLateReads(in, out)
		s.nextToken = (s.nextToken + 1) % uint8(s.t.Tokens())
	}
	// The cache for local memory may let a store or a fence overtake a load.
	if in.Op.IsSend() && in.Message.Unit == gen.UnitSLM && s.t.Needs(target.SLMWriteAfterRead) {
		request, _ := in.Request(s.t)
		out.loadsLocal = request.Kind == gen.MsgLSC && !request.Write
		out.storesLocal = !out.loadsLocal
	}
}

// describeLateReads finds the architecture registers that must stay as they are until in has read its sources.
func (s *scoreboarder) describeLateReads(in *gen.Inst, out *issued) {
	if s.t.Needs(target.FlagWriteAfterRead) {
		out.lateReads |= out.arfReads &^ (firstFlagBit - 1)
	}
	if !in.Op.IsSend() && s.t.DoublesTakeTokens {
		out.lateReads |= addressBit
	}
	if s.t.Needs(target.AddressWriteAfterRead) && (in.Message.DescInA0 || in.Message.ExDescInA0) {
		out.arfReads |= addressBit
		out.lateReads |= addressBit
	}
}

// arfBit is a register's bit in a set of architecture registers, or 0 if it is not tracked there.
func arfBit(file gen.File, number uint8) uint8 {
	switch file {
	case gen.Accumulator:
		return accumulatorBit
	case gen.Address, gen.Indirect:
		return addressBit
	case gen.FlagFile:
		return firstFlagBit << number
	}
	return 0
}

// include adds an operand to the sets of general and of architecture registers. An indirect one may be anywhere.
func (s *scoreboarder) include(set *registerSet, arf *uint8, o *gen.Operand, span gen.Span) {
	*arf |= arfBit(o.File, o.Reg)
	switch {
	case o.File == gen.Indirect:
		set.add(0, s.t.GRFCount-1)
	case o.File == gen.GRF && !span.Empty():
		set.add(span.Registers(s.t))
	}
}

// sweep goes through the code once, and reports whether it learnt something about a place that it had passed. It takes
// callers before their callees, which is the kernel and then the functions from the last back.
func (s *scoreboarder) sweep(waits []waitSet) (again bool) {
	starts := make([]int, 0, len(s.code.Functions)+1)
	for _, f := range s.code.Functions {
		starts = append(starts, f.Inst)
	}
	starts = append(starts, len(s.code.Insts))
	again = s.sweepFunction(waits, 0, starts[0])
	for f := range slices.Backward(s.code.Functions) {
		learnt := s.sweepFunction(waits, starts[f], starts[f+1])
		again = again || learnt
	}
	return again
}

// sweepFunction is sweep for the instructions first..end-1.
func (s *scoreboarder) sweepFunction(waits []waitSet, first, end int) (again bool) {
	var state inFlight
	for i := first; i < end; i++ {
		if entry := s.entry[int32(i)]; entry != nil {
			state.merge(entry)
		}
		in := &s.code.Insts[i]
		waits[i] = state.issue(&s.insts[i])
		if in.Op == gen.Ret || in.Options.Has(gen.EOT) {
			state = inFlight{} // nothing falls through into a function
		}
		if in.NumLabels() == 0 {
			continue
		}
		// A forward branch or a join may skip to its JIP, and a backward goto goes to its UIP.
		to := in.JIP
		if in.Options.Has(gen.BranchCtrl) {
			to = in.UIP
		}
		if s.entry[to] == nil {
			s.entry[to] = &inFlight{}
		}
		grew := s.entry[to].merge(&state)
		isPassed := int(to) <= i
		if in.Op == gen.Call {
			isPassed = first > 0 && int(to) >= first
		}
		again = again || grew && isPassed
	}
	return again
}

// entryAlign is the multiple of instructions at which a thread can be started.
const entryAlign = 4

// annotate writes the waits into the code, with syncs for those that do not fit.
func (s *scoreboarder) annotate(waits []waitSet) {
	insts, starts := s.code.Insts, blockStarts(s.code.Insts)
	var history blockHistory
	var sentAt [maxTokens]int
	blockStart, firstAddressWrite := 0, -1
	if s.t.Needs(target.AddressWriteAfterRead) {
		firstAddressWrite = slices.IndexFunc(insts, func(in gen.Inst) bool { return in.Dst.File == gen.Address })
	}
	s.code.expand(func(out []gen.Inst, i int) []gen.Inst {
		in, w := insts[i], waits[i]
		if starts[i] {
			history, blockStart = blockHistory{}, len(out)
		}
		// Nothing tracks a control register, so its writer and the next instruction each wait for all before
		// (hasDistOneAReg, in IGC's G4_BB_SB::SBDDD).
		followsModeChange := i > 0 && insts[i-1].Dst.File == gen.Control
		if in.Dst.File == gen.Control || followsModeChange || i == firstAddressWrite || drainsPipes(s.t, insts, i) {
			w.distance, w.pipe = 1, s.everyPipe()
		}
		if s.t.Needs(target.SendWriteAfterRead) {
			next := len(out)
			out = history.awaitPayloads(s.t, out, &w)
			if followsModeChange && len(out) > next {
				// What the workaround has added is now the next instruction.
				out = slices.Insert(out, next, appendSyncs(nil, waitSet{distance: 1, pipe: s.everyPipe()})...)
			}
		}
		if history.needsDummyDpas(s.t, &in) {
			out = append(appendSyncs(out, w), dummyDpas(s.t, in), in)
		} else {
			s.absorb(&in, &w)
			s.waitSooner(out[blockStart:], &w, s.insts[i].skippable)
			if w.results|w.sources != 0 {
				s.mergeWaits(&w, i, waits, starts, &sentAt)
			}
			out = append(appendSyncs(out, w), in)
		}
		history.note(&insts[i])
		if in.SWSB.Use == gen.TokenSet {
			sentAt[in.SWSB.Token] = i
		}
		if i+1 == s.code.SecondEntry {
			for len(out)%entryAlign != 0 {
				out = append(out, nop)
			}
			blockStart = len(out) // a thread may start here
		}
		return out
	})
}

func (s *scoreboarder) everyPipe() gen.Pipe {
	if !s.t.HasSeveralPipes {
		return gen.PipeImplied
	}
	return gen.PipeAll
}

// absorb moves as much of w into in as the encoding has room for.
func (s *scoreboarder) absorb(in *gen.Inst, w *waitSet) {
	if w.distance != 0 {
		taken := s.takeDistance(in, w.distance, w.pipe)
		if taken {
			w.distance = 0
		}
	}
	// A fused thread with no channel enabled skips a masked instruction and its wait, yet ran the (W) send
	// (Wa_1407528679; exec_all in Mesa's scoreboard). So such a token is left to a sync, which is (W) too.
	var refused uint32
	if s.t.HasFusedEUs && !in.Options.Has(gen.NoMask) {
		refused = w.unmasked
	}
	w.results &^= s.takeToken(in, w.results&^refused, gen.TokenDst)
	w.sources &^= s.takeToken(in, w.sources&^refused, gen.TokenSrc)
}

// takeToken has in wait for the first of some tokens, and returns its bit, or 0 if there is no room.
func (s *scoreboarder) takeToken(in *gen.Inst, tokens uint32, use gen.TokenUse) uint32 {
	if tokens == 0 || in.UsesToken(s.t) || in.SWSB.Use != gen.TokenNone {
		return 0
	}
	before := in.SWSB
	in.SWSB.Token, in.SWSB.Use = uint8(bits.TrailingZeros32(tokens)), use
	if before.Distance != 0 {
		stillFits := s.takeDistance(in, before.Distance, before.Pipe)
		if !stillFits {
			in.SWSB = before
			return 0
		}
	}
	return 1 << in.SWSB.Token
}

// takeDistance gives in a distance, in a spelling that can be encoded beside its token, and reports whether there is one.
func (s *scoreboarder) takeDistance(in *gen.Inst, distance uint8, pipe gen.Pipe) bool {
	// In turn: the pipe by name, all pipes, and a bare distance if that means the same pipe.
	spellings := [...]gen.Pipe{pipe, s.everyPipe(), pipe}
	if s.t.PairsInferPipe && in.Op.IsALU() && impliedPipe(in) == pipe {
		spellings[2] = gen.PipeImplied
	}
	for _, spelling := range spellings {
		in.SWSB.Distance, in.SWSB.Pipe = distance, spelling
		if in.SWSB.Use == gen.TokenNone || in.SWSBFits(s.t) {
			return true
		}
	}
	in.SWSB.Distance, in.SWSB.Pipe = 0, gen.PipeImplied
	return false
}

// impliedPipe is the one that a bare distance means: it follows the sources (Mesa's inferred_sync_pipe).
func impliedPipe(in *gen.Inst) gen.Pipe {
	if in.Src[0].Type.IsFloat() {
		return gen.PipeFloat
	}
	return gen.PipeInt
}

// appendSyncs adds instructions that do nothing but wait for w. Several tokens go in the mask of one.
func appendSyncs(insts []gen.Inst, w waitSet) []gen.Inst {
	wait := gen.Inst{Op: gen.Sync, ExecSize: 1, Options: gen.NoMask, Src: [3]gen.Operand{{File: gen.Null, Type: gen.UB}}}
	if w.distance != 0 {
		insts = append(insts, wait)
		insts[len(insts)-1].SWSB = gen.SWSB{Distance: w.distance, Pipe: w.pipe}
	}
	for _, group := range [...]struct {
		tokens uint32
		use    gen.TokenUse
		all    gen.SyncFunc
	}{{w.results, gen.TokenDst, gen.SyncAllWr}, {w.sources, gen.TokenSrc, gen.SyncAllRd}} {
		sync := wait
		switch bits.OnesCount32(group.tokens) {
		case 0:
			continue
		case 1:
			sync.SWSB = gen.SWSB{Token: uint8(bits.TrailingZeros32(group.tokens)), Use: group.use}
		default:
			sync.Sync = group.all
			sync.Src[0] = immediate(gen.UD, uint64(group.tokens))
		}
		insts = append(insts, sync)
	}
	return insts
}
