package isel

import (
	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/ir"
	"github.com/genplay-dev/genplay/core/internal/program"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// maxArgumentBytes leaves half of the registers for computing.
const maxArgumentBytes = 2048

// CheckArgumentBytes raises an error if a kernel's cross-thread data cannot have this size.
func CheckArgumentBytes(f *ir.Func, size int) {
	if size > maxArgumentBytes {
		diag.Errorf(f.Pos, "the arguments of %s take over %d bytes", f.Name, maxArgumentBytes).
			WithNote("pass large data through a constant or global pointer").Raise()
	}
}

var pointerSpaces = [...]program.Space{
	ir.GlobalSpace: program.GlobalSpace, ir.ConstantSpace: program.ConstantSpace, ir.LocalSpace: program.LocalSpace,
	ir.GenericSpace: program.GlobalSpace, ir.PrivateSpace: program.GlobalSpace,
}

// ParamField describes the field that carries a kernel's parameter, and gives the type of what it holds.
func ParamField(param *ir.Value) (program.Argument, *ir.Type) {
	field, t := program.Argument{Kind: program.ArgValue, Param: int(param.Imm)}, param.Type
	if byValue := param.ParamAttrs().ByVal; byValue != nil {
		t = byValue
	} else if t.IsPointer() {
		field.Kind, field.Space = program.ArgPointer, pointerSpaces[min(t.Space, ir.GenericSpace)]
	}
	field.Size = t.Size()
	return field, t
}

// AddField tells the driver of a field of the cross-thread data, and returns the variable that it arrives in.
func AddField(k *visa.Kernel, info *program.Kernel, name string, field program.Argument) visa.VarID {
	info.Payload = append(info.Payload, field)
	return k.NewFixed(name, gen.IntType(ir.AlignAt(4, field.Size), false), k.CrossThreadAddress+field.Offset, field.Size)
}
