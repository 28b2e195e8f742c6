package locate

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/debuginfo"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A value is seen where it is written or, failing that, where it is read. A phi's copies vanish when they are
// coalesced, and a local ID is never written at all.
//
// The column of an instruction's position is its mark, and what is made of it keeps that. There are four steps:
//
//	the code generator   placed       a site is an operand of vISA that has the value, at some distance from its start
//	coalescing, ...      markSites    may give that operand another variable
//	legalizing           findPieces   a piece is an operand, in what was made of the site, that has some of its bytes
//	allocation, ...      markPieces   may again change the variable, so only the distance from the operand is kept
//	workarounds, ...     sightingsIn  must leave one instruction of the piece's shape with its mark

// result is a value in the code for one SIMD width.
type result struct {
	debuginfo.Result
	// writes has all the sites that write it, or none if that is not known.
	writes, reads []*site
	// doubtful has the variables whose use here is speculated, and may run more than once.
	doubtful []int
}

type site struct {
	// inst was as shown when the site was found. slot is its operand, as in [visa.Inst.Operand].
	inst  *visa.Inst
	shown visa.Inst
	slot  int
	// place has the value for count channels from first on. From markSites on it is in the operand's new variable.
	place        visa.Operand
	first, count int

	pieces []*piece
	// isLost says that some of it has gone where it cannot be followed.
	isLost bool
}

type piece struct {
	debuginfo.Sighting
	inst  *visa.Inst
	shown visa.Inst
	mark  int32
	// variables counts those that there were when it was found.
	variables int
}

type operandTracker struct {
	values *valueTracker
	marks  int32
	// blocks has that of the value with each mark from markValues.
	blocks map[int32]*ir.Block
	// runsOnce has the kernels' blocks that are in no loop.
	runsOnce map[*ir.Block]bool
	// results has those of every attempt at a width. Only the final code's have their marks in it.
	results []*result
	// sites has those of each function of the attempt in progress, and marked those of each mark from markSites.
	sites  map[*visa.Kernel][]*site
	marked map[int32][]*site
}

func newOperandTracker(values *valueTracker) *operandTracker {
	return &operandTracker{
		values: values, blocks: map[int32]*ir.Block{}, sites: map[*visa.Kernel][]*site{}, marked: map[int32][]*site{},
	}
}

func (t *operandTracker) mark(pos *diag.Pos) int32 {
	t.marks++
	pos.Column = t.marks
	return t.marks
}

// markValues lets an instruction of vISA tell which value it was made for.
func (t *operandTracker) markValues(m *ir.Module) {
	clear(t.sites)
	clear(t.marked)
	clear(t.blocks)
	t.runsOnce = map[*ir.Block]bool{}
	kernels := m.Kernels()
	for _, f := range m.Funcs {
		for v := range f.Instructions {
			t.blocks[t.mark(&v.Pos)] = v.Block
		}
		t.values.findHeads(f)
		for b, repeats := range mayRepeat(f) {
			t.runsOnce[b] = !repeats && slices.Contains(kernels, f)
		}
	}
}

// mention is an operand of an instruction in a block.
type mention struct {
	inst        *visa.Inst
	slot, block int
}

func (t *operandTracker) placed(code *visa.Kernel, places map[*ir.Value][]visa.Operand) {
	mentions := make([][]mention, len(code.Vars))
	for block, b := range code.Blocks {
		for _, in := range b.Insts {
			for slot := range visa.NumOperands {
				id := in.Operand(slot).Var
				mentions[id] = append(mentions[id], mention{in, slot, block})
			}
		}
	}
	var values []*ir.Value
	// No instruction writes a phi yet.
	phiBlocks := map[visa.VarID]*ir.Block{}
	for v, parts := range places {
		if v.Op == ir.OpPhi && len(parts) > 0 {
			phiBlocks[parts[0].Var] = v.Block
		}
		if t.values.linksOf(v) != nil {
			values = append(values, v)
		}
	}
	slices.SortFunc(values, func(a, b *ir.Value) int { return int(a.ID - b.ID) })
	for _, v := range values {
		r := &result{}
		if isFound := r.findSites(code, places[v], mentions); !isFound {
			continue
		}
		// A value may be a view of another, or of the payload, and is then there as soon as that is.
		place := places[v][0]
		made := cmp.Or(phiBlocks[place.Var], v.Block.Func.Entry())
		if r.writes != nil {
			made = t.blocks[r.writes[0].inst.Pos.Column]
		}
		t.describe(r, v, place, made)
		t.results = append(t.results, r)
		t.sites[code] = append(append(t.sites[code], r.writes...), r.reads...)
	}
}

