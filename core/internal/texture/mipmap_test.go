package texture

import (
	"math"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
)

// Level 1 of this texture is 3 and 12, and level 2 is 7.5.
func ramp(t *testing.T, sampler string) (*Mipmap, *launch.TextureSampler) {
	t.Helper()
	l, err := launch.Parse([]byte(`{"draw": {"samplers": [` + sampler + `], "textures": [
		{"type": "float", "image": [4, 2], "channels": "r", "data": [0, 2, 8, 10, 4, 6, 14, 16], "mipmaps": true}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	return NewMipmap(l.Draw.Textures[0]), l.Draw.Samplers[0]
}

func TestSamplingLevels(t *testing.T) {
	second := [4]float32{0.375, 0.25}
	for _, c := range []struct {
		sampler string
		at      Lookup
		want    float32
	}{
		{`{}`, Lookup{Point: second, Level: 0.5}, 2},
		{`{}`, Lookup{Point: second, Level: 0.51}, 3},
		{`{}`, Lookup{Point: second, Level: 99}, 7.5},
		{`{}`, Lookup{Point: second, Level: float32(math.NaN())}, 2},
		{`{"mipFilter": "none"}`, Lookup{Point: second, Level: 2}, 2},
		{`{"mipFilter": "linear"}`, Lookup{Point: second, Level: 0.25}, 2.25},
		{`{"filter": "linear"}`, Lookup{Point: [4]float32{0, 0.25}}, 5},
		{`{}`, Lookup{Point: second, Offset: [3]int32{-2, 1}}, 16},
		{`{}`, Lookup{Point: second, Offset: [3]int32{1}, Level: 1}, 12},
		{`{"addressing": "mirrored_repeat"}`, Lookup{Point: [4]float32{1.125, 0.25}, Offset: [3]int32{1}}, 8},
		{`{"addressing": "clamp_to_edge"}`, Lookup{Point: [4]float32{7, -7}}, 10},
		{`{"addressing": "clamp"}`, Lookup{Point: [4]float32{7, 0.75}}, 0},
	} {
		m, sampler := ramp(t, c.sampler)
		if got := math.Float32frombits(m.Sample(sampler, c.at)[0]); got != c.want {
			t.Errorf("%s at %+v: %v, want %v", c.sampler, c.at, got, c.want)
		}
	}
}

func TestTheLongerStepSetsTheLevel(t *testing.T) {
	m, _ := ramp(t, `{}`)
	if got := m.QuadLevel([3][4]float32{{1, 1}, {1.5, 1}, {1, 5}}); got != 3 {
		t.Errorf("level %v, want 3", got)
	}
}

func TestFetchGivesZerosOutside(t *testing.T) {
	m, _ := ramp(t, `{}`)
	if got := m.Fetch([3]int32{3}, [3]int32{-2}, 1); got != Pixel(launch.Floats(12, 0, 0, 1)) {
		t.Errorf("inside: %v", got)
	}
	for _, level := range []int32{-1, 1, 3} {
		if got := m.Fetch([3]int32{2}, [3]int32{}, level); got != (Pixel{}) {
			t.Errorf("level %d: %v", level, got)
		}
	}
}
