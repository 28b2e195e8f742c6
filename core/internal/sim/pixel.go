package sim

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// Four channels of a pixel shader are a quad. A thread starts with every pixel of its quads enabled,
// and the render cache drops those that the triangle does not cover. A SIMD32 payload is two of
// SIMD16, and before Xe2 so are its writes. The layout is the one that Mesa reads in brw_thread_payload.cpp.

const (
	halfChannels = target.HalfPixels
	// The dwords that place four quads have their positions from this one on, and the coverage in the last.
	firstQuadDword, coverageDword = 2, 7
	// triangleList is the topology in the low bits of r0.0.
	triangleList = 4
	// centreOffset is where a pixel's one sample lies, in sixteenths.
	centreOffset = 8
)

func (e *engine) Pixels(triangle *draw.Triangle, quads []draw.Quad) error {
	d := e.stages[program.Pixel]
	each := d.kernel.SIMD / 4
	return e.run(d, batch{
		threads: divideUp(len(quads), each),
		load:    func(t *thread, n int) { t.loadPixels(triangle, quads[n*each:min((n+1)*each, len(quads))]) },
		place: func(n int) string {
			first := &quads[n*each]
			return fmt.Sprintf("the thread that starts at pixel (%d, %d) of triangle %d", first.X, first.Y, triangle.ID)
		},
	})
}

// absentPixel fills the payload for channels that have no quad.
var absentPixel draw.Pixel

func (t *thread) pixel(channel int) *draw.Pixel {
	if channel >= 4*len(t.quads) {
		return &absentPixel
	}
	return &t.quads[channel/4].Pixels[channel%4]
}

// covered has a bit for each channel whose pixel is in the triangle.
func (t *thread) covered() (mask uint32) {
	for channel := range 4 * len(t.quads) {
		if t.pixel(channel).Covered {
			mask |= 1 << channel
		}
	}
	return mask
}

func quadPosition(q *draw.Quad) uint32 { return uint32(q.X | q.Y<<16) }

func (t *thread) loadPixels(triangle *draw.Triangle, quads []draw.Quad) {
	t.quads = quads
	for i := range quads {
		quads[i].Thread = t.group.serial
	}
	active := lowBits(4 * len(quads))
	f, header := t.startPayload(active)
	t.setMasks(active, t.covered())
	le.PutUint32(header, triangleList)
	for half := range divideUp(t.kernel.SIMD, halfChannels) {
		if !t.target.RepeatsPixelHeader {
			f.register()
		} else if half > 0 {
			f.header()
		}
		t.placeQuads(half)
		if triangle.Back {
			t.markBackFace(half)
		}
	}
	for first := 0; first < t.kernel.SIMD; first += halfChannels {
		f.pixelInputs(first, min(t.kernel.SIMD, halfChannels))
	}
	f.constants()
	f.setupData(triangle)
}

// placeQuads writes the positions and the coverage of one half's quads.
func (t *thread) placeQuads(half int) {
	const quads = halfChannels / 4
	dwords := t.regs[atGRF+t.target.QuadsAddress(half):]
	for q := quads * half; q < min(quads*(half+1), len(t.quads)); q++ {
		le.PutUint32(dwords[4*(firstQuadDword+q%quads):], quadPosition(&t.quads[q]))
	}
	le.PutUint32(dwords[4*coverageDword:], t.covered()>>(halfChannels*half)&0xFFFF*0x10001)
}

// markBackFace sets the bit for it, which each half repeats if it lies among the dwords that place the quads.
func (t *thread) markBackFace(half int) {
	at := t.target.FacingBit / 8
	if at >= t.target.QuadsAddress(0) {
		at += half * t.target.GRFBytes
	}
	t.regs[atGRF+at] |= 1 << (t.target.FacingBit % 8)
}

// pixelInputs writes the optional registers for so many channels. With one sample a pixel, its
// centroid and its sample are its centre.
func (f *payloadWriter) pixelInputs(first, channels int) {
	state, lanes := &f.shader.Pixel, f.target.NativeWidth()
	floats := func(first, channels int, value func(*draw.Pixel) float32) {
		f.dwords(channels, func(i int) uint32 { return math.Float32bits(value(f.pixel(first + i))) })
	}
	for kind, wanted := range state.Barycentrics {
		// Each register of the first weight is followed by one of the second.
		for row := 0; wanted && row < 2*channels/lanes; row++ {
			floats(first+row/2*lanes, lanes, func(p *draw.Pixel) float32 {
				if program.Barycentric(kind) >= program.Linear {
					return p.Linear[row%2]
				}
				return p.Perspective[row%2]
			})
		}
	}
	if state.SourceDepth {
		floats(first, channels, func(p *draw.Pixel) float32 { return p.Depth })
	}
	if state.SourceW {
		floats(first, channels, func(p *draw.Pixel) float32 { return p.W })
	}
	if state.SampleOffsets && !f.target.RepeatsPixelHeader {
		fill(f.register(), centreOffset)
	}
	if state.Coverage {
		covered := f.covered() >> first
		f.dwords(channels, func(i int) uint32 { return covered >> i & 1 })
	}
	if state.SampleOffsets && f.target.RepeatsPixelHeader && first == 0 { // one register serves both halves
		fill(f.register(), centreOffset)
	}
}

