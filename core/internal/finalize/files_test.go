package finalize_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/genplay-dev/genplay/core/internal/finalize"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
	"github.com/genplay-dev/genplay/core/internal/testkit/irtest"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
	"github.com/genplay-dev/genplay/core/internal/testkit/pipelinetest"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// TestFiles runs the archives in testdata, which has a folder for each stage. An archive holds:
//
//	options.json    see fileTest
//	input.visaasm   a kernel whose only argument is a buffer
//	want.json       what the buffer holds once the kernel has run, worked out from the input
//	output.txt      the code after the stage
//
// "go test -update" rewrites output.txt; read it before you commit. It never rewrites want.json, and the
// allocation and the machine code are always checked, so an update cannot hide a wrong result.
func TestFiles(t *testing.T) {
	for _, folder := range oracle.Glob(t, "testdata/*") {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			irtest.Golden(t, filepath.Join(folder, "*.txtar"), runFile)
		})
	}
}

// Each kernel runs as one work-group, and element i of its buffer starts as 100 + i.
// At SIMD16 that makes a full thread and one of four channels, which some GPUs fuse.
const workItems = 20

type fileTest struct {
	// Target is the GPU whose code is shown. The kernel runs on all, unless it has a .launch, which names one.
	Target string
	// After names the stage whose result is shown.
	After string
	// Phi and Resident name the variables of those kinds, which vISA has no syntax for.
	Phi, Resident []string
	// Unoptimized keeps the instructions in their order.
	Unoptimized bool

	source string
	want   []uint32
}

func runFile(t *testing.T, files map[string]string) (name, text string) {
	t.Helper()
	test := &fileTest{source: files["input.visaasm"]}
	for name, into := range map[string]any{"options.json": test, "want.json": &test.want} {
		decoder := json.NewDecoder(strings.NewReader(files[name]))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(into); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	for _, gpu := range target.All {
		isShown := gpu.Name == test.Target
		if !isShown && strings.Contains(test.source, ".launch") {
			continue
		}
		p, listing := test.compile(t, gpu)
		test.run(t, p)
		if isShown {
			text = listing
		}
	}
	if text == "" {
		t.Fatalf("there is no target %q, or no stage %q", test.Target, test.After)
	}
	return "output.txt", text
}

// prepare makes code that was read from text look as a code generator leaves it.
func (test *fileTest) prepare(k *visa.Kernel) {
	for _, part := range k.WithFunctions() {
		for id, v := range part.Vars {
			switch {
			case slices.Contains(test.Phi, v.Name):
				part.Vars[id].Kind = visa.Phi
			case slices.Contains(test.Resident, v.Name):
				part.Vars[id].Kind = visa.Resident
			}
		}
		for _, b := range part.Blocks {
			for _, in := range b.Insts {
				in.Conformed = false
			}
		}
	}
}

// compile returns the program, and the code after the stage that is shown.
func (test *fileTest) compile(t *testing.T, gpu *target.Target) (p *program.Program, listing string) {
	t.Helper()
	observe := func(stage pipeline.Stage) {
		switch stage.Name {
		case "read-visa":
			test.prepare(stage.Code)
		case "allocate-registers":
			if stage.Allocation.Address == nil {
				return // a larger register file is to be tried
			}
			// The pipeline does not check this for a text, which may read what it never wrote. These do not.
			if err := finalize.Check(stage.Code, stage.Allocation); err != nil {
				t.Errorf("%s: %v", gpu.Name, err)
			}
			if gpu.Name == test.Target {
				missEachTransfer(t, stage.Code, stage.Allocation)
			}
		}
		switch {
		case stage.Name != test.After:
		case stage.Code == nil:
			listing = stage.Text()
		case stage.Allocation == nil:
			listing = instructions(stage.Code)
		default:
			listing = instructions(stage.Code) + stage.Allocation.Table(stage.Code)
		}
	}
	options := pipeline.Options{Target: gpu, Observe: observe}
	options.Flags.OptDisable = test.Unoptimized
	_, p = pipelinetest.MustBuild(t, test.source, options)
	return p, listing
}

// missEachTransfer makes sure that the checker notices when any one spill or fill is left out.
func missEachTransfer(t *testing.T, k *visa.Kernel, a *finalize.Allocation) {
	t.Helper()
	for block, b := range k.Blocks {
		whole := b.Insts
		for i, in := range whole {
			b.Insts = slices.Delete(slices.Clone(whole), i, i+1)
			if in.Spill && finalize.Check(k, a) == nil {
				t.Errorf("the checker does not miss instruction %d of block %d", i, block)
			}
		}
		b.Insts = whole
	}
}

// run simulates the kernel, and compares its buffer.
func (test *fileTest) run(t *testing.T, p *program.Program) {
	t.Helper()
	buffer := launch.Arg{Kind: launch.Buffer, Type: launch.UInt}
	for i := range uint32(workItems) {
		buffer.Data = binary.LittleEndian.AppendUint32(buffer.Data, 100+i)
	}
	size := []int{workItems}
	outcome, err := pipelinetest.Simulate(p, &launch.Launch{Global: size, Local: size, Args: []launch.Arg{buffer}})
	if err != nil {
		t.Errorf("%s: %v", p.Target.Name, err)
		return
	}
	got := make([]uint32, workItems)
	if _, err := binary.Decode(outcome.Result.Args[0].Data, binary.LittleEndian, got); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got, test.want) {
		t.Errorf("%s: the kernel leaves\n%v, want\n%v", p.Target.Name, got, test.want)
	}
}

var (
	// The listings leave out aliases for other types, the numbers of named variables, and default regions.
	aliases = regexp.MustCompile(`_as_[a-z]+`)
	clutter = regexp.MustCompile(`\bV\d+_|\(0,0\)<1(;1,0)?>`)
	padding = regexp.MustCompile(` +///`)
)

// instructions prints a kernel and its functions without their declarations.
func instructions(k *visa.Kernel) string {
	var out strings.Builder
	for line := range strings.Lines(visa.Print(k)) {
		isDeclaration := line[0] == '.' && !strings.HasPrefix(line, ".global_function")
		if !isDeclaration && line != "\n" {
			line = aliases.ReplaceAllString(line, "")
			line = clutter.ReplaceAllString(line, "")
			line = padding.ReplaceAllString(line, "  //")
			fmt.Fprintln(&out, strings.TrimRight(line, " \n"))
		}
	}
	return out.String()
}
