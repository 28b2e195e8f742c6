package paneldata

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// MaxTextBytes bounds a text that is sent for one keystroke.
const MaxTextBytes = 400 << 10

// TiedText is a text that is tied to the source.
type TiedText struct {
	Text string `json:"text"`
	// Origins has the source line of each line of Text, or 0.
	Origins []int32 `json:"origins"`
	// Omitted counts the lines that were cut from the end.
	Omitted int `json:"omitted"`
}

// Capped cuts a text after MaxTextBytes.
func (l TiedText) Capped() TiedText {
	l.Text = strings.TrimSuffix(l.Text, "\n")
	if len(l.Text) > MaxTextBytes {
		end := max(strings.LastIndexByte(l.Text[:MaxTextBytes], '\n'), 0)
		l.Omitted = strings.Count(l.Text[end+1:], "\n") + 1
		// These are copies, so that what is cut can be freed.
		l.Text = strings.Clone(l.Text[:end])
		l.Origins = slices.Clone(l.Origins[:strings.Count(l.Text, "\n")+1])
	}
	return l
}

// Edit is a line of a unified diff, with the lines of the two texts that it stands at, counted from 0.
type Edit struct {
	// Line starts with ' ', '+', '-', or with '@' if it opens a hunk.
	Line          string
	Before, After int
}

// Edits compares two texts whose lines all end in a newline, in time n log n.
func Edits(before, after string) (list []Edit) {
	unified := string(diff.Diff("", []byte(before), "", []byte(after)))
	var at Edit
	for line := range strings.Lines(unified[max(strings.Index(unified, "@@"), 0):]) {
		at.Line = line
		if line[0] == '@' {
			// The form is "@@ -1,3 +1,4 @@".
			words := strings.Fields(line)
			at.Before, at.After = firstLineOf(words[1]), firstLineOf(words[2])
		}
		list = append(list, at)
		if line[0] == ' ' || line[0] == '-' {
			at.Before++
		}
		if line[0] == ' ' || line[0] == '+' {
			at.After++
		}
	}
	return list
}

// firstLineOf reads a range of a unified diff, and counts from 0.
func firstLineOf(span string) int {
	first, _, _ := strings.Cut(span[1:], ",")
	number, _ := strconv.Atoi(first) // the library wrote it
	return max(number-1, 0)
}