func (t *operandTracker) describe(r *result, v *ir.Value, place visa.Operand, made *ir.Block) {
	r.Size = place.Type.Size()
	isNarrow := r.Size < v.Type.Size()
	for _, l := range t.values.linksOf(v) {
		isSpeculated := l.isSpeculated || !t.values.areEquivalent(made, v.Block)
		if isSpeculated && (!t.runsOnce[made] || t.values.isCopied[l.variable]) {
			r.doubtful = append(r.doubtful, l.variable)
		}
		r.Uses = append(r.Uses, debuginfo.Use{
			Variable: l.variable, Signed: l.extension == ir.OpSExt && (!isNarrow || place.Type.IsSigned()),
			Speculated: isSpeculated,
		})
	}
}

// findSites gives up if the value's bytes are also written for another, as an accumulator's are.
func (r *result) findSites(code *visa.Kernel, parts []visa.Operand, mentions [][]mention) (isFound bool) {
	count := code.SIMD / len(parts)
	if parts[0].IsScalar() {
		parts, count = parts[:1], code.SIMD
	}
	var firstWrite *mention
	for part, place := range parts {
		if place.Region.W != 1 || place.Var == 0 {
			return false
		}
		for _, m := range mentions[place.Var] {
			o := m.inst.Operand(m.slot)
			if !code.Extent(m.inst, m.slot).Overlaps(place.Span(count)) {
				continue
			}
			s := &site{inst: m.inst, shown: *m.inst, slot: m.slot, place: place, first: part * count, count: count}
			if m.slot > 0 {
				// An instruction that reads what it helps to make may see it half done.
				isAfter := firstWrite == nil || m.inst.Pos != firstWrite.inst.Pos
				if o.File == gen.GRF && !m.inst.HasRawOperands() && isAfter {
					r.reads = append(r.reads, s)
				}
				continue
			}
			if firstWrite == nil {
				firstWrite = &m
			}
			if o.File != gen.GRF || m.inst.Pos != firstWrite.inst.Pos || m.block != firstWrite.block {
				return false
			}
			r.writes = append(r.writes, s)
		}
	}
	return true
}

// looksAlike reports whether an operand does what it did, though perhaps with another variable.
func looksAlike(before, now *visa.Inst, slot int) bool {
	a, b := before.Operand(slot), now.Operand(slot)
	sameChannels := before.ExecSize == now.ExecSize && before.Channel == now.Channel && before.Masked() == now.Masked()
	return before.Op == now.Op && sameChannels && a.File == b.File && a.Type.Size() == b.Type.Size() && a.Region == b.Region
}

func instructionsOf(code *visa.Kernel) map[*visa.Inst]bool {
	present := map[*visa.Inst]bool{}
	for _, b := range code.Blocks {
		for _, in := range b.Insts {
			present[in] = true
		}
	}
	return present
}

func (t *operandTracker) markSites(code *visa.Kernel) {
	for _, part := range code.WithFunctions() {
		present, marks := instructionsOf(part), map[*visa.Inst]int32{}
		for _, s := range t.sites[part] {
			if !present[s.inst] || !looksAlike(&s.shown, s.inst, s.slot) {
				s.isLost = true
				continue
			}
			now := s.inst.Operand(s.slot)
			s.place.Var = now.Var
			s.place.Offset += now.Offset - s.shown.Operand(s.slot).Offset
			if marks[s.inst] == 0 {
				marks[s.inst] = t.mark(&s.inst.Pos)
			}
			t.marked[marks[s.inst]] = append(t.marked[marks[s.inst]], s)
		}
	}
}

