package vector_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// around makes a kernel whose body starts on line 3, reads %x and gives %y.
func around(body string) string {
	return `define spir_kernel void @k(ptr addrspace(1) %p, <16 x i16> %gain, i16 %i) "VCFunction" {
  %x = load <32 x i16>, ptr addrspace(1) %p, align 64
` + body + `
  store <32 x i16> %y, ptr addrspace(1) %p, align 64
  ret void
}`
}

// compile returns the assembly of lines 3 to last, and the text of the bales.
func compile(t *testing.T, source string, gpu *target.Target, last int32) (insts []string, bales string) {
	t.Helper()
	u, err := pipeline.Compile(source, pipeline.Options{Target: gpu, Check: true, Observe: func(stage pipeline.Stage) {
		if stage.Name == "bale" {
			bales = stage.Text()
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	k := u.Kernels[0]
	assembly := k.Assembly()
	lines := strings.Split(assembly.Text, "\n")
	for i, origin := range k.Finished.Origins {
		if line := lines[assembly.Lines[i]]; origin.Line >= 3 && origin.Line <= last && !strings.Contains(line, "sync") {
			insts = append(insts, strings.Join(strings.Fields(line), " "))
		}
	}
	return insts, bales
}

func TestAReadASaturatingAddAndAMaskedWriteAreOneInstruction(t *testing.T) {
	source := around(`%even = call <16 x i16> @llvm.genx.rdregioni(<32 x i16> %x, i32 0, i32 16, i32 2, i16 0, i32 undef)
  %sum = call <16 x i16> @llvm.genx.ssadd.sat(<16 x i16> %even, <16 x i16> %gain)
  %mask = icmp sgt <16 x i16> %gain, zeroinitializer
  %y = call <32 x i16> @llvm.genx.wrregioni(<32 x i16> %x, <16 x i16> %sum, i32 0, i32 16, i32 2, i16 0, i32 undef, <16 x i1> %mask)`)
	add := regexp.MustCompile(`^\(f\d\.\d\) add \(16\|M0\) \(sat\)(r\d+)\.0<2>:w (r\d+)\.0<2;1,0>:w `)
	bale := regexp.MustCompile(`\| %even = .*\n +\| %sum = .*\n +\| %mask = .*\n +\+ %y = .* ; in place\n`)
	for _, gpu := range target.All {
		insts, bales := compile(t, source, gpu, 6)
		if match := add.FindStringSubmatch(insts[len(insts)-1]); len(insts) != 2 || match == nil || match[1] != match[2] {
			t.Errorf("%s: want a compare, and an add in place; got\n%s", gpu.Name, strings.Join(insts, "\n"))
		}
		if !bale.MatchString(bales) {
			t.Errorf("%s: the bales are\n%s", gpu.Name, bales)
		}
	}
}

func TestWritingBackWhatWasReadCostsNothing(t *testing.T) {
	source := around(`%rows = call <16 x i16> @llvm.genx.rdregioni(<32 x i16> %x, i32 8, i32 4, i32 1, i16 2, i32 undef)
  %column = call <4 x i16> @llvm.genx.rdregioni(<16 x i16> %rows, i32 0, i32 4, i32 4, i16 0, i32 undef)
  %y = call <32 x i16> @llvm.genx.wrregioni(<32 x i16> %x, <4 x i16> %column, i32 0, i32 4, i32 8, i16 2, i32 undef, i1 true)`)
	if insts, _ := compile(t, source, target.Default, 5); len(insts) != 0 {
		t.Errorf("got %q", insts)
	}
}

func TestFaultsInTheInputAreLocated(t *testing.T) {
	for body, want := range map[string]string{
		`%y = call <32 x i16> @llvm.genx.rdregioni(<32 x i16> %x, i32 0, i32 32, i32 1, i16 2, i32 undef)`:                  "its element 31 would be element 32 of <32 x i16>",
		`%y = call <32 x i16> @llvm.genx.wrregioni(<32 x i16> %x, i16 %i, i32 0, i32 1, i32 1, i16 -2, i32 undef, i1 true)`: "the region lies outside its vector",
		`%y = call <32 x i16> @llvm.genx.rdregioni(<32 x i16> %x, i32 0, i32 32, i32 0, i16 1, i32 undef)`:                  "a multiple of 2",
		`%y = call <32 x i16> @llvm.genx.rdregioni(<32 x i16> %x, i32 0, i32 5, i32 1, i16 0, i32 undef)`:                   "a width that divides",
		`%y = call <32 x i16> @llvm.genx.frobnicate.v32i16(<32 x i16> %x)`:                                                  "llvm.genx.frobnicate.v32i16 is unknown",
		`%y = call <32 x i16> @llvm.genx.oword.ld(i32 0, i32 1, i32 0)`:                                                     "only for surface 254",
		`%y = call <32 x i16> @llvm.genx.svm.gather(i1 true, i32 0, <32 x i64> zeroinitializer, <32 x i16> %x)`:             "elements of 32 bits",
		`%y = call <32 x i16> asm "mov (M1, 32) $0 $1", "=r,q"(<32 x i16> %x)`:                                              `there is no constraint "q"`,
		`%y = call <32 x i16> asm "mov (M1, 32) $0 $1", "=r,n"(i16 %i)`:                                                     "an integer constant",
		`%y = call <32 x i16> asm "mov (M1, 32) $0 $1", "=r,0"(i16 %i)`:                                                     "must name an output of the type i16",
		`%y = call <32 x i16> asm "mov (M1, 32) $0 $1", "=r"(i16 %i)`:                                                       "1 constraints for 1 outputs and 1 inputs",
		`%y = call <32 x i16> asm "mov (M1, 32) $0 $1(0,1)<1;1,0>", "=r,^rw"(<32 x i16> %x)`:                                "outside the 32 elements of $1",
		`%y = call <32 x i16> asm "\0Afrob (M1, 32) $0 $1", "=r,r"(<32 x i16> %x)`:                                          "line 2 of the assembly: the instruction frob",
	} {
		_, err := pipeline.Compile(around(body), pipeline.Options{Target: target.Default})
		if err == nil || err.Pos.Line != 3 || !strings.Contains(err.Message, want) {
			t.Errorf("%s\ngot %v, want %q on line 3", body, err, want)
		}
	}
}

func TestRegionsNeedAnExplicitSIMDKernel(t *testing.T) {
	source := around(`%y = call <32 x i16> @llvm.genx.rdregioni(<32 x i16> %x, i32 0, i32 1, i32 0, i16 %i, i32 undef)`)
	_, err := pipeline.Compile(strings.Replace(source, `"VCFunction"`, "", 1), pipeline.Options{Target: target.Default})
	if err == nil || err.Pos.Line != 3 || !strings.Contains(err.Message, "VCFunction") {
		t.Errorf("got %v", err)
	}
}

// longBlock is so many instructions that read, add to and write regions of one vector.
func longBlock(instructions int) string {
	var body strings.Builder
	body.WriteString("%v0 = add <32 x i16> %x, %x\n")
	for i := range instructions / 3 {
		fmt.Fprintf(&body, `%%r%[1]d = call <16 x i16> @llvm.genx.rdregioni(<32 x i16> %%v%[1]d, i32 0, i32 16, i32 2, i16 %[3]d, i32 undef)
%%s%[1]d = add <16 x i16> %%r%[1]d, %%gain
%%v%[2]d = call <32 x i16> @llvm.genx.wrregioni(<32 x i16> %%v%[1]d, <16 x i16> %%s%[1]d, i32 0, i32 16, i32 2, i16 %[3]d, i32 undef, i1 true)
`, i, i+1, i%2*2)
	}
	return around(fmt.Sprintf("%s%%y = add <32 x i16> %%v%d, %%x", &body, instructions/3))
}

func TestALongBlockTakesOneInstructionForEachBale(t *testing.T) {
	const instructions = 6000
	if insts, _ := compile(t, longBlock(instructions), target.SKL, instructions+3); len(insts) != instructions/3+1 {
		t.Errorf("got %d instructions", len(insts))
	}
}

func BenchmarkLongBlock(b *testing.B) {
	for _, instructions := range []int{5000, 20000, 80000} {
		b.Run(fmt.Sprint(instructions), func(b *testing.B) {
			for source := longBlock(instructions); b.Loop(); {
				if _, err := pipeline.Compile(source, pipeline.Options{Target: target.Default}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*instructions), "ns/instruction")
		})
	}
}
