package checksource

import (
	"cmp"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/interp"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/launch"
	"github.com/genplay-dev/genplay/core/internal/pipeline"
)

func (r Request) checkDraw(unit *pipeline.Unit) *interp.Checked {
	restoreNames(unit.Module, r.Options.Original)
	options := r.limited(DrawOptions(unit, r.Launch))
	// No optimizer of SPIR-V may index past an array, or copy padding, as one of LLVM IR may.
	options.AsWritten = unit.StageSettings.Layout != nil
	checked, _ := interp.CheckDraw(unit.Module, unit.StageSettings, r.Launch, options)
	return checked
}

// DrawOptions gives those for any draw of a unit's shaders.
func DrawOptions(unit *pipeline.Unit, l *launch.Launch) interp.Options {
	options := interp.Options{SIMD: unit.SIMD}
	for _, shader := range unit.Module.Kernels() {
		// Cooperative matrices have been dealt out among a sub-group of some size.
		if l.Kernel == "" || l.Kernel == shader.Name {
			options.SIMD = cmp.Or(unit.Metadata().Entry(shader).SubGroupSize, options.SIMD)
		}
	}
	return options
}

// temporaries describes the variables that glslang makes up.
var temporaries = map[string]string{"indexable": "the array", "param": "an out parameter"}

// restoreNames gives variables the names that the user's text has. The text of SPIR-V spells a second i as i_0.
func restoreNames(m *ir.Module, original string) {
	isSeparator := func(c rune) bool {
		return c != '_' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z')
	}
	written := map[string]bool{}
	for word := range strings.FieldsFuncSeq(original, isSeparator) {
		written[word] = true
	}
	for _, f := range m.Funcs {
		for v := range f.Instructions {
			if v.Op != ir.OpAlloca || written[v.Name] || original == "" {
				continue
			}
			stem := v.Name
			if before, isNumbered := strings.CutSuffix(strings.TrimRight(stem, "0123456789"), "_"); isNumbered {
				stem = before
			}
			if written[stem] {
				v.Name = stem
			} else {
				v.Name = cmp.Or(temporaries[stem], v.Name)
			}
		}
	}
}
