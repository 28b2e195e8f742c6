package runner

// This file finds what each pixel of a picture costs.

import (
	"encoding/binary"
	"math"

	"github.com/genplay-dev/genplay/core/internal/sim"
)

const maxChannels = 32

// pixelCosts listens to a draw. A pixel shader's threads each run to their end before the next one starts.
type pixelCosts struct {
	width, height int
	// own counts, for each pixel, the instructions that ran with its channel on, and paid all those of its threads.
	own, paid []float32

	// places has the pixel of each channel of the thread at hand, or -1. It is nil before the thread's first instruction.
	places []int
	// active has been the execution mask for the last stretch instructions.
	active  uint32
	stretch float32
}

func newPixelCosts(size [2]int) *pixelCosts {
	pixels := size[0] * size[1]
	return &pixelCosts{width: size[0], height: size[1], own: make([]float32, pixels), paid: make([]float32, pixels)}
}

func (c *pixelCosts) Start(*sim.Start) {
	c.places, c.stretch = nil, 0
	clear(c.own)
	clear(c.paid)
}

func (c *pixelCosts) StartGroup([3]int) {
	c.endStretch()
	c.places = nil
}

func (c *pixelCosts) Issue(e *sim.Issue) {
	if c.places == nil {
		c.places = []int{}
		for channel := range maxChannels {
			place := -1
			if p, exists := e.Thread.Pixel(channel); exists && !p.Helper && p.X < c.width && p.Y < c.height {
				place = p.Y*c.width + p.X
			}
			c.places = append(c.places, place)
		}
	}
	if active := e.Thread.Active(); active != c.active {
		c.endStretch()
		c.active = active
	}
	c.stretch++
}

func (c *pixelCosts) endStretch() {
	for channel, place := range c.places {
		if place < 0 {
			continue
		}
		c.paid[place] += c.stretch
		if c.active>>channel&1 != 0 {
			c.own[place] += c.stretch
		}
	}
	c.stretch = 0
}

func (*pixelCosts) Access(*sim.Access) {}
func (*pixelCosts) Sync(*sim.Sync)     {}

// floats gives both counts of each pixel, as a surface holds its channels.
func (c *pixelCosts) floats() []byte {
	c.endStretch()
	data := make([]byte, 0, 8*len(c.own))
	for i, own := range c.own {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(own))
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(c.paid[i]))
	}
	return data
}
