package stage

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/metadata"
	"github.com/genplay-dev/genplay/core/internal/opt"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// A constant that is pushed is in a register when the thread starts. Any other is pulled, by a
// message that the thread must wait for. The driver's own values are always pushed, at their own
// offsets. After them comes one of two things, each within a limit of registers:
//
//   - the gather map, which packs single dwords from anywhere near the start of the first buffers;
//   - simple push, which copies one whole range from each of up to four buffers.
//
// Take a shader that reads runtime value 1, bytes 8 and 72 of buffer 0, and byte 4 of buffer 1. The runtime values
// take the first register of constants. With 32 bytes to a register, the rest is:
//
//	gather  one register:    cb0.8 cb0.72 cb1.4
//	simple  four registers:  bytes 0 to 95 of buffer 0, then bytes 0 to 31 of buffer 1
//
// The pass lists the loads that could be pushed, gives places to the dwords that fit, and replaces each of those by
// a parameter. Then pull.go merges the loads that remain. IGC's counterpart is PushAnalysis.cpp.

const (
	maxRuntimeValues = 256
	// The gather map reaches so many buffers, and so many bytes of each (IGC's PushAnalysis::processGather).
	gatherBuffers, gatherBytes = 16, 4096
)

// The values of ForcePushConstantMode that do not mean the gather map.
const (
	simpleMode = 1
	pullMode   = 3
)

// location is a dword of a constant buffer, or of the runtime values.
type location struct{ buffer, offset int }

type pusher struct {
	*Shader
	info *metadata.Push
	// at has the place among the pushed constants of each dword that is one.
	at map[location]int
}

// Push turns the constants that fit into parameters. It runs after lower-memory, which has made
// each load dwords at an offset, and records its choices in pushInfo.
func (s *Shader) Push() (changed bool) {
	before := s.f.Edits()
	p := &pusher{Shader: s, info: &s.md.Push, at: map[location]int{}}
	info := p.info
	previous := *info
	info.Inputs = s.inputs
	info.Constants, info.ConstantReg = nil, nil
	info.SimplePushBufferUsed = 0
	info.SimplePushInfoArr = metadata.Default[metadata.Push]().SimplePushInfoArr
	if !s.bound {
		opt.ExpandGEP(s.f)
	}
	loads := p.findLoads()
	p.pushRuntimeValues()
	options := &s.md.CompileOptions
	room := min(s.t.PushRegisters, maxPushed-s.State.InputRegisters(p.t))
	switch {
	case s.State.Kind == program.Compute || !options.PushConstantsEnable || options.ForcePushConstantMode == pullMode:
	case options.ForcePushConstantMode == simpleMode:
		p.pushRanges(loads, room-s.State.ConstantRegisters)
	default:
		p.gather(loads, room)
	}
	s.f.Rewrite(p.replace)
	p.pullBlocks()
	s.updateSignature()
	p.recordUniformity()
	// pushInfo is printed with the module, so a change to it alone counts too.
	return s.f.Edits() > before || !reflect.DeepEqual(previous, *info)
}

// recordUniformity says in pushInfo how each parameter varies.
func (s *Shader) recordUniformity() {
	// The numbers are those of WIDependancy in IGC's WIAnalysis.hpp, where 0 is the same in all threads.
	const sameInThread, random = 2, 6
	dependencies := make([]metadata.ArgDependency, len(s.f.Params))
	for i, argument := range s.State.Arguments {
		if argument.Varying {
			dependencies[i].ArgDependency = random
		} else if argument.Area == program.FixedArea || argument.Area == program.InputArea {
			dependencies[i].ArgDependency = sameInThread
		}
	}
	s.md.Push.PushAnalysisWIInfos = dependencies
}

// pushable gives the first dword that v loads, if it is a load that could be pushed.
func (p *pusher) pushable(v *ir.Value) (location, bool) {
	if v.Type.Scalar() != ir.Float && v.Type.Scalar() != ir.I32 {
		return location{}, false
	}
	if v.IsIntrinsic(ir.RuntimeValue) {
		index := v.Args[0]
		inRange := index.Op == ir.OpConst && index.Imm+uint64(v.Type.Lanes()) <= maxRuntimeValues
		return location{program.RuntimeValues, dword * int(index.Imm)}, inRange
	}
	l, ok := p.pullable(v)
	if !ok {
		l, ok = p.unlowered(v)
	}
	return l, ok && uint32(l.buffer) != p.info.InlineConstantBufferSlot
}

