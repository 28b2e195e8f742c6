package form

import (
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/images"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/texture"
)

// An image's Type is an element and the channels, as in "unorm8 rgba", and its Count is its size.
// A sampler's Type is its filter, and its Values an addressing mode and perhaps "normalized".

// IntegerImage is the Type to propose for an image that a kernel reads or writes as integers.
const IntegerImage = "int rgba"

const patternValues = "pattern"

const normalizedSuffix = " normalized"

// normalizedElements has the integer that stores each element which is read as a float.
var normalizedElements = map[string]launch.Type{
	"snorm8": launch.Char, "unorm8": launch.UChar, "snorm16": launch.Short, "unorm16": launch.UShort,
}

func (a Argument) isPattern() bool {
	return strings.EqualFold(strings.TrimSpace(a.Values), patternValues)
}

func (a Argument) readImage(room int) (launch.Arg, *Error) {
	element, channels, _ := strings.Cut(a.Type, " ")
	typ, normalized := normalizedElements[element]
	known := normalized
	if !known {
		typ, known = launch.LookupType(element)
	}
	layout := &launch.Layout{Channels: channels, Normalized: normalized}
	if !known || typ.Size() > 4 || layout.Order() == nil {
		return launch.Arg{}, errorf("type", "there is no image format named %.40q", a.Type)
	}
	var err *Error
	layout.Size, err = sizes("count", sizeWords(a.Count, true), 1)
	if err != nil {
		return launch.Arg{}, err
	}
	if n := len(layout.Size); n < 1 || n > 3 {
		return launch.Arg{}, errorf("count", "give the image's size, as in 32 × 32")
	}
	count := len(layout.Order().Holds)
	for _, size := range layout.Size {
		count *= size
		if count > room/typ.Size() {
			return launch.Arg{}, errorf("count", "a launch's buffers and images may hold %d MiB in all", launch.MaxBytes>>20)
		}
	}
	arg := launch.Arg{Kind: launch.Image, Type: typ, Image: layout}
	if a.isPattern() {
		arg.Data = make([]byte, count*typ.Size())
		texture.DrawPattern(arg)
		return arg, nil
	}
	arg.Data, err = fill(typ, count, a.Values, room)
	return arg, err
}

func (a Argument) readSampler() (launch.Arg, *Error) {
	mode, normalized := strings.CutSuffix(a.Values, normalizedSuffix)
	addressing := slices.Index(images.AddressingNames[:], mode)
	filter := slices.Index(images.FilterNames[:], a.Type)
	repeats := addressing >= int(images.Repeat)
	if addressing < 0 || filter < 0 || repeats && !normalized {
		return launch.Arg{}, errorf("values", "there is no sampler that is %.40q and %.40q", a.Type, a.Values)
	}
	sampler := images.NewSampler(images.Addressing(addressing), filter == 1, normalized)
	return launch.Arg{Kind: launch.Sampler, Sampler: sampler}, nil
}

// proposeImage gives each work-item a pixel.
func proposeImage(param program.Param, global []int) Argument {
	const otherSide = 4
	shape, known := images.ShapeInInfo(param.ImageType)
	if !known {
		shape = images.Image2D
	}
	size := slices.Concat(global, []int{otherSide, otherSide})[:shape.Coordinates()]
	arg := Argument{Kind: Image, Type: "float rgba", Count: spellSizes(size)}
	if shape.IsDepth() {
		arg.Type = "float depth"
	}
	if param.Access != images.WriteOnly {
		arg.Values = patternValues
	}
	return arg
}
