package translate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

func addControl(table handlers) {
	table[spirv.OpPhi] = (*translator).phi
	table[spirv.OpBranch] = func(t *translator) {
		t.emit("br label %s%s", t.local(t.inst.Args[0]), t.unrollHint(t.inst.Args[0]))
	}
	table[spirv.OpBranchConditional] = func(t *translator) {
		t.emit("br %s, label %s, label %s%s", t.scalarArg(0, boolKind), t.local(t.inst.Args[1]), t.local(t.inst.Args[2]),
			t.unrollHint(t.inst.Args[1:3]...))
	}
	table[spirv.OpSwitch] = (*translator).switchOn
	table[spirv.OpUnreachable] = func(t *translator) { t.emit("unreachable") }
	table[spirv.OpReturn] = func(t *translator) {
		if result := t.f.typ.elem; result.kind != voidKind {
			t.fail("this function returns %s, so it needs OpReturnValue", result.spelling)
		}
		if t.f.entry != nil {
			t.endStage(t.f.entry)
		}
		t.emit("ret void")
	}
	table[spirv.OpReturnValue] = func(t *translator) { t.emit("ret %s", t.argOf(0, t.f.typ.elem)) }
}

// successors lists a block for each edge that leaves the instruction at hand, and says whether that ends a block.
func (t *translator) successors() (blocks []spirv.ID, endsBlock bool) {
	switch args := t.inst.Args; t.inst.Op {
	case spirv.OpBranch:
		return args, true
	case spirv.OpBranchConditional:
		return args[1:3], true
	case spirv.OpSwitch:
		for id := range t.m.IDs(t.inst) {
			blocks = append(blocks, id)
		}
		return blocks[1:], true
	case spirv.OpReturn, spirv.OpReturnValue, spirv.OpUnreachable:
		return nil, true
	case spirv.OpKill, spirv.OpTerminateInvocation, spirv.OpAbortKHR:
		if t.isShader && shaderInstructions()[t.inst.Op] != nil {
			return nil, true
		}
		t.fail("%s is not supported here", t.inst.Op)
	}
	return nil, false
}

// surveyBlocks checks the function's shape, and enters its values and edges, since code may use those before it has them.
func (t *translator) surveyBlocks() {
	f := t.f
	f.edges, f.lastLabels = map[spirv.ID][]spirv.ID{}, map[spirv.ID]string{}
	for _, i := range f.code {
		t.inst = &t.m.Insts[i]
		if t.inst.Op == spirv.OpLabel {
			f.edges[t.inst.Result] = nil
		} else if t.inst.Type != 0 {
			t.addLocal()
		}
		for j := 0; t.inst.Op == spirv.OpPhi && j < len(t.inst.Args); j += 2 {
			t.noteNamed(t.inst.Args[j])
		}
	}
	entry, isOpen, mayHavePhi := t.m.Insts[f.code[0]].Result, false, false
	for _, i := range f.code {
		t.inst = &t.m.Insts[i]
		switch op := t.inst.Op; {
		case op == spirv.OpLabel && isOpen:
			t.fail("the block before this one must end with a branch, a return or OpUnreachable")
		case op == spirv.OpLabel:
			f.block, isOpen, mayHavePhi = t.inst.Result, true, t.inst.Result != entry
			continue
		case op == spirv.OpFunctionParameter:
			t.fail("parameters must come before the function's first block")
		case !isOpen:
			t.fail("%s must be in a block, which starts with an OpLabel", op)
		case op == spirv.OpPhi && !mayHavePhi:
			t.fail("an OpPhi must come before all other instructions of its block, and cannot be in the first block")
		}
		mayHavePhi = t.inst.Op == spirv.OpPhi
		if label := t.labelAfterCall(); label != "" {
			f.lastLabels[f.block] = "%" + label
		}
		successors, endsBlock := t.successors()
		for _, block := range successors {
			if _, isBlock := f.edges[block]; !isBlock {
				t.fail("%s is not a block of this function", t.spell(block))
			}
			t.need(block != entry, "another target than the function's first block")
			f.edges[block] = append(f.edges[block], f.block)
		}
		isOpen = !endsBlock
	}
	if isOpen {
		t.fail("the function's last block must end with a branch, a return or OpUnreachable")
	}
}

func (t *translator) translateBlocks() {
	t.surveyBlocks()
	for _, i := range t.f.code {
		t.inst = t.continued(i)
		t.noteLoopControl(i - 1) // it stands just before its block's branch
		switch translate := t.handlerOf(t.inst.Op); {
		case t.inst.Op == spirv.OpLabel:
			t.f.block = t.inst.Result
			t.write(&t.f.text, "%s:\n", t.local(t.f.block)[1:])
			if t.f.entry != nil && i == t.f.code[0] {
				t.beginShader(t.f.entry)
			}
		case translate != nil:
			translate(t)
		default:
			t.callOwnBuiltIn()
		}
	}
}

// phi writes a value for each edge, as LLVM wants. SPIR-V has one for each block, however many edges leave that.
func (t *translator) phi() {
	y, edges := t.resultType(), t.f.edges[t.f.block]
	incoming := make(map[spirv.ID]*value, len(t.inst.Args)/2)
	for i := 0; i < len(t.inst.Args); i += 2 {
		v, from := t.argOf(i, y), t.inst.Args[i+1]
		if earlier := incoming[from]; earlier != nil && earlier.ref != v.ref {
			t.fail("this OpPhi has two values for %s", t.spell(from))
		}
		incoming[from] = v
	}
	var text strings.Builder
	isParent := make(map[spirv.ID]bool, len(incoming))
	for i, from := range edges {
		if incoming[from] == nil {
			t.fail("this OpPhi has no value for %s, which branches to its block", t.spell(from))
		}
		if i > 0 {
			text.WriteString(",")
		}
		fmt.Fprintf(&text, " [ %s, %s ]", incoming[from].ref, cmp.Or(t.f.lastLabels[from], t.local(from)))
		t.checkRoom(text.Len())
		isParent[from] = true
	}
	for i := 1; i < len(t.inst.Args); i += 2 {
		if from := t.inst.Args[i]; !isParent[from] {
			t.fail("%s does not branch to the block of this OpPhi", t.spell(from))
		}
	}
	if len(edges) == 0 {
		t.defineAs(undefined(y))
		return
	}
	t.define("phi %s%s", y, text.String())
}

func (t *translator) switchOn() {
	selector := t.scalarArg(0, intKind)
	size := (selector.typ.format.Bits + 31) / 32
	var cases strings.Builder
	seen := map[string]bool{}
	for rest := t.inst.Args[2:]; len(rest) > 0; rest = rest[size+1:] {
		v := literal(selector.typ, rest[:size])
		if seen[v.ref] {
			t.fail("this OpSwitch has two cases for %s", v.ref)
		}
		seen[v.ref] = true
		fmt.Fprintf(&cases, " %s, label %s", v, t.local(rest[size]))
	}
	// On one line, since a debug location ties only the line that it is on.
	t.emit("switch %s, label %s [%s ]", selector, t.local(t.inst.Args[1]), cases.String())
}
