// Package disasm turns a program's code back into assembly.
package disasm

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// Kernel lists k, and then any shared functions: the order in which the simulator counts instructions.
func Kernel(p *program.Program, k *program.Kernel) (gen.Listing, error) {
	return list(p, p.CodeOf(k))
}

// Program lists all of the code, with labels that differ between its parts.
func Program(p *program.Program) ([]byte, error) {
	parts := p.Kernels
	if p.Functions != nil {
		parts = append(parts[:len(parts):len(parts)], p.Functions)
	}
	listing, err := list(p, parts)
	return listing.Text, err
}

func list(p *program.Program, parts []*program.Kernel) (all gen.Listing, err error) {
	for i, k := range parts {
		insts, _, err := gen.Decode(p.Target, k.Code)
		if err != nil {
			return gen.Listing{}, fmt.Errorf("the code of kernel %q: %w", k.Name, err)
		}
		var options gen.PrintOptions
		if i > 0 {
			all.Text, options.LabelPrefix = append(all.Text, '\n'), "K"+strconv.Itoa(i)+"_L"
		}
		// Quoting keeps a name from ending the comment.
		name := strconv.QuoteToGraphic(k.Name)
		all.Text = fmt.Appendf(all.Text, "// %s: %s, SIMD%d\n", name[1:len(name)-1], p.Target.Name, k.SIMD)
		first := int32(bytes.Count(all.Text, []byte("\n")))
		listing := gen.Print(p.Target, insts, options)
		all.Text = append(all.Text, listing.Text...)
		for _, line := range listing.Lines {
			all.Lines = append(all.Lines, first+line)
		}
	}
	return all, nil
}
