package locate

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/debuginfo"
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
)

// The parser keeps neither the numbers of unnamed values nor debug records, so those are read from the text here.
//
// In IR that was written as such, each value is a variable. In a front end's, a variable is what one line assigns to
// a name of the source: a value that a debug record ties to the name, or one that is stored to its alloca. A name
// with several assignments is several variables, since any one of them may be optimized away, and the others would
// then be passed off as the latest.

// maxVariables keeps the table to what a page can show, and maxLanes a vector.
const maxVariables, maxLanes = 1000, 16

// assignment is a value with the name that it is shown by.
type assignment struct {
	value    *ir.Value
	name     string
	line     int32
	unsigned bool
	// block is where the value is assigned, which may not be where it is computed.
	block *ir.Block
}

// declaration is a variable of the source.
type declaration struct {
	name     string
	line     int32
	unsigned bool
}

// reader has what the text says of a module.
type reader struct {
	module *ir.Module
	lines  []string
	// nodes has the text of each numbered node of metadata.
	nodes map[string]string

	definition, record, field *regexp.Regexp
}

func newReader(text string, m *ir.Module) *reader {
	const (
		local = `%(?:[-\w.$]+|"[^"]*")`
		// Clang gives each variable of OpenCL C its address space. Any other expression is about a part of the variable,
		// or computes it from the value.
		plain = `!DIExpression\((?:DW_OP_constu, \d+, DW_OP_swap, DW_OP_xderef)?\)`
	)
	r := &reader{
		module: m, lines: strings.Split(text, "\n"), nodes: map[string]string{},
		definition: regexp.MustCompile(`^\s*(` + local + `)\s*=`),
		// Up to LLVM 18 a record is a call.
		record: regexp.MustCompile(`dbg[_.](value|declare)\([^%]*(` + local + `), (?:metadata )?(!\d+), (?:metadata )?` + plain),
		field:  regexp.MustCompile(`(\w+): ("[^"]*"|[^,)]+)`),
	}
	for _, line := range r.lines {
		if number, node, isNode := strings.Cut(line, " = "); isNode && strings.HasPrefix(number, "!") {
			r.nodes[number] = node
		}
	}
	return r
}

// nameOf is the name that a value has in the text, or "".
func (r *reader) nameOf(v *ir.Value) string {
	if !v.Pos.Known() || int(v.Pos.Line) > len(r.lines) {
		return ""
	}
	if match := r.definition.FindStringSubmatch(r.lines[v.Pos.Line-1]); match != nil {
		return match[1]
	}
	return ""
}

// sourceLine is 0 for what has none in the main file.
func (r *reader) sourceLine(v *ir.Value) int32 {
	if origin := r.module.Origins[v.Pos.Line]; origin.File == r.module.MainFile {
		return int32(origin.Line)
	}
	return 0
}

// firstLine is that of a block's phis, which have none of their own.
func (r *reader) firstLine(b *ir.Block) int32 {
	for _, v := range b.Instrs {
		if line := r.sourceLine(v); line > 0 {
			return line
		}
	}
	return 0
}

func (r *reader) fields(node string) map[string]string {
	fields := map[string]string{}
	for _, match := range r.field.FindAllStringSubmatch(r.nodes[node], -1) {
		fields[match[1]] = strings.Trim(match[2], `"`)
	}
	return fields
}

// declared gives false for a variable of a header.
func (r *reader) declared(node string) (d declaration, inMainFile bool) {
	fields := r.fields(node)
	line, _ := strconv.Atoi(fields["line"])
	d = declaration{name: fields["name"], line: int32(line)}
	// A typedef, a qualifier and a vector each lead to another type.
	typ := r.fields(fields["type"])
	for range diag.MaxNesting {
		if typ["baseType"] == "" {
			break
		}
		typ = r.fields(typ["baseType"])
	}
	d.unsigned = strings.HasPrefix(typ["encoding"], "DW_ATE_unsigned")
	return d, d.name != "" && r.fields(fields["file"])["filename"] == r.module.MainFile
}

// irValues lists those of a function under their own names.
func (r *reader) irValues(f *ir.Func, lineOf func(*ir.Value) int32) (list []assignment) {
	for v := range f.Instructions {
		if name, line := r.nameOf(v), lineOf(v); name != "" && line > 0 {
			list = append(list, assignment{value: v, name: name, line: line, block: v.Block})
		}
	}
	return list
}

