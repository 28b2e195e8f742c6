package simt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A pixel shader's thread starts with r0, and with what places the quads of each 16 channels. After those, again for
// each 16 channels, come the parts that the state asks for. Source: Mesa's brw_thread_payload.cpp.

// pixelLayout has the first register of each part of the first 16 channels' payload.
type pixelLayout struct {
	barycentrics [program.NumBarycentrics]int
	values       [program.PixelCoverage + 1]int
	// rows counts the registers of a value for 16 channels, or for all if they are fewer.
	rows int
	// stride leads to the next 16 channels' parts, and end is the register after all.
	stride, end int
}

func layOutPixels(t *target.Target, state *program.PixelState, simd int) (l pixelLayout) {
	halves := max(simd/target.HalfPixels, 1)
	headers := t.QuadsAddress(halves-1)/t.GRFBytes + 1
	l.rows = min(simd, target.HalfPixels) / t.NativeWidth()
	take := func(wanted bool, registers int) int {
		first := headers + l.stride
		if wanted {
			l.stride += registers
		}
		return first
	}
	for kind, wanted := range state.Barycentrics {
		l.barycentrics[kind] = take(wanted, 2*l.rows)
	}
	l.values[program.PixelDepth] = take(state.SourceDepth, l.rows)
	l.values[program.PixelW] = take(state.SourceW, l.rows)
	l.values[program.PixelCoverage] = take(state.Coverage, l.rows)
	l.end = headers + halves*l.stride
	return l
}

// quads is the first of the dwords with the positions and the coverage of one half's quads.
func (s *graphics) quads(half int) visa.Operand {
	return s.scalarAt("quads", gen.UD, s.t.QuadsAddress(half))
}

// pixelInput finds a parameter whose place depends on the SIMD width, or computes it from the payload.
func (s *graphics) pixelInput(param *ir.Value, a *program.StageArgument, l *pixelLayout) place {
	// halves has the value for each 16 channels, which is its place only if an instruction covers no more.
	var halves place
	for i := range halves {
		half := min(i, (s.k.SIMD-1)/target.HalfPixels)
		switch value := program.PixelValue(a.Offset); {
		case a.Area == program.BarycentricArea:
			// Each register of the first weight is followed by one of the second.
			kind, weight := a.Offset/2, a.Offset%2
			weights := s.registers(a.Name, gen.F, l.barycentrics[kind]+half*l.stride, 2*l.rows)
			halves[i] = visa.Packed(weights, gen.F, weight*s.t.GRFBytes)
		case value <= program.PixelY:
			const firstWord = 4 // from there on are the x and y of each quad, which the region repeats for its four pixels
			quads := s.quads(half)
			halves[i] = visa.Scalar(quads.Var, gen.UW, int(quads.Offset)+2*(firstWord+int(value)))
			halves[i].Region = gen.Region{V: 2, W: 4}
		default:
			t := typeOf(param.Type)
			halves[i] = visa.Packed(s.registers(a.Name, t, l.values[value]+half*l.stride, l.rows), t, 0)
		}
	}
	a.Address = int(s.k.Vars[halves[0].Var].Address + halves[0].Offset)
	switch {
	case halves.typ() == gen.UW:
		return s.position(a, halves)
	case s.width > target.HalfPixels:
		return s.joined(a.Name, halves.typ(), halves)
	case a.Area == program.BarycentricArea && l.rows > 1:
		s.planeWeights[param] = halves
		if slices.ContainsFunc(s.users.Of(param), func(user *ir.Value) bool { return !user.IsIntrinsic(ir.Plane) }) {
			return s.regrouped(a.Name, halves)
		}
	}
	return halves
}

