package runner

import (
	"bytes"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/internal/texture"
)

type buffer struct {
	// Param is the index of an argument, or -1 for the program-scope variable or the draw's buffer that is named.
	Param int    `json:"param"`
	Name  string `json:"name,omitempty"`
	// Member leads to a buffer in a struct, as in ".1.0".
	Member  string `json:"member,omitempty"`
	Type    string `json:"type"`
	Changed int    `json:"changed"`
	// Memory names its block for the debugger, and is empty for a storage image. Its elements have Size bytes, and start
	// at the byte Start there.
	Memory string `json:"memory"`
	Start  int    `json:"start"`
	Size   int    `json:"size"`
	// It is open at its first change.
	paged
	// Picture is set for an image.
	Picture *picture `json:"picture,omitempty"`
}

type picture struct {
	Width int    `json:"width"`
	RGBA  []byte `json:"rgba"`
}

const maxPictureSide = 512

func argumentBuffers(l *launch.Launch, outcome *sim.Outcome) (list []buffer) {
	for i, after := range outcome.Args {
		list = append(list, buffersIn(l.Args[i], after, i, "")...)
	}
	return list
}

// buffersIn lists what an argument holds, or a member of it.
func buffersIn(before launch.Arg, after *launch.Contents, param int, member string) (list []buffer) {
	if after == nil {
		return nil
	}
	if after.Members != nil {
		for i, contents := range after.Members {
			list = append(list, buffersIn(before.Members[i], contents, param, member+"."+strconv.Itoa(i))...)
		}
		return list
	}
	b := compare(after.Type, before.Data, after.Data)
	b.Param, b.Member, b.Memory = param, member, "argument "+strconv.Itoa(param)+member
	if after.Image != nil {
		width, rgba := texture.Picture(launch.Arg{Type: after.Type, Data: after.Data, Image: after.Image}, maxPictureSide)
		b.Picture = &picture{width, rgba}
	}
	return []buffer{b}
}

func variableBuffers(r *paneldata.Runnable, outcome *sim.Outcome) (list []buffer) {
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
			b.Memory, b.Start = "the "+program.Globals+" buffer", symbol.Offset
			list = append(list, b)
		}
	}
	return list
}

// elements is a buffer's listing.
type elements struct {
	t             launch.Type
	before, after []byte
}

func compare(t launch.Type, before, after []byte) buffer {
	e := elements{t, before, after}
	first := e.nextChange(0)
	changed := 0
	for i := first; i < e.length(); i = e.nextChange(i + 1) {
		changed++
	}
	if changed == 0 {
		first = 0
	}
	return buffer{Type: t.String(), Size: t.Size(), Changed: changed, paged: keep(e, first)}
}

func (e elements) length() int { return len(e.after) / e.t.Size() }

// nextChange is the first element from start on that changed, or else the length.
func (e elements) nextChange(start int) int {
	// Whole blocks are much quicker to compare than their bytes.
	const block = 256
	at, end := start*e.t.Size(), e.length()*e.t.Size()
	for at < end && e.before[at] == e.after[at] {
		if at%block == 0 && at+block <= end && bytes.Equal(e.before[at:at+block], e.after[at:at+block]) {
			at += block
		} else {
			at++
		}
	}
	return at / e.t.Size()
}

func (e elements) fill(p *page) {
	for i := p.Start; i < p.End; i++ {
		old := e.t.Bits(e.before, i)
		now := e.t.Bits(e.after, i)
		before := ""
		if old != now {
			before = e.t.Format(old)
		}
		p.Values = append(p.Values, e.t.Format(now))
		p.Before = append(p.Before, before)
	}
	if next := e.nextChange(p.End); next < e.length() {
		p.NextChange = next
	}
}

// appendText writes a column, which the form, a spreadsheet and NumPy all read.
func (e elements) appendText(text []byte, start, end int) []byte {
	for i := start; i < end; i++ {
		text = append(append(text, e.t.Format(e.t.Bits(e.after, i))...), '\n')
	}
	return text
}
