package draw

import (
	"errors"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/texture"
	"github.com/genplay-dev/genplay/core/report"
)

// Resources is the memory of one draw, which an engine binds.
type Resources struct {
	// Memory holds the blocks of the buffers. An engine may add its own.
	Memory launch.Memory

	draw               *launch.Draw
	constants, buffers []*launch.Block
	textures           []*texture.Mipmap
	runtimeValues      []byte
	// layout is nil unless the shaders are Vulkan's. bound then has the block of each binding that is a buffer.
	layout *report.PipelineLayout
	bound  []*launch.Block
	// boundImages has the storage images, by their places among the bindings.
	boundImages map[int]*texture.Mipmap
	// givenBindings counts those that the caller's draw has. The others were made for its uniforms.
	givenBindings int
}

// Bind gives a draw's buffers their addresses, and makes its textures. Shaders write to copies. layout may be nil.
func Bind(d *launch.Draw, layout *report.PipelineLayout, plan Plan) (*Resources, error) {
	return BindIn(launch.Memory{}, d, layout, plan)
}

// BindIn is Bind with a memory, still empty, that has settings of its own.
func BindIn(memory launch.Memory, d *launch.Draw, layout *report.PipelineLayout, plan Plan) (*Resources, error) {
	r := &Resources{Memory: memory, draw: d, runtimeValues: d.RuntimeValues.Data}
	r.textures = make([]*texture.Mipmap, len(d.Textures))
	r.constants = r.place(d.ConstantBuffers, "constant buffer", true)
	r.buffers = r.place(d.Buffers, "buffer", false)
	for i, t := range d.Textures {
		if t != nil {
			r.textures[i] = texture.NewMipmap(t)
		}
	}
	return r, r.bindLayout(layout, plan)
}

// Draw is the draw, with its textures and samplers by number even if it gave them as bindings.
func (r *Resources) Draw() *launch.Draw { return r.draw }

func (r *Resources) place(args []launch.Arg, kind string, readOnly bool) []*launch.Block {
	blocks := make([]*launch.Block, len(args))
	for i, arg := range args {
		if arg.Kind == launch.Buffer {
			blocks[i] = r.Memory.Alloc(fmt.Sprintf("%s %d", kind, i), slices.Clone(arg.Data), 0)
			blocks[i].ReadOnly = readOnly
		}
	}
	return blocks
}

func numbered[T any](r *Resources, list []*T, n int, key string) (*T, error) {
	if n < 0 || n >= len(list) || list[n] == nil {
		return nil, r.missing(key, n)
	}
	return list[n], nil
}

// ConstantBuffer finds a constant buffer by its number. Reading past its end gives zeros.
func (r *Resources) ConstantBuffer(n int) (*launch.Block, error) {
	return numbered(r, r.constants, n, "constantBuffers")
}

// Buffer finds a writable buffer by its number. An access past its end is a fault.
func (r *Resources) Buffer(n int) (*launch.Block, error) { return numbered(r, r.buffers, n, "buffers") }

// Texture finds a texture by its number.
func (r *Resources) Texture(n int) (*texture.Mipmap, error) {
	return numbered(r, r.textures, n, "textures")
}

// Sampler finds a sampler by its number.
func (r *Resources) Sampler(n int) (*launch.TextureSampler, error) {
	return numbered(r, r.draw.Samplers, n, "samplers")
}

// ReadConstants fills into from an offset of a constant buffer, or of program.RuntimeValues.
// What lies outside is zeros, as on a GPU: a push takes whole registers, whatever the buffer's size.
func (r *Resources) ReadConstants(into []byte, buffer int, offset int64) error {
	data := r.runtimeValues
	if buffer != program.RuntimeValues {
		block, err := r.ConstantBuffer(buffer)
		if err != nil {
			return err
		}
		data = block.Data
	} else if data == nil {
		return errors.New("the shader uses runtimeValues, which the draw does not have")
	}
	clear(into)
	if offset >= 0 && offset < int64(len(data)) {
		copy(into, data[offset:])
	}
	return nil
}

// Buffers gives the contents of the writable buffers, and nil for one that was left out.
func (r *Resources) Buffers() []*launch.Contents {
	if r.layout != nil {
		return nil
	}
	return launch.NewResult(&launch.Launch{Args: r.draw.Buffers}, r.buffers).Args
}
