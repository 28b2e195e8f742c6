package run_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/report"
	"github.com/genplay-dev/genplay/core/run"
)

// profileBody profiles one work-group. The body starts at line 3, and has %i, a buffer %g and local memory %l.
func profileBody(t *testing.T, body string, items, localBytes int, options core.Options) *report.Profile {
	t.Helper()
	source := `define spir_kernel void @k(ptr addrspace(1) %g, ptr addrspace(3) %l) {
  %i = call i64 @_Z12get_local_idj(i32 0)
` + body + `
  ret void
}
declare i64 @_Z12get_local_idj(i32)
declare void @_Z7barrierj(i32)
declare float @llvm.fma.f32(float, float, float)`
	launch := fmt.Appendf(nil, `{"global": [%d], "local": [%[1]d], "args": [{"type": "int", "count": 2048}, {"local": %d}]}`,
		items, localBytes)
	r, err := run.Source(source, launch, run.Options{Options: options, Profile: true})
	if err != nil || r.Profile == nil {
		t.Fatalf("%s with %+v: %v, %+v", body, options, err, r)
	}
	if r.Profile.Executed != r.InstructionsExecuted {
		t.Errorf("%s: the profile has %d of %d instructions", body, r.Profile.Executed, r.InstructionsExecuted)
	}
	return r.Profile
}

func lineOf(p *report.Profile, number int) report.LineProfile {
	if i := slices.IndexFunc(p.Lines, func(l report.LineProfile) bool { return l.Line == number }); i >= 0 {
		return p.Lines[i]
	}
	return report.LineProfile{}
}

// Each case is one message, in which 16 channels access byte start + i*stride.
func TestCacheLinesAndConflictsEqualWorkedExamples(t *testing.T) {
	const (
		load   = "%v = load volatile i32, ptr addrspace(SPACE) %p"
		store  = "store volatile i32 1, ptr addrspace(SPACE) %p"
		short  = "store volatile i16 1, ptr addrspace(SPACE) %p"
		vector = "store volatile <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr addrspace(SPACE) %p"
		atomic = "%v = atomicrmw add ptr addrspace(SPACE) %p, i32 1 monotonic"
	)
	for _, c := range []struct {
		why, access             string
		start, stride           int
		lines, least, conflicts int64
		read, written           int64
	}{
		{"bytes 0 to 63, a dword in each bank", load, 0, 4, 1, 1, 0, 64, 0},
		{"bytes 4 to 67 straddle two lines, and wrap around the banks", load, 4, 4, 2, 1, 0, 64, 0},
		{"bytes 0 to 123, two dwords in each even bank", store, 0, 8, 2, 1, 1, 0, 64},
		{"bytes 0 to 183, and 3 is coprime to 16", load, 0, 12, 3, 1, 0, 64, 0},
		{"four dwords to a line, in four banks", load, 0, 16, 4, 1, 3, 64, 0},
		{"a line each, all in bank 0", store, 0, 64, 16, 1, 15, 0, 64},
		{"a line each, and padding gives each a bank", store, 0, 68, 16, 1, 0, 0, 64},
		{"bytes 0 to 31, two channels to a dword", short, 0, 2, 1, 1, 0, 0, 32},
		{"bytes 0 to 255 need four turns however they lie", vector, 0, 16, 4, 4, 0, 0, 256},
		{"a line each, and 16 dwords in each of four banks", vector, 0, 64, 16, 4, 12, 0, 256},
		{"atomics side by side", atomic, 0, 4, 1, 1, 0, 64, 64},
	} {
		body := fmt.Sprintf("%%s = mul i64 %%i, %d\n%%at = add i64 %%s, %d\n", c.stride, c.start) +
			"%p = getelementptr i8, ptr addrspace(SPACE) BASE, i64 %at\n" + c.access
		for _, gpu := range oracle.Distinct() {
			options := core.Options{Target: gpu.Name, SIMD: 16}
			p := profileBody(t, strings.NewReplacer("SPACE", "1", "BASE", "%g").Replace(body), 16, 4, options)
			line := lineOf(p, 6)
			got := []int64{line.Messages, line.CacheLines, line.LeastCacheLines, p.BytesRead, p.BytesWritten, p.BankConflicts}
			if want := []int64{1, c.lines, c.least, c.read, c.written, 0}; !slices.Equal(got, want) {
				t.Errorf("%s, in global memory on %s: got %v, want %v", c.why, gpu.Name, got, want)
			}
			p = profileBody(t, strings.NewReplacer("SPACE", "3", "BASE", "%l").Replace(body), 16, 2048, options)
			line = lineOf(p, 6)
			got = []int64{line.LocalMessages, line.BankConflicts, p.CacheLines, p.BytesRead + p.BytesWritten}
			if want := []int64{1, c.conflicts, 0, 0}; !slices.Equal(got, want) {
				t.Errorf("%s, in local memory on %s: got %v, want %v", c.why, gpu.Name, got, want)
			}
		}
	}
}

