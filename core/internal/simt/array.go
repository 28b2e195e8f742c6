package simt

import (
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/lean"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// An array in registers is one variable, with a row for each element and a dword in it for each channel.
// A uniform index picks a row through the address register:
//
//	(W) sel.lt (1)  t  i  7             the limit, which keeps the access inside the variable
//	(W) shl (1)     t  t  6             a row has 64 bytes at SIMD16
//	(W) add (1)     a0.0  t  &array
//	    mov (16)    x  r[a0.0]
//
// A load with a varying index takes an address for each channel. No destination can have those, so such a store
// compares the index with each row's.

// registerArray describes one array, at any width.
type registerArray struct {
	length int
	// home dominates the array's accesses, and is in no loop.
	home *ir.Block
	// unset marks the elements that home does not store before any may be read.
	unset []bool
}

// findArrays fills in s.arrays, which is by number.
func (s *Shader) findArrays() {
	var dom *analysis.DomTree
	for v := range s.f.Instructions {
		if !v.IsArrayAccess() {
			continue
		}
		if dom == nil {
			dom = analysis.Dominators(s.f)
		}
		access := v.ArrayAccess()
		for len(s.arrays) <= access.Array {
			s.arrays = append(s.arrays, registerArray{})
		}
		array := &s.arrays[access.Array]
		array.length = max(array.length, access.Limit+access.Offset+1)
		if array.home == nil {
			array.home = v.Block
		}
		for !dom.Dominates(array.home, v.Block) || s.loops.Depth(array.home) > 0 {
			array.home = dom.Parent(array.home)
		}
		s.gathers = s.gathers || v.IsIntrinsic(ir.ArrayLoad) && !s.Uniform(access.Index)
	}
	for number := range s.arrays {
		if array := &s.arrays[number]; array.home != nil {
			array.findUnset(number)
		}
	}
}

func (array *registerArray) findUnset(number int) {
	array.unset = make([]bool, array.length)
	for i := range array.unset {
		array.unset[i] = true
	}
	for _, v := range array.home.Instrs {
		if !v.IsArrayAccess() || v.ArrayAccess().Array != number {
			continue
		}
		if v.IsIntrinsic(ir.ArrayLoad) || v.ArrayAccess().Limit > 0 {
			break
		}
		array.unset[v.ArrayAccess().Offset] = false
	}
}

// arrayState is what the generator knows of the arrays at its width.
type arrayState struct {
	// variables has each array's, once its life has begun.
	variables []visa.VarID
	// indirect says that the arrays are few enough never to be spilled, which indexing them needs.
	indirect bool
	// laneBytes has the offset of each channel's dword in a row.
	laneBytes visa.Operand
	// inA0 is the row that a0.0 was set to, when loadedIn had so many instructions.
	inA0     ir.ArrayAccess
	loadedIn *visa.Block
	loadedAt int
}

func (g *generator) rowBytes() int { return 4 * g.k.SIMD }

func (g *generator) beginArrays() {
	total := 0
	for _, array := range g.arrays {
		total += array.length * g.rowBytes()
	}
	// The passes size arrays for the narrowest width. A wider one may have more than can be resident, and then compares.
	// So does code with calls, which may move any variable to scratch.
	// The payload cannot be spilled either, and other instructions need some registers beside the two.
	const workingRegisters = 20
	room := (g.t.GRFCount-workingRegisters)*g.t.GRFBytes - g.payloadBytes()
	indirect := total <= min(3*g.k.MaxResidentBytes()/2, room) && len(g.functions) == 0
	g.array = arrayState{variables: make([]visa.VarID, len(g.arrays)), indirect: indirect}
	if g.gathers && g.array.indirect {
		if g.laneIDs.File == gen.Absent {
			g.loadLaneIDs()
		}
		g.array.laneBytes = g.k.NewLanes("", gen.UW, g.k.SIMD)
		g.unmasked(g.k.SIMD, gen.Shl, g.array.laneBytes, g.laneIDs, visa.Imm(gen.UW, 2))
	}
}

// payloadBytes is the part of the file that a thread's inputs take, once the stage has begun.
func (g *generator) payloadBytes() int {
	if !lean.Build && g.Stage != nil {
		return g.payloadRegisters(g.k.SIMD) * g.t.GRFBytes
	}
	return g.k.CrossThreadAddress + g.k.CrossThreadBytes
}

// endHomeOfArrays begins the arrays that b is the home of, but does not access.
func (g *generator) endHomeOfArrays(b *ir.Block) {
	for number := range g.arrays {
		if g.arrays[number].home == b {
			g.arrayVariable(number)
		}
	}
}

// arrayVariable clears the array the first time, since the allocator needs a write before any loop that carries it.
func (g *generator) arrayVariable(number int) visa.VarID {
	if g.array.variables[number] != 0 {
		return g.array.variables[number]
	}
	array := &g.arrays[number]
	id := g.k.NewVar("array", gen.D, array.length*g.rowBytes())
	g.array.variables[number] = id
	if g.array.indirect {
		g.k.Vars[id].Kind = visa.Resident
	}
	g.scalar = false
	for i, unset := range array.unset {
		if unset {
			g.op(gen.Mov, g.arrayRow(id, i), imm(gen.D, 0))
		}
	}
	return id
}

func (g *generator) arrayRow(id visa.VarID, i int) place {
	return g.spread(visa.Packed(id, gen.D, i*g.rowBytes()))
}

func (g *generator) accessArray(v *ir.Value) {
	access := v.ArrayAccess()
	id := g.arrayVariable(access.Array)
	g.scalar = false
	move := func(in visa.Inst, row place) { g.emit(in, g.places[v.ID], row) }
	if v.IsIntrinsic(ir.ArrayStore) {
		move = func(in visa.Inst, row place) { g.emit(in, row, g.place(v.Args[ir.ArrayValue])) }
	} else {
		g.define(v)
	}
	plain := visa.Inst{Op: gen.Mov}
	switch {
	case access.Limit == 0:
		move(plain, g.arrayRow(id, access.Offset))
	case g.array.indirect && g.Uniform(access.Index):
		move(plain, g.indirectRow(id, access))
	case g.array.indirect && v.IsIntrinsic(ir.ArrayLoad):
		g.gatherRows(g.places[v.ID], id, access)
	default:
		index := g.integer(access.Index, false)
		for i := access.Limit; i >= 0; i-- {
			in := plain
			// The last row takes all larger indexes. A load starts with it, so that it writes every channel.
			if isLast := i == access.Limit; !isLast || v.IsIntrinsic(ir.ArrayStore) {
				cond, flag := gen.CondEQ, g.newFlag()
				if isLast {
					cond = gen.CondGE
				}
				g.compareInto(visa.Inst{Flag: flag}, cond, index, imm(gen.UD, int64(i)))
				in = testedFlag{flag: flag}.predicate(in)
			}
			move(in, g.arrayRow(id, access.Offset+i))
		}
	}
}

// rowOffsets computes the bytes from an array's start to the rows of n channels. It is unmasked, since the hardware
// follows even a disabled channel's address.
func (g *generator) rowOffsets(index visa.Operand, limit, n int) visa.Operand {
	limited, offsets := g.k.NewLanes("", gen.UD, n), g.k.NewLanes("", gen.UW, n)
	g.unmasked(n, gen.Sel, limited, index, visa.Imm(gen.UD, uint64(limit))).Cond = gen.CondLT
	g.unmasked(n, gen.Shl, offsets, limited.Piece(gen.UW, 0), visa.Imm(gen.UW, uint64(bits.Len(uint(g.rowBytes()))-1)))
	return offsets
}

// indirectRow sets a0.0 for a uniform index, unless that still holds from a neighbouring element.
func (g *generator) indirectRow(id visa.VarID, access ir.ArrayAccess) place {
	within := access.Offset % (gen.IndirectReach / g.rowBytes())
	access.Offset -= within
	holds := g.array.inA0 == access && g.array.loadedIn == g.block
	for i := g.array.loadedAt; holds && i < len(g.block.Insts); i++ {
		in := g.block.Insts[i]
		holds = in.Op < gen.OpCount && in.Op.IsALU() && in.Dst.File != gen.Address
	}
	if !holds {
		offset := g.rowOffsets(g.integer(access.Index, false)[0], access.Limit, 1)
		g.unmasked(1, gen.Add, visa.AddressWords(), offset, visa.ByteAddress(id, int32(access.Offset*g.rowBytes())))
	}
	g.array.inA0, g.array.loadedIn, g.array.loadedAt = access, g.block, len(g.block.Insts)
	row := g.arrayRow(id, within)
	for part := range row {
		row[part].File, row[part].Imm = gen.Indirect, uint64(g.t.GRFBytes)
	}
	return row
}

// gatherRows loads from another row in each channel.
func (g *generator) gatherRows(dst place, id visa.VarID, access ir.ArrayAccess) {
	const addressWords = 16 // in a0
	n, index := min(g.width, addressWords), g.integer(access.Index, false)
	for first := 0; first < g.k.SIMD; first += n {
		offsets := g.rowOffsets(g.lanes(index, first), access.Limit, n)
		g.unmasked(n, gen.Add, offsets, offsets, g.array.laneBytes.From(first))
		g.unmasked(n, gen.Add, visa.AddressWords(), offsets, visa.ByteAddress(id, int32(access.Offset*g.rowBytes())))
		each := visa.Operand{File: gen.Indirect, Type: gen.UD, Var: id, Region: gen.Region{V: gen.PerRow, W: 1}}
		to := g.lanes(dst, first).As(gen.UD)
		g.append(visa.Inst{Op: gen.Mov, ExecSize: uint8(n), Channel: uint8(first), Dst: to, Src: [3]visa.Operand{each}})
	}
}
