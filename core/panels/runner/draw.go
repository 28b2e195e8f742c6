package runner

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/draw"
	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/paneldata"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/sim"
	"github.com/genplay-dev/genplay/core/report"
)

// maxPixels bounds the pictures that the page is given.
const maxPixels = 1 << 20

// surface is a render target or the depth buffer.
type surface struct {
	Name  string `json:"name"`
	Width int    `json:"width"`
	// Data has little-endian floats, Channels for each pixel. The bottom row is first, unless TopDown is set.
	Channels int    `json:"channels"`
	Data     []byte `json:"data"`
	TopDown  bool   `json:"topDown,omitempty"`
}

// table is the outputs of a stage that draws no picture.
type table struct {
	Title   string   `json:"title"`
	Columns []string `json:"columns"`
	paged
}

// rows is a table's listing. A row has a name and then its cells, and is made when it is wanted.
type rows struct {
	columns []string
	count   int
	row     func(i int) []string
}

func (r rows) table(title string) table { return table{title, r.columns, keep(r, 0)} }

func (r rows) length() int { return r.count }

func (r rows) fill(p *page) {
	for i := p.Start; i < p.End; i++ {
		p.Rows = append(p.Rows, r.row(i))
	}
}

// appendText writes tab-separated values, under a line that names the columns. No cell holds a tab.
func (r rows) appendText(text []byte, start, end int) []byte {
	if start == 0 {
		text = fmt.Appendln(text, strings.Join(r.columns, "\t"))
	}
	for i := start; i < end; i++ {
		text = fmt.Appendln(text, strings.Join(r.row(i), "\t"))
	}
	return text
}

func checkPictureSize(d *launch.Draw) error {
	if d.Size[0]*d.Size[1] <= maxPixels {
		return nil
	}
	message := fmt.Sprintf("the page draws up to %d pixels; genplay run draws more", maxPixels)
	return &form.Error{Field: "draw.size", Message: message}
}

func runDraw(runnable *paneldata.Runnable, l *launch.Launch, withCosts bool) (*result, error) {
	if err := checkPictureSize(l.Draw); err != nil {
		return nil, err
	}
	l.Kernel = runnable.Kernel
	var options sim.Options
	var costs *pixelCosts
	if withCosts {
		costs = newPixelCosts(l.Draw.Size)
		options.Listeners = []sim.Listener{costs}
	}
	outcome, err := sim.RunDraw(&runnable.Program, l, options)
	fault, faulted := errors.AsType[*sim.Fault](err)
	if err != nil && !faulted {
		return nil, form.Blame(err)
	}
	r := &result{
		Buffers: []buffer{}, Executed: outcome.InstructionsExecuted,
		Surfaces: surfaces(outcome.Result), Tables: tables(outcome.Result),
	}
	if last := outcome.Shaders[len(outcome.Shaders)-1].Kernel; last.Stage.Kind == program.Compute {
		r.SIMD = last.SIMD
	}
	if withCosts {
		r.Costs = costs.floats()
	}
	r.nameOutputs(runnable.Layout, outcome.Shaders[len(outcome.Shaders)-1].Kernel.Name)
	for i, after := range outcome.Buffers {
		if after != nil {
			b := compare(after.Type, l.Draw.Buffers[i].Data, after.Data)
			b.Param, b.Name = -1, "buffer "+strconv.Itoa(i)
			b.Memory = b.Name
			r.Buffers = append(r.Buffers, b)
		}
	}
	for i, after := range outcome.Bindings {
		if given := &l.Draw.Bindings[i]; given.Buffer.Kind == launch.Buffer {
			b := compare(after.Type, given.Buffer.Data, after.Data)
			b.Param, b.Name = -1, bufferLabel(runnable.Layout, given.Name)
			b.Memory = draw.BlockName(given.Name, i)
			if given.Element > 0 {
				b.Name = form.ResourceKey(given.Name, given.Element)
			}
			r.Buffers = append(r.Buffers, b)
		}
	}
	r.Buffers = append(r.Buffers, storageImages(l.Draw, outcome)...)
	r.report(runnable, l, outcome.Shaders, fault)
	return r, nil
}

// bufferLabel names a binding's result as the form names its row.
func bufferLabel(layout *report.PipelineLayout, name string) string {
	if layout == nil {
		return name
	}
	for i := range layout.Bindings {
		if b := &layout.Bindings[i]; launch.BindingName(layout, b) == name {
			return form.BufferLabel(name, b)
		}
	}
	return name
}

func surfaces(r *draw.Result) (list []surface) {
	for i, pixels := range r.Targets {
		data := make([]byte, 0, 16*len(pixels))
		for n := range 4 * len(pixels) {
			data = binary.LittleEndian.AppendUint32(data, pixels[n/4][n%4])
		}
		list = append(list, surface{"target " + strconv.Itoa(i), r.Width, 4, data, r.TopDown})
	}
	if r.Depth != nil {
		var data []byte
		for _, depth := range r.Depth {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(depth))
		}
		list = append(list, surface{"depth", r.Width, 1, data, r.TopDown})
	}
	return list
}