// position computes each pixel's x or y from that of its quad's corner.
func (s *graphics) position(a *program.StageArgument, corners place) place {
	// Each digit here is what a channel adds.
	digits := [...]uint64{program.PixelX: 0x10101010, program.PixelY: 0x11001100}[a.Offset]
	inQuad := broadcast(visa.Imm(gen.UV, digits))
	whole := s.temp(a.Name, gen.UW)
	if s.t.AlignsSubDwords { // so the corners' words cannot be packed, and a vector of digits needs that
		s.op(gen.Mov, whole, inQuad)
		inQuad, corners, whole = whole, s.joined("", gen.UD, corners), s.temp(a.Name, gen.UD)
	}
	s.op(gen.Add, whole, corners, inQuad)
	return whole.piece(gen.W, 0)
}

// joined copies the halves of a value side by side.
func (s *graphics) joined(name string, t gen.Type, halves place) place {
	whole := s.temp(name, t)
	for first := 0; first < s.k.SIMD; first += target.HalfPixels {
		move := visa.Inst{Op: gen.Mov, ExecSize: target.HalfPixels, Channel: uint8(first), Dst: s.lanes(whole, first)}
		move.Src[0] = halves[first/target.HalfPixels]
		s.append(move)
	}
	return whole
}

// regrouped packs a weight that lies in every other register.
func (s *graphics) regrouped(name string, halves place) place {
	packed, lanes := s.temp(name, gen.F), s.t.NativeWidth()
	for first := 0; first < s.k.SIMD; first += lanes {
		move := visa.Inst{Op: gen.Mov, ExecSize: uint8(lanes), Channel: uint8(first), Dst: s.lanes(packed, first)}
		move.Src[0] = halves[first/target.HalfPixels].From(2 * (first % target.HalfPixels))
		s.append(move)
	}
	return packed
}

func (s *graphics) plane(v *ir.Value) {
	weights, interleaved := s.planeWeights[v.Args[1]]
	if !interleaved {
		weights = s.place(v.Args[1])
	}
	s.op(gen.Pln, s.define(v), s.place(v.Args[0]), weights)
}

// gradient subtracts neighbours within each quad, whose pixels are the channels 0 and 1 above 2 and 3.
func (s *graphics) gradient(v *ir.Value) {
	x := s.inRegister(s.place(v.Args[0]))
	if !x[0].IsScalar() && !x[0].IsPacked() {
		x = s.asPayload(x)
	}
	// from repeats the pixel at an index of each quad, or of each half of one, so many times.
	from := func(index, step, times uint8) place {
		p := x
		if !x[0].IsScalar() {
			p = x.shifted(4 * int(index))
			p[0].Region, p[1].Region = gen.Region{V: step, W: times}, gen.Region{V: step, W: times}
		}
		return p
	}
	switch id := v.Intrinsic(); {
	case id == ir.GradientX || x[0].IsScalar():
		s.op(gen.Add, s.define(v), from(1, 4, 4), from(0, 4, 4).negated())
	case id == ir.GradientY:
		s.op(gen.Add, s.define(v), from(2, 4, 4), from(0, 4, 4).negated())
	case id == ir.GradientXFine:
		s.op(gen.Add, s.define(v), from(1, 2, 2), from(0, 2, 2).negated())
	default:
		// No region repeats a pair for each quad. So each column is done apart, by channels that are not its own.
		columns := s.temp("", gen.F)
		for part := range s.parts {
			for column := range uint8(2) {
				below, above := from(2+column, 4, 2)[part], from(column, 4, 2)[part]
				s.unmasked(s.width/2, gen.Add, columns[part].From(int(column)).WithStride(2), below, above.Negated())
			}
		}
		if s.loops.Depth(v.Block) == 0 {
			s.places[v.ID] = columns
			return
		}
		// Channels that have left the loop keep their own results.
		s.op(gen.Mov, s.define(v), columns)
	}
}

// The operands of ir.WriteTarget.
const (
	targetNumber = iota
	targetBlend
	targetLive
	targetAlpha
	targetDepth = targetAlpha + 5 // the four components of the colour lie between
)