// setupData writes the plane of each component of the inputs. What lies between planes stays undefined.
func (f *payloadWriter) setupData(triangle *draw.Triangle) {
	start, layout := f.next, f.target.Planes
	for slot, v := range f.shader.Inputs {
		var corners [3]launch.Vec
		for i, vertex := range triangle.Vertices {
			corners[i] = vertex.Read(v)
			if v == program.PrimitiveID {
				corners[i][0] = uint32(triangle.ID)
			}
		}
		for component, c := range corners[0] {
			towards := func(corner int) uint32 {
				return canonical(math.Float32frombits(corners[corner][component]) - math.Float32frombits(c))
			}
			f.next = start + f.target.PlaneOffset(4*slot+component)
			plane := f.bytes(4 * layout.Dwords)
			clear(plane)
			le.PutUint32(plane[4*layout.C:], c)
			le.PutUint32(plane[4*layout.P:], towards(1))
			le.PutUint32(plane[4*layout.Q:], towards(2))
		}
	}
}

// targetData says where the parts of a render-target write start in its payload. One that is absent has -1.
type targetData struct{ mask, colours, depth int }

// targetDataOf lays a write out by the stage's state, as hardware does, and checks its length.
func (t *thread) targetDataOf(r *gen.Request, p payload) targetData {
	state, grf, component := &t.shader.Pixel, t.target.GRFBytes, 4*r.Lanes
	isAsStated := r.SampleMask == state.WritesMask && r.Depth == state.WritesDepth && r.Stencil == state.WritesStencil
	if t.target.TargetExDescListsParts && !isAsStated {
		t.fail(Illegal, "the write's descriptor does not announce the parts that the shader's state asks for")
	}
	start, hasAlpha := 0, r.SourceAlpha
	if r.Header {
		start = gen.TargetHeaderRegisters * grf
		hasAlpha = t.definedValue(p, 0, 4, "the message header")&gen.TargetHasSourceAlpha != 0
	}
	at := start
	part := func(present bool, size int) int {
		if !present {
			return -1
		}
		at += size
		return at - size
	}
	part(hasAlpha, component)
	if r.Replicated {
		component = grf / 4
	}
	var data targetData
	data.mask = part(state.WritesMask, grf)
	data.colours = part(true, 4*component)
	data.depth = part(state.WritesDepth, component)
	part(state.WritesStencil, grf)
	if at != len(p.data) {
		t.fail(Illegal, "the write has %d registers of data, and the shader's state asks for %d", r.Count, (at-start)/grf)
	}
	return data
}

// checkTargetWrite returns the number of the target, or -1 for the null one.
func (t *thread) checkTargetWrite(o *op) int {
	r := &o.request
	bound := t.resourceAt(r.Surface, program.RenderTarget)
	switch {
	case t.quads == nil:
		t.fail(Illegal, "only a pixel shader writes render targets")
	case o.Channel%halfChannels != 0 || r.UpperLanes != (o.Channel == halfChannels):
		t.fail(Illegal, "the write's channels are not those that its descriptor names")
	case o.Options.Has(gen.EOT) && !r.LastTarget:
		t.fail(Illegal, "the write that ends a thread must be marked as the last")
	case r.NullTarget || t.resourceAt(r.Surface, program.NullTarget) != nil:
		return -1
	case bound == nil:
		t.fail(BadAccess, "entry %d of the binding table names no render target", r.Surface)
	}
	return bound.Number
}

// livePixels reads a write's header, which must describe the same quads as the payload did.
func (t *thread) livePixels(o *op, p payload) uint32 {
	t.checkHeader(p)
	position := t.definedValue(p, t.target.GRFBytes+4*firstQuadDword, 4, "the message header")
	if uint32(position) != quadPosition(&t.quads[o.Channel/4]) {
		t.fail(BadAccess, "the message header does not have the positions of these pixels")
	}
	return uint32(t.definedValue(p, 4*gen.TargetLiveDword, 2, "the mask of live pixels"))
}

func (t *thread) writeTarget(o *op, p payload, mask uint32) {
	r := &o.request
	number := t.checkTargetWrite(o)
	data := t.targetDataOf(r, p)
	mask &= t.covered() >> o.Channel
	if mask != 0 && r.Header {
		mask &= t.livePixels(o, p)
	}
	t.raiseDeferred(mask << o.Channel)
	for ; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask)
		if data.mask >= 0 && t.definedValue(p, data.mask+2*lane, 2, "the sample mask")&1 == 0 {
			continue
		}
		fragment := &t.pixel(int(o.Channel) + lane).Fragment
		if data.depth >= 0 {
			fragment.DepthWritten = true
			fragment.OutputDepth = math.Float32frombits(uint32(t.definedValue(p, data.depth+4*lane, 4, "the depth")))
		}
		if number >= 0 {
			fragment.Written |= 1 << number
			fragment.Colors[number] = t.colour(o, p, data.colours, lane)
		}
	}
}

// colour reads a lane's four components, with zero for one that is undefined.
func (t *thread) colour(o *op, p payload, start, lane int) (colour launch.Vec) {
	at, step := start+4*lane, 4*o.request.Lanes
	if o.request.Replicated {
		at, step = start, 4
	}
	var count definedness
	for c := range colour {
		var defined bool
		colour[c], defined = p.dword(at + c*step)
		if defined {
			count.defined++
		} else {
			count.undefined++
		}
	}
	t.checkStored(count, int(o.Channel)+lane)
	return colour
}
