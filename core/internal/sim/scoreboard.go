package sim

import (
	"fmt"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/gen/dataflow"
)

// Before Xe, hardware held an instruction back until its registers were ready. From Xe on nothing waits for a
// result unless the code says so, in an annotation called the software scoreboard (SWSB). It has two forms.
//
// ALU instructions finish in order within a pipe, so they are named by distance: {@2} waits for the second
// latest, and so for all before it. Messages finish in any order, so each takes a token: {$3} sets token 3,
// {$3.src} waits until its owner has read its sources, and {$3.dst} until it has written its result.
//
// The simulator completes each instruction at once, so a missing wait would never show in a result. This checker
// follows the path that a thread really takes and assumes the worst: an instruction is in flight until something
// has waited for it, or until so many have followed it in its pipe that it must be done. Touching bytes that an
// instruction in flight may still read or write is a fault.
//
//	                            in flight afterwards
//	1: send r12 r10   {$0}      $0 reads r10 and writes r12
//	2: mov  r16 7               $0, 2
//	3: add  r14 r12 1 {$0.dst}  2, 3
//	4: mul  r18 r16 2 {@2}      3, 4
//	5: mov  r20 r14             fault: 3 may still be writing r14, so this needs {@2}
//
// A pipe is thus two counters, of the instructions that were issued and of those known to be done, and a token is
// two bits. Each register also notes what touched it last, so that bytes are compared only where there may be a clash.

// pipe is an in-order pipeline. Xe-LP has only the first.
type pipe uint8

const (
	floatPipe pipe = iota
	integerPipe
	longPipe
	mathPipe
	// scalarPipe moves immediates to s0.
	scalarPipe
	pipeCount
	// outOfOrder marks the instructions that take a token, and noPipe those that take no time.
	outOfOrder
	noPipe
)

// depths is how many instructions a pipe can hold.
var depths = [pipeCount]int{
	floatPipe: dataflow.PipeDepth(gen.PipeFloat), integerPipe: dataflow.PipeDepth(gen.PipeInt),
	longPipe: dataflow.PipeDepth(gen.PipeLong), mathPipe: dataflow.PipeDepth(gen.PipeMath),
	scalarPipe: dataflow.PipeDepth(gen.PipeScalar),
}

// pipeLetters spells each pipe in a wait, as in {I@2}.
var pipeLetters = [pipeCount]string{floatPipe: "F", integerPipe: "I", longPipe: "L", mathPipe: "M", scalarPipe: "S"}

// ringSize is a power of two above every depth.
const ringSize = 32

// scoreboard is what one thread has in flight.
type scoreboard struct {
	pipes [pipeCount]struct {
		// Instructions are numbered from 1. Those after done, up to issued, are in ring.
		issued, done int
		ring         [ringSize]*op
		// lastRead and lastWrite number the latest instruction to touch each register.
		lastRead, lastWrite [scoreboardRegisters]int
	}
	// tokens holds each token's owner, and channels the execution mask that it ran under.
	tokens   [32]*op
	channels [32]uint32
	// reading and writing have a bit for each token whose owner may still do that.
	reading, writing uint32
	// readers and writers have a bit for each token that has ever touched a register.
	readers, writers [scoreboardRegisters]uint32
	// queued gives, for each token, the earlier ones that are read before it is.
	queued [32]uint32
	// modeChange is the previous instruction, if that wrote cr0.
	modeChange *op
}

// drainPipes follows a taken branch. Intel's compiler counts on that taking longer than any
// in-order instruction.
func (b *scoreboard) drainPipes() {
	for p := range b.pipes {
		b.pipes[p].done = b.pipes[p].issued
	}
}

func (b *scoreboard) reset() {
	b.drainPipes()
	b.reading, b.writing = 0, 0
	b.modeChange = nil
}

// issue applies an instruction's waits, checks it against what is still in flight, and adds it.
func (t *thread) issue(o *op) {
	b := &t.board
	if o.SWSB != (gen.SWSB{}) || o.Op == gen.Sync {
		t.await(o)
	}
	if o.pipe == noPipe {
		return
	}
	if b.modeChange != nil || o.changesMode {
		t.checkModeChange(o)
	}
	for p := range b.pipes {
		if b.pipes[p].done < b.pipes[p].issued {
			t.checkPipe(o, pipe(p))
		}
	}
	if b.reading|b.writing != 0 {
		t.checkTokens(o)
	}

	if o.pipe == outOfOrder {
		t.takeToken(o)
		return
	}
	p := &b.pipes[o.pipe]
	p.issued++
	p.ring[p.issued&(ringSize-1)] = o
	p.done = max(p.done, p.issued-depths[o.pipe])
	for _, r := range o.reads {
		p.lastRead[r.reg] = p.issued
	}
	for _, w := range o.writes {
		p.lastWrite[w.reg] = p.issued
	}
	p.lastWrite[addressRegister] = 0 // nothing has to wait for that
}

// await takes out of flight what an instruction waits for. To set a token is also to wait for its last owner.
func (t *thread) await(o *op) {
	b := &t.board
	if distance := int(o.SWSB.Distance); distance > 0 {
		for rest := o.awaited; rest != 0; rest &= rest - 1 {
			p := &b.pipes[bits.TrailingZeros8(rest)]
			p.done = max(p.done, p.issued-distance+1)
		}
	}
	if o.SWSB.Use != gen.TokenNone {
		b.retire(1<<o.SWSB.Token, o.SWSB.Use != gen.TokenSrc)
	}
	if o.Op == gen.Sync && (o.Sync == gen.SyncAllRd || o.Sync == gen.SyncAllWr) {
		tokens := lowBits(len(b.tokens))
		if o.Src[0].File == gen.Immediate {
			tokens = uint32(o.Src[0].Imm)
		}
		b.retire(tokens, o.Sync == gen.SyncAllWr)
	}
}

