package translate

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/spirv"
	"github.com/genplay-dev/genplay/core/report"
)

const maxGroupItems = 1024

// settleGroupSize lets a constant that is decorated as WorkgroupSize override the execution mode, as SPIR-V says.
func (t *translator) settleGroupSize(e *entryPoint) {
	for _, id := range t.groupSizeConstants {
		size := t.values[id]
		if size == nil || size.at != nil || t.ownVariables[id] != nil {
			continue
		}
		t.inst = t.m.Definition(id)
		t.need(size.typ.ir == "<3 x i32>" && size.members != nil, "three integers to be the WorkgroupSize")
		for d, member := range size.members {
			e.groupSize[d] = int(min(member.bits, maxGroupItems+1))
		}
	}
	if size := e.groupSize; slices.Min(size[:]) < 1 || size[0]*size[1]*size[2] > maxGroupItems {
		t.fail("a work-group holds from 1 to %d invocations", maxGroupItems)
	}
}

// The dialect's system values for x. Those for y and z follow.
const (
	groupIDUsage = 14
	localIDUsage = 17
)

func (t *translator) groupID(d int) *value {
	return t.genISA(wordType, "DCL.SystemValue", word(uint32(groupIDUsage+d)))
}

func (t *translator) localID(e *entryPoint, d int) *value {
	if e.groupSize[d] == 1 {
		return word(0)
	}
	return t.genISA(wordType, "DCL.SystemValue", word(uint32(localIDUsage+d)))
}

// timesPlus is x*factor + addend, for counts that cannot wrap.
func (t *translator) timesPlus(x *value, factor int, addend *value) *value {
	if x.isNumber && x.bits == 0 {
		return addend
	}
	return t.binary("add nuw", t.binary("mul nuw", x, word(uint32(factor))), addend)
}

func (t *translator) localIndex(e *entryPoint) *value {
	row := t.timesPlus(t.localID(e, 2), e.groupSize[1], t.localID(e, 1))
	return t.timesPlus(row, e.groupSize[0], t.localID(e, 0))
}

// computedBuiltIn declares the variable at hand if it is a built-in of work-groups or of sub-groups.
func (t *translator) computedBuiltIn(pointer, object *typ) bool {
	words, isBuiltIn := t.decoration(t.inst.Result, spirv.DecorationBuiltIn)
	if !isBuiltIn {
		return false
	}
	builtIn, lanes, needsGroup := words[0], uint64(0), true
	var read func(e *entryPoint, d int) *value
	switch builtIn {
	case spirv.BuiltInWorkgroupId:
		lanes, read = 3, func(_ *entryPoint, d int) *value { return t.groupID(d) }
	case spirv.BuiltInLocalInvocationId:
		lanes, read = 3, t.localID
	case spirv.BuiltInGlobalInvocationId:
		lanes, read = 3, func(e *entryPoint, d int) *value { return t.timesPlus(t.groupID(d), e.groupSize[d], t.localID(e, d)) }
	case spirv.BuiltInWorkgroupSize:
		lanes, read = 3, func(e *entryPoint, d int) *value { return word(uint32(e.groupSize[d])) }
	case spirv.BuiltInNumWorkgroups:
		lanes, read = 3, func(_ *entryPoint, d int) *value {
			return t.driverValue(report.GroupCount, nil, word(uint32(d)), wordType)
		}
	case spirv.BuiltInLocalInvocationIndex:
		read = func(e *entryPoint, _ int) *value { return t.localIndex(e) }
	case spirv.BuiltInSubgroupId:
		read = func(e *entryPoint, _ int) *value { return t.overWidth(t.localIndex(e)) }
	case spirv.BuiltInNumSubgroups:
		read = func(e *entryPoint, _ int) *value {
			last := word(uint32(e.groupSize[0]*e.groupSize[1]*e.groupSize[2] - 1))
			return t.binary("add", t.overWidth(last), word(1))
		}
	case spirv.BuiltInSubgroupSize:
		// Unlike OpenCL's, it counts the channels that a partial sub-group lacks.
		needsGroup, read = false, func(*entryPoint, int) *value { return t.subGroupSize() }
	case spirv.BuiltInSubgroupLocalInvocationId:
		needsGroup, read = false, func(*entryPoint, int) *value { return t.intrinsic(wordType, "gen.lane.id") }
	case spirv.BuiltInSubgroupEqMask, spirv.BuiltInSubgroupGeMask, spirv.BuiltInSubgroupGtMask,
		spirv.BuiltInSubgroupLeMask, spirv.BuiltInSubgroupLtMask:
		lanes, needsGroup = 4, false
		read = func(_ *entryPoint, d int) *value { return t.subGroupMask(builtIn, d) }
	case spirv.BuiltInDeviceIndex:
		needsGroup, read = false, func(*entryPoint, int) *value { return word(0) }
	default:
		return false
	}
	t.need(object.scalar().ir == "i32" && object.lanes() == lanes, "the type that Vulkan gives to this built-in variable")
	t.invocationVariable(pointer, nil).initial = func(e *entryPoint) *value {
		if needsGroup && e.stage != program.Compute {
			t.fail("a %s shader has no built-in %s", e.stage, spirv.KindBuiltIn.Name(builtIn))
		}
		return t.compose(object, func(d int) *value { return read(e, d) })
	}
	return true
}

