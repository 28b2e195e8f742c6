package sim

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/texture"
)

// imageState is what a driver puts in the surface and sampler states.
type imageState struct {
	// byParam and byIndex find an image by its argument and by its entry in the binding table.
	byParam, byIndex map[int]*texture.Image
	samplers         map[int]images.Sampler
}

func (d *dispatch) bindImages(args []launch.Arg) error {
	state := imageState{map[int]*texture.Image{}, map[int]*texture.Image{}, map[int]images.Sampler{}}
	for _, inline := range d.kernel.InlineSamplers {
		sampler, ok := images.SamplerInInfo(inline.Addressing, inline.Filter, inline.Normalized)
		if !ok {
			return fmt.Errorf("inline_samplers has the unknown modes %q and %q", inline.Addressing, inline.Filter)
		}
		state.samplers[inline.Index] = sampler
	}
	for _, field := range d.kernel.Payload {
		if field.Param < 0 || field.Param >= len(args) {
			continue
		}
		switch arg := args[field.Param]; field.Space {
		case program.SamplerSpace:
			if !field.Bindless {
				state.samplers[field.SamplerIndex] = arg.Sampler
			}
		case program.ImageSpace:
			shape, ok := images.ShapeInInfo(field.ImageType)
			if !ok || arg.Kind != launch.Image || len(arg.Image.Size) != shape.Coordinates() {
				return fmt.Errorf("argument %d has the image_type %q, which is not simulated", field.Param, field.ImageType)
			}
			state.byParam[field.Param] = texture.New(shape, arg, d.arguments.Blocks[field.Param])
		}
	}
	for _, binding := range d.kernel.BindingTable {
		state.byIndex[binding.Index] = state.byParam[binding.Param]
	}
	d.images = state
	return nil
}

// factValue gives a field that describes an image or a sampler.
func (d *dispatch) factValue(fact images.Fact, param int, args []launch.Arg) ([]byte, error) {
	switch image := d.images.byParam[param]; {
	case fact < images.SamplerAddressing && image != nil:
		return le.AppendUint32(nil, image.Fact(fact)), nil
	case fact >= images.SamplerAddressing && param >= 0 && args[param].Kind == launch.Sampler:
		return le.AppendUint32(nil, args[param].Sampler.Fact(fact)), nil
	}
	return nil, fmt.Errorf("payload_arguments has a %s for argument %d, which has none", fact.InfoName(), param)
}

// imageMessage is a sampler or typed message on its way.
type imageMessage struct {
	*thread
	*gen.Request
	image *texture.Image
	// operands is the payload after any header.
	operands payload
}

func (t *thread) openImageMessage(r *gen.Request, p payload) imageMessage {
	m := imageMessage{t, r, t.images.byIndex[int(r.Surface)], p}
	if isBindless(r) {
		m.image = t.bindless.image
		if m.image == nil {
			t.fail(BadAccess, "the bindless handle names a buffer, and the message needs an image")
		}
	}
	if m.image == nil {
		t.fail(BadAccess, "entry %d of the binding table names no image", r.Surface)
	}
	if r.Write && t.recording != nil {
		block := m.image.Block()
		t.recording.beforeWrite(t, block, 0, len(block.Data))
	}
	if r.Header {
		// Such a sampler takes only its own fields from a header, whose other dwords Mesa clears.
		if r.Kind != gen.MsgSample || !t.target.SamplerPointerHasFlags {
			t.checkHeader(p)
		}
		m.operands = p.slice(t.target.GRFBytes, len(p.data)-t.target.GRFBytes)
	}
	return m
}

// operand reads a lane's i-th dword. what names it in a fault.
func (m imageMessage) operand(i, lane int, what string) uint32 {
	return uint32(m.definedValue(m.operands, 4*(i*m.Lanes+lane), 4, what))
}

// position reads the coordinates that the image has, from these operands. One that is not sent is zero.
func (m imageMessage) position(slots [3]int, lane int) (position [3]int32) {
	for i, slot := range slots[:m.image.Shape.Coordinates()] {
		if slot < m.Coordinates {
			position[i] = int32(m.operand(slot, lane, "a coordinate"))
		}
	}
	return position
}

// samplerOperations says where each operation has its coordinates. An image has one level, so that is not read.
var samplerOperations = map[sampling.Op]struct {
	slots [3]int
	loads bool
}{
	sampling.OpSampleZero: {[3]int{0, 1, 2}, false}, sampling.OpSampleLevel: {[3]int{1, 2, 3}, false},
	sampling.OpLoadZero: {[3]int{0, 1, 2}, true}, sampling.OpLoad: {[3]int{0, 1, 3}, true},
}

func (t *thread) sample(o *op, p payload, mask uint32) {
	m := t.openImageMessage(&o.request, p)
	operation, known := samplerOperations[m.Sample]
	if !known && m.Sample != sampling.OpSize || m.HalfInput {
		t.fail(Illegal, "sampler operation %d is not simulated", m.Sample)
	}
	var sampler images.Sampler
	if known && !operation.loads {
		sampler = m.sampler(p)
	}
	wanted := uint8(0xF)
	if m.Header {
		var offsets [3]int32
		wanted, offsets, _ = m.controls(p)
		if offsets != [3]int32{} {
			t.fail(Illegal, "texel offsets are not simulated for a kernel's images")
		}
	}
	for ; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask)
		if m.Sample == sampling.OpSize {
			m.reply(o, lane, m.size(), wanted)
			continue
		}
		position := m.position(operation.slots, lane)
		if operation.loads {
			m.reply(o, lane, m.image.Load(position), wanted)
			continue
		}
		var point [3]float32
		for i, coordinate := range position {
			point[i] = math.Float32frombits(uint32(coordinate))
		}
		m.reply(o, lane, m.image.Sample(sampler, point), wanted)
	}
}

