package sim

import (
	"fmt"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// The 32-bit stateless address space holds the payload, and then each thread's scratch.
const (
	payloadBase = 1 << 16
	scratchBase = 1 << 20
	// scratchAlign leaves the low bits of r0.5 for the thread's slot.
	scratchAlign = 1 << 10
)

// barrierID is not zero, so that code which fails to pass it on is caught.
const barrierID = 5

func alignUp(n, to int) int { return divideUp(n, to) * to }

// bindArguments fills the binding table and the cross-thread data, and lays out local memory.
func (d *dispatch) bindArguments(args []launch.Arg) error {
	for _, binding := range d.kernel.BindingTable {
		if binding.Index < 0 || binding.Index >= len(d.surfaces) || binding.Param < 0 || binding.Param >= len(args) {
			return fmt.Errorf("binding_table_indices ties entry %d to argument %d", binding.Index, binding.Param)
		}
		if d.surfaces[binding.Index] = d.arguments[binding.Param]; d.arguments[binding.Param] == nil {
			d.surfaces[binding.Index] = &launch.Block{Name: fmt.Sprintf("argument %d, a null pointer", binding.Param)}
		}
	}

	localBytes := d.kernel.LocalBytes
	for _, field := range d.kernel.Payload {
		if field.Offset < 0 || field.Size < 0 || field.SourceOffset < 0 || field.Param >= len(args) ||
			max(field.Offset, field.Size) > maxPayloadBytes {
			return fmt.Errorf("payload_arguments has a %s of %d bytes at offset %d for argument %d",
				field.Kind, field.Size, field.Offset, field.Param)
		}
		value, err := d.fieldValue(field, args, &localBytes)
		if err != nil {
			return err
		}
		end := alignUp(field.Offset+field.Size, 32)
		d.crossThread = append(d.crossThread, make([]byte, max(0, end-len(d.crossThread)))...)
		copy(d.crossThread[field.Offset:][:field.Size], value)
	}
	if localBytes > d.target.LocalBytes {
		return fmt.Errorf("the launch's args need %d bytes of local memory, and %s has %d", localBytes, d.target.Name, d.target.LocalBytes)
	}
	if d.kernel.CrossThreadStart(d.target)+len(d.crossThread) > d.kernel.GRFCount*d.target.GRFBytes {
		return fmt.Errorf("payload_arguments takes %d bytes, more than the registers hold", len(d.crossThread))
	}
	d.local = newArea("local memory", localBytes)
	if d.target.HasLSC {
		d.storePayload()
	}
	return nil
}

// fieldValue gives the bytes of one field. A local pointer takes its block from localBytes.
func (d *dispatch) fieldValue(field program.Argument, args []launch.Arg, localBytes *int) ([]byte, error) {
	address := func(block *launch.Block) []byte {
		if block == nil {
			return nil
		}
		return le.AppendUint64(nil, block.Base)
	}
	switch field.Kind {
	case program.BufferOffset:
		return nil, nil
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
	case program.PrivateBase:
		k := d.kernel
		d.private = newArea("private memory", (k.LanePrivateBytes*k.SIMD+k.ThreadPrivateBytes)*d.threads)
		d.private.Block = d.memory.Alloc(d.private.Name, d.private.Data, 0)
		return address(d.private.Block), nil
	case program.ArgValue, program.ArgPointer, program.BufferAddress:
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
	case field.Space == program.LocalSpace:
		start := alignUp(*localBytes, min(max(field.LocalAlign, 1), d.target.LocalBytes))
		*localBytes = start + arg.LocalBytes
		return le.AppendUint64(nil, uint64(start)), nil
	}
	return address(d.arguments[field.Param]), nil
}

func dwords(values [3]int) (data []byte) {
	for _, v := range values {
		data = le.AppendUint32(data, uint32(v))
	}
	return data
}

// localIDs gives the local IDs of a group's index-th thread: a word for each channel, one
// dimension after another.
func (d *dispatch) localIDs(index int, into []byte) {
	clear(into)
	simd := d.kernel.SIMD
	row := alignUp(2*simd, d.target.GRFBytes)
	if d.kernel.PackedLocalIDs {
		row = 2
	}
	for channel := range min(simd, d.space.GroupSize()-index*simd) {
		for dimension, id := range d.space.LocalID(index*simd + channel) {
			if at := dimension*row + 2*channel; at+2 <= len(into) {
				le.PutUint16(into[at:], uint16(id))
			}
		}
	}
}

// inlineBytes is the part of the cross-thread data that hardware puts in r1 before a prologue runs.
func (d *dispatch) inlineBytes() int { return min(d.kernel.InlineBytes, len(d.crossThread)) }

func (d *dispatch) crossThreadInMemory() []byte { return d.crossThread[d.inlineBytes():] }

// storePayload lays out what a prologue loads: the cross-thread data, then each thread's local IDs.
func (d *dispatch) storePayload() {
	shared, perThread := d.crossThreadInMemory(), alignUp(d.kernel.LocalIDBytes, d.target.GRFBytes)
	// A prologue loads whole registers, and so may read a little beyond the data.
	d.payload = newArea("the payload", len(shared)+d.threads*perThread+4*d.target.GRFBytes)
	d.payload.Base, d.payload.ReadOnly = payloadBase, true
	copy(d.payload.Data, shared)
	for index := range d.threads {
		d.localIDs(index, d.payload.Data[len(shared)+index*perThread:][:perThread])
	}
}

// loadPayload writes what a thread finds in its registers when it starts.
func (t *thread) loadPayload() {
	active := lowBits(min(t.kernel.SIMD, t.space.GroupSize()-t.index*t.kernel.SIMD))
	if t.kernel.SIMD == 1 {
		active = lowBits(maxChannels) // explicit SIMD: one work-item owns every channel
	}
	t.setMasks(active, active)
	grf := t.target.GRFBytes
	header := t.define(atGRF, grf)
	clear(header)
	for dimension, dword := range [3]int{1, 6, 7} {
		le.PutUint32(header[4*dword:], uint32(t.group.id[dimension]))
	}
	le.PutUint32(header[4*5:], t.scratchPointer())
	if t.target.HasLSC {
		le.PutUint32(header, payloadBase)
		header[8], header[11] = byte(t.index), byte(t.threads)
		copy(t.define(atGRF+grf, t.inlineBytes()), t.crossThread)
		return
	}
	header[11] = barrierID
	t.localIDs(t.index, t.define(atGRF+grf, alignUp(t.kernel.LocalIDBytes, grf)))
	copy(t.define(atGRF+t.kernel.CrossThreadStart(t.target), len(t.crossThread)), t.crossThread)
}

// scratchPointer is dword 5 of r0.
func (t *thread) scratchPointer() uint32 { return uint32(t.scratch.Base) | uint32(t.slot) }

// hardwareID is dword 0 of sr0, which spreads a thread's slot around bits that name nothing.
func (t *thread) hardwareID() uint32 {
	slot := uint32(t.slot)
	return slot&7 | slot>>3&3<<4 | slot>>5<<t.target.SubsliceBit
}