func (s *graphics) writeTarget(v *ir.Value, last bool) {
	r := gen.Request{SourceAlpha: v.Args[targetAlpha].Op != ir.OpUndef, BlendIndex: uint8(v.Args[targetBlend].Imm)}
	first, end := targetAlpha+1, targetDepth
	if r.SourceAlpha {
		first--
	}
	if s.state.Pixel.WritesDepth {
		end++
	}
	s.targetMessage(r, int(v.Args[targetNumber].Int()), v.Args[targetLive], s.data(v.Args[first:end]...), last)
}

// writeNoTarget ends a thread that has nothing left to write.
func (s *graphics) writeNoTarget() {
	data := make([]place, 4, 5)
	if s.state.Pixel.WritesDepth {
		data = data[:5]
	}
	s.targetMessage(gen.Request{}, ir.NullTarget, ir.ConstBool(!s.state.Pixel.WritesDepth), data, true)
}

// targetMessage writes a render target, for each part of the channels, where live holds.
func (s *graphics) targetMessage(r gen.Request, number int, live *ir.Value, data []place, last bool) {
	r.Kind, r.Write = gen.MsgRenderTarget, true
	r.Lanes, r.Count = s.width, len(data)*s.width/s.t.NativeWidth()
	r.LastTarget, r.Depth = last, s.state.Pixel.WritesDepth && s.t.TargetExDescListsParts
	r.NullTarget = number == ir.NullTarget
	if r.NullTarget {
		r.Surface = uint8(s.state.Bind(program.NullTarget, 0))
	} else {
		r.Surface = uint8(s.state.Bind(program.RenderTarget, number))
	}
	stated := r
	if !s.t.HasTargetExDesc {
		// What the descriptor has no room for goes in a header.
		r.Header = r.SourceAlpha || r.BlendIndex != 0
		r.SourceAlpha, r.BlendIndex, r.NullTarget = false, 0, false
	}
	send := visa.Inst{Op: gen.Send, ExecSize: uint8(s.width), Dst: visa.Arch(gen.Null, gen.UD)}
	if !live.IsInt(1) {
		send = s.test(live).predicate(send)
	}
	for part := range s.parts {
		ends := last && part == s.parts-1
		r.UpperLanes = part > 0
		send.Channel = uint8(part * s.width)
		s.k.Quads[part] = s.quads(part).Var
		send.Src[0] = s.payload("colour", part, data, ends)
		if r.Header {
			send.Src[1] = send.Src[0]
			send.Src[0] = s.targetHeader(stated, &send, part, ends)
		}
		send.Message = r.Message(s.t)
		if ends {
			send.Options = gen.EOT
		}
		s.append(send)
	}
}

// targetHeader is r0 and the quads' register, with what the write says of itself.
func (s *graphics) targetHeader(r gen.Request, send *visa.Inst, part int, last bool) visa.Operand {
	header := s.newMessage("header", gen.TargetHeaderRegisters*s.t.GRFBytes, last)
	field := func(dword int) visa.Operand { return header.From(dword).WithStride(0) }
	s.unmasked(8, gen.Mov, header, visa.Packed(s.k.R0, gen.UD, 0))
	s.unmasked(8, gen.Mov, header.From(8), visa.Packed(s.quads(part).Var, gen.UD, 0))
	var parts uint64
	if r.SourceAlpha {
		parts |= gen.TargetHasSourceAlpha
	}
	if s.state.Pixel.WritesDepth {
		parts |= gen.TargetHasDepth
	}
	if parts != 0 {
		s.unmasked(1, gen.Or, field(0), field(0), visa.Imm(gen.UD, parts))
	}
	s.unmasked(1, gen.Mov, field(gen.TargetBlendDword), visa.Imm(gen.UD, uint64(r.BlendIndex)))
	if send.Flag != 0 {
		covered, live := field(gen.TargetLiveDword).Piece(gen.UW, 0), s.k.WholeFlag(send.Flag).Piece(gen.UW, part)
		if send.Pred.Invert {
			live = live.Negated()
		}
		s.unmasked(1, gen.And, covered, live, covered)
	}
	return header
}
