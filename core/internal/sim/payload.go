package sim

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// A thread starts with its payload in registers: a header in r0, then its channels' local IDs, and then the
// cross-thread data, which is the kernel's arguments and the sizes of the launch. Up to Xe-LP hardware loads all
// that. Later GPUs load r0 and at most the local IDs and a little inline data, and the kernel's prologue reads the
// rest from memory. testkit/neo compares both forms with what Intel's driver sends.

// The 32-bit stateless address space holds the payload, and then each thread's scratch.
const (
	payloadBase = 1 << 16
	scratchBase = 1 << 20
	// scratchAlign leaves the low bits of r0.5 for the thread's slot.
	scratchAlign = 1 << 10
)

// payloadSlack registers follow the payload in memory, since a prologue may load a little more than it needs.
const payloadSlack = 4

func alignUp(n, to int) int { return divideUp(n, to) * to }

// bindArguments fills the binding table and the cross-thread data, and lays out local memory.
func (d *dispatch) bindArguments(args []launch.Arg) error {
	for _, binding := range d.kernel.BindingTable {
		if binding.Index < 0 || binding.Index >= len(d.surfaces) || binding.Param < 0 || binding.Param >= len(args) {
			return fmt.Errorf("binding_table_indices ties entry %d to argument %d", binding.Index, binding.Param)
		}
		d.surfaces[binding.Index] = d.argumentBuffer(binding.Param)
	}
	for _, binding := range d.kernel.DataBindings {
		d.surfaces[binding.Index] = d.programBuffer(binding.Buffer)
	}
	d.heap = heap{map[uint32]surface{}, map[uint32]images.Sampler{}}

	for _, field := range d.kernel.Payload {
		if field.Offset < 0 || field.Size < 0 || field.SourceOffset < 0 || field.Param >= len(args) ||
			max(field.Offset, field.Size) > maxPayloadBytes {
			return fmt.Errorf("payload_arguments has a %s of %d bytes at offset %d for argument %d",
				field.Kind, field.Size, field.Offset, field.Param)
		}
	}
	localOffsets, err := d.placeLocalArguments(args)
	if err != nil {
		return err
	}
	for i, field := range d.kernel.Payload {
		value, err := d.fieldValue(field, args, localOffsets)
		if err != nil {
			return err
		}
		end := alignUp(field.Offset+field.Size, 32)
		d.crossThread = append(d.crossThread, make([]byte, max(0, end-len(d.crossThread)))...)
		// The driver keeps one place for each fact about the launch. Of two, as ocloc 22.43 may list, it fills the later.
		hasSameKind := func(a program.Argument) bool { return a.Kind == field.Kind && !a.Bindless }
		isRepeated := field.Param < 0 && !field.Bindless && slices.ContainsFunc(d.kernel.Payload[i+1:], hasSameKind)
		if !isRepeated {
			copy(d.crossThread[field.Offset:][:field.Size], value)
		}
	}
	if d.kernel.CrossThreadStart(d.target)+len(d.crossThread) > d.kernel.GRFCount*d.target.GRFBytes {
		return fmt.Errorf("payload_arguments takes %d bytes, more than the registers hold", len(d.crossThread))
	}
	if d.target.LoadsOwnPayload {
		return d.storePayload()
	}
	return nil
}

// argumentBuffer is the memory of an argument's surface. That of a null pointer is empty.
//
// For a pointer into the middle of a buffer the driver makes a surface of the whole, if the code takes a buffer_offset
// to add. Otherwise the surface starts at the pointer (Kernel::patchBufferOffset in compute-runtime).
func (d *dispatch) argumentBuffer(param int) *launch.Block {
	block := d.arguments.Blocks[param]
	isOffset := func(a program.Argument) bool { return a.Kind == program.BufferOffset && a.Param == param }
	if slices.ContainsFunc(d.kernel.Payload, isOffset) {
		block = d.arguments.Allocation(param)
	}
	return cmp.Or(block, &launch.Block{Name: fmt.Sprintf("argument %d, a null pointer", param)})
}

// programBuffer is the memory of a program-scope buffer's surface, which is empty if the program has no such data.
func (d *dispatch) programBuffer(name string) *launch.Block {
	return cmp.Or(d.buffers[name], &launch.Block{Name: "the " + name + " buffer"})
}

