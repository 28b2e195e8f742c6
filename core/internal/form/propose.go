package form

import (
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// sides is the side of a proposed range in one, two and three dimensions: 64 work-items, which are
// several threads at any SIMD width and still few enough to read.
var sides = [...]int{1: 64, 2: 8, 3: 4}

// pictureSide takes the place of that where the result is looked at, not read.
const pictureSide = 32

// outputNames start the names of buffers that are best left zero, so that every result shows as a change.
var outputNames = []string{"out", "dst", "dest", "res"}

// Propose makes a launch that fits a kernel which reads IDs of so many dimensions. Buffers have an
// element for each work-item, and an integer is taken for a length or a row's width.
func Propose(k *program.Kernel, dimensions int) Form {
	for d, size := range k.RequiredGroupSize {
		if size > 1 {
			dimensions = max(dimensions, d+1)
		}
	}
	side := sides[dimensions]
	if dimensions == 2 && slices.ContainsFunc(launch.Signature(k), func(p program.Param) bool { return p.Space == program.ImageSpace }) {
		side = pictureSide
	}
	global, items := make([]string, dimensions), 1
	for d := range global {
		group := max(k.RequiredGroupSize[d], 1)
		size := (side + group - 1) / group * group
		global[d], items = strconv.Itoa(size), items*size
	}
	f := Form{Global: strings.Join(global, " × "), Args: []Argument{}}
	for _, param := range launch.Signature(k) {
		f.Args = append(f.Args, proposeArgument(param, items, global))
	}
	return f
}

func proposeArgument(param program.Param, items int, global []string) Argument {
	t, lanes, known := ElementOf(param.TypeName)
	switch {
	case param.Space == program.ImageSpace:
		return proposeImage(param, global)
	case param.Space == program.SamplerSpace:
		return Argument{Kind: Sampler, Type: "nearest", Values: "clamp_to_edge"}
	case param.Space == program.LocalSpace:
		return Argument{Kind: Local, Count: strconv.Itoa(items * lanes * t.Size())}
	case param.Space != program.ByValue:
		values := "0, 1, ..."
		startsName := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(param.Name), prefix) }
		if slices.ContainsFunc(outputNames, startsName) {
			values = ""
		} else if t.IsFloat() {
			values = "1, 2, ..."
		}
		if lanes == 3 {
			lanes = 4
		}
		return Argument{Buffer, t.String(), strconv.Itoa(items * lanes), values}
	case !known && param.Size%t.Size() != 0:
		t, lanes = launch.UChar, param.Size
	case !known:
		lanes = max(param.Size/t.Size(), 1)
	}
	value := global[0]
	if t.IsFloat() || t.Size() == 1 || lanes > 1 {
		value = "2"
	}
	return Argument{Kind: Value, Type: t.String(), Values: strings.Join(slices.Repeat([]string{value}, lanes), ", ")}
}

// ElementOf takes apart a type such as "float4*". Any other type is treated as ints.
func ElementOf(typeName string) (t launch.Type, lanes int, known bool) {
	vector := strings.TrimPrefix(strings.TrimRight(typeName, "* "), "atomic_")
	scalar := strings.TrimRight(vector, "0123456789")
	if t, known = launch.LookupType(scalar); !known {
		return launch.Int, 1, false
	}
	if lanes, err := strconv.Atoi(vector[len(scalar):]); err == nil && 1 < lanes && lanes <= 64 {
		return t, lanes, true
	}
	return t, 1, true
}