func tables(r *draw.Result) (list []table) {
	var names []string
	var vertices []draw.Emitted
	for i, v := range r.Vertices {
		names = append(names, strconv.Itoa(i))
		vertices = append(vertices, draw.Emitted{Vertex: v})
	}
	if vertices != nil {
		return []table{vertexTable("vertices", "vertex", names, vertices)}
	}
	for run, emitted := range r.Primitives {
		for i := range emitted {
			names = append(names, fmt.Sprintf("%d.%d", run, i))
		}
		vertices = append(vertices, emitted...)
	}
	if r.Primitives != nil {
		return []table{vertexTable("emitted vertices", "run.vertex", names, vertices)}
	}
	if len(r.Patches) > 0 {
		return patchTables(r.Patches)
	}
	return nil
}

// cell writes floats. Integers travel as their bits, and a small one would read as a denormal or a NaN.
func cell(components ...uint32) string {
	const smallInteger = 1 << 22
	texts := make([]string, len(components))
	for i, bits := range components {
		if n := int32(bits); n != 0 && -smallInteger < n && n < smallInteger {
			texts[i] = "#" + strconv.Itoa(int(n))
		} else {
			texts[i] = launch.Float.Format(uint64(bits))
		}
	}
	return strings.Join(texts, " ")
}

func numbered(name string, count int) (names []string) {
	for i := range count {
		names = append(names, name+" "+strconv.Itoa(i))
	}
	return names
}

func cells(attributes []launch.Vec) (list []string) {
	for _, attribute := range attributes {
		list = append(list, cell(attribute[:]...))
	}
	return list
}

type vertexColumn struct {
	name string
	text func(draw.Emitted) string
}

// optionalColumns are shown only if they tell some vertex from one of zeros.
var optionalColumns = []vertexColumn{
	{"clip distances", func(v draw.Emitted) string { return cell(slices.Concat(v.Clip[0][:], v.Clip[1][:])...) }},
	{"layer", func(v draw.Emitted) string { return strconv.Itoa(int(v.Header[1])) }},
	{"viewport", func(v draw.Emitted) string { return strconv.Itoa(int(v.Header[2])) }},
	{"point size", func(v draw.Emitted) string { return cell(v.Header[3]) }},
	{"stream", func(v draw.Emitted) string { return strconv.Itoa(v.Stream) }},
	{"then", whatFollows},
}

func whatFollows(v draw.Emitted) string {
	if v.Cut {
		return "cut"
	}
	return ""
}

func vertexTable(title, rowName string, names []string, vertices []draw.Emitted) table {
	attributes := 0
	for _, v := range vertices {
		attributes = max(attributes, len(v.Attributes))
	}
	columns := append([]string{rowName, "position"}, numbered("attribute", attributes)...)
	var optional []vertexColumn
	for _, column := range optionalColumns {
		zeros := column.text(draw.Emitted{})
		if slices.ContainsFunc(vertices, func(v draw.Emitted) bool { return column.text(v) != zeros }) {
			columns = append(columns, column.name)
			optional = append(optional, column)
		}
	}
	row := func(i int) []string {
		v := vertices[i]
		missing := make([]launch.Vec, attributes-len(v.Attributes))
		row := append([]string{names[i]}, cells(slices.Concat([]launch.Vec{v.Position}, v.Attributes, missing))...)
		for _, column := range optional {
			row = append(row, column.text(v))
		}
		return row
	}
	return rows{columns, len(vertices), row}.table(title)
}

func patchTables(patches []draw.Patch) []table {
	whole := rows{
		columns: append([]string{"patch", "factors"}, numbered("constant", len(patches[0].Constants))...),
		count:   len(patches),
		row: func(id int) []string {
			return append([]string{strconv.Itoa(id), cell(patches[id].Factors[:]...)}, cells(patches[id].Constants)...)
		},
	}
	// A hull shader gives every patch as many.
	each := len(patches[0].Points)
	columns := []string{"patch.point"}
	hasPositions := slices.ContainsFunc(patches, draw.Patch.HasPositions)
	if hasPositions {
		columns = append(columns, "position")
	}
	points := rows{
		columns: append(columns, numbered("attribute", len(patches[0].Points[0].Attributes))...),
		count:   len(patches) * each,
		row: func(i int) []string {
			point, row := patches[i/each].Points[i%each], []string{fmt.Sprintf("%d.%d", i/each, i%each)}
			if hasPositions {
				row = append(row, cell(point.Position[:]...))
			}
			return append(row, cells(point.Attributes)...)
		},
	}
	return []table{whole.table("patches"), points.table("control points")}
}