// placeLocalArguments makes the work-group's local memory, and gives the offset that each local argument is passed as.
//
// The driver lays the arguments out from zero in the order of the signature, and makes room for them
// after the kernel's own variables (Kernel::setArgLocal in compute-runtime).
func (d *dispatch) placeLocalArguments(args []launch.Arg) (offsets []int, err error) {
	const defaultAlign = 16
	aligns := make([]int, len(args))
	for _, field := range d.kernel.Payload {
		if field.IsLocalPointer() && field.Param >= 0 {
			aligns[field.Param] = min(cmp.Or(field.LocalAlign, defaultAlign), d.target.LocalBytes)
		}
	}
	own, end := d.kernel.LocalBytes, 0
	if d.kernel.LocalArgumentsFollow {
		own, end = 0, d.kernel.LocalBytes
	}
	offsets = make([]int, len(args))
	for i, align := range aligns {
		if align > 0 {
			offsets[i] = alignUp(end, align)
			end = offsets[i] + args[i].LocalBytes
		}
	}
	if need := own + end; need > d.target.LocalBytes {
		return nil, fmt.Errorf("the launch's args need %d bytes of local memory, and %s has %d",
			need, d.target.Name, d.target.LocalBytes)
	}
	d.local = newArea("local memory", own+end)
	for _, offset := range offsets {
		d.localStarts = append(d.localStarts, own+offset)
	}
	return offsets, nil
}

// fieldValue gives the bytes of one field.
func (d *dispatch) fieldValue(field program.Argument, args []launch.Arg, localOffsets []int) ([]byte, error) {
	address := func(block *launch.Block) []byte {
		if block == nil {
			return nil
		}
		return le.AppendUint64(nil, block.Base)
	}
	if field.Bindless {
		handle, err := d.newHandle(field, args)
		return le.AppendUint32(nil, handle), err
	}
	switch field.Kind {
	case program.GlobalOffset:
		return dwords(d.space.Offset), nil
	case program.LocalSize, program.EnqueuedLocalSize:
		return dwords(d.space.Local), nil
	case program.GlobalSize:
		return dwords(d.space.Global), nil
	case program.GroupCount:
		return dwords(d.space.Groups()), nil
	case program.WorkDimensions:
		return dwords([3]int{d.space.Dimensions}), nil
	case program.ConstantBase:
		return address(d.buffers[program.Constants]), nil
	case program.GlobalBase:
		return address(d.buffers[program.Globals]), nil
	case program.PrintfBuffer:
		return address(d.memory.PrintfBuffer()), nil
	case program.AssertBuffer:
		return address(d.assertBuffer()), nil
	case program.SyncBuffer:
		return address(d.syncBuffer()), nil
	case program.ImplicitArguments:
		buffer, err := d.implicitArguments()
		return address(d.memory.Alloc("the implicit-argument buffer", buffer, 0)), err
	case program.PrivateBase:
		k := d.kernel
		if k.LanePrivateBytes+k.ThreadPrivateBytes == 0 {
			return nil, nil
		}
		d.private = newArea("private memory", (k.LanePrivateBytes*k.SIMD+k.ThreadPrivateBytes)*d.threads)
		d.private.Block = d.memory.Alloc(d.private.Name, d.private.Data, 0)
		return address(d.private.Block), nil
	case program.ArgValue, program.ArgPointer, program.BufferAddress, program.BufferSize, program.BufferOffset:
		if field.Param < 0 {
			return nil, fmt.Errorf("payload_arguments has a %s with no arg_index", field.Kind)
		}
	default:
		if fact, ok := images.FactInInfo(string(field.Kind)); ok {
			return d.factValue(fact, field.Param, args)
		}
		return nil, fmt.Errorf("the payload argument %q is not simulated", field.Kind)
	}
	switch arg := args[field.Param]; {
	case field.Kind == program.ArgValue:
		return arg.Data[min(field.SourceOffset, len(arg.Data)):], nil
	case field.Kind == program.BufferSize:
		return le.AppendUint64(nil, uint64(len(arg.Data))), nil
	case field.Kind == program.BufferOffset && arg.Kind != launch.Buffer:
		return nil, nil
	case field.Kind == program.BufferOffset:
		return le.AppendUint64(nil, d.arguments.Blocks[field.Param].Base-d.arguments.Allocation(field.Param).Base), nil
	case field.Space == program.LocalSpace:
		return le.AppendUint64(nil, uint64(localOffsets[field.Param])), nil
	}
	return address(d.arguments.Blocks[field.Param]), nil
}

func dwords(values [3]int) (data []byte) {
	for _, v := range values {
		data = le.AppendUint32(data, uint32(v))
	}
	return data
}

