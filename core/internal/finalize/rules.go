package finalize

import (
	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/visa"
)

// BrokenRule is the first rule that an ALU instruction would break as it stands, with its variables as
// badly aligned as they may be. It takes the operands to be disjoint.
func BrokenRule(k *visa.Kernel, in visa.Inst) gen.Rule {
	grf := int32(k.Target.GRFBytes)
	in.Flag = 0
	for i := range visa.NumOperands {
		o := in.Operand(i)
		if o.File == gen.GRF {
			const apart = 16 // registers
			v := &k.Vars[o.Var]
			o.Offset = int32(i)*apart*grf + (o.Offset+v.Address)%grf
			if v.Kind != visa.Fixed {
				o.Offset += v.Align % grf
			}
		}
		o.Var = 0
	}
	machine := (&emitter{Kernel: k}).machine(0, &in)
	return machine.Check(k.Target)
}