func TestChannelsShareADwordUnlessTheyAreAtomic(t *testing.T) {
	// Eight channels each reach dwords 0 and 1.
	const address = "%odd = and i64 %i, 1\n%p = getelementptr i32, ptr addrspace(3) %l, i64 %odd\n"
	for access, want := range map[string]int64{
		"%v = load volatile i32, ptr addrspace(3) %p":             0,
		"%v = atomicrmw add ptr addrspace(3) %p, i32 1 monotonic": 7,
	} {
		if p := profileBody(t, address+access, 16, 8, core.Options{SIMD: 16}); p.BankConflicts != want {
			t.Errorf("%s: %d conflicts, want %d", access, p.BankConflicts, want)
		}
	}
}

func TestTheSampleIsTheMostWastefulMessage(t *testing.T) {
	// The squares of 0 to 7 lie in four cache lines, and those of 8 to 15 in eight.
	const body = "%s = mul i64 %i, %i\n%p = getelementptr i32, ptr addrspace(1) %g, i64 %s\nstore i32 1, ptr addrspace(1) %p"
	p := profileBody(t, body, 16, 4, core.Options{SIMD: 8})
	i := slices.IndexFunc(p.Instructions, func(in report.InstructionProfile) bool { return in.Sample != nil })
	sample := p.Instructions[i].Sample
	want := report.ChannelAccess{Channel: 1, Buffer: "g", Offset: 4 * 9 * 9, Size: 4}
	if p.CacheLines != 12 || sample.Passes != 8 || sample.Least != 1 || len(sample.Accesses) != 8 || sample.Accesses[1] != want {
		t.Errorf("%d cache lines, and the sample %+v", p.CacheLines, sample)
	}
}

func TestABranchIsDivergentOnlyIfItsChannelsParted(t *testing.T) {
	const body = `%low = icmp ult i64 %i, BOUND
  br i1 %low, label %then, label %end
then:
  %p = getelementptr float, ptr addrspace(1) %g, i64 %i
  %x = load volatile float, ptr addrspace(1) %p
  %y = call float @llvm.fma.f32(float %x, float %x, float %x)
  %z = fmul float %y, %x
  store volatile float %z, ptr addrspace(1) %p
  br label %end
end:`
	for _, gpu := range oracle.Distinct() {
		// Two threads have 16 work-items each. Those that take the branch do three flops.
		for bound, parted := range map[int64]int64{16: 0, 20: 1} {
			options := core.Options{Target: gpu.Name, SIMD: 16}
			p := profileBody(t, strings.Replace(body, "BOUND", fmt.Sprint(bound), 1), 32, 4, options)
			product := lineOf(p, 9)
			got := []int64{lineOf(p, 4).Divergent, p.Divergent, p.Flops, product.Channels, product.ChannelSlots}
			if want := []int64{parted, parted, 3 * bound, bound, 16 + 16*parted}; !slices.Equal(got, want) {
				t.Errorf("%d channels on %s: got %v, want %v", bound, gpu.Name, got, want)
			}
		}
	}
}

func TestOccupancyNamesWhatLimitsIt(t *testing.T) {
	const useLocal = "store volatile i32 1, ptr addrspace(3) %l"
	const barrier = useLocal + "\ncall void @_Z7barrierj(i32 1)"
	for _, c := range []struct {
		why, gpu, body string
		items, local   int
		large          bool
		threads        float64
		of             int
		limit          string
	}{
		{"8 groups of 8 threads fill 64", "bmg", useLocal, 128, 4, false, 8, 8, "none"},
		{"the large mode halves that", "bmg", useLocal, 128, 4, true, 4, 8, "registers"},
		{"40 KiB take 48, so 2 groups fit in 128", "bmg", useLocal, 128, 40 << 10, false, 2, 8, "local memory"},
		{"20 KiB take 24, so 5 do", "bmg", useLocal, 128, 20 << 10, false, 5, 8, "local memory"},
		{"20 KiB take 32, so 4 groups share 16 EUs", "dg2", useLocal, 128, 20 << 10, false, 2, 8, "local memory"},
		{"3 groups of 16 threads leave 8 of 56 empty", "skl", useLocal, 256, 4, false, 6, 7, "work-group size"},
		{"32 groups of one thread", "skl", barrier, 16, 4, false, 4, 7, "barriers"},
		{"a small kernel needs so few registers that 10 threads fit", "ptl", useLocal, 128, 4, false, 10, 10, "none"},
	} {
		got := profileBody(t, c.body, c.items, c.local, core.Options{Target: c.gpu, SIMD: 16, LargeGRF: c.large}).Occupancy
		if got.Threads != c.threads || got.Of != c.of || got.Limit != c.limit {
			t.Errorf("%s, on %s: got %+v", c.why, c.gpu, got)
		}
	}
}

