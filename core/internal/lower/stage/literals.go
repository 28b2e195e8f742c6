package stage

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// A mad has no room for a float among its operands, so each constant of one would cost a move in every thread.
// Shaders are full of those. Pushed with the other constants, they cost no instruction.

const (
	// minLiterals is the fewest that are worth a register of payload, and maxLiterals bounds the registers that they
	// take from the rest of the shader.
	minLiterals = 2
	maxLiterals = 32
)

// literalUse is an operand of an instruction.
type literalUse struct {
	user    *ir.Value
	operand int
}

// PushLiterals makes parameters of the constants that must be in registers. It runs when nothing more will fold.
func (s *Shader) PushLiterals() (changed bool) {
	options, state := &s.md.CompileOptions, &s.State
	if state.Kind == program.Compute || !options.PushConstantsEnable || options.ForcePushConstantMode == pullMode {
		return false
	}
	registers := min(s.t.PushRegisters, maxPushed-state.InputRegisters(s.t)) - state.ConstantRegisters
	room := min(maxLiterals, registers*s.t.NativeWidth())
	uses := s.findLiterals()
	var literals []uint64
	for _, use := range uses {
		if bits := use.user.Args[use.operand].Imm; len(literals) < room && !slices.Contains(literals, bits) {
			literals = append(literals, bits)
		}
	}
	if len(literals) < minLiterals {
		return false
	}
	start := state.ConstantRegisters * s.t.GRFBytes
	for _, use := range uses {
		c := use.user.Args[use.operand]
		if i := slices.Index(literals, c.Imm); i >= 0 {
			where := program.StageArgument{Area: program.ConstantArea, Offset: start + i*dword}
			use.user.Args[use.operand] = s.param(literalName(c), ir.Float, where)
		}
	}
	for _, bits := range literals {
		state.Literals = binary.LittleEndian.AppendUint32(state.Literals, uint32(bits))
	}
	state.Pushed = append(state.Pushed, program.PushedRange{Buffer: program.Literals, Size: len(state.Literals), At: start})
	state.ConstantRegisters += s.registersFor(len(state.Literals))
	s.updateSignature()
	s.recordUniformity()
	return true
}

// literalName is the number itself, so that the map of the payload shows it.
func literalName(c *ir.Value) string {
	name := strconv.FormatFloat(c.Float(), 'g', -1, 32)
	if _, err := strconv.Atoi(name); err == nil {
		return name + ".0"
	}
	return name
}

// findLiterals lists the constants of what will be a mad, those of the deepest loops first.
func (s *Shader) findLiterals() (uses []literalUse) {
	counts, loops := s.f.UseCounts(), analysis.Loops(s.f)
	note := func(user *ir.Value, operands ...int) {
		for _, i := range operands {
			if user.Args[i].Op == ir.OpConst {
				uses = append(uses, literalUse{user, i})
			}
		}
	}
	for v := range s.f.Instructions {
		switch {
		case v.Type != ir.Float:
		case v.IsIntrinsic(ir.FMA), v.IsIntrinsic(ir.FMulAdd):
			note(v, 0, 1, 2)
		case v.Op == ir.OpSelect && v.Args[2].Op == ir.OpConst:
			note(v, 1)
		case v.Op == ir.OpFAdd, v.Op == ir.OpFSub:
			fuses := func(x *ir.Value) bool {
				return x.Op == ir.OpFMul && x.Block == v.Block && counts[x.ID] == 1 && (x.Flags & v.Flags).Has(ir.AllowContract)
			}
			// The back end goes from the last instruction to the first, and takes the first product that it meets.
			var product *ir.Value
			for _, x := range v.Args {
				if fuses(x) && (product == nil || x.ID > product.ID) {
					product = x
				}
			}
			if product != nil {
				note(v, 0, 1)
				note(product, 0, 1)
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b literalUse) int { return loops.Depth(b.user.Block) - loops.Depth(a.user.Block) })
	return uses
}