func (t *operandTracker) findPieces(code *visa.Kernel) {
	for _, part := range code.WithFunctions() {
		// made has the instructions that each mark has had so far.
		made := map[int32][]*visa.Inst{}
		for _, b := range part.Blocks {
			for _, in := range b.Insts {
				for _, s := range t.marked[in.Pos.Column] {
					s.addPieces(part, in, made[in.Pos.Column])
				}
				made[in.Pos.Column] = append(made[in.Pos.Column], in)
			}
		}
	}
}

func (s *site) addPieces(code *visa.Kernel, in *visa.Inst, earlier []*visa.Inst) {
	for slot := range visa.NumOperands {
		o, extent := in.Operand(slot), code.Extent(in, slot)
		if (slot == 0) != (s.slot == 0) || o.Var != s.place.Var || !extent.Overlaps(s.place.Span(s.count)) {
			continue
		}
		// Coalescing may have given the result the variable of a source.
		overwrites := func(other *visa.Inst) bool { return other.Dst.Var == o.Var && code.Extent(other, 0).Overlaps(extent) }
		sighting, isRegular := s.sightingAt(in, slot, extent)
		switch {
		case slot == 0 && !isRegular:
			s.isLost = true
		case !isRegular || sighting.Channels == 0:
		case slot == 0 || sighting.Size == s.place.Type.Size() && !slices.ContainsFunc(earlier, overwrites):
			s.pieces = append(s.pieces, &piece{Sighting: sighting, inst: in, shown: *in, variables: len(code.Vars)})
		}
	}
}

// sightingAt finds the bytes of each channel's value in an operand. It gives false if they make no even pattern, or if
// one channel of the instruction has those of another.
func (s *site) sightingAt(in *visa.Inst, slot int, extent gen.Span) (found debuginfo.Sighting, isRegular bool) {
	o := in.Operand(slot)
	// Such a predicate says nothing of the channels.
	if o.File != gen.GRF || !in.Masked() && in.Conditional() && in.ExecSize > 1 {
		return found, false
	}
	found.Operand = slot
	for c := s.first; c < s.first+s.count; c++ {
		start := int(s.place.From(c - s.first).Offset)
		own := gen.Span{Start: start, End: start + s.place.Type.Size()}
		bytes, isOwn := bytesOfChannel(in, slot, extent, own, c)
		if !isOwn {
			return found, false
		}
		if bytes.End <= bytes.Start {
			continue
		}
		offset, size, position := bytes.Start-int(o.Offset), bytes.End-bytes.Start, bytes.Start-own.Start
		distance := c - bits.TrailingZeros32(found.Channels)
		switch {
		case found.Channels == 0:
			found.Offset, found.Size, found.Byte = offset, size, position
		case bits.OnesCount32(found.Channels) == 1:
			found.Stride = (offset - found.Offset) / distance
		}
		if found.Channels != 0 && (offset != found.Offset+distance*found.Stride || size != found.Size || position != found.Byte) {
			return found, false
		}
		found.Channels |= 1 << c
	}
	return found, true
}

// bytesOfChannel gives the part of a channel's own bytes that an operand has whenever the instruction runs for it.
func bytesOfChannel(in *visa.Inst, slot int, extent, own gen.Span, channel int) (bytes gen.Span, isOwn bool) {
	within := func(s gen.Span) gen.Span { return gen.Span{Start: max(s.Start, own.Start), End: min(s.End, own.End)} }
	if in.HasRawOperands() {
		isCovered := int(in.Channel) <= channel && channel < int(in.Channel+in.ExecSize)
		return within(extent), isCovered || !in.Masked() || !extent.Overlaps(own)
	}
	o := in.Operand(slot)
	for i := range int(in.ExecSize) {
		element := within(o.From(i).Span(1))
		switch {
		case element.End <= element.Start:
		case in.Masked() && int(in.Channel)+i != channel:
			// To read another channel's bytes does them no harm.
			if slot == 0 {
				return bytes, false
			}
		case bytes.End == 0:
			bytes = element
		case element.Start <= bytes.End && bytes.Start <= element.End:
			bytes = gen.Span{Start: min(bytes.Start, element.Start), End: max(bytes.End, element.End)}
		default:
			return bytes, false
		}
	}
	return bytes, true
}