// inlineBytes is the part of the cross-thread data that hardware puts in registers before a prologue runs.
func (d *dispatch) inlineBytes() int { return min(d.kernel.InlineBytes, len(d.crossThread)) }

func (d *dispatch) crossThreadInMemory() []byte { return d.crossThread[d.inlineBytes():] }

// storePayload lays out what a prologue loads: the cross-thread data, then any local IDs that the driver makes.
// Any implicit arguments come before both.
func (d *dispatch) storePayload() (err error) {
	var implicit []byte
	if d.payloadStartsWithImplicit() {
		implicit, err = d.implicitArguments()
		if err != nil {
			return err
		}
	}
	d.symbols[crossThreadOffsetSymbol] = uint64(len(implicit))
	d.symbols[perThreadOffsetSymbol] = uint64(len(d.crossThreadInMemory()))
	shared := slices.Concat(implicit, d.crossThreadInMemory())
	perThread := alignUp(d.kernel.LocalIDBytes, d.target.GRFBytes)
	if d.walk.byHardware {
		perThread = 0
	}
	d.payload = newArea("the payload", len(shared)+d.threads*perThread+payloadSlack*d.target.GRFBytes)
	d.payload.Base, d.payload.ReadOnly = payloadBase, true
	copy(d.payload.Data, shared)
	for index := range d.threads {
		d.localIDs(index, d.payload.Data[len(shared)+index*perThread:][:perThread])
	}
	return nil
}

// dispatched is the mask of the thread's channels that have a work-item.
func (t *thread) dispatched() uint32 {
	if t.kernel.SIMD == 1 {
		return lowBits(maxChannels) // explicit SIMD: one work-item owns every channel
	}
	return lowBits(min(t.kernel.SIMD, t.space.GroupSize()-t.index*t.kernel.SIMD))
}

// The fields of a kernel's r0. Its first dword leads to the payload in memory, if there is one.
const (
	// r0ThreadByte has the thread's number in its group, by which a prologue finds its local IDs.
	r0ThreadByte = 8
	// r0BarrierByte has the barrier's ID or the group's threads: see barrier.go.
	r0BarrierByte  = 11
	r0ScratchDword = 5
)

// r0GroupDwords have the work-group's x, y and z.
var r0GroupDwords = [3]int{1, 6, 7}

// loadPayload writes what a thread finds in its registers when it starts.
func (t *thread) loadPayload() {
	t.setMasks(t.dispatched(), t.dispatched())
	grf := t.target.GRFBytes
	header := t.define(atGRF, grf)
	clear(header)
	for dimension, dword := range r0GroupDwords {
		le.PutUint32(header[4*dword:], uint32(t.group.id[dimension]))
	}
	le.PutUint32(header[4*r0ScratchDword:], t.scratchPointer())
	header[r0BarrierByte] = byte(t.barrierField())
	localIDBytes := alignUp(t.kernel.LocalIDBytes, grf)
	if !t.target.LoadsOwnPayload {
		t.localIDs(t.index, t.define(atGRF+grf, localIDBytes))
		copy(t.define(atGRF+t.kernel.CrossThreadStart(t.target), len(t.crossThread)), t.crossThread)
		return
	}
	le.PutUint32(header, payloadBase)
	header[r0ThreadByte] = byte(t.index)
	inline := atGRF + grf
	if t.walk.byHardware {
		t.localIDs(t.index, t.define(atGRF+grf, localIDBytes))
		inline += localIDBytes
	}
	copy(t.define(inline, t.inlineBytes()), t.crossThread)
	t.pc = t.entry
}

// scratchPointer is dword 5 of r0.
func (t *thread) scratchPointer() uint32 { return uint32(t.scratch.Base) | uint32(t.slot) }

// placeThread tells a thread its slot, from which code finds its private memory. sr0.0 has the number in pieces,
// around bits that name nothing (GetHWTID in IGC's CShader.cpp).
func (t *thread) placeThread() {
	slot := uint32(t.slot)
	if !t.target.HasLogicalSubslice {
		le.PutUint32(t.regs[atState:], slot&7|slot>>3&3<<4|slot>>5<<t.target.SubsliceBit)
		return
	}
	const unitsInSubslice = 8
	threadsInUnit := uint32(t.target.Modes[0].Threads)
	unit := slot / threadsInUnit
	le.PutUint32(t.regs[atState:], slot%threadsInUnit|unit%unitsInSubslice<<4)
	le.PutUint32(t.regs[atMessage:], unit/unitsInSubslice)
}
