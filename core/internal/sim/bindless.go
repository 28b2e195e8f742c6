package sim

import (
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/texture"
)

// A bindless message names its buffer or image by a handle, and not by an entry of the binding table. The driver
// puts a surface state in a heap, and passes its offset there in the cross-thread data. The code copies that to a0,
// as the message's extended descriptor:
//
//	mov (1|M0) a0.0<1>:ud r9.3<0;1,0>:d
//	send.ugm (16|M0) r20 r16 null:0 a0.0 0x24280500 {ExBSO}
//
// A sampler's handle goes in the message's header. See patchBindlessSurfaceStatesInCrossThreadData and
// patchBindlessSamplerStatesInCrossThreadData in compute-runtime.

// surface is what a surface state describes. Its image is nil for a buffer.
type surface struct {
	block *launch.Block
	image *texture.Image
}

// heap holds the bindless states by their handles. No handle is zero, so that code which loses one is caught.
type heap struct {
	surfaces map[uint32]surface
	samplers map[uint32]images.Sampler
}

const (
	// bindlessSamplerBit makes a handle of a header's pointer to sampler states.
	bindlessSamplerBit  = 1
	samplerPointerAlign = 32
)

// handleStep is the lowest bit of a surface's handle. An extended descriptor that has the payload's length keeps that
// below the handle (DataPortBindlessSurfaceExtendedMessageDescriptor in compute-runtime).
func (d *dispatch) handleStep() uint32 {
	if d.target.LengthInExDesc {
		return 1 << 12
	}
	return 1 << 6
}

// newHandle puts the state of a bindless field in the heap.
func (d *dispatch) newHandle(field program.Argument, args []launch.Arg) (uint32, error) {
	switch {
	case field.Kind == program.ConstantBase:
		return d.addSurface(surface{block: d.programBuffer(program.Constants)}), nil
	case field.Kind == program.GlobalBase:
		return d.addSurface(surface{block: d.programBuffer(program.Globals)}), nil
	case field.Kind == program.InlineSamplerHandle:
		hasIndex := func(s program.InlineSampler) bool { return s.Index == field.SamplerIndex }
		if !slices.ContainsFunc(d.kernel.InlineSamplers, hasIndex) {
			return 0, fmt.Errorf("inline_samplers has no sampler_index %d", field.SamplerIndex)
		}
		return d.addSampler(d.images.samplers[field.SamplerIndex]), nil
	case field.Kind != program.ArgPointer || field.Param < 0:
		return 0, fmt.Errorf("the bindless payload argument %q is not simulated", field.Kind)
	case field.Space == program.SamplerSpace:
		return d.addSampler(args[field.Param].Sampler), nil
	}
	return d.addSurface(surface{d.argumentBuffer(field.Param), d.images.byParam[field.Param]}), nil
}

func (d *dispatch) addSurface(s surface) (handle uint32) {
	handle = uint32(len(d.heap.surfaces)+1) * d.handleStep()
	d.heap.surfaces[handle] = s
	return handle
}

func (d *dispatch) addSampler(s images.Sampler) (handle uint32) {
	handle = uint32(len(d.heap.samplers)+1) * samplerPointerAlign
	d.heap.samplers[handle] = s
	return handle
}

func isBindless(r *gen.Request) bool {
	return r.Addressing == gen.BindlessSurface || r.Addressing != gen.BindingTable && r.Surface == gen.Bindless
}

// bindlessSurface finds the surface that a send's extended descriptor names.
func (t *thread) bindlessSurface(o *op) surface {
	handle := o.exDesc &^ (t.handleStep() - 1)
	found, exists := t.heap.surfaces[handle]
	if !exists {
		t.fail(BadAccess, "the bindless handle %#x names no surface", handle)
	}
	return found
}

// sampler finds the sampler of a message, in the sampler table or by the handle in its header.
func (m imageMessage) sampler(p payload) images.Sampler {
	var pointer uint32
	if m.Header {
		pointer = uint32(m.definedValue(p, 4*gen.SamplerPointerDword, 4, "the message header"))
	}
	if pointer&bindlessSamplerBit == 0 {
		sampler, exists := m.images.samplers[int(m.Sampler)]
		if !exists {
			m.fail(BadAccess, "entry %d of the sampler table names no sampler", m.Sampler)
		}
		return sampler
	}
	handle := pointer&^(samplerPointerAlign-1) + uint32(m.Sampler)*gen.SamplerStateBytes
	sampler, exists := m.heap.samplers[handle]
	if !exists {
		m.fail(BadAccess, "the bindless handle %#x names no sampler", handle)
	}
	return sampler
}
