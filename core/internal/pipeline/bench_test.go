package pipeline_test

import (
	"fmt"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/corpus"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// BenchmarkUFO compiles all of ufo's files that can be, to assembly text.
func BenchmarkUFO(b *testing.B) {
	var sources []string
	for _, path := range corpus.UFO.Need(b) {
		source, err := corpus.Read(path)
		if err != nil {
			b.Fatal(err)
		}
		if text, err := source.Clang("clang-14", "-O2"); err == nil {
			sources = append(sources, string(text))
		}
	}
	b.ReportAllocs()
	for b.Loop() {
		for _, source := range sources {
			if u, fault := pipeline.Compile(source, pipeline.Options{Target: target.Default}); fault == nil {
				u.Assembly()
			}
		}
	}
}

// growing has kernels that grow with n in one respect each.
var growing = []struct {
	name string
	make func(n int) string
}{
	{"blocks", func(n int) string {
		return kernel("k", "%x0 = load i32, ptr addrspace(1) %at\n"+repeat(n, `%c# = icmp slt i32 %x#, #
br i1 %c#, label %then#, label %join#
then#:
store i32 #, ptr addrspace(1) %at
br label %join#
join#:
%x^ = load i32, ptr addrspace(1) %at
`))
	}},
	{"exits", func(n int) string {
		return kernel("k", repeat(n, `%x# = load volatile i32, ptr addrspace(1) %at
%c# = icmp slt i32 %x#, #
br i1 %c#, label %end, label %on#
on#:
`)+"br label %end\nend:\nstore i32 0, ptr addrspace(1) %at\n")
	}},
	{"loops", func(n int) string {
		return kernel("k", "br label %before0\nbefore0:\n"+repeat(n/2, `br label %loop#
loop#:
%i# = phi i32 [ 0, %before# ], [ %next#, %loop# ]
store volatile i32 %i#, ptr addrspace(1) %at
%next# = add i32 %i#, 1
%c# = icmp slt i32 %next#, %id
br i1 %c#, label %loop#, label %before^
before^:
`))
	}},
	{"length", func(n int) string {
		return kernel("k", "%x0 = load i32, ptr addrspace(1) %at\n"+repeat(n, `%p# = getelementptr i32, ptr addrspace(1) %at, i32 #
%y# = mul i32 %x#, %x#
%x^ = xor i32 %y#, #
store i32 %x^, ptr addrspace(1) %p#
`))
	}},
	{"live", keepsLive},
	{"kernels", func(n int) string { return repeat(n/4, kernel("k#", "store i32 #, ptr addrspace(1) %at\n")) }},
	{"globals", func(n int) string {
		return repeat(n, "@g# = addrspace(1) global i32 #\n") + kernel("k", repeat(n, "store i32 %id, ptr addrspace(1) @g#\n"))
	}},
}

// BenchmarkGrowth shows what ten times the input costs.
func BenchmarkGrowth(b *testing.B) {
	for _, g := range growing {
		for _, n := range []int{300, 3000} {
			source := g.make(n)
			b.Run(fmt.Sprint(g.name, "/", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, fault := pipeline.Compile(source, pipeline.Options{Target: target.Default}); fault != nil {
						b.Fatal(fault)
					}
				}
			})
		}
	}
}
