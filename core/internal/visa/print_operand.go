package visa

import (
	"fmt"
	"strconv"

	"github.com/genplay-dev/genplay/core/internal/gen"
)

func (p *printer) operands(in *Inst) (list []string) {
	order := []int{0, 1, 2, 3}
	switch {
	case in.Op == gen.Call:
		return []string{p.functionName(int(in.Target)), "0", "0"} // no registers of %arg or %retval: values pass in inputs
	case in.Op == gen.Ret:
		return nil
	case in.Op == gen.Goto || in.Op == gen.Jmpi:
		return []string{p.label(int(in.Target))}
	case in.Op == gen.Send:
		bits := in.Message.ExDesc
		if p.Target.UnitInExDesc { // where Intel's finalizer takes the unit and the second length from here
			bits |= uint32(in.Message.Unit) | uint32(in.Message.Src1Len)<<6
		}
		extended := fmt.Sprintf("%#x:ud", bits)
		if in.Message.ExDescInA0 {
			extended = p.descriptor() + "<0;1,0>"
		}
		descriptor := fmt.Sprintf("%#x:ud", in.Message.Desc)
		if in.Message.DescInA0 {
			descriptor = p.descriptor() + "<0;1,0>"
		}
		return []string{extended, descriptor, p.raw(in.Src[0]), p.raw(in.Src[1]), p.raw(in.Dst)}
	case in.Op.IsSystolic():
		// The factors are declared as dwords, whatever is packed in them.
		right, left := in.Src[1], in.Src[2]
		row, column := int(left.Offset)/p.Target.GRFBytes, int(left.Offset)%p.Target.GRFBytes/4
		return []string{
			p.typedRaw(in.Dst), p.typedRaw(in.Src[0]), p.typedRaw(right.As(gen.D)),
			fmt.Sprintf("%s(%d,%d)", p.typedName(left.Var, gen.D), row, column),
		}
	case in.Op == gen.Mad:
		order = []int{0, 2, 3, 1} // the addend goes last
	case in.Op == gen.Add && in.Dst.File == gen.Address:
		order = []int{0, 2, 1}
	case in.Op == gen.Cmp && in.Dst.File == gen.Null:
		list, order = []string{p.name(in.Flag)}, order[1:]
	}
	for _, i := range order {
		if o := in.Operand(i); o.File != gen.Absent {
			list = append(list, p.operand(*o, i == 0, in.ExecSize == 1))
		}
	}
	return list
}

func (p *printer) raw(o Operand) string {
	if o.File != gen.GRF {
		return "%null.0"
	}
	return p.name(o.Var) + "." + strconv.Itoa(int(o.Offset))
}

func (p *printer) typedRaw(o Operand) string {
	if o.File != gen.GRF {
		return p.raw(o)
	}
	return p.typedName(o.Var, o.Type) + "." + strconv.Itoa(int(o.Offset))
}

// descriptor stands for the dword of a0 that holds a message's extended descriptor.
func (p *printer) descriptor() string {
	return p.spare("V_descriptor", "v_type=G type=ud num_elts=1 align=dword") + "(0,0)"
}

var (
	modifierNames = [...]string{gen.Negate: "(-)", gen.Abs: "(abs)", gen.Negate | gen.Abs: "(-abs)"}
	fileNames     = map[gen.File]string{
		gen.Null: "%null", gen.State: "%sr0", gen.Control: "%cr0", gen.Accumulator: "%acc0", gen.Notification: "%n0",
		gen.MessageControl: "%msg0",
	}
)

func (p *printer) operand(o Operand, isDst, single bool) string {
	if single && o.File == gen.GRF {
		o.Region = gen.Scalar
	}
	region := fmt.Sprintf("<%d;%d,%d>", o.Region.V, o.Region.W, o.Region.H)
	if isDst {
		region = fmt.Sprintf("<%d>", max(o.Region.V, 1))
	}
	switch o.File {
	case gen.Immediate:
		if o.Var != 0 {
			return fmt.Sprintf("&%s+%d", p.name(o.Var), o.Offset)
		}
		return fmt.Sprintf("%#x:%s", o.Imm, o.Type)
	case gen.FlagFile:
		return p.name(o.Var)
	case gen.Address:
		if o.Type == gen.UD {
			return p.descriptor() + region
		}
		return p.spare("A0", "v_type=A num_elts=16") + "(0)<1>"
	case gen.Indirect:
		if o.Region.V == gen.PerRow {
			region = fmt.Sprintf("<%d,%d>", o.Region.W, o.Region.H)
		}
		return fmt.Sprintf("%sr[A0(0),%d]%s:%s", modifierNames[o.Mod], o.Offset, region, o.Type)
	case gen.GRF:
		row, column := int(o.Offset)/p.Target.GRFBytes, int(o.Offset)%p.Target.GRFBytes/o.Type.Size()
		return fmt.Sprintf("%s%s(%d,%d)%s", modifierNames[o.Mod], p.typedName(o.Var, o.Type), row, column, region)
	}
	return fileNames[o.File] + "(0,0)" + region
}
