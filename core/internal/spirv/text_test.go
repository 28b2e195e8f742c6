package spirv

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/genplay-dev/genplay/core/internal/testkit/corpus"
	"github.com/genplay-dev/genplay/core/internal/testkit/oracle"
)

// words is a module's binary after its header.
func words(m *Module) (all []uint32) {
	for _, inst := range m.Insts {
		operands := slices.Concat(slices.DeleteFunc([]ID{inst.Type, inst.Result}, func(id ID) bool { return id == 0 }), inst.Args)
		all = append(append(all, uint32(len(operands)+1)<<16|uint32(inst.Op)), operands...)
	}
	return all
}

func encode(order binary.ByteOrder, body []uint32) []byte {
	data, _ := binary.Append(nil, order, append([]uint32{magic, newestVersion, 0, MaxID, 0}, body...))
	return data
}

func disassemble(t *testing.T, data []byte) string {
	t.Helper()
	m, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	text, err := Print(m)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// judgeText checks that we read a text as spirv-as does, and returns that binary.
func judgeText(t *testing.T, text string) []byte {
	t.Helper()
	theirs := oracle.Run(t, []byte(text), "spirv-as", "-o", "-", "-")
	m, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	if ours := encode(binary.LittleEndian, words(m)); !slices.Equal(ours[4*headerWords:], theirs[4*headerWords:]) {
		t.Errorf("we read it otherwise than spirv-as:\n%s", cmp.Diff(disassemble(t, theirs), disassemble(t, ours)))
	}
	return theirs
}

// judgeBinary checks that we print a binary as spirv-dis does, and read both of its styles.
func judgeBinary(t *testing.T, data []byte) {
	t.Helper()
	theirs := string(oracle.Run(t, data, "spirv-dis", "-"))
	// Khronos has renamed this since Debian 12's release.
	if diff := cmp.Diff(strings.ReplaceAll(theirs, "OptNoneINTEL", "OptNoneEXT"), disassemble(t, data)); diff != "" {
		t.Errorf("we print it otherwise than spirv-dis:\n%s", diff)
	}
	judgeText(t, theirs)
	judgeText(t, string(oracle.Run(t, data, "spirv-dis", "--raw-id", "--offsets", "--comment", "-")))
}

func syntax(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("testdata/syntax.spvasm")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEachFormIsReadAndPrintedAsKhronosDoes(t *testing.T) {
	judgeBinary(t, judgeText(t, syntax(t)))
}

func TestRandomNumbersAreReadAndPrintedAsKhronosDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := "%16 = OpTypeFloat 16 %32 = OpTypeFloat 32 %64 = OpTypeFloat 64\n"
	m, _ := Parse(text)
	for i := range 3000 {
		id := ID(1 + i%3)
		format := m.FormatOf(id)
		bits := random.Uint64() >> (64 - format.Bits)
		// Half of them are subnormal, infinite or not a number.
		switch exponent := uint64(2*format.bias()+1) << format.Fraction; random.IntN(4) {
		case 0:
			bits &^= exponent
		case 1:
			bits |= exponent
		}
		m.Add(Inst{Op: OpConstant, Type: id, Result: ID(4 + i),
			Args: []uint32{uint32(bits), uint32(bits >> 32)}[:format.words()]})
		text += fmt.Sprintf("%%c%d = OpConstant %%%d %.7g\n", i, format.Bits, random.NormFloat64()*100)
	}
	judgeText(t, text)
	judgeBinary(t, encode(binary.LittleEndian, words(m)))
}

func TestRealModulesAreReadAndPrintedAsKhronosDoes(t *testing.T) {
	oracle.Need(t, "clang-14", "llvm-spirv-14")
	paths := corpus.UFO.Need(t)
	judged := 0
	for _, path := range paths[:6] {
		source, err := corpus.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		// Some need macros.
		if data, err := source.LLVMSPIRV("-O0"); err == nil {
			judgeBinary(t, data)
			judged++
		}
	}
	if judged < 3 {
		t.Errorf("only %d modules were made", judged)
	}
}

func TestEitherByteOrderGivesTheSameText(t *testing.T) {
	m, err := Parse(syntax(t))
	if err != nil {
		t.Fatal(err)
	}
	little, big := encode(binary.LittleEndian, words(m)), encode(binary.BigEndian, words(m))
	if diff := cmp.Diff(disassemble(t, little), disassemble(t, big)); diff != "" {
		t.Error(diff)
	}
}

// DPC++ writes a variant of the debug set, with a checksum before the text.
func TestTheSourceSurvivesOperandsThatTheGrammarLacks(t *testing.T) {
	m, _ := Parse(`%set = OpExtInstImport "NonSemantic.Shader.DebugInfo.200" %void = OpTypeVoid %file = OpString "k.cl"
		%sum = OpString "ab" %text = OpString "kernel" %source = OpExtInst %void %set DebugSource %file %void %sum %text`)
	m, err := Parse(disassemble(t, encode(binary.LittleEndian, words(m))))
	if err != nil || FindSource(m) == nil || FindSource(m).Text != "kernel" {
		t.Errorf("it is lost: %v", err)
	}
}

// What can be cut into instructions is shown, and its fault is then told at its line.
func TestDamagedBinariesAreRefusedAtTheirInstruction(t *testing.T) {
	head := func(op Op, count uint32) uint32 { return count<<16 | uint32(op) }
	little := func(body ...uint32) []byte {
		return encode(binary.LittleEndian, append([]uint32{head(OpNop, 1)}, body...))
	}
	future := little()
	future[5] = 7
	for want, data := range map[string][]byte{
		"ends inside its header":                          little()[:12],
		"no whole number of words":                        little(0)[:25],
		"this is SPIR-V 1.7":                              future,
		"at byte 24 of the SPIR-V binary has a length":    little(0),
		"ends inside its OpTypeInt at byte 24":            little(head(OpTypeInt, 4), 1),
		"the OpTypeVoid at byte 24":                       little(head(OpTypeVoid, 2), MaxID+1),
		"7:16: genplay knows no SPIR-V instruction with":  little(head(60000, 2), 1),
		"7:8: OpTypeInt lacks an operand":                 little(head(OpTypeInt, 3), 1, 32),
		"7:27: OpTypeVoid takes no more operands":         little(head(OpTypeVoid, 3), 1, 5),
		"7:30: genplay knows no Decoration with the":      little(head(OpDecorate, 3), 1, 77777),
		`7:28: expected a string in quotes, and found "!`: little(head(OpExtension, 2), 0x41414141),
		"7:25: %9 is not defined":                         little(head(OpBranch, 2), 9),
		"8:8: %void is defined twice":                     little(head(OpTypeVoid, 2), 1, head(OpTypeVoid, 2), 1),
	} {
		m, err := Decode(data)
		if err == nil {
			text, _ := Print(m)
			_, err = Parse(text)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// seeds has a module with each kind of operand, and a shader for Vulkan.
func seeds(f *testing.F) (texts []string) {
	for _, path := range []string{"testdata/syntax.spvasm", "../testkit/lavapipe/testdata/compute/pointers.spvasm"} {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		texts = append(texts, string(text))
	}
	return texts
}

// Whatever the parser takes must come back the same from its binary's text.
func FuzzSPIRVText(f *testing.F) {
	for _, text := range seeds(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := Parse(text)
		if err != nil {
			return
		}
		FindSource(m)
		again, err := Parse(disassemble(t, encode(binary.LittleEndian, words(m))))
		// Debug information is taken in any form, and is not printed so that it keeps its numbers.
		hasDebugInfo := slices.ContainsFunc(m.Insts, func(inst Inst) bool { return m.IsNonSemantic(&inst) })
		if !hasDebugInfo && (err != nil || !slices.Equal(words(m), words(again))) {
			t.Errorf("it changed: %v", err)
		}
	})
}

func FuzzSPIRVBinary(f *testing.F) {
	for _, text := range seeds(f) {
		m, _ := Parse(text)
		f.Add(encode(binary.LittleEndian, words(m)))
		f.Add(encode(binary.BigEndian, words(m)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Decode(data)
		if err != nil {
			return
		}
		text, err := Print(m)
		if err != nil {
			return
		}
		if parsed, err := Parse(text); err == nil && len(parsed.Insts) != len(m.Insts) {
			t.Errorf("%d instructions became %d", len(m.Insts), len(parsed.Insts))
		} else if err != nil && !err.Pos.Known() {
			t.Errorf("%v has no place", err)
		}
	})
}