// pairs has kernels of testdata/profile.cl, the slower of each first.
var pairs = [][2]string{
	{"copy_columns", "copy_rows"}, {"flip_direct", "flip_padded"}, {"flip_conflicts", "flip_padded"},
	{"square_naive", "square_tiled"}, {"rolled", "unrolled"},
}

func pairsSource(t *testing.T) corpus.Source {
	t.Helper()
	text, err := os.ReadFile("testdata/profile.cl")
	if err != nil {
		t.Fatal(err)
	}
	return corpus.Source{Text: text}
}

func pairsLaunch(kernel string) []byte {
	const matrix = `{"type": "float", "count": 4096}`
	return fmt.Appendf(nil, `{"kernel": %q, "global": [64, 32], "args": [%s, %[2]s]}`, kernel, matrix)
}

func TestTheProfileRanksEachPairOnEachGPU(t *testing.T) {
	oracle.Need(t, "clang-19")
	module, err := pairsSource(t).Clang("clang-19", "-O2")
	if err != nil {
		t.Fatal(err)
	}
	for _, gpu := range target.All {
		t.Run(gpu.Name, func(t *testing.T) {
			t.Parallel()
			cyclesOf := func(kernel string) int64 {
				options := run.Options{Options: core.Options{Target: gpu.Name}, Profile: true}
				r, err := run.Source(string(module), pairsLaunch(kernel), options)
				if err != nil || r.Failed() {
					t.Fatal(kernel, err, r)
				}
				var sum int64
				for _, line := range r.Profile.Lines {
					sum += line.Cycles
				}
				if sum != r.Profile.Cycles {
					t.Errorf("the lines of %s have %d of its %d cycles", kernel, sum, r.Profile.Cycles)
				}
				return r.Profile.Cycles
			}
			for _, pair := range pairs {
				// A tenth is more than a change of width or of schedule would explain.
				slow, fast := cyclesOf(pair[0]), cyclesOf(pair[1])
				margin := fast / 10
				if gpu == target.SKL && pair[1] == "square_tiled" {
					margin = 1 // its local memory is as far away as its cache
				}
				if slow < fast+margin {
					t.Errorf("%s takes %d cycles, and %s %d", pair[0], slow, pair[1], fast)
				}
			}
		})
	}
}

func TestIntelsBinaryIsProfiledByItsDWARFLines(t *testing.T) {
	source := pairsSource(t)
	source.Options = []string{"-g"}
	zebin := source.NeedOcloc(t, target.BMG)
	profileOf := func(kernel string) *report.Profile {
		r, err := run.Binary(zebin, pairsLaunch(kernel), run.Options{Profile: true})
		if err != nil || r.Failed() {
			t.Fatal(kernel, err, r)
		}
		return r.Profile
	}
	// Line 7 reads and writes 2,048 floats, 16 to a cache line.
	rows := profileOf("copy_rows")
	if rows.BytesRead != 8192 || rows.BytesWritten != 8192 || lineOf(rows, 7).CacheLines != 256 {
		t.Errorf("got %d and %d bytes, and the lines %+v", rows.BytesRead, rows.BytesWritten, rows.Lines)
	}
	if columns := profileOf("copy_columns"); columns.Cycles <= rows.Cycles {
		t.Errorf("columns take %d cycles, and rows %d", columns.Cycles, rows.Cycles)
	}
}

func TestOnlyARunOnTheSimulatorHasAProfile(t *testing.T) {
	const source = "define spir_kernel void @k() {\n  ret void\n}"
	_, err := run.Source(source, []byte(`{"global": [1]}`), run.Options{Engine: run.Interpreter, Profile: true})
	if !errors.Is(err, run.ErrOptions) {
		t.Errorf("the interpreter gives %v", err)
	}
}
