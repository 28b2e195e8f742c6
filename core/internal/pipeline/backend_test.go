package pipeline_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/irtest"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/randprog"
)

// Each file gives the assembly for its options. One with a launch must also run right on every target at every width.
func TestCodeGeneration(t *testing.T) {
	irtest.Golden(t, "testdata/*.txtar", func(t *testing.T, files map[string]string) (string, string) {
		t.Helper()
		options := goldenOptions(t, files)
		u, fault := pipeline.Compile(files["input.ll"], options)
		if fault != nil {
			return "error", fault.Error() + "\n"
		}
		if text, ok := files["launch.json"]; ok {
			runEverywhere(t, files["input.ll"], text, options)
		}
		return "output.asm", u.Assembly()
	})
}

// goldenOptions are those of a golden file, with every check on.
func goldenOptions(t *testing.T, files map[string]string) pipeline.Options {
	t.Helper()
	var request pipeline.Request
	if err := json.Unmarshal([]byte(files["options.json"]), &request); err != nil {
		t.Fatal(err)
	}
	options := must(request.Options())
	options.Check = true
	return options
}

func runEverywhere(t *testing.T, source, launchText string, options pipeline.Options) {
	t.Helper()
	l, err := launch.Parse([]byte(launchText))
	if err != nil {
		t.Fatal(err)
	}
	for _, options.Target = range target.All {
		for _, options.SIMD = range options.Target.Widths {
			if err := agree(source, l, options); err != nil {
				t.Errorf("%s, SIMD%d: %v", options.Target.Name, options.SIMD, err)
			}
		}
	}
}

func TestTheWidestWidthThatFitsIsChosen(t *testing.T) {
	for _, c := range []struct {
		live, simd int
		spills     bool
	}{{4, 32, false}, {40, 16, false}, {90, 8, false}, {200, 8, true}} {
		u, fault := pipeline.Compile(keepsLive(c.live), pipeline.Options{Target: target.TGLLP, Check: true})
		if fault != nil {
			t.Fatal(fault)
		}
		if k := u.Kernels[0]; k.SIMD != c.simd || k.SpillBytes > 0 != c.spills {
			t.Errorf("%d live values: SIMD%d with %d bytes of spills; %v", c.live, k.SIMD, k.SpillBytes, k.Variants)
		}
	}
}

func TestLoadsArePutOffWhenThatAvoidsASpill(t *testing.T) {
	const n = 100
	source := kernel("k", repeat(n,
		"%p# = getelementptr [16 x i32], ptr addrspace(1) %at, i32 #\n%v# = load i32, ptr addrspace(1) %p#\n")+
		"%x0 = add i32 %id, 1\n"+repeat(n, "%x^ = xor i32 %x#, %v#\n")+"store i32 %x"+strconv.Itoa(n)+", ptr addrspace(1) %at\n")
	for _, gpu := range target.All {
		u, fault := pipeline.Compile(source, pipeline.Options{Target: gpu, Check: true})
		if fault != nil {
			t.Fatal(fault)
		}
		// Even so they overlap: each takes far less than its latency.
		if k := u.Kernels[0]; k.SIMD != 32 || k.Figures().Cycles > 60*n {
			t.Errorf("%s: SIMD%d in %d cycles; %v", gpu.Name, k.SIMD, k.Figures().Cycles, k.Variants)
		}
	}
}

// keepsLive is a kernel that has n varying dwords live at once.
func keepsLive(n int) string {
	return kernel("k", repeat(n, "%v# = load volatile i32, ptr addrspace(1) %at\n")+
		repeat(n, "store volatile i32 %v#, ptr addrspace(1) %at\n"))
}

// kernel wraps a body that has its work-item's %id, and a pointer %at that varies with it.
func kernel(name, body string) string {
	return "define spir_kernel void @" + name + `(ptr addrspace(1) %p) {
%id = call i32 @gen.local.id(i32 0)
%at = getelementptr i32, ptr addrspace(1) %p, i32 %id
` + body + "ret void\n}\n"
}

// repeat writes text n times, with the count so far for # and one more for ^.
func repeat(n int, text string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.NewReplacer("#", strconv.Itoa(i), "^", strconv.Itoa(i+1)).Replace(text))
	}
	return out.String()
}

func TestRandomProgramsSatisfyTheOutsideTools(t *testing.T) {
	oracle.Need(t, "llvm-as-19", "iga64", "ocloc")
	for seed := range 24 {
		options := optionsFor(seed)
		allowed := randprog.Options{Double: options.Target.HasDouble, Tiles: seed%3 == 0}
		checkWithTools(t, randprog.Generate(uint64(seed), allowed).Source, options)
	}
}

// inRange has a chain of comparisons, a square root, and more inputs of 12 bytes than fit in a register.
const inRange = `define spir_kernel void @in_range(ptr addrspace(1) %p, i32 %low, i32 %high) {
  %id = call i64 @_Z13get_global_idj(i32 0)
  %size = call i64 @_Z15get_global_sizej(i32 0)
  %i = add i64 %id, %size
  %at = getelementptr i32, ptr addrspace(1) %p, i64 %i
  %x = load i32, ptr addrspace(1) %at
  %above = icmp sgt i32 %x, %low
  %below = icmp slt i32 %x, %high
  %inside = and i1 %above, %below
  %y = select i1 %inside, i32 %x, i32 7
  %f = sitofp i32 %y to float
  %root = call afn float @llvm.sqrt.f32(float %f)
  store float %root, ptr addrspace(1) %at
  ret void
}`

func TestIntelsFinalizerReadsOurVISA(t *testing.T) {
	oracle.Need(t, "GenX_IR")
	for _, source := range append(gallerySources(t), inRange) {
		u, fault := pipeline.Compile(source, pipeline.Options{Target: target.SKL})
		if fault != nil {
			t.Fatal(fault)
		}
		cmd := exec.CommandContext(t.Context(), "GenX_IR", "k.visaasm", "-platform", "SKL", "-binary")
		cmd.Dir = t.TempDir()
		text, _ := u.Kernels[0].VISA() // it takes one kernel in a file
		if err := os.WriteFile(filepath.Join(cmd.Dir, "k.visaasm"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", u.KernelNames[0], err, out)
		}
	}
}
