package draw

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/report"
)

// This file does what a Vulkan driver does with descriptor sets: it puts each binding in the slot that the compiler chose,
// and adds the driver's own values to the push constants.

// bindLayout binds what the shaders of a plan use.
func (r *Resources) bindLayout(layout *report.PipelineLayout, plan Plan) error {
	d := r.draw
	if err := checkNaming(d, layout); err != nil || layout == nil {
		return err
	}
	// The engines find textures and samplers by number, in a copy of the draw.
	byNumber := *d
	r.draw, r.givenBindings = &byNumber, len(d.Bindings)
	d = r.draw
	if err := resolveNames(d, layout); err != nil {
		return err
	}
	r.layout, r.bound = layout, make([]*launch.Block, len(d.Bindings))
	for i, given := range d.Bindings {
		if given.Buffer.Kind == launch.Buffer {
			r.bound[i] = r.Memory.Alloc(fmt.Sprintf("bindings[%d]", i), slices.Clone(given.Buffer.Data), 0)
		}
	}
	for i, given := range d.Bindings {
		if len(given.Addresses) > 0 {
			r.writeAddresses(r.bound[i].Data, given.Addresses)
		}
	}
	r.runtimeValues = append([]byte{}, d.PushConstants.Data...)
	r.writeAddresses(r.runtimeValues, d.PushAddresses)
	for i := range layout.Bindings {
		b := &layout.Bindings[i]
		if !slices.ContainsFunc(plan.Shaders, func(s Shader) bool { return slices.Contains(b.Shaders, s.Name) }) {
			continue
		}
		if err := r.bind(b); err != nil {
			return err
		}
	}
	for _, v := range layout.DriverValues {
		r.writeDriverValue(v)
	}
	put(&r.constants, layout.DriverBuffer, r.Memory.Alloc("the push constants", r.runtimeValues, 0))
	return nil
}

// checkNaming refuses a draw that names its resources in another way than the shaders do.
func checkNaming(d *launch.Draw, layout *report.PipelineLayout) error {
	hasNumbered := len(d.ConstantBuffers)+len(d.Buffers)+len(d.Textures)+len(d.Samplers) > 0 || d.RuntimeValues.Data != nil
	switch {
	case layout != nil && hasNumbered:
		return launch.Errorf("draw", `a shader for Vulkan takes its resources as "bindings" and "pushConstants", `+
			"and not by number")
	case layout == nil && (len(d.Bindings)+len(d.Uniforms) > 0 || d.PushConstants.Data != nil):
		return launch.Errorf("draw", `"bindings", "uniforms" and "pushConstants" are for shaders in GLSL or SPIR-V; `+
			`this one takes "buffers", "constantBuffers", "runtimeValues", "textures" and "samplers"`)
	}
	return nil
}

func put[T any](list *[]*T, slot int, resource *T) {
	*list = append(*list, make([]*T, max(slot+1-len(*list), 0))...)
	(*list)[slot] = resource
}

func (r *Resources) writeAddresses(into []byte, addresses []launch.Address) {
	for _, a := range addresses {
		binary.LittleEndian.PutUint64(into[a.Offset:], r.bound[a.Of].Base)
	}
}

// BlockName is what faults and the debugger call the buffer of a draw's binding i, which has this name in the shader.
func BlockName(name string, i int) string { return fmt.Sprintf("%s in bindings[%d]", name, i) }

// describe names a binding as the shader does.
func describe(b *report.Binding) string {
	name := cmp.Or(b.Name, b.Type)
	if name != "" {
		name = " " + name
	}
	if b.Kind == report.PushConstants {
		return fmt.Sprintf("the %s%s", b.Kind, name)
	}
	return fmt.Sprintf("the %s%s (set %d, binding %d)", b.Kind, name, b.Set, b.Binding)
}

// bind fills the slots of one binding. An array may lack elements, which is a fault only if they are used.
func (r *Resources) bind(b *report.Binding) error {
	if b.Kind == report.PushConstants {
		return r.checkPushConstants(b)
	}
	isFound, isHalf := false, r.isHalfOfPair(b)
	if isHalf && b.Kind == report.Sampler {
		isFound = true
		for element := range b.Count {
			put(&r.draw.Samplers, b.SamplerSlot+element, launch.DefaultSampler())
		}
	}
	for i, given := range r.draw.Bindings {
		if given.Set != b.Set || given.Binding != b.Binding || isHalf && isForOtherHalf(b, &given) {
			continue
		}
		isFound = true
		if problem := r.bindElement(b, i); problem != "" {
			return launch.Errorf(fmt.Sprintf("draw.bindings[%d]", i), "%s %s", describe(b), problem)
		}
	}
	if !isFound {
		return launch.Errorf("draw.bindings", "has nothing for %s", describe(b))
	}
	return nil
}

