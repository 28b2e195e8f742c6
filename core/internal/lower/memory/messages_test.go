package memory_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/metadata"
)

// kernel wraps a body. %a is aligned and shares its memory with nothing, and %b promises neither.
func kernel(body string) string {
	return `define spir_kernel void @k(ptr addrspace(1) noalias align 4 %a, ptr addrspace(1) %b, ptr addrspace(1) %c, i32 %n) {
  %i = sext i32 %n to i64
` + body + "\n  ret void\n}\n"
}

// messages lists the loads and stores of the first function as "load TYPE SURFACE".
func messages(m *ir.Module) string {
	var list []string
	for v := range m.Funcs[0].Instructions {
		switch {
		case v.IsIntrinsic(ir.SurfaceLoad):
			list = append(list, fmt.Sprint("load ", v.Type, " ", v.Surface()))
		case v.IsIntrinsic(ir.SurfaceStore):
			list = append(list, fmt.Sprint("store ", v.Args[2].Type, " ", v.Surface()))
		}
	}
	return strings.Join(list, ", ")
}

func move(typ string, align int) string {
	return fmt.Sprintf("%%x = load %[1]s, ptr addrspace(1) %%b, align %[2]d\n"+
		"store %[1]s %%x, ptr addrspace(1) %%c, align %[2]d", typ, align)
}

// neighbours copies elements 2i and 2i+1 of one buffer to another, one after the other.
func neighbours(typ, from, to string) string {
	return fmt.Sprintf(`%%even = shl i64 %%i, 1
  %%odd = or i64 %%even, 1
  %%p0 = getelementptr %[1]s, ptr addrspace(1) %[2]s, i64 %%even
  %%p1 = getelementptr %[1]s, ptr addrspace(1) %[2]s, i64 %%odd
  %%q0 = getelementptr %[1]s, ptr addrspace(1) %[3]s, i64 %%even
  %%q1 = getelementptr %[1]s, ptr addrspace(1) %[3]s, i64 %%odd
  %%x = load %[1]s, ptr addrspace(1) %%p0
  store %[1]s %%x, ptr addrspace(1) %%q1
  %%y = load %[1]s, ptr addrspace(1) %%p1
  store %[1]s %%y, ptr addrspace(1) %%q0`, typ, from, to)
}

func TestAccessesTakeFewMessages(t *testing.T) {
	for name, c := range map[string]struct{ body, want string }{
		"aligned char4": {move("<4 x i8>", 4), "load i32 1, store i32 2"},
		"unaligned int": {move("i32", 1), "load i32 1, store i32 2"},
		"char3":         {move("<3 x i8>", 4), "load i16 1, load i8 1, store i16 2, store i8 2"},
		"float3":        {move("<3 x float>", 16), "load <3 x float> 1, store <3 x float> 2"},
		"double":        {move("double", 8), "load <2 x i32> 1, store <2 x i32> 2"},
		"short16": {move("<16 x i16>", 32),
			"load <4 x i32> 1, load <4 x i32> 1, store <4 x i32> 2, store <4 x i32> 2"},
		"neighbours":       {neighbours("float", "%a", "%b"), "load <2 x float> 0, store <2 x float> 1"},
		"short neighbours": {neighbours("i16", "%a", "%b"), "load i32 0, store i32 1"},
		"may alias":        {neighbours("i32", "%b", "%c"), "load i32 1, store i32 2, load i32 1, store i32 2"},
		"volatile": {strings.ReplaceAll(neighbours("i32", "%a", "%b"), "load", "load volatile"),
			"load i32 0, store i32 1, load i32 0, store i32 1"},
		"one of two buffers": {"%z = icmp eq i32 %n, 0\n%p = select i1 %z, ptr addrspace(1) %b, ptr addrspace(1) %c\n" +
			"store i32 1, ptr addrspace(1) %p", "store i32 -1"},
		"unused components": {`%v = load <8 x i32>, ptr addrspace(1) %b
  %x = extractelement <8 x i32> %v, i32 5
  store i32 %x, ptr addrspace(1) %c`, "load i32 1, store i32 2"},
	} {
		if got := messages(lowered(t, kernel(c.body), metadata.Options{})); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestOffsetsNeedNo64BitArithmetic(t *testing.T) {
	forwards := "%j = and i64 %i, 255\n" + strings.Replace(neighbours("float", "%a", "%b"), "%i", "%j", 1)
	text := ir.Print(lowered(t, kernel(forwards), metadata.Options{}))
	if strings.Contains(text, "i64 %") || strings.Count(text, "call i32 @gen.buffer.offset.p1(ptr addrspace(1) %a") != 0 ||
		!strings.Contains(text, "call i32 @gen.buffer.offset.p1(ptr addrspace(1) %b") {
		t.Errorf("want no i64, and a buffer offset for %%b alone:\n%s", text)
	}
}

func TestLargeBuffersAreFlatAndStillMerge(t *testing.T) {
	const body = `%next = add nsw i32 %n, 1
  %p0 = getelementptr i32, ptr addrspace(1) %a, i32 %n
  %p1 = getelementptr i32, ptr addrspace(1) %a, i32 %next
  store i32 1, ptr addrspace(1) %p0
  store i32 2, ptr addrspace(1) %p1`
	const want = "store <2 x i32> -1"
	if got := messages(lowered(t, kernel(body), metadata.Options{LargeBuffers: true})); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBuffersPastTheBindingTableAreFlat(t *testing.T) {
	source := "define spir_kernel void @k(" + strings.Repeat("ptr addrspace(1), ", 240) + `ptr addrspace(1) %last) {
  store i32 1, ptr addrspace(1) %239
  store i32 2, ptr addrspace(1) %last
  ret void
}`
	if got, want := messages(lowered(t, source, metadata.Options{})), "store i32 239, store i32 -1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFunctionsKeepTheirSignatures(t *testing.T) {
	m := lowered(t, `@shared = addrspace(3) global i32 undef
define ptr addrspace(4) @f(ptr addrspace(1) %g, ptr addrspace(3) %l, ptr %p) {
  %own = alloca i32
  %x = load i32, ptr addrspace(1) %g
  store i32 %x, ptr addrspace(3) %l
  store i32 %x, ptr %p
  %inner = call ptr addrspace(4) @f(ptr addrspace(1) %g, ptr addrspace(3) @shared, ptr %own)
  store i32 %x, ptr addrspace(4) %inner
  ret ptr addrspace(4) %inner
}
define spir_kernel void @k() {
  %r = call ptr addrspace(4) @f(ptr addrspace(1) null, ptr addrspace(3) null, ptr null)
  ret void
}`, metadata.Options{})
	const want = "load i32 -1, store i32 -2, store i32 -3, store i32 -3, store i32 -1"
	if got := messages(m); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if size, _ := m.Func("k").Attrs.Get("gen-local-bytes"); size != "4" {
		t.Errorf("the kernel has %q bytes for the variable that its callee names", size)
	}
}
