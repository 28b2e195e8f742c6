package interp

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/graphics"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/sampling"
	"github.com/genplay-dev/genplay/core/internal/texture"
)

// textureCall is the [texture.Operands] of an intrinsic.
type textureCall struct {
	*graphics.Form
	v   *ir.Value
	own []uint32
	// quad has the operands of the quad's first three pixels, if the action needs them.
	quad [3][]uint32
}

// Own gives an operand of the call.
func (c *textureCall) Own(p sampling.Param) uint32 { return c.among(c.own, p) }

// InQuad gives an operand of a neighbour's call.
func (c *textureCall) InQuad(corner int, p sampling.Param) uint32 { return c.among(c.quad[corner], p) }

func (c *textureCall) among(operands []uint32, p sampling.Param) uint32 {
	if i := c.Index(p); i >= 0 {
		return operands[i]
	}
	return 0
}

// number is that of the texture or of the sampler.
func (c *textureCall) number(p sampling.Param) int {
	if handle := graphics.HandleOf(c.Operand(c.v, p)); !handle.Indexed {
		return handle.Number
	}
	return int(c.Own(p))
}

// textureIntrinsic runs an intrinsic that uses a texture or a storage image.
func (it *item) textureIntrinsic(v *ir.Value, out []uint64, own []uint32, quad [3][]uint32) {
	in, call := it.stage, &textureCall{graphics.FormOf(v.Intrinsic()), v, own, quad}
	request := texture.Request{Action: call.Action, Compares: call.Has(sampling.Reference), Operands: call}
	mipmap, err := in.resources.Texture(call.number(sampling.Texture))
	if err == nil && call.Action.UsesSampler() {
		request.Sampler, err = in.resources.Sampler(call.number(sampling.Sampler))
	}
	if in.helper && (err != nil || call.Action >= sampling.Write) { // a helper may compute any index, and changes nothing
		clear(out)
		return
	}
	failOnError(v, err)
	// A storage image that is a cube counts as an array of its faces.
	dim := graphics.HandleOf(call.Operand(v, sampling.Texture)).Dim
	if !dim.Fits(mipmap.Dim) && (call.Action.UsesSampler() || !mipmap.Dim.IsCube()) {
		diag.Fail(v.Pos, "texture %d is a %s, and the address space here is that of a %s",
			call.number(sampling.Texture), mipmap.Dim, dim)
	}

	var pixel texture.Pixel
	switch call.Action {
	case sampling.Write:
		mipmap.Store(mipmap.Position(call), texture.Pixel(own[call.Index(sampling.Red):]))
		return
	case sampling.Read:
		pixel = mipmap.Fetch(mipmap.Position(call), [3]int32{}, 0)
	case sampling.Update:
		pixel = call.update(mipmap)
	default:
		pixel, err = mipmap.Serve(&request)
		failOnError(v, err)
	}
	deliver(v, out, pixel[:]...)
}

// update runs an atomic operation, and gives the pixel as it was.
func (c *textureCall) update(image *texture.Mipmap) texture.Pixel {
	if !image.CanUpdate() {
		diag.Fail(c.v.Pos, "an atomic operation needs an image with one channel of 32 bits")
	}
	position := image.Position(c)
	old, next := image.Fetch(position, [3]int32{}, 0), c.Own(sampling.Red)
	if c.v.IsIntrinsic(ir.TypedCmpXchg) {
		next = old[0]
		if old[0] == c.Own(sampling.Red) {
			next = c.Own(sampling.Green)
		}
	} else if op := graphics.UpdateOf(c.v); op != ir.AtomicXchg {
		next = uint32(atomicReducers[op].apply(ir.I32, uint64(old[0]), uint64(next)))
	}
	image.Store(position, texture.Pixel{next})
	return old
}
