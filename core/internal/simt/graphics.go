package simt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/message"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// graphics is the stage of every graphics shader. Its parameters are its payload, and the state says
// where each lies. It shares with a kernel private memory, and as a compute shader the IDs and the end.
type graphics struct {
	compute
	state *program.Stage
	// fixed has the variables of the payload, by address.
	fixed     map[int]visa.VarID
	arguments []place
	// planeWeights has the barycentrics as pln takes them, where that is not as other instructions do.
	planeWeights map[*ir.Value]place
	// inMessage has the place in a message of each variable that is computed straight into one.
	inMessage map[visa.VarID]visa.Operand
	// top is the lowest byte of the last message so far, and ended says that it has been sent.
	top   int
	ended bool
}

// PayloadFits reports whether a graphics shader's payload stays below the registers of its last message.
func (s *Shader) PayloadFits(simd int) bool {
	return s.payloadRegisters(simd) <= s.t.GRFCount-gen.EndOfThreadRegisters
}

func (s *Shader) payloadRegisters(simd int) int {
	start := s.Stage.ConstantStart
	if s.Stage.Kind == program.Pixel {
		start = layOutPixels(s.t, &s.Stage.Pixel, simd).end
	}
	return start + s.Stage.ConstantRegisters + s.Stage.InputRegisters(s.t)
}

func (g *generator) newGraphics() *graphics {
	state := *g.Stage
	g.k.Graphics = true
	// Each width completes its own copy of the state.
	state.Arguments, state.Resources = slices.Clone(state.Arguments), slices.Clone(state.Resources)
	g.info.Stage = &state
	return &graphics{
		compute: compute{generator: g}, state: &state, arguments: make([]place, len(state.Arguments)),
		fixed: map[int]visa.VarID{0: g.k.R0}, planeWeights: map[*ir.Value]place{}, inMessage: map[visa.VarID]visa.Operand{},
		// A reply may land in the message, and Gen9 restricts one that reaches r127 (IGC's needsToReserveR127).
		top: (g.t.GRFCount - 2) * g.t.GRFBytes,
	}
}

func (s *graphics) begin() {
	s.findUses()
	grf, state := s.t.GRFBytes, s.state
	var pixels pixelLayout
	switch state.Kind {
	case program.Pixel:
		pixels = layOutPixels(s.t, &state.Pixel, s.k.SIMD)
		state.ConstantStart = pixels.end
	case program.Compute:
		s.placeLocalIDs()
		state.ConstantStart = s.crossThread / grf
		s.k.LocalIDStride = s.info.LocalIDBytes
		s.k.CrossThreadAddress, s.k.CrossThreadBytes = s.crossThread, state.ConstantRegisters*grf
	}
	starts := [...]int{
		program.ConstantArea: state.ConstantStart * grf,
		program.InputArea:    (state.ConstantStart + state.ConstantRegisters) * grf,
	}
	for i, param := range s.f.Params {
		a := &state.Arguments[i]
		// The end of the thread may need the output's handle, even if nothing else does.
		isNeeded := len(s.users.Of(param)) > 0 || a.Name == program.OutputHandle
		if !isNeeded || a.Area == program.BufferArea {
			continue
		}
		a.Used = true
		if a.Area == program.PixelArea || a.Area == program.BarycentricArea {
			s.arguments[i] = s.pixelInput(param, a, &pixels)
			continue
		}
		a.Address = starts[a.Area] + a.Offset
		argument := s.scalarAt(a.Name, typeOf(param.Type), a.Address)
		if a.Varying {
			argument = argument.WithStride(1)
		}
		s.arguments[i] = broadcast(argument)
	}
	s.info.LocalBytes, s.info.PrivateBytes = attribute(s.f, ir.LocalBytesAttr), PrivateBytes(s.f)*s.k.SIMD
	s.describeFrames()
	s.loadLaneValues()
}

