package simt

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sorting"
)

// describeFrames says where privateAddress puts the variables of the kernel and of its functions. Spills
// come before them, and those are known only once registers are allocated.
func (c *compute) describeFrames() {
	offsets, _ := c.placeFrames()
	layout := &program.PrivateLayout{}
	for _, s := range c.WithFunctions() {
		frame := program.Frame{Start: offsets[s.f]}
		if s != c.Shader && s.f.UsesStack() {
			frame = program.Frame{OnStack: true, StackBytes: c.frameBytes(s.f)}
		}
		for v := range s.f.Instructions {
			if v.IsIntrinsic(ir.PrivateAddress) && v.Args[1].Int() > 0 {
				offset, size := int(v.Args[0].Int()), int(v.Args[1].Int())
				frame.Variables = append(frame.Variables, program.Variable{Offset: offset * c.k.SIMD, Size: size})
			}
		}
		sorting.Unstable(frame.Variables, func(a, b program.Variable) int { return a.Offset - b.Offset })
		frame.Variables = slices.Compact(frame.Variables)
		layout.Frames = append(layout.Frames, frame)
	}
	c.info.Private = layout
}