// sharedVariable declares one in the storage class Workgroup.
func (t *translator) sharedVariable(pointer, object *typ, initializer *value) {
	id := t.inst.Result
	t.need(initializer == nil || t.m.Definition(t.inst.Args[1]).Op == spirv.OpConstantNull,
		"OpConstantNull as the initializer of a Workgroup variable")
	if t.has(object.id, spirv.DecorationBlock) {
		t.sharedBlock(pointer, object)
	} else {
		t.setConstant(&value{ref: "@" + identifier(t.symbolOf[id])})
		t.write(&t.globalText, "%s = internal addrspace(%d) global %s undef, align %d\n",
			t.values[id].ref, localSpace, object, blockAlign)
	}
	if initializer != nil {
		t.zeroed = append(t.zeroed, id)
	}
}

// sharedBlock declares a block with an explicit layout. All of those lie at one address.
func (t *translator) sharedBlock(pointer, object *typ) {
	if t.sharedBlocks == nil {
		name := "@" + identifier(t.symbolOf[t.inst.Result])
		t.sharedBlocks = &value{typ: pointerTo(byteType, localSpace), ref: name}
	}
	t.sharedBlockBytes = max(t.sharedBlockBytes, t.extent(place{}.at(object)))
	t.setConstant(&value{typ: pointer, at: place{pointer: t.sharedBlocks, align: blockAlign}.at(object)})
}

func (t *translator) declareSharedBlocks() {
	if t.sharedBlocks != nil {
		t.write(&t.globalText, "%s = internal addrspace(%d) global [%d x i8] undef, align %d\n",
			t.sharedBlocks.ref, localSpace, t.sharedBlockBytes, blockAlign)
	}
}

// clearSharedVariables gives those that have an initializer their zeros, before any invocation goes on.
func (t *translator) clearSharedVariables(e *entryPoint) {
	isAny := false
	for _, id := range t.zeroed {
		if !slices.Contains(e.uses, id) {
			continue
		}
		isAny = true
		pointer, size := t.values[id], t.sizeOf(t.values[id].typ.elem)
		if pointer.at != nil {
			pointer, size = t.sharedBlocks, number(longType, t.sharedBlockBytes)
		}
		stride := number(longType, uint64(e.groupSize[0]*e.groupSize[1]*e.groupSize[2]))
		first := t.resize("zext", t.localIndex(e), longType)
		t.emit("call void @%s(%s, %s, %s, %s)", t.clearingFunction(), pointer, size, first, stride)
	}
	if isAny {
		const acquireAndReleaseShared = 0x108
		scope := word(spirv.ScopeWorkgroup)
		t.builtIn(voidType, builtInName(spirv.OpControlBarrier), scope, scope, word(acquireAndReleaseShared))
	}
}

// clearingFunction names one in which the invocations take turns at the bytes of a variable.
func (t *translator) clearingFunction() string {
	if t.clearer == "" {
		t.clearer = identifier(t.symbols.unique("clear.shared"))
		t.write(&t.declarationText, clearingText, t.clearer)
	}
	return t.clearer
}

const clearingText = `define internal void @%s(ptr addrspace(3) %%variable, i64 %%size, i64 %%first, i64 %%stride) {
entry:
  br label %%test
test:
  %%i = phi i64 [ %%first, %%entry ], [ %%next, %%clear ]
  %%more = icmp ult i64 %%i, %%size
  br i1 %%more, label %%clear, label %%done
clear:
  %%byte = getelementptr i8, ptr addrspace(3) %%variable, i64 %%i
  store i8 0, ptr addrspace(3) %%byte
  %%next = add i64 %%i, %%stride
  br label %%test
done:
  ret void
}
`