// retire notes that the owners of some tokens have read their sources, and perhaps finished.
func (b *scoreboard) retire(tokens uint32, finished bool) {
	for rest := tokens & b.reading; rest != 0; rest &= rest - 1 {
		b.reading &^= b.queued[bits.TrailingZeros32(rest)]
	}
	b.reading &^= tokens
	if finished {
		b.writing &^= tokens
	}
}

// takeToken puts an out-of-order instruction in flight.
func (t *thread) takeToken(o *op) {
	if o.Options.Has(gen.EOT) {
		return
	}
	if o.SWSB.Use != gen.TokenSet {
		if o.Op.IsSystolic() {
			return // only the last of a chain takes a token
		}
		t.fail(MissingWait, "the instruction finishes out of order, but takes no scoreboard token")
	}
	b, token := &t.board, o.SWSB.Token%32
	bit := uint32(1) << token
	b.queued[token] = 0
	for rest := b.reading; rest != 0; rest &= rest - 1 {
		earlier := bits.TrailingZeros32(rest)
		b.queued[earlier] &^= bit
		if b.tokens[earlier].queue == o.queue {
			b.queued[token] |= 1 << earlier
		}
	}
	b.tokens[token], b.channels[token] = o, t.touchedChannels(o)
	b.reading, b.writing = b.reading|bit, b.writing|bit
	for _, r := range o.reads {
		b.readers[r.reg] |= bit
	}
	for _, w := range o.writes {
		b.writers[w.reg] |= bit
	}
}

// touchedChannels is the channels whose data an instruction may touch.
func (t *thread) touchedChannels(o *op) uint32 {
	if o.Options.Has(gen.NoMask) {
		return lowBits(maxChannels)
	}
	return t.active
}

// checkPipe fails if o depends on an instruction that is still in a pipe.
func (t *thread) checkPipe(o *op, which pipe) {
	p := &t.board.pipes[which]
	// search looks for the instruction in flight that clashes with some bytes.
	search := func(touched registerBytes, verb string, earlierWrites bool) {
		for number := p.issued; number > p.done; number-- {
			earlier := p.ring[number&(ringSize-1)]
			if earlier.touches(touched, earlierWrites) {
				t.failHazard(touched, verb, earlier, earlierWrites, t.distanceText(which, p.issued-number+1))
			}
		}
	}
	for _, r := range o.reads {
		if p.lastWrite[r.reg] > p.done {
			search(r, "reads", true)
		}
	}
	if which == o.pipe { // a pipe keeps its order, so a later write cannot overtake
		return
	}
	for _, w := range o.writes {
		if p.lastWrite[w.reg] > p.done {
			search(w, "writes", true)
		}
		if p.lastRead[w.reg] > p.done {
			search(w, "writes", false)
		}
	}
}

// checkTokens fails if o depends on an out-of-order instruction that has not been waited for.
func (t *thread) checkTokens(o *op) {
	b := &t.board
	search := func(tokens uint32, touched registerBytes, verb string, earlierWrites bool) {
		for ; tokens != 0; tokens &= tokens - 1 {
			token := bits.TrailingZeros32(tokens)
			switch earlier := b.tokens[token]; {
			case !earlier.touches(touched, earlierWrites):
			case verb == "reads" && b.channels[token]&t.touchedChannels(o) == 0:
				// One arm of a branch may read its channels while the other arm's are being written.
			case earlierWrites:
				t.failHazard(touched, verb, earlier, true, fmt.Sprintf("$%d.dst", token))
			case o.pipe != outOfOrder || earlier.queue != o.queue:
				t.failHazard(touched, verb, earlier, false, fmt.Sprintf("$%d.src", token))
			}
		}
	}
	for _, r := range o.reads {
		if tokens := b.writers[r.reg] & b.writing; tokens != 0 {
			search(tokens, r, "reads", true)
		}
	}
	for _, w := range o.writes {
		if tokens := b.writers[w.reg] & b.writing; tokens != 0 {
			search(tokens, w, "writes", true)
		}
		if tokens := b.readers[w.reg] & b.reading; tokens != 0 {
			search(tokens, w, "writes", false)
		}
	}
}

// checkModeChange requires empty pipes on both sides of a write to cr0. IGC gives both instructions a distance
// of 1 on all pipes (hasFollowDistOneAReg in SWSB_G4IR.cpp).
func (t *thread) checkModeChange(o *op) {
	b := &t.board
	for which := range b.pipes {
		if p := &b.pipes[which]; p.done < p.issued {
			t.fail(MissingWait, "missing scoreboard wait: a write to cr0, and the instruction after it, need {%s}",
				t.distanceText(pipe(which), 1))
		}
	}
	b.modeChange = nil
	if o.changesMode {
		b.modeChange = o
	}
}

func (t *thread) distanceText(p pipe, distance int) string {
	name := pipeLetters[p]
	if !t.target.HasSeveralPipes {
		name = ""
	}
	return fmt.Sprintf("%s@%d", name, min(distance, dataflow.MaxDistance))
}

func (t *thread) failHazard(touched registerBytes, verb string, earlier *op, earlierWrites bool, wait string) {
	doing := "reading"
	if earlierWrites {
		doing = "writing"
	}
	t.fail(MissingWait, "missing scoreboard wait: this %s %s, which the %s at byte %d may still be %s; it needs {%s}",
		verb, dataflow.RegisterName(int(touched.reg)), earlier.Op, t.offsets[earlier.pc], doing, wait)
}
