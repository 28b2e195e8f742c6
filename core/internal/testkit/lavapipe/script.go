package lavapipe

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/report"
)

// vkrun's commands.
const (
	shaderCommand = iota
	bindingCommand
	bufferCommand
	describeBufferCommand
	addressCommand
	pushCommand
	dispatchCommand
	drawCommand
)

// computeStage is a VkShaderStageFlagBits.
const computeStage = 0x20

// descriptorTypes has each kind's VkDescriptorType.
var descriptorTypes = map[report.BindingKind]int{
	report.Sampler: 0, report.CombinedSampler: 1, report.SampledImage: 2, report.StorageImage: 3,
	report.UniformBuffer: 6, report.StorageBuffer: 7,
}

// script is vkrun's input.
type script struct {
	text    []byte
	buffers []buffer
}

// buffer is one that vkrun writes at the end, and the index of the result that it becomes.
type buffer struct{ size, result int }

func (s *script) words(words ...int) {
	for _, word := range words {
		s.text = binary.LittleEndian.AppendUint32(s.text, uint32(word))
	}
}

func (s *script) bytes(data []byte) {
	s.words(len(data))
	s.text = append(s.text, data...)
}

func (s *script) shader(stage int, shader Shader) {
	s.words(shaderCommand, stage)
	s.bytes(shader.Binary)
	s.bytes([]byte(shader.Entry))
	s.words(len(shader.Constants))
	for _, id := range slices.Sorted(maps.Keys(shader.Constants)) {
		s.words(int(id), int(shader.Constants[id]))
	}
}

// buffer adds one, and returns its number.
func (s *script) buffer(data []byte, result int) int {
	s.words(bufferCommand)
	s.bytes(data)
	s.buffers = append(s.buffers, buffer{len(data), result})
	return len(s.buffers) - 1
}

// resources writes the layout, and a draw's bindings and push constants.
func (s *script) resources(layout *report.PipelineLayout, d *launch.Draw) {
	numbers := make([]int, len(d.Bindings))
	for i, given := range d.Bindings {
		if given.Buffer.Kind == launch.Buffer {
			numbers[i] = s.buffer(given.Buffer.Data, i)
		}
	}
	s.words(pushCommand)
	s.bytes(d.PushConstants.Data)
	writeAddresses := func(holder int, addresses []launch.Address) {
		for _, a := range addresses {
			s.words(addressCommand, holder, a.Offset, numbers[a.Of])
		}
	}
	writeAddresses(-1, d.PushAddresses)
	for i, given := range d.Bindings {
		writeAddresses(numbers[i], given.Addresses)
	}
	for _, b := range layout.Bindings {
		if b.Kind == report.PushConstants {
			continue
		}
		s.words(bindingCommand, b.Set, b.Binding, descriptorTypes[b.Kind], b.Count)
		for i, given := range d.Bindings {
			if given.Set == b.Set && given.Binding == b.Binding && given.Buffer.Kind == launch.Buffer {
				s.words(describeBufferCommand, b.Set, b.Binding, given.Element, descriptorTypes[b.Kind], numbers[i])
			}
		}
	}
}

// cut divides vkrun's output among so many results.
func (s *script) cut(output []byte, count int) ([][]byte, error) {
	results := make([][]byte, count)
	for _, b := range s.buffers {
		if len(output) < b.size {
			return nil, fmt.Errorf("vkrun's output lacks %d bytes", b.size-len(output))
		}
		if b.result >= 0 {
			results[b.result] = output[:b.size]
		}
		output = output[b.size:]
	}
	return results, nil
}
