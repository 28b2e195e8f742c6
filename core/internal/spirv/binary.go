package spirv

import (
	"bytes"
	"encoding/binary"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

const (
	magic       = 0x07230203
	headerWords = 5
	// The second word has the major version in its third byte, and the minor one in its second.
	oldestVersion, newestVersion = 0x10000, 0x10600
	// MaxBinaryBytes bounds a binary. Its text is two to three times as long.
	MaxBinaryBytes = diag.MaxSourceBytes / 4
)

// byteOrder returns nil unless data starts with the magic number.
func byteOrder(data []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(data, binary.LittleEndian.AppendUint32(nil, magic)):
		return binary.LittleEndian
	case bytes.HasPrefix(data, binary.BigEndian.AppendUint32(nil, magic)):
		return binary.BigEndian
	}
	return nil
}

// IsBinary reports whether data starts as a binary does, in either byte order.
func IsBinary(data []byte) bool { return byteOrder(data) != nil }

// Decode cuts a binary into instructions. It does not look at their operands.
func Decode(data []byte) (*Module, *diag.Error) {
	fail := func(format string, args ...any) (*Module, *diag.Error) {
		return nil, diag.Errorf(diag.Pos{}, format, args...)
	}
	order := byteOrder(data)
	switch {
	case order == nil:
		return fail("this is not a SPIR-V binary: it lacks the magic number")
	case len(data) > MaxBinaryBytes:
		return fail("the limit for a SPIR-V binary is %d MiB", MaxBinaryBytes>>20)
	case len(data) < 4*headerWords:
		return fail("the SPIR-V binary ends inside its header")
	case len(data)%4 != 0:
		return fail("the SPIR-V binary has %d bytes, which is no whole number of words: was it cut off, or saved as text?",
			len(data))
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = order.Uint32(data[4*i:])
	}
	m := &Module{Version: words[1], Generator: words[2], Bound: words[3], Schema: words[4]}
	if m.Version < oldestVersion || m.Version > newestVersion {
		return fail("this is SPIR-V %d.%d, and genplay reads 1.0 to 1.6", m.Version>>16, m.Version>>8&0xFF)
	}
	for at := headerWords; at < len(words); {
		op, count := Op(words[at]), int(words[at]>>16)
		switch {
		case count == 0:
			return fail("the instruction at byte %d of the SPIR-V binary has a length of 0", 4*at)
		case count > len(words)-at:
			return fail("the SPIR-V binary ends inside its %s at byte %d", op, 4*at)
		}
		inst, ok := split(op, words[at+1:at+count:at+count])
		if !ok {
			return fail("the %s at byte %d of the SPIR-V binary needs a result, with an ID from 1 to %d", op, 4*at, MaxID)
		}
		m.Add(inst)
		at += count
	}
	return m, nil
}

// split takes the result and its type from the front of an instruction's operands.
func split(op Op, words []uint32) (inst Inst, ok bool) {
	inst = Inst{Op: op, Args: words}
	found := KindOp.numbered(uint32(op))
	if found == nil {
		return inst, true
	}
	switch hasType, hasResult, _ := found.results(); {
	case !hasResult:
		return inst, true
	case hasType && len(words) >= 2 && words[0] != 0:
		inst.Type, inst.Result, inst.Args = words[0], words[1], words[2:]
	case !hasType && len(words) >= 1:
		inst.Result, inst.Args = words[0], words[1:]
	}
	return inst, inst.Result != 0 && inst.Result <= MaxID
}