// sourceAssignments lists those of a function.
func (r *reader) sourceAssignments(f *ir.Func) (list []assignment) {
	values, allocas := map[string]*ir.Value{}, map[*ir.Value]declaration{}
	blocks, lastLine := map[int32]*ir.Block{}, f.Pos.Line
	for v := range f.Instructions {
		values[r.nameOf(v)], blocks[v.Pos.Line] = v, v.Block
		lastLine = max(lastLine, v.Pos.Line)
		// Where there are no records, a front end names its allocas after the source's variables.
		if v.Op == ir.OpAlloca && v.Name != "" && len(r.module.Origins) > 0 {
			allocas[v] = declaration{name: v.Name}
		}
	}
	hasRecords := false
	// A record belongs to the block of the next instruction, so the lines are read from the last.
	var block *ir.Block
	for line := min(lastLine, int32(len(r.lines))); line >= max(f.Pos.Line, 1); line-- {
		block = cmp.Or(blocks[line], block)
		match := r.record.FindStringSubmatch(r.lines[line-1])
		if match == nil {
			continue
		}
		if !hasRecords {
			hasRecords = true
			clear(allocas)
		}
		v := values[match[2]]
		switch d, inMainFile := r.declared(match[3]); {
		case v == nil || !inMainFile:
		case match[1] == "declare":
			allocas[v] = d
		case block == v.Block:
			list = append(list, assignment{v, d.name, cmp.Or(r.sourceLine(v), r.firstLine(block), d.line), d.unsigned, block})
		default:
			// The value is another variable's, as in "if (x > best) best = x", or the front end has hoisted it.
			list = append(list, assignment{v, d.name, max(r.firstLine(block), d.line), d.unsigned, block})
		}
	}
	slices.Reverse(list)
	for v := range f.Instructions {
		if v.Op != ir.OpStore || v.Args[0].Block == nil || r.sourceLine(v) == 0 {
			continue
		}
		// A store to the first element of an array, or to a part of a union, is not one to the variable.
		stored, address := v.Args[0], v.Args[1]
		if d, isVariable := allocas[address]; isVariable && address.Op == ir.OpAlloca && address.ElemType() == stored.Type {
			list = append(list, assignment{stored, d.name, r.sourceLine(v), d.unsigned, v.Block})
		}
	}
	return list
}

// typeName is that of a launch's numbers, or "" for what is not shown, such as a pointer.
func typeName(t *ir.Type, unsigned bool) string {
	switch t {
	case ir.I1:
		return "bool"
	case ir.Half:
		return "half"
	case ir.Float:
		return "float"
	case ir.Double:
		return "double"
	}
	name := map[*ir.Type]string{ir.I8: "char", ir.I16: "short", ir.I32: "int", ir.I64: "long"}[t]
	if unsigned && name != "" {
		return "u" + name
	}
	return name
}

func laneName(name string, lane, lanes int) string {
	switch {
	case lanes == 1:
		return name
	case lanes <= 4:
		return name + "." + "xyzw"[lane:lane+1]
	}
	return name + "[" + strconv.Itoa(lane) + "]"
}

// findVariables must see the module as it was parsed.
func (l *locator) findVariables(u *pipeline.Unit) {
	l.variables = []debuginfo.Variable{}
	r := newReader(l.text, u.Module)
	kernels := slices.DeleteFunc(u.ChannelKernels(), func(f *ir.Func) bool { return f.Name != u.Kernel })
	var ofSource, ofIR []assignment
	for _, f := range analysis.Calls(u.Module).Reachable(kernels...) {
		l.findHeads(f)
		if l.hasFrontEnd {
			ofSource = append(ofSource, r.sourceAssignments(f)...)
			ofIR = append(ofIR, r.irValues(f, r.sourceLine)...)
		} else {
			ofIR = append(ofIR, r.irValues(f, func(v *ir.Value) int32 { return v.Pos.Line })...)
		}
	}
	if len(ofSource) == 0 {
		ofSource = ofIR
	}
	slices.SortStableFunc(ofSource, func(a, b assignment) int { return cmp.Compare(a.line, b.line) })
	numbers, firstValues := map[debuginfo.Variable]int{}, map[int]*ir.Value{}
	for _, a := range ofSource {
		t := a.value.Type
		name, lanes := typeName(t.Scalar(), a.unsigned), t.Lanes()
		if name == "" || lanes > maxLanes {
			continue
		}
		for lane := range lanes {
			v := debuginfo.Variable{Name: laneName(a.name, lane, lanes), Line: a.line, Type: name}
			number, isKnown := numbers[v]
			if !isKnown && len(l.variables) == maxVariables {
				continue
			}
			if !isKnown {
				number = len(l.variables)
				numbers[v], l.variables = number, append(l.variables, v)
			}
			firstValues[number] = cmp.Or(firstValues[number], a.value)
			l.isCopied[number] = l.isCopied[number] || firstValues[number] != a.value
			l.track(a.value, link{variable: number, lane: lane, isSpeculated: !l.areEquivalent(a.value.Block, a.block)})
		}
	}
	l.remember(u.Module)
}
