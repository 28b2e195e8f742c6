package form

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
)

var ellipses = strings.NewReplacer("...", " … ", "…", " … ")

// fill makes a buffer of count elements, or of as many as are listed if count is 0. A list is
// repeated, one that ends in "..." goes on in equal steps, and no list means zeros.
func fill(t launch.Type, count int, text string) ([]byte, *Error) {
	list := words(ellipses.Replace(text), "")
	random := len(list) == 1 && strings.EqualFold(list[0], "random")
	goesOn := len(list) > 0 && list[len(list)-1] == "…"
	switch {
	case count == 0 && (random || goesOn || len(list) == 0):
		return nil, errorf("count", "give the number of elements")
	case random:
		return noise(t, count), nil
	case len(list) == 0:
		return make([]byte, count*t.Size()), nil
	case goesOn:
		list = list[:len(list)-1]
	}
	data, err := elements(t, list)
	switch {
	case err != nil || count == 0:
		return data, err
	case len(list) > count:
		return nil, errorf("count", "is %d, but %d values are listed", count, len(list))
	case goesOn:
		return progression(t, count, list, data)
	}
	return slices.Repeat(data, count/len(list)+1)[:count*t.Size()], nil
}

func elements(t launch.Type, list []string) (data []byte, _ *Error) {
	for _, word := range list {
		bits, err := t.Parse(word)
		if err != nil {
			return nil, errorf("values", "%s", err)
		}
		data = t.Append(data, bits)
	}
	return data, nil
}

// progression goes on by the step between the last two elements. Integers wrap around.
func progression(t launch.Type, count int, list []string, data []byte) ([]byte, *Error) {
	last := len(list) - 1
	if last < 1 {
		return nil, errorf("values", `"..." needs two values before it, as in 0, 1, ...`)
	}
	start := t.Bits(data, last)
	step := start - t.Bits(data, last-1)
	// Both have been read once. Steps between the rounded elements would drift from what was typed.
	x, _ := strconv.ParseFloat(list[last], 64)
	previous, _ := strconv.ParseFloat(list[last-1], 64)
	for i := 1; last+i < count; i++ {
		bits := start + uint64(i)*step
		if t.IsFloat() {
			bits = t.FloatBits(x + float64(float64(i)*(x-previous)))
		}
		data = t.Append(data, bits)
	}
	return data, nil
}

// noise is the same in every run, so that a link shows what its sender saw: floats from 0 to 1, or
// integers from 0 to 99.
func noise(t launch.Type, count int) (data []byte) {
	source := rand.NewPCG(1, uint64(t))
	for range count {
		bits := source.Uint64()
		if t.IsFloat() {
			data = t.Append(data, t.FloatBits(float64(bits>>40)/(1<<24)))
		} else {
			data = t.Append(data, bits%100)
		}
	}
	return data
}
