//go:build unix

package pipeline_test

import (
	"fmt"
	"runtime"
	"syscall"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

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
		return kernel("k", "%x0 = load i32, ptr addrspace(1) %at\n"+repeat(n,
			`%p# = getelementptr i32, ptr addrspace(1) %at, i32 #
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
	{"diamonds", func(n int) string {
		return kernel("k", "%x0 = load i32, ptr addrspace(1) %at\n"+repeat(n/2, `%c# = icmp slt i32 %x#, #
br i1 %c#, label %then#, label %else#
then#:
%a# = load volatile i32, ptr addrspace(1) %at
br label %join#
else#:
%b# = atomicrmw add ptr addrspace(1) %p, i32 %x# monotonic
br label %join#
join#:
%x^ = phi i32 [ %a#, %then# ], [ %b#, %else# ]
`))
	}},
	{"breaks", func(n int) string {
		return kernel("k", "br label %loop\nloop:\n"+repeat(n, `%x# = load volatile i32, ptr addrspace(1) %at
%c# = icmp slt i32 %x#, #
br i1 %c#, label %end, label %on#
on#:
`)+"br label %loop\nend:\nstore i32 0, ptr addrspace(1) %at\n")
	}},
	{"nest", func(n int) string {
		return kernel("k", repeat(n, `%c# = icmp ugt i32 %id, #
br i1 %c#, label %in#, label %out#
in#:
store volatile i32 #, ptr addrspace(1) %at
`)+fmt.Sprintf("br label %%out%d\n", n)+repeat(n, `out^:
store volatile i32 #, ptr addrspace(1) %at
br label %out#
`)+"out0:\n")
	}},
	{"gotos", func(n int) string {
		text := "br label %state0\n"
		for i := range n {
			text += fmt.Sprintf(`state%[1]d:
%%x%[1]d = load volatile i32, ptr addrspace(1) %%at
%%c%[1]d = icmp slt i32 %%x%[1]d, %[1]d
br i1 %%c%[1]d, label %%state%[2]d, label %%state%[3]d
`, i, i*7919%n, i+1)
		}
		return kernel("k", text+fmt.Sprintf("state%d:\n", n))
	}},
	{"cases", func(n int) string {
		return kernel("k", "switch i32 %id, label %end [\n"+repeat(n, "i32 #, label %case#\n")+"]\n"+repeat(n, `case#:
%x# = load volatile i32, ptr addrspace(1) %at
br label %end
`)+"end:\n%x = phi i32 "+repeat(n, "[ %x#, %case# ], ")+"[ 0, %0 ]\nstore i32 %x, ptr addrspace(1) %at\n")
	}},
	{"variables", func(n int) string {
		return kernel("k", repeat(n/2, "%v# = alloca i32\n")+repeat(n/2, `store i32 #, ptr %v#
%c# = icmp slt i32 %id, #
br i1 %c#, label %then#, label %join#
then#:
%x# = load volatile i32, ptr addrspace(1) %at
store i32 %x#, ptr %v#
br label %join#
join#:
%y# = load i32, ptr %v#
store volatile i32 %y#, ptr addrspace(1) %at
`))
	}},
	{"loads", func(n int) string {
		return kernel("k", "%x0 = add i32 %id, 1\n"+repeat(n, `%p# = getelementptr i32, ptr addrspace(1) %at, i32 #0
%y# = load i32, ptr addrspace(1) %p#
%x^ = mul i32 %y#, %x#
`)+fmt.Sprintf("store i32 %%x%d, ptr addrspace(1) %%at\n", n))
	}},
	{"choices", func(n int) string {
		var chain string
		for i := range 10 {
			chain += fmt.Sprintf("%%m%d.# = mul i32 %%s%[1]d.#, %%s%[1]d.#\n%%s%d.# = xor i32 %%m%[1]d.#, #\n", i, i+1)
		}
		return kernel("k", repeat(n/4, "%s0.# = load volatile i32, ptr addrspace(1) %at\n"+chain+`%c# = icmp slt i32 %id, #1
%x# = select i1 %c#, i32 %s10.#, i32 7
store volatile i32 %x#, ptr addrspace(1) %at
`))
	}},
	{"calls", func(n int) string {
		return repeat(n, "define spir_func i32 @f#(i32 %x) {\n%y = mul i32 %x, %x\n%z = add i32 %y, #\nret i32 %z\n}\n") +
			kernel("k", "%x0 = add i32 %id, 1\n"+repeat(n,
				"%x^ = call spir_func i32 @f#(i32 %x#)\nstore volatile i32 %x^, ptr addrspace(1) %at\n"))
	}},
}

const smallInput = 300

// cost is the CPU time and the bytes allocated, of compiling a text some times.
func cost(tb testing.TB, source string, times int) (nanoseconds, bytes float64) {
	used := func() (float64, float64) {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			tb.Fatal(err)
		}
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		return float64(usage.Utime.Nano() + usage.Stime.Nano()), float64(memory.TotalAlloc)
	}
	started, allocated := used()
	for range times {
		if _, fault := pipeline.Compile(source, pipeline.Options{Target: target.Default}); fault != nil {
			tb.Fatal(fault)
		}
	}
	nanoseconds, bytes = used()
	return nanoseconds - started, bytes - allocated
}

// BenchmarkGrowth reports how many times the time and the memory ten times the input costs.
func BenchmarkGrowth(b *testing.B) {
	for _, g := range growing {
		small, large := g.make(smallInput), g.make(10*smallInput)
		b.Run(g.name, func(b *testing.B) {
			var smallTime, largeTime, smallBytes, largeBytes float64
			for b.Loop() {
				ns, bytes := cost(b, small, 10)
				smallTime, smallBytes = smallTime+ns/10, smallBytes+bytes/10
				ns, bytes = cost(b, large, 1)
				largeTime, largeBytes = largeTime+ns, largeBytes+bytes
			}
			b.ReportMetric(largeTime/float64(b.N), "ns/op")
			b.ReportMetric(largeTime/smallTime, "×time")
			b.ReportMetric(largeBytes/smallBytes, "×memory")
		})
	}
}