func (r *Resources) checkPushConstants(b *report.Binding) error {
	switch given := len(r.draw.PushConstants.Data); {
	case given == 0:
		return launch.Errorf("draw.pushConstants", "is missing; %s have %d bytes", describe(b), b.Size)
	case given < b.Size:
		return launch.Errorf("draw.pushConstants", "has %d bytes, and %s have %d", given, describe(b), b.Size)
	}
	return nil
}

// bindElement gives the end of a sentence if the draw's binding i does not suit b.
func (r *Resources) bindElement(b *report.Binding, i int) (problem string) {
	d := r.draw
	given, block := &d.Bindings[i], r.bound[i]
	isBuffer := b.Kind == report.UniformBuffer || b.Kind == report.StorageBuffer
	switch {
	case given.Element >= b.Count:
		return fmt.Sprintf("has no element %d", given.Element)
	case isBuffer && block == nil:
		return `needs a buffer, such as {"type": "float", "count": 64}`
	case isBuffer:
		block.Name = BlockName(launch.BindingName(r.layout, b), i)
		list := &r.buffers
		if b.Kind == report.UniformBuffer {
			list = &r.constants
		}
		put(list, b.Slot+given.Element, block)
		return ""
	case b.Slot >= 0 && given.Texture == nil:
		return `needs a texture, such as {"type": "float", "image": [4, 4], "data": "pattern"}`
	case b.Slot < 0 && given.Sampler == nil:
		return `needs a sampler, such as {"sampler": {"filter": "linear"}}`
	}
	if b.Slot >= 0 {
		if problem := textureMisfit(b.Texture, given.Texture); problem != "" {
			return problem
		}
		put(&d.Textures, b.Slot+given.Element, given.Texture)
		put(&r.textures, b.Slot+given.Element, r.boundTexture(b, i))
	}
	if b.SamplerSlot >= 0 {
		put(&d.Samplers, b.SamplerSlot+given.Element, cmp.Or(given.Sampler, launch.DefaultSampler()))
	}
	return ""
}

func (r *Resources) writeDriverValue(v report.DriverValue) {
	var data []byte
	if v.Kind == report.GroupCount {
		for _, count := range r.draw.Groups {
			data = binary.LittleEndian.AppendUint32(data, uint32(count))
		}
	} else {
		b := &r.layout.Bindings[v.Binding]
		find := r.Buffer
		if b.Kind == report.UniformBuffer {
			find = r.ConstantBuffer
		}
		for element := range b.Count {
			// An element that the draw lacks is empty, and at the null address.
			block, _ := find(b.Slot + element)
			block = cmp.Or(block, &launch.Block{})
			if v.Kind == report.BufferSize {
				data = binary.LittleEndian.AppendUint32(data, uint32(len(block.Data)))
			} else {
				data = binary.LittleEndian.AppendUint64(data, block.Base)
			}
		}
	}
	// The values come in the order of their offsets. A gap between them stands for elements that no draw has.
	r.runtimeValues = append(r.runtimeValues, make([]byte, max(v.Offset-len(r.runtimeValues), 0))...)
	r.runtimeValues = append(r.runtimeValues[:v.Offset], data...)
}

// missing explains that a slot of one of the draw's lists is empty.
func (r *Resources) missing(key string, slot int) error {
	for i := 0; r.layout != nil && i < len(r.layout.Bindings); i++ {
		b := &r.layout.Bindings[i]
		first, list := b.Slot, "textures"
		switch {
		case key == "samplers":
			first, list = b.SamplerSlot, key
		case b.Kind == report.UniformBuffer:
			list = "constantBuffers"
		case b.Kind == report.StorageBuffer:
			list = "buffers"
		}
		if list == key && first >= 0 && first <= slot && slot < first+b.Count {
			return fmt.Errorf("the shader uses element %d of %s, which the draw does not have", slot-first, describe(b))
		}
	}
	if r.layout != nil {
		return errors.New("the shader indexes an array of descriptors beyond its end; one without a length has room for 16")
	}
	return fmt.Errorf("the shader uses %s[%d], which the draw does not have", key, slot)
}

// Bindings gives the contents of each of the draw's bindings, and nil for one that no shader can write.
func (r *Resources) Bindings() []*launch.Contents {
	contents := make([]*launch.Contents, r.givenBindings)
	for i, block := range r.bound[:r.givenBindings] {
		if block != nil {
			contents[i] = &launch.Contents{Type: r.draw.Bindings[i].Buffer.Type, Data: block.Data}
		}
	}
	for i, image := range r.boundImages {
		contents[i] = image.Contents()
	}
	return contents
}
