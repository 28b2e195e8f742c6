package texture

import (
	"errors"
	"fmt"
	"math"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/sampling"
)

// Operands gives the bits of a request's parameters, and zero for one that it lacks. Only those that the result
// depends on are asked for, so the others may be undefined.
type Operands interface {
	Own(p sampling.Param) uint32
	// InQuad gives that of another pixel: one of the first three of the quad.
	InQuad(corner int, p sampling.Param) uint32
}

// Request is what one pixel or vertex asks of the sampler.
type Request struct {
	Action sampling.Action
	// Sampler is nil if the action uses none.
	Sampler  *launch.TextureSampler
	Compares bool
	Operands
}

// Serve answers a request to the sampler.
func (m *Mipmap) Serve(r *Request) (Pixel, error) {
	if m.samples > 1 && (r.Action.UsesSampler() || r.Action == sampling.Fetch) {
		return Pixel{}, errors.New("a multisampled texture can only be read one sample at a time")
	}
	switch r.Action {
	case sampling.Gather:
		if m.Dim.Axes() != 2 {
			return Pixel{}, fmt.Errorf("a gather cannot read a %s", m.Dim)
		}
		at := m.lookup(r)
		for i := range sampling.Param(2) {
			const unused = 32 - sampling.GatherOffsetBits
			at.Offset[i] += int32(r.Own(sampling.OffsetU+i)) << unused >> unused
		}
		return m.Gather(r.Sampler, at, int(r.Own(sampling.Component))), nil
	case sampling.Fetch:
		return m.Fetch(m.Position(r), offsets(r), int32(r.Own(sampling.Level))), nil
	case sampling.FetchControl:
		return controlOf(m.Position(r)), nil
	case sampling.FetchSample:
		return m.fetchSample(r)
	case sampling.QueryLevel:
		level := m.levelOfDetail(r)
		return Pixel(launch.Floats(float32(m.levelRead(r.Sampler, level)), level, 0, 0)), nil
	case sampling.QuerySize:
		return m.size(r.Own(sampling.Level)), nil
	case sampling.QuerySamples:
		return Pixel{uint32(m.samples)}, nil
	}
	at := m.lookup(r)
	if len(m.levels) > 1 && r.Sampler.Mip != launch.FirstLevel {
		at.Level = max(m.levelOfDetail(r), float(r, sampling.MinLevel))
	}
	return m.Sample(r.Sampler, at), nil
}

func float(o Operands, p sampling.Param) float32 { return math.Float32frombits(o.Own(p)) }

// vector reads so many floats from first on.
func vector(o Operands, first sampling.Param, count int) (v [4]float32) {
	for i := range count {
		v[i] = float(o, first+sampling.Param(i))
	}
	return v
}

func offsets(o Operands) (offset [3]int32) {
	for i := range offset {
		offset[i] = int32(o.Own(sampling.ShiftU + sampling.Param(i)))
	}
	return offset
}

// Position reads the coordinates of a texel. A cube's face is the third.
func (m *Mipmap) Position(o Operands) (position [3]int32) {
	for i := range min(m.Dim.Coordinates(), len(position)) {
		position[i] = int32(o.Own(sampling.U + sampling.Param(i)))
	}
	return position
}

func (m *Mipmap) lookup(r *Request) Lookup {
	at := Lookup{Point: vector(r, sampling.U, m.Dim.Coordinates()), Offset: offsets(r), Compares: r.Compares}
	if r.Compares {
		at.Reference = float(r, sampling.Reference)
	}
	return at
}

func (m *Mipmap) levelOfDetail(r *Request) float32 {
	moving := m.Dim.Coordinates()
	if m.Dim.IsArray() {
		moving--
	}
	switch r.Action {
	case sampling.SampleExplicit:
		return float(r, sampling.Level)
	case sampling.SampleGradients:
		return m.Level(vector(r, sampling.U, moving), vector(r, sampling.DUDX, moving), vector(r, sampling.DUDY, moving))
	}
	var points [3][4]float32
	for corner := range points {
		for i := range moving {
			points[corner][i] = math.Float32frombits(r.InQuad(corner, sampling.U+sampling.Param(i)))
		}
	}
	return m.QuadLevel(points) + float(r, sampling.Bias)
}

// controlOf stands for the bits that tell where a GPU keeps a pixel's samples. Nothing is compressed here, but code
// must pass the bits on all the same, so they differ from pixel to pixel.
func controlOf(position [3]int32) Pixel {
	const mark = 0xA5C3
	return Pixel{uint32(uint16(position[0])) | uint32(position[1])<<16, uint32(uint16(position[2])) | mark<<16}
}

func (m *Mipmap) fetchSample(r *Request) (Pixel, error) {
	position, sample := m.Position(r), r.Own(sampling.SampleIndex)
	for i, offset := range offsets(r) {
		position[i] += offset
	}
	control := controlOf(m.Position(r))
	if r.Own(sampling.ControlLow) != control[0] || r.Own(sampling.ControlHigh) != control[1] {
		return Pixel{}, errors.New("a sample is fetched without the multisample control of its pixel")
	}
	if layers := max(m.size(0)[2], 1); sample >= uint32(m.samples) || uint32(position[2]) >= layers {
		return Pixel{}, nil
	}
	position[2] = position[2]*int32(m.samples) + int32(sample)
	return m.Fetch(position, [3]int32{}, 0), nil
}
