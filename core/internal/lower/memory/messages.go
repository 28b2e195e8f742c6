package memory

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/sorting"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// formMessages replaces loads and stores of any type by those that are one message each.
//
// Neighbouring accesses are grouped first, and a lone one is a group too. Each byte that a group
// spans is needed, or spare (a message may touch it: an unused element of a load, an undefined one
// of a store), or forbidden. Messages then cover the needed bytes from the lowest up: up to four
// dwords where the alignment is known and no byte is forbidden, and else one dword at any address, a word or a byte.
//
// Take loads of bytes 0, 1 and 6 past an aligned address. The group spans "NN....N", where N is needed and a dot
// spare. No message may pass its end, so they take a word and a byte. With byte 7 needed too, one message of two
// dwords serves all. For stores the gap is forbidden, and they would take two words.
func formMessages(f *ir.Func, aligns []int, t *target.Target) {
	can := abilities{movesDoubles: t.HasLSC && t.HasDouble && !f.IsShader(), takesAnyAddress: !f.IsShader()}
	groups := groupAccesses(f, aligns, can)
	users := f.Users()
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if int(v.ID) >= len(groups) || groups[v.ID] == nil {
			return foldExtract(b, v)
		}
		switch g := groups[v.ID]; {
		case g.members[g.leader()].instr != v:
		case v.IsIntrinsic(ir.SurfaceStore):
			g.store(b)
		default:
			g.load(b, users)
		}
		return nil
	})
}

// abilities is what messages can do besides moving bytes, words and aligned dwords. A shader's constants may yet become
// part of its payload, which has only those.
type abilities struct{ movesDoubles, takesAnyAddress bool }

// byteUse says what a message may do with one byte of a group's span.
type byteUse uint8

const (
	forbidden byteUse = iota
	spare
	needed
)

// message is count elements of type elem, offset bytes past the group's lowest.
type message struct {
	offset, count int
	elem          *ir.Type
	unaligned     bool
}

func (m message) dataType() *ir.Type {
	if m.count == 1 {
		return m.elem
	}
	return ir.VectorType(m.elem, m.count)
}

// misalignment is the address of the group's lowest byte modulo 4, if that is known.
func (g *group) misalignment() (int, bool) {
	for i, a := range g.members {
		if a.align >= dword {
			return (g.low - g.offsets[i]) & (dword - 1), true
		}
	}
	address := &g.members[0].address
	termsAreAligned := address.zeroBits() >= dwordShift
	return (int(address.constant%dword) + g.low) & (dword - 1), termsAreAligned
}

// cover chooses the messages for these bytes. Dwords take the type of the group's data if they can.
func (g *group) cover(bytes []byteUse) []message {
	if g.movesDoubles && !slices.ContainsFunc(bytes, func(use byteUse) bool { return use != needed }) && g.isAlignedDoubles() {
		return []message{{count: len(bytes) / 8, elem: ir.Double}}
	}
	misalignment, isAligned := g.misalignment()
	dwordType := ir.Float
	if slices.ContainsFunc(g.members, func(a *access) bool { return movedType(a.instr).Scalar() != ir.Float }) {
		dwordType = ir.I32
	}
	var messages []message
	for at := 0; at < len(bytes); {
		if bytes[at] != needed {
			at++
			continue
		}
		m := message{offset: at, count: 1, elem: ir.I8}
		if at+1 < len(bytes) && bytes[at+1] == needed {
			m.elem = ir.I16
		}
		// Dwords are worth it only if they take in more than the word or the byte would.
		if start := at - (at+misalignment)%dword; isAligned && start >= 0 {
			count := countDwords(bytes[start:])
			smallEnd, dwordsEnd := at+m.elem.Size(), start+count*dword
			if smallEnd < dwordsEnd && slices.Contains(bytes[smallEnd:dwordsEnd], needed) {
				m = message{offset: start, count: count, elem: dwordType}
			}
		}
		if rest := bytes[at:min(at+dword, len(bytes))]; !isAligned && g.takesAnyAddress && countDwords(rest) == 1 {
			if slices.Contains(rest[m.elem.Size():], needed) {
				m = message{offset: at, count: 1, elem: ir.I32, unaligned: true}
			}
		}
		messages = append(messages, m)
		at = m.offset + m.count*m.elem.Size()
	}
	return messages
}

// isAlignedDoubles reports whether a group is one or two doubles that a message can move as they lie in registers.
func (g *group) isAlignedDoubles() bool {
	const qword = 8
	for i, a := range g.members {
		if movedType(a.instr).Scalar() != ir.Double || a.align < qword || g.offsets[i]%qword != 0 {
			return false
		}
	}
	return g.high-g.low <= messageBytes
}

