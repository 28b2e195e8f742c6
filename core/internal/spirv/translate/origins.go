package translate

import (
	"strconv"
	"strings"
)

// The numbers of the metadata nodes that every module has.
const (
	unitNode = iota
	fileNode
	signatureNode
	versionNode
	fixedNodes
)

// node adds a metadata node, and returns a reference to it.
func (t *translator) node(format string, args ...any) string {
	return "!" + strconv.Itoa(t.numberedNode(format, args...))
}

func (t *translator) numberedNode(format string, args ...any) int {
	number := fixedNodes + t.nodes
	t.nodes++
	t.write(&t.metadataText, "!%d = ", number)
	t.write(&t.metadataText, format+"\n", args...)
	return number
}

func (t *translator) stringsNode(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = "!" + quote(text)
	}
	return t.node("!{%s}", strings.Join(items, ", "))
}

// location is the debug node that ties a line of IR to the instruction at hand. A run of them from one line of
// GLSL shares one, which spares a third of the text.
func (t *translator) location() int {
	if f, pos := t.f, t.inst.Pos; f.located == nil || f.located.Pos.Line != pos.Line {
		f.located = t.inst
		f.location = t.numberedNode("!DILocation(line: %d, column: %d, scope: !%d)", pos.Line, min(pos.Column, 0xFFFF), f.scope)
	}
	return t.f.location
}

func (t *translator) subprogram(f *function) int {
	return t.numberedNode("distinct !DISubprogram(file: !%d, line: %d, type: !%d, spFlags: DISPFlagDefinition, unit: !%d)",
		fileNode, f.head.Pos.Line, signatureNode, unitNode)
}

// compileUnit has the fixed nodes.
const compileUnit = `!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "source.spvasm", directory: "")
!2 = !DISubroutineType(types: !{})
!3 = !{i32 2, !"Debug Info Version", i32 3}
`
