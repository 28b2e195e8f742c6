// Package spirv reads and writes SPIR-V: binaries, and the text that spirv-dis prints and spirv-as takes.
//
// It knows an instruction's syntax, from tables that are generated from Khronos's grammar, and nothing of its meaning.
// That is for the package translate.
//
// A binary reaches the compiler by way of its text. So [Decode] and [Print] take all that can be cut into
// instructions, and leave it to [Parse] to find fault with one, at its line.
package spirv

import (
	"bytes"
	"encoding/binary"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

//go:generate go run ./generate

// ID names the result of an instruction. Zero names none.
type ID = uint32

// Op is an instruction's opcode.
type Op uint16

// The universal limits of the SPIR-V specification, section 2.17.
const (
	MaxID               = 4_194_303
	maxInstructionWords = 0xFFFF
)

// InitialValues starts a UserSemantic decoration by which the front end for GLSL tells the numbers that a member of a
// block of uniforms starts with. Vulkan has no initializers for those.
const InitialValues = "initial: "

// Inst is one instruction.
type Inst struct {
	Op           Op
	Type, Result ID
	// Args has the words that follow those two.
	Args []uint32
	// Pos is where the text has it, if it came from one.
	Pos diag.Pos
}

// Module is a list of instructions.
type Module struct {
	// Version, Generator, Bound and Schema are the words of a binary's header.
	Version, Generator, Bound, Schema uint32
	Insts                             []Inst
	// definitions has, for each ID, one more than the index of the instruction that defines it.
	definitions []int32
	// spellings has each ID as the text spelled it, without the %.
	spellings []string
}

// Add appends an instruction.
func (m *Module) Add(inst Inst) {
	m.Insts = append(m.Insts, inst)
	if missing := int(inst.Result) + 1 - len(m.definitions); missing > 0 {
		m.definitions = append(m.definitions, make([]int32, missing)...)
	}
	if inst.Result != 0 && m.definitions[inst.Result] == 0 {
		m.definitions[inst.Result] = int32(len(m.Insts))
	}
}

// index is where the definition of id is in m.Insts, or -1.
func (m *Module) index(id ID) int {
	if id >= ID(len(m.definitions)) {
		return -1
	}
	return int(m.definitions[id]) - 1
}

// Definition returns the instruction whose result is id, or nil.
func (m *Module) Definition(id ID) *Inst {
	if i := m.index(id); i >= 0 {
		return &m.Insts[i]
	}
	return nil
}

// Spelling is how the text of a parsed module spells id, without the %.
func (m *Module) Spelling(id ID) string { return m.spellings[id] }

// String reads the string that words start with, and returns the words after it.
func String(words []uint32) (text string, rest []uint32) {
	var data []byte
	for i, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
		if end := bytes.IndexByte(data[4*i:], 0); end >= 0 {
			return string(data[:4*i+end]), words[i+1:]
		}
	}
	return string(data), nil
}

// AppendString adds the words of a string.
func AppendString(words []uint32, text string) []uint32 {
	data := append([]byte(text), 0, 0, 0, 0)
	for ; len(data) >= 4; data = data[4:] {
		words = append(words, binary.LittleEndian.Uint32(data))
	}
	return words
}