// unlowered is pullable for a load that lower-memory has not seen, so that the pass also works alone.
func (p *pusher) unlowered(v *ir.Value) (location, bool) {
	isRaw := v.IsIntrinsic(ir.RawLoad) && v.Args[1].Op == ir.OpConst && v.Args[len(v.Args)-1].IsInt(0)
	if !isRaw && v.Op != ir.OpLoad || v.Flags.HasAny(ir.Volatile|ir.Atomic) {
		return location{}, false
	}
	base, offset := analysis.SplitOffset(v.Args[0])
	var resource graphics.Resource
	switch {
	case base.Op == ir.OpParam && base.Type.Space == ir.ConstantSpace && int(base.Imm) < len(p.State.Arguments):
		resource = graphics.Resource{Kind: program.ConstantBuffer, Number: p.State.Arguments[base.Imm].Resource.Number}
	case !graphics.IsResource(base.Type):
		return location{}, false
	case isRaw:
		resource, offset = graphics.ResourceOf(v, base), int64(v.Args[1].Imm)
	default:
		if base.Op == ir.OpIntToPtr {
			base = base.Args[0]
		}
		if base.Op != ir.OpConst {
			return location{}, false
		}
		resource, offset = graphics.ResourceOf(v, v.Args[0]), offset+int64(base.Imm)
	}
	return location{resource.Number, int(uint32(offset))}, resource.Kind == program.ConstantBuffer && offset%dword == 0
}

// pullable gives the first dword that v loads, if it loads dwords from a constant place in a constant buffer.
func (p *pusher) pullable(v *ir.Value) (location, bool) {
	isFixedLoad := v.IsIntrinsic(ir.SurfaceLoad) && v.Surface() >= 0 && v.Args[1].Op == ir.OpConst
	if !isFixedLoad || v.Type.Scalar().Bits != 32 || v.Flags.Has(ir.Volatile) {
		return location{}, false
	}
	resource := p.State.Arguments[v.Surface()].Resource
	return location{resource.Number, int(v.Args[1].Imm)}, resource.Kind == program.ConstantBuffer && v.Args[1].Imm%dword == 0
}

// findLoads lists the dwords that are used of each load that could be pushed, in the order of the code.
// Runtime values need no choice, so it gives them their places at once and leaves them out.
func (p *pusher) findLoads() (loads [][]location) {
	users := p.f.Users()
	for v := range p.f.Instructions {
		first, ok := p.pushable(v)
		if !ok {
			continue
		}
		var dwords []location
		for i := range v.Type.Lanes() {
			readsLane := func(user *ir.Value) bool { return user.Op != ir.OpExtractElement || user.Args[1].IsInt(int64(i)) }
			if slices.ContainsFunc(users.Of(v), readsLane) {
				dwords = append(dwords, location{first.buffer, first.offset + i*dword})
			}
		}
		if first.buffer == program.RuntimeValues {
			for _, l := range append(dwords, first) {
				p.at[l] = l.offset
			}
		} else if len(dwords) > 0 {
			loads = append(loads, dwords)
		}
	}
	return loads
}

// pushRuntimeValues sets aside the first registers, up to the last runtime value that is read.
func (p *pusher) pushRuntimeValues() {
	end := 0
	for l := range p.at {
		end = max(end, l.offset+dword)
	}
	if end > 0 {
		p.State.Pushed = []program.PushedRange{{Buffer: program.RuntimeValues, Size: end}}
	}
	if p.md.MinNOSPushConstantSize > maxRuntimeValues {
		diag.Fail(p.f.Pos, "MinNOSPushConstantSize can be at most %d dwords", maxRuntimeValues)
	}
	p.State.ConstantRegisters = p.registersFor(max(end, dword*int(p.md.MinNOSPushConstantSize)))
}

func (s *Shader) registersFor(bytes int) int { return (bytes + s.t.GRFBytes - 1) / s.t.GRFBytes }

// gather serves the loads that come first, and packs their dwords in the order of their addresses.
func (p *pusher) gather(loads [][]location, registers int) {
	state, lanes := &p.State, p.t.NativeWidth()
	// The limit counts values, but gaps among the driver's must not make the registers overflow.
	room := min(registers*lanes-len(p.at), (maxPushed-state.InputRegisters(p.t)-state.ConstantRegisters)*lanes)
	var chosen []location
	for _, dwords := range loads {
		last := dwords[len(dwords)-1]
		dwords = slices.DeleteFunc(dwords, func(l location) bool { return slices.Contains(chosen, l) })
		if last.buffer < gatherBuffers && last.offset < gatherBytes && len(chosen)+len(dwords) <= room {
			chosen = append(chosen, dwords...)
		}
	}
	slices.SortFunc(chosen, func(a, b location) int { return cmp.Or(a.buffer-b.buffer, a.offset-b.offset) })
	for i, l := range chosen {
		p.at[l] = state.ConstantRegisters*p.t.GRFBytes + i*dword
		// State describes the choice twice: as runs of neighbouring dwords, and as the hardware's masked rows.
		if i == 0 || chosen[i-1] != (location{l.buffer, l.offset - dword}) {
			state.Pushed = append(state.Pushed, program.PushedRange{Buffer: l.buffer, Offset: l.offset, At: p.at[l]})
		}
		state.Pushed[len(state.Pushed)-1].Size += dword
		if i == 0 || chosen[i-1].buffer != l.buffer || chosen[i-1].offset/slotBytes != l.offset/slotBytes {
			state.GatherMap = append(state.GatherMap, program.GatherEntry{Buffer: l.buffer, Row: l.offset / slotBytes})
		}
		state.GatherMap[len(state.GatherMap)-1].Mask |= 1 << (l.offset / dword % 4)
	}
	if len(state.GatherMap)%2 != 0 {
		state.GatherMap = append(state.GatherMap, program.GatherEntry{})
	}
	state.ConstantRegisters += p.registersFor(len(chosen) * dword)
}

