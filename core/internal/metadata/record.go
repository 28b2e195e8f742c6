package metadata

import (
	"iter"
	"slices"

	"github.com/genplay-dev/genplay/core/internal/analysis"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/programscope"
	"github.com/genplay-dev/genplay/core/internal/sorting"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// externalOffset stands for the offset of a variable that another module defines.
const externalOffset = ^uint64(0)

var bufferNames = [NumBuffers]string{program.Constants, program.Strings, program.Globals}

// RecordLayout replaces what md says of the program-scope buffers.
func (md *Metadata) RecordLayout(layout *programscope.Layout) {
	md.InlineBuffers = [NumBuffers]Buffer{}
	md.InlineProgramScopeOffsets, md.StringConstants = nil, nil
	md.ConstantBufferAddressRelocInfo, md.ConstantPointerProgramBinaryInfos = nil, nil
	md.GlobalBufferAddressRelocInfo, md.GlobalPointerProgramBinaryInfos = nil, nil
	for _, buffer := range layout.Buffers {
		base := md.recordBuffer(buffer)
		for _, f := range layout.BaseUsers {
			md.Entry(f).addImplicit(base, -1)
		}
	}
	for _, v := range layout.Variables {
		offset := Entry[*ir.Value, uint64]{v.Global.Address, uint64(v.Offset)}
		md.InlineProgramScopeOffsets = append(md.InlineProgramScopeOffsets, offset)
		if v.Buffer.Name == program.Strings {
			md.StringConstants = append(md.StringConstants, v.Global.Address)
		}
	}
	for _, g := range layout.Externals {
		md.InlineProgramScopeOffsets = append(md.InlineProgramScopeOffsets, Entry[*ir.Value, uint64]{g.Address, externalOffset})
	}
}

// recordBuffer returns the implicit argument that holds the buffer's address.
func (md *Metadata) recordBuffer(buffer *program.Buffer) ImplicitKind {
	md.InlineBuffers[slices.Index(bufferNames[:], buffer.Name)] = Buffer{
		Alignment: int32(buffer.Align), AllocSize: uint64(buffer.AllocSize), Data: buffer.Data,
	}
	base, relocations, patches := ConstantBase, &md.ConstantBufferAddressRelocInfo, &md.ConstantPointerProgramBinaryInfos
	if buffer.Name == program.Globals {
		base, relocations, patches = GlobalBase, &md.GlobalBufferAddressRelocInfo, &md.GlobalPointerProgramBinaryInfos
	}
	for _, r := range buffer.Relocations {
		relocation := Relocation{BufferOffset: uint32(r.Offset), PointerSize: uint32(r.Kind.Size()), Symbol: r.Symbol}
		*relocations = append(*relocations, relocation)
	}
	for _, p := range buffer.Patches {
		space := ir.ConstantSpace
		if p.Buffer == program.Globals {
			space = ir.GlobalSpace
		}
		*patches = append(*patches, PointerPatch{PointerOffset: int32(p.Offset), PointeeAddressSpace: int32(space)})
	}
	return base
}

// RecordKernel fills in what code generation has decided for the kernel f, whose code includes its functions'.
func (md *Metadata) RecordKernel(f *ir.Func, code iter.Seq[*ir.Value], k *program.Kernel, t *target.Target) {
	entry, record := md.Entry(f), md.Function(f)
	entry.kernel = k
	entry.recordImplicitArgs(k, t)
	record.LocalSize, record.PrivateMemoryPerWI = int32(k.LocalBytes), int32(k.PrivateBytes/k.SIMD)
	md.PrivateMemoryPerWI = max(md.PrivateMemoryPerWI, uint32(record.PrivateMemoryPerWI))
	if size := entry.GroupSize; size != [3]int{} {
		record.CompiledSubGroupsNumber = uint32((size[0]*size[1]*size[2] + k.SIMD - 1) / k.SIMD)
	}
	record.Resources.UavsNumType = int32(len(k.BindingTable))
	record.Resources.Args = slices.Repeat([]ArgResource{{Type: otherResource, ExtensionType: -1, IndexType: -1}}, len(f.Params))
	for _, binding := range k.BindingTable {
		arg := &record.Resources.Args[binding.Param]
		arg.Type, arg.IndexType = writableResource, int32(binding.Index)
	}
	record.Resources.recordImages(k)
	// A parameter with no type or metadata has shown only by its uses that it is an image.
	for i, handle := range analysis.Handles(f)[:len(entry.params)] {
		entry.params[i] = DescribeHandle(entry.params[i], handle)
	}
	record.recordUses(code)
	if slices.ContainsFunc(k.Payload, func(arg program.Argument) bool { return arg.Kind == program.BufferOffset }) {
		md.CompileOptions.HasBufferOffsetArg = true
	}
}

func (e *EntryPoint) recordImplicitArgs(k *program.Kernel, t *target.Target) {
	// The buffers' bases stay, since RecordLayout has added them. All else is found afresh.
	e.ImplicitArgs = slices.DeleteFunc(e.ImplicitArgs, func(arg ImplicitArg) bool {
		return arg.Kind != ConstantBase && arg.Kind != GlobalBase
	})
	e.addImplicit(R0, -1)
	// Each dimension takes a word for each channel, in whole registers.
	for dimension := range k.LocalIDBytes / k.LocalIDRow(t) {
		e.addImplicit(LocalIDX+ImplicitKind(dimension), -1)
	}
	for _, arg := range k.Payload {
		for kind, info := range implicitKinds {
			if info.field == arg.Kind {
				e.addImplicit(ImplicitKind(kind), arg.Param)
			}
		}
	}
	sorting.Stable(e.ImplicitArgs, func(a, b ImplicitArg) int { return int(a.Kind - b.Kind) })
}

// recordUses notes the IDs that lowered code reads, and the accesses that have no surface.
func (record *Function) recordUses(code iter.Seq[*ir.Value]) {
	var used, flat [ir.NumIntrinsics]bool
	for v := range code {
		if v.Op != ir.OpIntrinsic {
			continue
		}
		used[v.Intrinsic()] = true
		switch v.Intrinsic() {
		case ir.SurfaceLoad, ir.SurfaceStore, ir.SurfaceAtomic, ir.SurfaceCmpXchg:
			flat[v.Intrinsic()] = flat[v.Intrinsic()] || v.Surface() == ir.FlatSurface
		case ir.Block2DLoad:
			flat[ir.SurfaceLoad] = true
		case ir.Block2DStore:
			flat[ir.SurfaceStore] = true
		case ir.BlockLoad:
			flat[ir.SurfaceLoad] = flat[ir.SurfaceLoad] || v.Surface() == ir.FlatSurface
		case ir.BlockStore:
			flat[ir.SurfaceStore] = flat[ir.SurfaceStore] || v.Surface() == ir.FlatSurface
		}
	}
	record.LocalIDPresent, record.GroupIDPresent = used[ir.LocalID] || used[ir.FirstLocalID], used[ir.GroupID]
	record.GlobalIDPresent = used[ir.LocalID] && used[ir.GroupID] && used[ir.GlobalOffset]
	record.HasNonKernelArgLoad, record.HasNonKernelArgStore = flat[ir.SurfaceLoad], flat[ir.SurfaceStore]
	record.HasNonKernelArgAtomic = flat[ir.SurfaceAtomic] || flat[ir.SurfaceCmpXchg]
}
