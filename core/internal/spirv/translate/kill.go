package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/spirv"
)

// OpKill ends an invocation, and the dialect's discard only makes it a helper. So a kill is a discard and a return.
// A function other than the entry point also sets a variable, on which each of its callers returns in turn.

// killedID stands for that variable, which SPIR-V does not have. No instruction has this ID.
const killedID spirv.ID = 0

func isKill(op spirv.Op) bool { return op == spirv.OpKill || op == spirv.OpTerminateInvocation }

// declareKilled declares the variable for the kill at hand, unless an earlier one has.
func (t *translator) declareKilled() {
	if t.ownVariables[killedID] == nil {
		t.ownVariables[killedID] = &ownVariable{
			inst: t.inst, pointer: &value{typ: t.shaderPointer(boolType, spirv.StorageClassPrivate), ref: "%$killed"},
			initial: func(*entryPoint) *value { return boolean(false) },
		}
	}
}

func (t *translator) discardIf(condition *value) { t.genISA(voidType, "discard", condition) }

func (t *translator) kill() {
	t.discardIf(boolean(true))
	if t.f.entry == nil {
		t.storeTo(t.ownVariables[killedID].pointer, boolean(true), access{})
	}
	t.leaveFunction()
}

func (t *translator) leaveFunction() {
	if result := t.f.typ.elem; result.kind != voidKind {
		t.emit("ret %s", zero(result))
	} else {
		t.emit("ret void")
	}
}

// labelAfterCall names the block in which code goes on, if the instruction at hand calls a function that may kill.
// Otherwise it is "".
func (t *translator) labelAfterCall() string {
	if t.inst.Op != spirv.OpFunctionCall {
		return ""
	}
	if _, mayKill := slices.BinarySearch(t.function(t.inst.Args[0]).uses, killedID); !mayKill {
		return ""
	}
	return fmt.Sprint("$alive.", t.inst.Result)
}

// callAndLeaveIfKilled translates an OpFunctionCall.
func (t *translator) callAndLeaveIfKilled() {
	t.callFunction()
	alive := t.labelAfterCall()
	if alive == "" {
		return
	}
	dead := fmt.Sprint("$dead.", t.inst.Result)
	t.emit("br %s, label %%%s, label %%%s", t.loadFrom(t.ownVariables[killedID].pointer, access{}), dead, alive)
	t.write(&t.f.text, "%q:\n", dead)
	t.leaveFunction()
	t.write(&t.f.text, "%q:\n", alive)
}

// settleKills lets a pixel that is killed run on as a helper, unless the shader could tell: by a sub-group operation, or
// because it also demotes pixels, which must then finish their loops.
func (t *translator) settleKills() {
	kills, couldTell := false, false
	for _, f := range t.order {
		for _, i := range f.code {
			op := t.m.Insts[i].Op
			kills = kills || isKill(op)
			isOfSubGroup := strings.HasPrefix(op.String(), "OpGroup") || strings.HasPrefix(op.String(), "OpSubgroup")
			couldTell = couldTell || isOfSubGroup || op == spirv.OpDemoteToHelperInvocation
		}
	}
	if !kills || couldTell {
		return
	}
	t.set("DiscardEndsLoops", 1)
	for _, f := range t.order {
		t.findEarlyKills(f)
	}
}

// findEarlyKills counts on the order in which compilers write blocks: a loop's come before the one that it merges at.
func (t *translator) findEarlyKills(f *function) {
	var loopEnd spirv.ID
	for n, i := range f.code {
		inst := &t.m.Insts[i]
		switch before := &t.m.Insts[max(i-1, 0)]; {
		case inst.Op == spirv.OpLabel && inst.Result == loopEnd:
			loopEnd = 0
		case loopEnd != 0:
		case before.Op == spirv.OpLoopMerge:
			loopEnd = before.Args[0]
		case isKill(inst.Op) && n > 0:
			if label := &t.m.Insts[f.code[n-1]]; label.Op == spirv.OpLabel {
				if t.stages.earlyKills == nil {
					t.stages.earlyKills = map[spirv.ID]*spirv.Inst{}
				}
				t.stages.earlyKills[label.Result] = inst
			}
		}
	}
}

// branchOrKill makes `if (condition) discard;` one call, after which the pixel goes on as a helper. That needs no branch,
// and keeps its neighbours' derivatives defined, which many shaders count on although the language does not promise it.
func (t *translator) branchOrKill() {
	branch := t.inst
	for i, target := range branch.Args[1:3] {
		kill, other := t.stages.earlyKills[target], branch.Args[2-i]
		if kill == nil || other == target {
			continue
		}
		isKilled := t.scalarArg(0, boolKind)
		if i == 1 {
			isKilled = t.binary("xor", isKilled, boolean(true))
		}
		t.inst = kill
		t.discardIf(isKilled)
		t.inst = branch
		t.emit("br label %s", t.local(other))
		return
	}
	instructions()[branch.Op](t)
}