// countDwords is how many dwords one message should take from the start of bytes.
func countDwords(bytes []byteUse) int {
	count := 0
	for end := dword; end <= min(len(bytes), messageBytes); end += dword {
		next := bytes[end-dword : end]
		if slices.Contains(next, forbidden) {
			break
		}
		if slices.Contains(next, needed) {
			count = end / dword
		}
	}
	return count
}

// send emits one message, with data if it is a store.
func (g *group) send(b *ir.Builder, m message, data *ir.Value) *ir.Value {
	leader := g.members[g.leader()].instr
	surface, address := leader.Args[0], g.addressOf(b, m.offset+g.low)
	var sent *ir.Value
	if data != nil {
		sent = b.Like(leader, ir.Void, surface, address, data)
	} else {
		sent = b.Like(leader, m.dataType(), surface, address)
	}
	if m.unaligned {
		sent.Mark(ir.Unaligned)
	}
	return sent
}

// addressOf prefers the address that a store has computed already. A later load's may not exist yet.
func (g *group) addressOf(b *ir.Builder, offset int) *ir.Value {
	from := g.leader()
	if i := slices.Index(g.offsets[:from], offset); i >= 0 {
		from = i
	}
	base := g.members[from].instr.Args[1]
	return add(b, base, ir.ConstInt(base.Type, int64(offset-g.offsets[from])))
}

// load sends the messages, and rebuilds each member's result from the pieces that they return.
func (g *group) load(b *ir.Builder, users ir.Users) {
	bytes := slices.Repeat([]byteUse{spare}, g.high-g.low)
	used := make([][]bool, len(g.members))
	for i, a := range g.members {
		used[i] = usedLanes(a.instr, users)
		size := a.instr.Type.Scalar().Size()
		for lane, isUsed := range used[i] {
			if isUsed {
				fill(bytes[g.offsets[i]-g.low+lane*size:][:size], needed)
			}
		}
	}
	var pieces []piece
	for _, m := range g.cover(bytes) {
		for i, value := range scalarsOf(b, g.send(b, m, nil)) {
			pieces = append(pieces, piece{m.offset + i*m.elem.Size(), value})
		}
	}
	for i, a := range g.members {
		t := a.instr.Type
		b.Pos = a.instr.Pos
		result := ir.Undef(t)
		for lane, isUsed := range used[i] {
			if !isUsed {
				continue
			}
			value := assemble(b, pieces, g.offsets[i]-g.low+lane*t.Scalar().Size(), t.Scalar())
			if t.IsVector() {
				value = b.Insert(result, lane, value)
			}
			result = value
		}
		a.instr.ReplaceWith(result)
	}
}

// usedLanes says which elements of a load are read.
func usedLanes(load *ir.Value, users ir.Users) []bool {
	used := make([]bool, load.Type.Lanes())
	all := load.Flags.Has(ir.Volatile)
	for _, user := range users.Of(load) {
		if lane, ok := extractedIndex(user); ok && load.Type.IsVector() {
			used[lane] = true
		} else {
			all = true
		}
	}
	if all {
		fill(used, true)
	}
	return used
}

// store cuts the members' data into pieces, and sends the messages that it builds from them.
func (g *group) store(b *ir.Builder) {
	bytes := make([]byteUse, g.high-g.low)
	var pieces []piece
	for i, a := range g.members {
		data := a.instr.Args[2]
		size := data.Type.Scalar().Size()
		for lane := range data.Type.Lanes() {
			value, at := data, g.offsets[i]-g.low+lane*size
			if data.Type.IsVector() {
				value = member(b, data, lane)
			}
			if value.Op == ir.OpUndef {
				fill(bytes[at:][:size], spare)
				continue
			}
			fill(bytes[at:][:size], needed)
			pieces = append(pieces, piece{at, value})
		}
	}
	sorting.Unstable(pieces, func(p, q piece) int { return p.offset - q.offset })
	for _, m := range g.cover(bytes) {
		elems := make([]*ir.Value, m.count)
		for i := range elems {
			elems[i] = assemble(b, pieces, m.offset+i*m.elem.Size(), m.elem)
		}
		data := elems[0]
		if m.count > 1 {
			data = b.Compose(m.dataType(), elems...)
		}
		g.send(b, m, data)
	}
}

func fill[T any](s []T, x T) {
	for i := range s {
		s[i] = x
	}
}