// pushRanges grows a range over each buffer's loads, and then takes the largest that fit together.
func (p *pusher) pushRanges(loads [][]location, registers int) {
	registerBytes := p.t.GRFBytes
	var ranges []program.PushedRange
	for _, dwords := range loads {
		start, end := dwords[0].offset&^(registerBytes-1), ir.AlignUp(dwords[len(dwords)-1].offset+dword, registerBytes)
		i := slices.IndexFunc(ranges, func(r program.PushedRange) bool { return r.Buffer == dwords[0].buffer })
		if i < 0 {
			i = len(ranges)
			ranges = append(ranges, program.PushedRange{Buffer: dwords[0].buffer, Offset: start})
		}
		r := &ranges[i]
		start, end = min(start, r.Offset), max(end, r.Offset+r.Size)
		if end-start <= registers*registerBytes {
			r.Offset, r.Size = start, end-start
		}
	}
	slices.SortStableFunc(ranges, func(a, b program.PushedRange) int { return b.Size - a.Size })
	info, state := p.info, &p.State
	maxRanges := min(info.MaxNumberOfPushedBuffers, uint32(len(info.SimplePushInfoArr)))
	for _, r := range ranges {
		if r.Size == 0 || r.Size > registers*registerBytes || info.SimplePushBufferUsed == maxRanges {
			continue
		}
		r.At = state.ConstantRegisters * registerBytes
		registers -= r.Size / registerBytes
		for i := 0; i < r.Size; i += dword {
			p.at[location{r.Buffer, r.Offset + i}] = r.At + i
		}
		state.Pushed = append(state.Pushed, r)
		state.ConstantRegisters += r.Size / registerBytes
		record := &info.SimplePushInfoArr[info.SimplePushBufferUsed]
		record.CbIdx, record.Offset, record.Size = uint32(r.Buffer), uint32(r.Offset), uint32(r.Size)
		info.SimplePushBufferUsed++
	}
}

// replace puts a parameter in the place of each dword that is pushed. A load that is left unused goes later.
func (p *pusher) replace(b *ir.Builder, v *ir.Value) *ir.Value {
	load, index := loadedDword(v)
	l, ok := p.pushable(load)
	// A message's vector is used only through its elements, which are replaced one by one.
	isVectorMessage := v.IsIntrinsic(ir.SurfaceLoad) && v.Type.IsVector()
	if !ok || index >= load.Type.Lanes() || isVectorMessage {
		return v
	}
	dwords := make([]location, v.Type.Lanes())
	for i := range dwords {
		dwords[i] = location{l.buffer, l.offset + (index+i)*dword}
		if _, pushed := p.at[dwords[i]]; !pushed {
			return v
		}
	}
	return results(b, v, 0, len(dwords), func(i int) *ir.Value { return p.parameter(dwords[i], v.Type.Scalar()) })
}

// parameter is the one that holds the pushed dword at l.
func (p *pusher) parameter(l location, t *ir.Type) *ir.Value {
	name, count := numbered("runtime", l.offset/dword), len(p.f.Params)
	if l.buffer != program.RuntimeValues {
		name = numbered("cb", l.buffer) + numbered(".", l.offset)
	}
	param := p.param(name, t, program.StageArgument{Area: program.ConstantArea, Offset: p.at[l]})
	if len(p.f.Params) > count {
		p.record(l, int32(count))
	}
	return param
}

// record notes in pushInfo which parameter a dword has become.
func (p *pusher) record(l location, argument int32) {
	info := p.info
	for i := range info.SimplePushBufferUsed {
		if r := &info.SimplePushInfoArr[i]; int(r.CbIdx) == l.buffer {
			r.SimplePushLoads = append(r.SimplePushLoads, metadata.Entry[uint32, int32]{Key: uint32(l.offset), Value: argument})
			return
		}
	}
	if l.buffer == program.RuntimeValues {
		info.ConstantReg = append(info.ConstantReg, metadata.Entry[uint32, int32]{Key: uint32(l.offset / dword), Value: argument})
		return
	}
	where := metadata.ConstantAddress{BufID: uint32(l.buffer), EltID: uint32(l.offset / dword), Size: dword}
	info.Constants = append(info.Constants, metadata.Entry[metadata.ConstantAddress, int32]{Key: where, Value: argument})
}
