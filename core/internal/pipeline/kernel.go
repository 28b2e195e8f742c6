package pipeline

import (
	"bytes"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/finalize"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/kernelname"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/target"
)

// Kernel is a compiled kernel. Its bytes and its texts are made only when asked for.
type Kernel struct {
	// Kernel has no Code or Relocations until Unit.Program.
	*program.Kernel
	Source
	// Func is the IR as the last pass left it, or nil if the source is vISA.
	Func     *ir.Func
	Finished *finalize.Code
	// Variants has each width that was considered, widest first. The last is the one chosen.
	Variants []Variant
	// Offsets has the place of each instruction in Code.
	Offsets []int

	pos diag.Pos
	// start has the register file that the search for a width starts from, and target the one that it has ended with.
	start, target *target.Target
	// choosesRegisters says that the two may differ.
	choosesRegisters bool
	// mayDouble says that they may too, on a GPU whose file is only usual or large.
	mayDouble bool
	spilled   bool
	// oversizedGroup is nil unless the kernel requires a larger work-group than the driver allows.
	oversizedGroup *diag.Error
	// debugInfo is the module's Origins, unless positions are those of the original text already.
	debugInfo map[int32]ir.Origin
}

// Pos is where the source defines the kernel.
func (k *Kernel) Pos() diag.Pos { return k.pos }

// Assembly is a kernel's text.
type Assembly struct {
	Text string
	// Lines has the line of Text, counted from 0, that each instruction is on.
	Lines []int32
}

// Assembly prints the kernel as a whole input for iga64.
func (k *Kernel) Assembly() Assembly { return k.assembly("") }

func (k *Kernel) assembly(labelPrefix string) Assembly {
	fixups, lines := k.Finished.Fixups, k.SourceLines()
	listing := gen.Print(k.target, k.Finished.Insts, gen.PrintOptions{
		LabelPrefix: labelPrefix, LabelSuffixes: k.functionLabels(),
		Comment: func(b []byte, i int) []byte {
			start := len(b)
			if len(fixups) > 0 && fixups[0].Inst == i {
				half := "low half of "
				if fixups[0].Kind == program.AddressHigh {
					half = "high half of "
				}
				b = appendName(append(b, half...), fixups[0].Symbol)
				fixups = fixups[1:]
			}
			if len(lines) > 0 && lines[0].Inst == i {
				b = appendSourceLine(b, start, lines[0])
				lines = lines[1:]
			}
			return b
		},
	})
	header := appendName([]byte("// "), k.Name)
	header = append(header, ": "+k.target.Name+", SIMD"+strconv.Itoa(k.SIMD)+"\n"...)
	header = kernelname.AppendComment(header, k.Name)
	header = k.appendPayload(header)
	headerLines := int32(bytes.Count(header, []byte{'\n'}))
	for i := range listing.Lines {
		listing.Lines[i] += headerLines
	}
	return Assembly{string(header) + string(listing.Text), listing.Lines}
}

// appendName writes a user's name into a comment, escaped so that it cannot end the comment.
func appendName(b []byte, name string) []byte {
	quoted := strconv.AppendQuoteToGraphic(nil, name)
	if !bytes.ContainsRune(quoted, '\\') {
		return append(b, name...)
	}
	return append(b, quoted...)
}

// Assembly prints all the kernels in one text, with labels that differ between them.
func (u *Unit) Assembly() string {
	var text []byte
	for i, k := range u.Kernels {
		prefix := ""
		if i > 0 {
			text = append(text, '\n')
			prefix = "K" + strconv.Itoa(i) + "_L"
		}
		text = append(text, k.assembly(prefix).Text...)
	}
	return string(text)
}

func (k *Kernel) encode() {
	if k.Code != nil {
		return
	}
	code, offsets, err := gen.Encode(k.target, k.Finished.Insts)
	must(err)
	k.Code, k.Offsets = code, offsets
	k.AfterLocalIDLoad = k.Offsets[k.Finished.SecondEntry]
	for _, fixup := range k.Finished.Fixups {
		k.Relocations = append(k.Relocations, program.Relocation{
			Offset: k.Offsets[fixup.Inst] + gen.ImmediateOffset, Kind: fixup.Kind, Symbol: fixup.Symbol,
		})
	}
}