// registers is the variable for so many registers of the payload.
func (s *graphics) registers(name string, t gen.Type, first, count int) visa.VarID {
	address := first * s.t.GRFBytes
	if s.fixed[address] == 0 {
		s.fixed[address] = s.k.NewFixed(name, t, address, count*s.t.GRFBytes)
	}
	return s.fixed[address]
}

func (s *graphics) scalarAt(name string, t gen.Type, address int) visa.Operand {
	return visa.Scalar(s.registers(name, t, address/s.t.GRFBytes, 1), t, address%s.t.GRFBytes)
}

func (s *graphics) input(v *ir.Value) (place, bool) {
	if v.Op == ir.OpParam {
		return s.arguments[v.Imm], true
	}
	return s.compute.input(v)
}

func (s *graphics) binding(param int) uint8 {
	resource := s.state.Arguments[param].Resource
	return uint8(s.state.Bind(resource.Kind, resource.Number))
}

// operation emits an intrinsic that only graphics shaders have.
func (s *graphics) operation(v *ir.Value) {
	switch v.Intrinsic() {
	case ir.Plane:
		s.plane(v)
	case ir.ConstantBlock:
		s.constantBlock(v)
	case ir.SampleTexture:
		s.sample(v)
	case ir.ReadImage, ir.WriteImage, ir.UpdateImage:
		s.typed(v)
	case ir.ReadEntry:
		s.readEntry(v)
	case ir.StoreEntry:
		s.storeEntry(v)
	case ir.WriteEntry:
		s.writeEntry(v)
	case ir.WriteTarget:
		s.writeTarget(v, s.endThreadWith(v))
	default:
		s.gradient(v)
	}
}

func (s *graphics) constantBlock(v *ir.Value) {
	size, offset := v.Type.Size(), v.Args[1].Imm
	block := message.Block{Surface: s.surfaceOf(v), Bytes: size, Align: gen.OwordBytes}.Send(s.t)
	address := s.k.NewLanes("", gen.UD, s.t.NativeWidth())
	if block.HasHeader {
		s.unmasked(s.t.NativeWidth(), gen.Mov, address, visa.Imm(gen.UD, 0))
	}
	s.unmasked(1, gen.Mov, address.From(block.AddressOffset/4).WithStride(0), visa.Imm(gen.UD, offset>>block.AddressShift))
	data := visa.Scalar(s.k.NewVar(v.Name, gen.F, size), gen.F, 0)
	s.places[v.ID] = broadcast(data)
	send := s.unmasked(block.ExecSize, gen.Send, data, address)
	send.Message, send.Harmless = block.Message(s.t), true
}

// endThreadWith reports whether the message v is the last thing that every channel does, and if so notes that
// it ends the thread.
func (s *graphics) endThreadWith(v *ir.Value) bool {
	last := s.f.Blocks[len(s.f.Blocks)-1]
	n := len(last.Instrs)
	precedesReturn := n >= 2 && last.Instrs[n-2] == v && last.Terminator().Op == ir.OpRet
	isAnotherExit := func(b *ir.Block) bool { return b != last && len(b.Succs) == 0 }
	s.ended = precedesReturn && !slices.ContainsFunc(s.f.Blocks, isAnotherExit)
	return s.ended
}

// end sends a message that writes nothing, if no other could end the thread.
func (s *graphics) end() {
	s.scalar = false
	switch {
	case s.ended:
	case s.state.Kind == program.Compute:
		s.compute.end()
	case s.state.Kind == program.Pixel:
		s.writeNoTarget()
	default:
		s.writeNoEntry()
	}
	s.renameIntoMessages()
}

// renameIntoMessages replaces each variable that is computed straight into a message by its place there.
func (s *graphics) renameIntoMessages() {
	for _, b := range s.k.Blocks {
		for _, in := range b.Insts {
			for i := range visa.NumOperands {
				o := in.Operand(i)
				if to := s.inMessage[o.Var]; to.Var != 0 {
					o.Var = to.Var
					o.Offset += to.Offset
				}
			}
		}
	}
}