// size is the reply to resinfo: the extent along each coordinate, and last the number of levels.
func (m imageMessage) size() texture.Pixel {
	size := texture.Pixel{3: 1}
	for i := range m.image.Shape.Coordinates() {
		size[i] = m.image.Fact(m.image.Shape.Extent(i))
	}
	return size
}

// controls reads from a sampler message's header which components it wants, its texel offsets, and the component to
// gather.
func (m imageMessage) controls(p payload) (wanted uint8, offsets [3]int32, gathered uint32) {
	control := uint32(m.definedValue(p, 4*gen.SamplerControlDword, 4, "the message header"))
	gathered = control >> gen.SamplerGatherShift
	if gathered > 3 {
		m.fail(Illegal, "the sampler's header has controls that are not simulated: %#x", control)
	}
	wanted = 0xF &^ uint8(control>>gen.SamplerMaskShift)
	if count := bits.OnesCount8(wanted); count != m.Count {
		m.fail(Illegal, "the header asks for %d components, and the reply has room for %d", count, m.Count)
	}
	return wanted, gen.TexelOffsets(control), gathered
}

// reply writes a lane's wanted components one after another, for as long as the reply has room.
func (m imageMessage) reply(o *op, lane int, pixel texture.Pixel, wanted uint8) {
	size := 4
	if m.HalfReturn {
		size = 2
	}
	stride := alignUp(size*m.Lanes, m.target.GRFBytes)
	for at := o.dst.start + lane*size; wanted != 0 && at < o.dst.end; at, wanted = at+stride, wanted&(wanted-1) {
		switch component := pixel[bits.TrailingZeros8(wanted)]; {
		case size == 4:
			le.PutUint32(m.define(at, size), component)
		case m.image.IsInteger():
			le.PutUint16(m.define(at, size), uint16(component))
		default:
			le.PutUint16(m.define(at, size), uint16(launch.Half.FloatBits(float64(math.Float32frombits(component)))))
		}
	}
}

// moveTyped loads or stores a pixel for each lane.
func (t *thread) moveTyped(o *op, p payload, mask uint32) {
	m := t.openImageMessage(&o.request, p)
	if m.Header || m.UpperLanes || m.Atomic != 0 {
		t.fail(Illegal, "a kernel's typed message with a header, for the upper lanes or with an atomic is not simulated")
	}
	for ; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros32(mask)
		position := m.position([3]int{0, 1, 2}, lane)
		if !m.Write {
			m.reply(o, lane, m.image.Load(position), m.Components)
			continue
		}
		if err := m.image.Store(position, m.pixelSent(lane, m.image.Stores)); err != nil {
			t.fail(BadAccess, "%v", err)
		}
	}
}

// pixelSent reads the components of a typed write that the image keeps.
func (m imageMessage) pixelSent(lane int, keeps func(component int) bool) (pixel texture.Pixel) {
	for slot, rest := m.Coordinates, m.Components; rest != 0; slot, rest = slot+1, rest&(rest-1) {
		if component := bits.TrailingZeros8(rest); keeps(component) {
			pixel[component] = m.operand(slot, lane, "a component of the pixel")
		}
	}
	return pixel
}

// moveMedia loads or stores a rectangle of an image's bytes.
func (t *thread) moveMedia(o *op, p payload) {
	m := t.openImageMessage(&o.request, p)
	x, y, width, height := t.mediaRectangle(p)
	pitch := max(4, 1<<bits.Len(uint(width-1)))
	widest := t.target.GRFBytes
	if t.target.HasDataPort {
		widest = gen.MediaWidth
	}
	switch {
	case m.image.Shape != images.Image2D:
		t.fail(BadAccess, "a media block lies in a 2D image, and this is an %s", m.image.Shape)
	case width > widest || pitch*height > min(m.Count, gen.MediaRegisters)*t.target.GRFBytes:
		t.fail(Illegal, "a media block of %d by %d bytes does not fit this message", width, height)
	case m.Write:
		t.checkAlignment(uint64(x|width), 4)
	}
	for row := range height {
		for column := range width {
			if at := row*pitch + column; m.Write {
				m.image.StoreByte(x+column, y+row, byte(t.definedValue(p, t.target.GRFBytes+at, 1, "a byte of the block")))
			} else {
				t.define(o.dst.start+at, 1)[0] = m.image.LoadByte(x+column, y+row)
			}
		}
	}
}

// mediaRectangle reads the header of a media block message. Its sizes are each stored less one.
func (t *thread) mediaRectangle(p payload) (x, y, width, height int) {
	field := func(at, size int) int { return int(int32(t.definedValue(p, at, size, "the message header"))) }
	if t.target.HasDataPort {
		const size = 4 * gen.MediaSizeDword
		return field(0, 4), field(4, 4), field(size, 2) + 1, field(size+gen.MediaHeightShift/8, 2) + 1
	}
	const corner, size = 4 * gen.TypedBlockCornerDword, 4 * gen.TypedBlockSizeDword
	return field(corner, 4), field(corner+4, 4), field(size, 1) + 1, field(size+1, 1) + 1
}
