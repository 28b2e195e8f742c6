package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// recorder writes down all events but issues, which it counts.
type recorder struct {
	issues, divergent int64
	heard             []string
}

func (r *recorder) Start(*Start)         { *r = recorder{} }
func (r *recorder) StartGroup(id [3]int) { r.heard = append(r.heard, fmt.Sprint("group ", id)) }

func (r *recorder) Issue(e *Issue) {
	if e.Step == r.issues {
		r.issues++
	}
	if e.Diverges() {
		r.divergent++
	}
}

func (r *recorder) Access(a *Access) {
	text := fmt.Sprintf("%s %s by %v: %d at %d", []string{"load", "store", "atomic"}[a.Kind],
		[]string{"global", "local"}[a.Space], a.Issue.Thread.LocalID(a.Channel)[0], a.Size, a.Offset)
	if a.Kind != Load {
		text += fmt.Sprintf(", %d to %d", le.Uint32(a.Before), le.Uint32(a.Block.Data[a.Offset:]))
	}
	r.heard = append(r.heard, text)
}

func (r *recorder) Sync(s *Sync) {
	r.heard = append(r.heard, fmt.Sprint([]string{"fence ", "arrive ", "open ", "leave "}[s.Kind], s.Issue.Thread.Index()))
}

func TestListenersHearEveryEventInOrder(t *testing.T) {
	const firstTwo = "cmp (16|M0) (lt)f0.0 null<1>:d r1.0<16;16,1>:uw 2:w\n"
	const seven = "mov (16|M0) r20.0<1>:d 7:w\nmov (16|M0) r22.0<1>:d 8:w\n"
	for _, c := range []struct {
		name, body string
		items      int
		divergent  int64
		want       []string
	}{
		{"dwords take the fast path", load + seven + store, 2, 0, []string{
			"load global by 0: 4 at 0", "load global by 1: 4 at 4",
			"store global by 0: 4 at 0, 100 to 7", "store global by 1: 4 at 4, 101 to 7",
		}},
		{"bytes take the slow one", firstTwo + "(f0.0) send.dc0 (16|M0) r12 r10 null 0x0 0x04210100 {@1,$0}", 16, 0,
			[]string{"load global by 0: 1 at 0", "load global by 1: 1 at 4"}},
		{"a store of x and z", seven + "cmp (16|M0) (eq)f0.0 null<1>:d r1.0<16;16,1>:uw 1:w\n" +
			"(f0.0) send.dc1 (16|M0) null r10 r20 0x100 0x04025A00 {@1,$15}", 16, 0,
			[]string{"store global by 1: 4 at 4, 101 to 7", "store global by 1: 4 at 12, 103 to 8"}},
		{"an atomic increment", "send.dc1 (16|M0) null r10 null 0x0 0x04008500 {@1,$0}", 1, 0,
			[]string{"atomic global by 0: 4 at 0, 100 to 101"}},
		{"local memory", strings.Replace(load, "5E00", "5EFE", 1), 1, 0, []string{"load local by 0: 4 at 0"}},
		{"a barrier", barrier, 32, 0, []string{"arrive 0", "arrive 1", "open 1", "leave 1", "leave 0"}},
		{"a branch that parts one thread of two", firstTwo + "(f0.0) goto (16|M0) J J\nJ:\njoin (16|M0) A\nA:", 32, 1, nil},
	} {
		var r recorder
		outcome, err := Run(assemble(t, target.TGLLP, c.body), oneGroup(c.items), Options{Listeners: []Listener{&r}})
		if err != nil {
			t.Errorf("%s: %v", c.name, err)
			continue
		}
		if want := append([]string{"group [0 0 0]"}, c.want...); !slices.Equal(r.heard, want) {
			t.Errorf("%s: heard %q, want %q", c.name, r.heard, want)
		}
		if r.issues != outcome.InstructionsExecuted || r.divergent != c.divergent {
			t.Errorf("%s: heard %d of %d instructions, and %d divergent branches",
				c.name, r.issues, outcome.InstructionsExecuted, r.divergent)
		}
	}
}

// pixelCounter notes the shaders of a draw, and how often a channel of a write had each pixel.
type pixelCounter struct {
	recorder
	shaders []string
	written map[Pixel]int
}

func (c *pixelCounter) Start(s *Start) {
	c.shaders = append(c.shaders, fmt.Sprint(s.Kernel.Name, " ", s.NextShader))
}

func (c *pixelCounter) Issue(e *Issue) {
	c.recorder.Issue(e)
	for channel := range maxChannels {
		if pixel, exists := e.Thread.Pixel(channel); exists && e.Inst.Op == gen.Sendc && e.Enabled>>channel&1 != 0 {
			c.written[pixel]++
		}
	}
}

func TestListenersHearADrawAndItsPixels(t *testing.T) {
	p, l := handMadeDraw(t, "", "")
	c := pixelCounter{written: map[Pixel]int{}}
	outcome, err := RunDraw(p, l, Options{Listeners: []Listener{&c}})
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"vs false", "ps true"}; !slices.Equal(c.shaders, want) || c.issues != outcome.InstructionsExecuted {
		t.Errorf("heard %q and %d instructions, want %q and %d", c.shaders, c.issues, want, outcome.InstructionsExecuted)
	}
	for at, colour := range outcome.Targets[0] {
		if heard := c.written[Pixel{X: at % 64, Y: at / 64}]; (heard == 1) != (colour != launch.Vec{}) {
			t.Fatalf("pixel %d is %x, and was heard to be written %d times", at, colour, heard)
		}
	}
}
