package translate

import "github.com/genplay-dev/genplay/core/internal/spirv"

// decoration is a decoration's number, and then its operands.
type decoration []uint32

// maxDecorations bounds those of one ID, since each question about it reads them all.
const maxDecorations = 256

func (t *translator) decorate() {
	args := t.inst.Args
	if t.inst.Op != spirv.OpGroupDecorate {
		t.addDecorations(args[0], args[1:])
		if args[1] == spirv.DecorationBuiltIn && args[2] == spirv.BuiltInWorkgroupSize {
			t.groupSizeConstants = append(t.groupSizeConstants, args[0])
		}
		return
	}
	group := t.decorations[args[0]]
	for _, target := range args[1:] {
		t.addDecorations(target, group...)
	}
}

func (t *translator) addDecorations(id spirv.ID, more ...decoration) {
	t.decorations[id] = append(t.decorations[id], more...)
	// A group can give many decorations to many IDs in few words.
	t.spend(len(more))
	if len(t.decorations[id]) > maxDecorations {
		t.fail("%s has more than %d decorations", t.spell(id), maxDecorations)
	}
}

// memberKey names a member of a struct type.
type memberKey struct {
	id     spirv.ID
	member uint32
}

func (t *translator) decorateMember() {
	add := func(key memberKey, more ...decoration) {
		t.memberDecorations[key] = append(t.memberDecorations[key], more...)
		t.spend(len(more))
		if len(t.memberDecorations[key]) > maxDecorations {
			t.fail("a member of %s has more than %d decorations", t.spell(key.id), maxDecorations)
		}
	}
	args := t.inst.Args
	if t.inst.Op != spirv.OpGroupMemberDecorate {
		add(memberKey{args[0], args[1]}, args[2:])
		return
	}
	for i := 1; i < len(args); i += 2 {
		add(memberKey{args[i], args[i+1]}, t.decorations[args[0]]...)
	}
}

// decoration gives the operands of the first decoration of a kind.
func (t *translator) decoration(id spirv.ID, kind uint32) (operands []uint32, found bool) {
	return findDecoration(t.decorations[id], kind)
}

// memberDecoration is the same for a member of a struct.
func (t *translator) memberDecoration(y *typ, member int, kind uint32) (operands []uint32, found bool) {
	return findDecoration(t.memberDecorations[memberKey{y.id, uint32(member)}], kind)
}

func findDecoration(decorations []decoration, kind uint32) (operands []uint32, found bool) {
	for _, d := range decorations {
		if d[0] == kind {
			return d[1:], true
		}
	}
	return nil, false
}

func (t *translator) has(id spirv.ID, kind uint32) bool {
	_, found := t.decoration(id, kind)
	return found
}

// hasAttribute reports whether id has a FuncParamAttr.
func (t *translator) hasAttribute(id spirv.ID, attribute uint32) bool {
	for _, d := range t.decorations[id] {
		if d[0] == spirv.DecorationFuncParamAttr && d[1] == attribute {
			return true
		}
	}
	return false
}

// alignmentOf is what id's decoration promises, or 0.
func (t *translator) alignmentOf(id spirv.ID) uint64 {
	if words, found := t.decoration(id, spirv.DecorationAlignment); found {
		return t.checkAlignment(uint64(words[0]))
	}
	if words, found := t.decoration(id, spirv.DecorationAlignmentId); found {
		return t.checkAlignment(t.integer(words[0]))
	}
	return 0
}

func (t *translator) checkAlignment(bytes uint64) uint64 {
	const largest = 1 << 29
	if bytes&(bytes-1) != 0 || bytes > largest {
		t.fail("an alignment must be a power of two up to %d, not %d", largest, bytes)
	}
	return bytes
}
