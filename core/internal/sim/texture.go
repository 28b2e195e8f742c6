package sim

import (
	"math"
	"math/bits"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/texture"
)

// textureMessage is a graphics shader's message to the sampler or to a storage image, on its way.
// It is the [texture.Operands] of one lane after another.
type textureMessage struct {
	imageMessage
	// places has the position of each parameter that is sent plus one, and 0 for the others.
	places    [sampling.NumParams]int8
	offsets   [3]int32
	component uint32
	mipmap    *texture.Mipmap

	lane int
	// indeterminate says that the lane has read an undefined parameter.
	indeterminate bool
}

func (t *thread) sampleTexture(o *op, p payload, mask uint32) {
	m := &textureMessage{imageMessage: imageMessage{thread: t, Request: &o.request, operands: p}}
	form := m.Sample.On(t.target)
	if form.Action == 0 || m.HalfReturn || m.HalfInput != m.Sample.TakesWords(t.target) {
		t.fail(Illegal, "sampler operation %d is not simulated in this form", m.Sample)
	}
	m.expect(form.Params[:min(m.Coordinates, len(form.Params))])
	wanted, sampler := uint8(0xF), int(m.Sampler)
	if m.Header {
		wanted, m.offsets, m.component = m.controls(p)
		sampler += t.firstSampler(p)
		m.operands = p.slice(t.target.GRFBytes, len(p.data)-t.target.GRFBytes)
	}
	request := texture.Request{Action: form.Action, Compares: form.Has(sampling.Reference), Operands: m}
	buffer := t.resourceAt(m.Surface, program.ConstantBuffer)
	readsConstants := buffer != nil && form.Action == sampling.Fetch
	isBound := readsConstants || m.bindTexture(o)
	if isBound && form.Action.UsesSampler() {
		var err error
		request.Sampler, err = t.shader.resources.Sampler(sampler)
		isBound = m.isPresent(o, err)
	}
	for ; mask != 0; mask &= mask - 1 {
		m.lane, m.indeterminate = bits.TrailingZeros32(mask), !isBound
		var pixel texture.Pixel
		if readsConstants {
			pixel = m.constants(buffer.Number)
		} else if isBound {
			pixel = m.serve(&request)
		}
		m.answer(o, pixel, wanted)
	}
}

func (m *textureMessage) expect(params []sampling.Param) {
	for i, p := range params {
		m.places[p] = int8(i + 1)
	}
}

// firstSampler reads from a header the sampler that the descriptor counts from.
func (t *thread) firstSampler(header payload) int {
	pointer := t.definedValue(header, 4*gen.SamplerPointerDword, 4, "the message header")
	if !t.target.SamplerPointerHasFlags {
		t.checkHeader(header)
	} else if pointer&gen.SamplerPointerFlags != 0 {
		t.fail(BadAccess, "the message header has the low bits of r0.3, which the sampler takes for flags")
	}
	return int(pointer / gen.SamplerStateBytes)
}

// bindTexture finds the message's texture, and reports whether there is one.
func (m *textureMessage) bindTexture(o *op) bool {
	bound := m.resourceAt(m.Surface, program.Texture)
	if bound == nil {
		m.fail(BadAccess, "entry %d of the binding table names no texture", m.Surface)
	}
	var err error
	m.mipmap, err = m.shader.resources.Texture(bound.Number)
	return m.isPresent(o, err)
}

// isPresent takes the error of a search for a resource. A helper pixel may compute the index of one that the draw
// lacks, so there it is a fault only to use what is read.
func (m *textureMessage) isPresent(o *op, err error) bool {
	if !o.indexed || m.shader.Kind != program.Pixel || m.Write || m.Atomic != 0 {
		m.failIf(err)
	}
	return err == nil
}

// constants reads a constant buffer, which a driver describes to the sampler as four dwords at every byte.
func (m *textureMessage) constants(buffer int) (pixel texture.Pixel) {
	var data [16]byte
	m.failIf(m.shader.resources.ReadConstants(data[:], buffer, int64(int32(m.Own(sampling.U)))))
	for c := range pixel {
		pixel[c] = le.Uint32(data[4*c:])
	}
	return pixel
}

func (m *textureMessage) serve(request *texture.Request) texture.Pixel {
	if m.mipmap.Dim.IsCube() && request.Action.UsesSampler() {
		m.checkCubeMessage(request.Action)
	}
	pixel, err := m.mipmap.Serve(request)
	if !m.indeterminate {
		m.failIf(err)
	}
	return pixel
}

// checkCubeMessage refuses what the sampler cannot do with a cube. Source: Mesa's brw_preprocess_nir.
func (m *textureMessage) checkCubeMessage(action sampling.Action) {
	const tolerance = 1e-3
	var lengths [3]float64
	for i := range lengths {
		lengths[i] = math.Abs(float64(math.Float32frombits(m.Own(sampling.U + sampling.Param(i)))))
	}
	// A direction that cannot be scaled gives zeros, infinities or NaNs.
	longest := slices.Max(lengths[:])
	if !m.indeterminate && longest > 0 && !math.IsInf(longest, 0) && math.Abs(longest-1) > tolerance {
		m.fail(BadAccess, "the longest of a cube map's coordinates must be 1 or -1, and channel %d has %.4g", m.lane, longest)
	}
	if action == sampling.SampleGradients {
		m.fail(Illegal, "the sampler takes no gradients for a cube map")
	}
}

