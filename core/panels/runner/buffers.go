package runner

import (
	"bytes"
	"math"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/texture"
	"github.com/genplay-dev/genplay/core/panels"
)

// A buffer may hold millions of elements. The page gets its first spans, and then only those with a change.
const (
	spanElements = 16
	leadingSpans = 16
	maxSpans     = 128
)

type buffer struct {
	// Param is the index of an argument, or -1 for the program-scope variable or the draw's buffer that is named.
	Param   int    `json:"param"`
	Name    string `json:"name,omitempty"`
	Type    string `json:"type"`
	Count   int    `json:"count"`
	Changed int    `json:"changed"`
	Spans   []span `json:"spans"`
	// Picture is set for an image.
	Picture *picture `json:"picture,omitempty"`
}

type picture struct {
	Width int    `json:"width"`
	RGBA  []byte `json:"rgba"`
}

const maxPictureSide = 512

type span struct {
	Start  int      `json:"start"`
	Values []string `json:"values"`
	// Before has the old value of each element that changed, and "" for the others.
	Before []string `json:"before"`
}

func argumentBuffers(l *launch.Launch, outcome *sim.Outcome) (list []buffer) {
	for i, after := range outcome.Args {
		if after != nil {
			b := compare(after.Type, l.Args[i].Data, after.Data)
			b.Param = i
			if after.Image != nil {
				width, rgba := texture.Picture(launch.Arg{Type: after.Type, Data: after.Data, Image: after.Image}, maxPictureSide)
				b.Picture = &picture{width, rgba}
			}
			list = append(list, b)
		}
	}
	return list
}

func variableBuffers(r *panels.Runnable, outcome *sim.Outcome) (list []buffer) {
	for _, globals := range r.Buffers {
		if globals.Name != program.Globals {
			continue
		}
		for _, symbol := range globals.Symbols {
			t, ok := launch.LookupType(r.VariableTypes[symbol.Name])
			if !ok {
				t = launch.UChar
			}
			part := func(data []byte) []byte { return data[symbol.Offset:][:symbol.Size] }
			b := compare(t, part(outcome.GlobalsBefore), part(outcome.Globals))
			b.Param, b.Name = -1, "@"+symbol.Name
			list = append(list, b)
		}
	}
	return list
}

func compare(t launch.Type, before, after []byte) buffer {
	b := buffer{Type: t.String(), Count: len(after) / t.Size(), Spans: []span{}}
	for start := 0; start < b.Count; start += spanElements {
		end := min(start+spanElements, b.Count)
		same := bytes.Equal(before[start*t.Size():end*t.Size()], after[start*t.Size():end*t.Size()])
		shown := len(b.Spans) < leadingSpans || !same && len(b.Spans) < maxSpans
		s := span{Start: start}
		for i := start; i < end && (shown || !same); i++ {
			old, now := t.Bits(before, i), t.Bits(after, i)
			if old != now {
				b.Changed++
			}
			if shown {
				s.add(t, old, now)
			}
		}
		if shown {
			b.Spans = append(b.Spans, s)
		}
	}
	return b
}

func (s *span) add(t launch.Type, old, now uint64) {
	before := ""
	if old != now {
		before = format(t, old)
	}
	s.Values, s.Before = append(s.Values, format(t, now)), append(s.Before, before)
}

// format writes an element with as few digits as read back to the same bits.
func format(t launch.Type, bits uint64) string {
	switch {
	case t.IsSigned():
		return strconv.FormatInt(t.Int(bits), 10)
	case !t.IsFloat():
		return strconv.FormatUint(bits, 10)
	}
	x, notation := t.Float(bits), byte('g')
	if size := math.Abs(x); 1e-4 <= size && size < 1e9 {
		notation = 'f'
	}
	return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(x, notation, -1, max(32, 8*t.Size())), "+"))
}
