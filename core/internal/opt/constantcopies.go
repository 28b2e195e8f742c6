package opt

import "github.com/genplay-dev/genplay/core/internal/ir"

// ForwardConstantCopies reads a private array from the constant that initializes it, if nothing else
// writes to it. That is how a front end writes a table that is declared inside a function.
func ForwardConstantCopies(f *ir.Func) (changed bool) {
	before := f.Edits()
	fr := analyzeFrame(f)
	sources := map[*slot]*ir.Value{}
	for _, s := range fr.slots {
		if source := s.constantSource(); source != nil {
			sources[s] = source
		}
	}
	if len(sources) == 0 {
		return f.Edits() > before
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpLoad {
			return v
		}
		at := fr.placeOf(v.Args[0])
		source := sources[at.slot]
		if source == nil {
			return v
		}
		pointer := source
		for _, index := range indexesOf(v) {
			pointer = b.PtrAdd(pointer, index)
		}
		return b.Load(v.Type, offsetBy(b, pointer, at.offset), min(v.Align(), source.Global().Align))
	})
	return f.Edits() > before
}

// constantSource is the read-only variable that the slot is a copy of whenever it is defined, or nil.
func (s *slot) constantSource() (source *ir.Value) {
	for _, a := range s.accesses {
		if a.instr.Op == ir.OpLoad {
			continue
		}
		if !a.instr.IsIntrinsic(ir.MemCopy) || a.indexed || a.offset != 0 || a.size != s.size {
			return nil
		}
		from := withoutCast(a.instr.Args[1])
		if from.Op != ir.OpGlobal || !isReadOnly(from.Global()) || source != nil && from != source {
			return nil
		}
		source = from
	}
	if s.escapes {
		return nil
	}
	return source
}
