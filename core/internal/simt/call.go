package simt

import (
	"slices"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// A kernel gets its own copy of each function that it calls, at its own width. All of them agree on
// the first registers of the file:
//
//	payload | link, stack and frame pointers | frame header | word 0 | word 1 | ...
//
// So a function finds the work-item's IDs where the kernel does. The words carry arguments in and
// results out. Only masked moves write them, which lets a channel that has returned early keep its
// result there while others go on to make more calls. The finalizer adds the code for frames.

// frameAlign keeps a frame aligned for any OpenCL type.
const frameAlign = 128

// Link tells a kernel of the functions that it can reach, callees before their callers.
func (s *Shader) Link(functions []*ir.Func) {
	s.callees = map[*ir.Func]int32{}
	for i, f := range functions {
		callee := Prepare(f, s.t, s.mode)
		callee.callees, callee.Placed = s.callees, s.Placed
		s.functions = append(s.functions, callee)
		s.callees[f] = int32(i)
	}
}

// Func is the function that s makes code for.
func (s *Shader) Func() *ir.Func { return s.f }

// WithFunctions lists a kernel and then the functions that it can reach.
func (s *Shader) WithFunctions() []*Shader { return append([]*Shader{s}, s.functions...) }

// Reach yields the instructions of a kernel and of the functions that it can reach.
func (s *Shader) Reach(yield func(*ir.Value) bool) {
	for _, part := range s.WithFunctions() {
		for v := range part.f.Instructions {
			if !yield(v) {
				return
			}
		}
	}
}

// inheritUses makes room in the payload for what only the kernel's functions read.
func (c *compute) inheritUses() {
	for _, s := range c.functions {
		callee := compute{generator: &generator{Shader: s}}
		callee.findUses()
		c.dimensions = max(c.dimensions, callee.dimensions)
		c.crossesChannels = c.crossesChannels || callee.crossesChannels
		for _, field := range launchFields {
			c.uses[field.id] = c.uses[field.id] || callee.uses[field.id]
		}
	}
}

// generateFunctions lays out the shared registers after the payload, and makes each function's code.
func (c *compute) generateFunctions() {
	if len(c.functions) == 0 {
		return
	}
	c.shareRegisters()
	offsets, fixedBytes := c.placeFrames()
	c.info.PrivateBytes, c.k.Linkage.FixedPrivateBytes = fixedBytes, fixedBytes
	for _, s := range c.functions {
		g := s.newGenerator(c.k.NewFunction(s.f.Name), c.info)
		g.words = c.words
		g.k.OnStack, g.k.PrivateBytes = s.f.UsesStack(), c.frameBytes(s.f)
		// A function inherits the kernel's layout of the payload, but finds its own uses of it.
		callee := &function{compute: *c, frameOffset: offsets[s.f]}
		callee.generator = g
		clear(callee.uses[:])
		g.stage = callee
		g.startBlock("")
		g.generate()
		c.k.Linkage.Functions = append(c.k.Linkage.Functions, g.k)
	}
}

// shareRegisters reserves as many words as any function has parameters or results.
func (c *compute) shareRegisters() {
	grf := c.t.GRFBytes
	address := c.k.Link(c.crossThread + c.size)
	for _, s := range c.functions {
		for len(c.words) < max(len(s.f.Params), resultWords(s.f.Type.Elem)) {
			var word place
			for part := range c.parts {
				name := "word" + strconv.Itoa(len(c.words))
				word[part] = visa.Packed(c.k.NewFixed(name, gen.UD, address, 4*c.width), gen.D, 0)
				word[1] = word[part] // with one part, both operands of a place are the same
				address += 4 * c.width
			}
			c.words = append(c.words, word)
		}
	}
	c.k.Linkage.SharedRegisters = ir.AlignUp(address, 2*grf) / grf
}

func resultWords(t *ir.Type) int {
	if t == ir.Void {
		return 0
	}
	return t.Lanes()
}

func (g *generator) frameBytes(f *ir.Func) int {
	return ir.AlignUp(PrivateBytes(f)*g.k.SIMD, frameAlign)
}

// placeFrames puts each subroutine's private memory after that of all its callers.
func (c *compute) placeFrames() (offsets map[*ir.Func]int, fixedBytes int) {
	offsets = map[*ir.Func]int{}
	for _, s := range slices.Backward(append(slices.Clip(c.functions), c.Shader)) {
		if s.f.UsesStack() && s != c.Shader {
			continue
		}
		end := offsets[s.f] + c.frameBytes(s.f)
		fixedBytes = max(fixedBytes, end)
		for v := range s.f.Instructions {
			if callee := v.Callee(); callee != nil {
				offsets[callee] = max(offsets[callee], end)
			}
		}
	}
	return offsets, fixedBytes
}

// function is the stage of a callee. It sees the payload of the kernel.
type function struct {
	compute
	// frameOffset is where a subroutine's private memory starts in that of the thread.
	frameOffset int
	arguments   []place
}

func (f *function) begin() {
	for i, param := range f.f.Params {
		f.arguments = append(f.arguments, f.temp(param.Name, gen.D))
		if len(f.users.Of(param)) > 0 {
			f.op(gen.Mov, f.arguments[i], f.words[i])
		}
	}
	f.findUses()
	f.loadLaneValues()
	switch {
	case !f.uses[ir.PrivateAddress]:
	case f.k.OnStack:
		f.unmasked(1, gen.Add, f.privateBase, f.privateBase, f.k.Linkage.FramePointer)
	case f.frameOffset > 0:
		f.unmasked(1, gen.Add, f.privateBase, f.privateBase, visa.Imm(gen.UD, uint64(f.frameOffset)))
	}
}

func (f *function) input(v *ir.Value) (place, bool) {
	if v.Op == ir.OpParam {
		return f.arguments[v.Imm], true
	}
	return f.compute.input(v)
}

func (f *function) end() {
	f.append(visa.Inst{Op: gen.Ret, ExecSize: uint8(f.k.SIMD), Src: [3]visa.Operand{f.k.Linkage.Link}})
}

func (g *generator) call(v *ir.Value) {
	for i, arg := range v.Args[1:] {
		g.op(gen.Mov, g.words[i], g.place(arg))
	}
	g.append(visa.Inst{Op: gen.Call, ExecSize: uint8(g.k.SIMD), Dst: g.k.Linkage.Link, Target: g.callees[v.Callee()]})
	g.lastFlag = testedFlag{} // the callee may overwrite the flags
	if len(g.users.Of(v)) == 0 {
		return
	}
	// The results are laid out as those of a load are.
	g.places[v.ID] = g.newPayload(v.Name, gen.D, resultWords(v.Type), false)
	for i := range resultWords(v.Type) {
		g.op(gen.Mov, g.places[v.ID].shifted(i*g.componentBytes(false)), g.words[i])
	}
}

// passResult leaves in the words what a function returns.
func (g *generator) passResult(result *ir.Value) {
	g.scalar = false
	if !result.Type.IsVector() {
		g.op(gen.Mov, g.words[0], g.place(result))
		return
	}
	for i := range result.Type.Len {
		g.op(gen.Mov, g.words[i], g.elementPlace(result, i))
	}
}