func (t *operandTracker) markPieces(code *visa.Kernel) {
	for _, part := range code.WithFunctions() {
		present, marks := instructionsOf(part), map[*visa.Inst]int32{}
		for _, s := range t.sites[part] {
			for _, p := range s.pieces {
				// A spill gives an operand a new variable. Any other would mean that operands have changed places.
				id := p.inst.Operand(p.Operand).Var
				isSameOperand := id == p.shown.Operand(p.Operand).Var || int(id) >= p.variables || p.Operand == 0
				if !present[p.inst] || !looksAlike(&p.shown, p.inst, p.Operand) || !isSameOperand {
					continue
				}
				if marks[p.inst] == 0 {
					marks[p.inst] = t.mark(&p.inst.Pos)
				}
				p.mark = marks[p.inst]
			}
		}
	}
}

// isMadeOf reports whether a machine instruction is the piece's own, and not one that was put beside it.
func (p *piece) isMadeOf(in *gen.Inst) bool {
	was := p.shown.Operand(p.Operand)
	if in.ExecSize != p.shown.ExecSize || in.Channel != p.shown.Channel {
		return false
	}
	if p.shown.Op == gen.Send {
		return in.Op.IsSend() && in.Dst.File == gen.GRF && in.Message.Unit == p.shown.Message.Unit
	}
	o, offset := &in.Dst, in.Dst.DstOffset
	if p.Operand > 0 {
		o = &in.Src[p.Operand-1]
		offset = o.SrcOffset
	}
	last := int(in.ExecSize) - 1
	hasSameRegion := p.shown.HasRawOperands() || offset(last) == int(was.From(last).Offset-was.Offset)
	return in.Op == p.shown.Op && o.File == gen.GRF && o.Type.Size() == was.Type.Size() && hasSameRegion
}

func (t *operandTracker) sightingsIn(insts []gen.Inst, origins []diag.Pos) ([]debuginfo.Result, []debuginfo.Sighting) {
	var results []debuginfo.Result
	var all []debuginfo.Sighting
	isDoubtful := map[int]bool{}
	byMark := map[int32][]int{}
	for i, origin := range origins {
		byMark[origin.Column] = append(byMark[origin.Column], i)
	}
	// find gives those of some sites, in the order of the code, and says whether any is missing.
	find := func(sites []*site) (found []debuginfo.Sighting, isWhole bool) {
		isWhole = true
		for _, s := range sites {
			isWhole = isWhole && !s.isLost && s.pieces != nil
			for _, p := range s.pieces {
				own := slices.DeleteFunc(slices.Clone(byMark[p.mark]), func(i int) bool { return !p.isMadeOf(&insts[i]) })
				if p.mark == 0 || len(own) != 1 {
					isWhole = false
					continue
				}
				p.Instruction, p.Result, p.Completes = own[0], len(results), p.Channels
				found = append(found, p.Sighting)
			}
		}
		slices.SortStableFunc(found, byInstruction)
		return found, isWhole && found != nil
	}
	for _, r := range t.results {
		found, isWhole := find(r.writes)
		if isWhole {
			var later uint32
			for i := range slices.Backward(found) {
				found[i].Completes &^= later
				later |= found[i].Channels
			}
		} else {
			found, _ = find(r.reads)
		}
		if found != nil {
			results, all = append(results, r.Result), append(all, found...)
			for _, variable := range r.doubtful {
				isDoubtful[variable] = true
			}
		}
	}
	// Its other uses go too, or it would seem to keep the last value of those.
	for i := range results {
		results[i].Uses = slices.DeleteFunc(results[i].Uses, func(use debuginfo.Use) bool { return isDoubtful[use.Variable] })
	}
	slices.SortStableFunc(all, byInstruction)
	return results, all
}

func byInstruction(a, b debuginfo.Sighting) int { return a.Instruction - b.Instruction }
