package runner

import (
	"fmt"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/form"
	"github.com/genplay-dev/genplay/core/panels"
)

const (
	simt     = "define spir_kernel void @k(ptr addrspace(1) %p) {\n%i = call i64 @_Z13get_global_idj(i32 0)\n"
	explicit = "define spir_kernel void @k(ptr addrspace(1) %p) \"VCFunction\" {\n"
	end      = "\nret void\n}\n"
	threads  = ".version 4.1\n.kernel \"k\"\n.decl p v_type=T\n.decl x v_type=G type=ud num_elts=8\n.input p offset=64 size=4\n"
)

func spellArguments(args []form.Argument) string {
	var words []string
	for _, arg := range args {
		if arg.Kind == form.Struct {
			words = append(words, "{"+spellArguments(arg.Members)+"}")
		} else {
			words = append(words, fmt.Sprintf("%s[%s]", arg.Type, arg.Count))
		}
	}
	return strings.Join(words, " ")
}

func TestTheProposalIsWhatTheCodeNeeds(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"typedefs", `define spir_kernel void @k(ptr addrspace(1) %p, float %x, <2 x i16> %v)
			!kernel_arg_type !0 !kernel_arg_base_type !1 {` +
			end + `!0 = !{!"real*", !"real", !"pair"}
			!1 = !{!"float*", !"float", !"ushort __attribute__((ext_vector_type(2)))"}`, "64: float[64] float[] ushort[]"},
		{"a struct of floats", "%P = type {float, float, float}\n" + simt +
			"%z = getelementptr %P, ptr addrspace(1) %p, i64 %i, i32 2\n" +
			"store float 1.0, ptr addrspace(1) %z" + end, "64: float[192]"},
		{"a struct as byte offsets", simt + `%up = shl i64 %i, 32
			%int = ashr exact i64 %up, 32
			%s = getelementptr [20 x i8], ptr addrspace(1) %p, i64 %int
			%f = getelementptr i8, ptr addrspace(1) %s, i64 16
			store i32 7, ptr addrspace(1) %f` + end, "64: int[320]"},
		{"a struct through a variable and a call", "%P = type {i16, [5 x i16]}\n" + simt + `%v = alloca ptr addrspace(1)
			store ptr addrspace(1) %p, ptr %v
			%q = load ptr addrspace(1), ptr %v
			%s = getelementptr %P, ptr addrspace(1) %q, i64 %i
			call void @set(ptr addrspace(1) %s)` + end + `define void @set(ptr addrspace(1) %s) noinline {
			%last = getelementptr %P, ptr addrspace(1) %s, i64 0, i32 1, i64 4
			store i16 -1, ptr addrspace(1) %last` + end, "64: short[384]"},
		{"structs in a loop", "%P = type {i32, [6 x i32]}\n" + simt + `%counter = alloca i32
			store i32 0, ptr %counter
			br label %loop
			loop:
			%j = load i32, ptr %counter
			%s = getelementptr %P, ptr addrspace(1) %p, i32 %j
			store volatile i32 1, ptr addrspace(1) %s
			%next = add i32 %j, 1
			store i32 %next, ptr %counter
			%more = icmp ult i32 %next, 64
			br i1 %more, label %loop, label %done, !gen.unroll !{!"never"}
			done:` + end, "64: int[448]"},
		{"groups of a required size", `define spir_kernel void @k(ptr addrspace(1) %p)
			!reqd_work_group_size !{i32 16, i32 1, i32 1} {
			%g = call i64 @_Z12get_group_idj(i32 0)
			%l = call i64 @_Z12get_local_idj(i32 0)
			%back = sub i64 15, %l
			%q = getelementptr [32 x i32], ptr addrspace(1) %p, i64 %g, i64 %back
			store i32 0, ptr addrspace(1) %q` + end, "64: int[128]"},
		{"a struct by value", "define spir_kernel void @k(ptr byval({float, [2 x float]}) %s) {" + end, "64: {float[] float[]}"},
		{"a buffer in a struct", `define spir_kernel void @k(ptr byval({i32, ptr addrspace(1)}) %s) {
			%i = call i64 @_Z13get_global_idj(i32 0)
			%member = getelementptr i8, ptr %s, i64 8
			%p = load ptr addrspace(1), ptr %member
			%q = getelementptr [2 x half], ptr addrspace(1) %p, i64 %i
			store half 1.0, ptr addrspace(1) %q` + end, "64: {int[] half[128]}"},
		{"a buffer in a copy of a struct", `declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
			define spir_kernel void @k(ptr byval({[4 x i32], ptr addrspace(1)}) %s) {
			%i = call i64 @_Z13get_global_idj(i32 0)
			%copy = alloca {[4 x i32], ptr addrspace(1)}
			call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %s, i64 24, i1 false)
			%low = and i64 %i, 3
			%element = getelementptr i32, ptr %copy, i64 %low
			store i32 0, ptr %element
			%member = getelementptr i8, ptr %copy, i64 16
			%p = load ptr addrspace(1), ptr %member
			%q = getelementptr float, ptr addrspace(1) %p, i64 %i
			store float 1.0, ptr addrspace(1) %q` + end, "64: {int[] float[64]}"},
		{"a buffer in an aggregate", `define spir_kernel void @k({i32, {ptr addrspace(1)}} %s) {
			%i = call i64 @_Z13get_global_idj(i32 0)
			%p = extractvalue {i32, {ptr addrspace(1)}} %s, 1, 0
			%q = getelementptr float, ptr addrspace(1) %p, i64 %i
			store float 1.0, ptr addrspace(1) %q` + end, "64: {int[] float[64]}"},
		{"a SYCL accessor, whose offset must be zero", `%"class.sycl::_V1::range" = type {[1 x i64]}
			define spir_kernel void @k(ptr addrspace(1) %p, ptr byval(%"class.sycl::_V1::range") %size,
				ptr byval(%"class.sycl::_V1::range") %offset) {
			%first = load i64, ptr %offset
			%count = load i64, ptr %size
			%end = add i64 %first, %count
			%last = sub i64 %end, 1
			%q = getelementptr i32, ptr addrspace(1) %p, i64 %last
			store i32 1, ptr addrspace(1) %q` + end, "64: int[64] {long[]} {long[]}"},
		{"one thread", explicit + "store <256 x float> zeroinitializer, ptr addrspace(1) %p, align 64" + end, "1: float[256]"},
		{"one thread with a block message", explicit + `%a = ptrtoint ptr addrspace(1) %p to i64
			%b = add i64 %a, 512
			call void @llvm.genx.svm.block.st(i64 %b, <16 x float> zeroinitializer)` + end, "1: float[144]"},
		{"a thread in each group", explicit + `%g = call i32 @llvm.genx.group.id.y()
			%q = getelementptr <8 x i32>, ptr addrspace(1) %p, i32 %g
			store <8 x i32> zeroinitializer, ptr addrspace(1) %q, align 32` + end, "8 × 8 in 1 × 1: int[512]"},
		{"threads with local IDs", explicit + `%ids = call <3 x i32> @llvm.genx.local.id()
			%x = extractelement <3 x i32> %ids, i32 0
			%q = getelementptr i32, ptr addrspace(1) %p, i32 %x
			store i32 0, ptr addrspace(1) %q` + end, "64: int[64]"},
		{"one thread in vISA", threads + "ret (M1, 1)", "1: int[64]"},
		{"groups in vISA", threads + "mov (M1_NM, 1) x(0,0)<1> %group_id_x(0,0)<0;1,0>\nret (M1, 1)", "64 in 1: int[64]"},
	} {
		for _, noOptimize := range []bool{false, true} {
			options := map[string]any{"source": c.source, "panels": []string{"run"}, "noOptimize": noOptimize}
			answer := ask[struct {
				compiled
				Diagnostics []any
			}](t, new(panels.Session).Call, "panels", options)
			data := answer.Output.Panels.Run
			got := strings.TrimSuffix(data.Proposal.Global+" in "+data.Proposal.Local, " in ") + ": "
			got += spellArguments(data.Proposal.Args)
			r := ask[reply[result]](t, Call, "run", runRequest{Program: data.Program, Launch: data.Proposal})
			if got != c.want || r.Refusal != nil || len(r.Answer.Faults) > 0 {
				t.Errorf("%s, noOptimize %v: got %q, want %q; %v %v %v",
					c.name, noOptimize, got, c.want, answer.Diagnostics, r.Refusal, r.Answer.Faults)
			}
		}
	}
}