// answer writes the lane's part of the reply.
func (m *textureMessage) answer(o *op, pixel texture.Pixel, wanted uint8) {
	m.reply(o, m.lane, pixel, wanted)
	for at := o.dst.start + 4*m.lane; m.indeterminate && at < o.dst.end; at += 4 * m.Lanes {
		m.forget(at, 4)
	}
}

// sent reads a parameter as the payload has it.
func (m *textureMessage) sent(p sampling.Param, lane int) uint32 {
	position := int(m.places[p]) - 1
	switch {
	case position < 0:
		return 0
	case m.HalfInput:
		word := m.operands.slice(position*m.target.GRFBytes+2*lane, 2)
		m.indeterminate = m.indeterminate || littleEndian(word.undefined) != 0
		return uint32(int16(le.Uint16(word.data)))
	}
	value, defined := m.operands.dword(4 * (position*m.Lanes + lane))
	m.indeterminate = m.indeterminate || !defined
	return value
}

// InQuad reads a neighbour's coordinate, whether or not its channel is enabled.
func (m *textureMessage) InQuad(corner int, p sampling.Param) uint32 {
	return m.sent(p, m.lane&^3+corner)
}

// Own reads a parameter, or takes it out of the header or of another.
func (m *textureMessage) Own(p sampling.Param) uint32 {
	if m.places[p] != 0 {
		return m.sent(p, m.lane)
	}
	whole := func(n uint32) uint32 { return math.Float32bits(float32(n)) }
	const layerMask = 1<<sampling.LayerBits - 1
	switch p {
	case sampling.ShiftU, sampling.ShiftV, sampling.ShiftR:
		return uint32(m.offsets[p-sampling.ShiftU])
	case sampling.Component:
		return m.component
	case sampling.OffsetU, sampling.OffsetV:
		return m.sent(sampling.LevelAndOffsets, m.lane) >> (sampling.GatherOffsetBits * (p - sampling.OffsetU))
	case sampling.ControlLow, sampling.ControlHigh:
		low := sampling.Control0 + 2*(p-sampling.ControlLow)
		return m.sent(low, m.lane)&0xFFFF | m.sent(low+1, m.lane)<<16
	case sampling.MinLevel:
		return m.sent(sampling.MinLevelAndLayer, m.lane) &^ layerMask
	case sampling.R:
		return whole(m.sent(sampling.MinLevelAndLayer, m.lane) & layerMask)
	case sampling.CubeIndex:
		if m.target.PacksArrayIndex {
			return whole((m.sent(sampling.Level, m.lane) | m.sent(sampling.Bias, m.lane)) & (1<<sampling.CubeIndexBits - 1))
		}
	}
	return 0
}

// moveTexels reads, writes or updates a pixel of a storage image for each lane.
func (t *thread) moveTexels(o *op, p payload, mask uint32) {
	m := &textureMessage{imageMessage: imageMessage{thread: t, Request: &o.request, operands: p}}
	if m.Header {
		t.fail(Illegal, "a typed message with a header is not simulated")
	}
	m.expect([]sampling.Param{sampling.U, sampling.V, sampling.R}[:min(m.Coordinates, 3)])
	isBound := m.bindTexture(o)
	if (m.Write || m.Atomic != 0) && t.recording != nil {
		block := m.mipmap.Writable()
		t.recording.beforeWrite(t, block, 0, len(block.Data))
	}
	for ; mask != 0; mask &= mask - 1 {
		m.lane, m.indeterminate = bits.TrailingZeros32(mask), !isBound
		switch {
		case !isBound:
			m.answer(o, texture.Pixel{}, m.Components)
		case m.Write:
			m.mipmap.Store(m.definedPosition(), m.pixelSent(m.lane, m.mipmap.Keeps))
		case m.Atomic != 0:
			m.update(o)
		case m.mipmap.IsNormalized() && !t.target.ReadsNormalizedImages:
			t.fail(Illegal, "on %s a typed read cannot convert normalized integers", t.target.Name)
		default:
			m.answer(o, m.mipmap.Fetch(m.mipmap.Position(m), [3]int32{}, 0), m.Components)
		}
	}
}

func (m *textureMessage) definedPosition() [3]int32 {
	position := m.mipmap.Position(m)
	if m.indeterminate {
		m.fail(Undefined, "a coordinate %s", neverWritten)
	}
	return position
}

func (m *textureMessage) update(o *op) {
	if !m.mipmap.CanUpdate() {
		m.fail(BadAccess, "an atomic operation needs an image with one channel of 32 bits")
	}
	var operands [2]uint64
	for i := range m.Atomic.Operands() {
		operands[i] = uint64(m.operand(m.Coordinates+i, m.lane, "the atomic's operand"))
	}
	position := m.definedPosition()
	old := m.mipmap.Fetch(position, [3]int32{}, 0)
	m.mipmap.Store(position, texture.Pixel{uint32(atomicResult(m.Atomic, 4, uint64(old[0]), operands[0], operands[1]))})
	if m.Return && o.Dst.File == gen.GRF {
		m.answer(o, old, 1)
	}
}
