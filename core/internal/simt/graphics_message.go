package simt

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// data finds an operand of a message. One that is undefined has no place, and needs no move.
func (s *graphics) data(values ...*ir.Value) []place {
	places := s.placeAll(values)
	for i, v := range values {
		if v.Op == ir.OpUndef {
			places[i] = place{}
		}
	}
	return places
}

// mustLieAtTop holds for the payloads of a thread's last message, before Xe3.
func (s *graphics) mustLieAtTop(last bool) bool { return last && s.t.EndsThreadFromTop }

// newMessage makes a variable for a payload.
func (s *graphics) newMessage(name string, bytes int, last bool) visa.Operand {
	if !s.mustLieAtTop(last) {
		return visa.Packed(s.k.NewVar(name, gen.UD, bytes), gen.UD, 0)
	}
	s.top -= bytes
	return visa.Packed(s.k.NewFixed(name, gen.UD, s.top, bytes), gen.UD, 0)
}

// payload puts side by side the dwords that operands have for one part of the channels.
func (s *graphics) payload(name string, part int, operands []place, last bool) visa.Operand {
	each := 4 * s.width
	if len(operands) == 0 {
		return visa.Operand{}
	}
	first := operands[0][part]
	if !s.mustLieAtTop(last) && s.isPayload(first, s.width*len(operands)) && consecutive(operands, part, each) {
		return first
	}
	whole := s.newMessage(name, each*len(operands), last)
	for i := 0; i < len(operands); {
		from, to := operands[i][part], whole.From(i*s.width)
		if count := s.movableOperands(operands[i:], part); count > 0 {
			s.inMessage[from.Var] = to
			i += count
			continue
		}
		if from.File != gen.Absent {
			bits := bitsOf(from)
			s.append(visa.Inst{
				Op: gen.Mov, ExecSize: uint8(s.width), Channel: uint8(part * s.width),
				Dst: to.As(bits), Src: [3]visa.Operand{from.As(bits)},
			})
		}
		i++
	}
	return whole
}

// movableOperands counts the first operands if they are the whole of a variable that this block has computed,
// and is otherwise 0. Such a variable can move into the message, and so needs no copy.
func (s *graphics) movableOperands(operands []place, part int) int {
	first, each := operands[0][part], 4*s.width
	v := &s.k.Vars[first.Var]
	isMovable := first.Var >= s.firstVar && v.Kind == visa.General && s.inMessage[first.Var].Var == 0
	count := int(v.Size) / each
	isWhole := first.Offset == 0 && int(v.Size) == count*each && count <= len(operands)
	if isMovable && isWhole && s.isPayload(first, s.width) && consecutive(operands[:count], part, each) {
		return count
	}
	return 0
}

// bitsOf is the type to copy o in. A float move would flush an integer that travels as one.
func bitsOf(o visa.Operand) gen.Type {
	const exponent = 0x7F800000
	isNormal := o.Imm&exponent != 0 && o.Imm&exponent != exponent
	if o.IsImm() && o.Type == gen.F && isNormal {
		return gen.F
	}
	return gen.UD
}

// consecutive reports whether operands lie one after the other in a variable.
func consecutive(operands []place, part, each int) bool {
	for i, p := range operands {
		if p[part].As(gen.UD) != operands[0].shifted(i * each)[part].As(gen.UD) {
			return false
		}
	}
	return true
}
