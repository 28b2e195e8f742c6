package visa

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/gen"
	"github.com/genplay-dev/genplay/core/internal/program"
)

// Print writes a kernel in the syntax of Intel's vISA assembly. That syntax gives each variable one
// type, so bytes that are read as another get an alias. Messages are written as raw sends.
func Print(k *Kernel) string {
	var out strings.Builder
	for _, part := range k.WithFunctions() {
		printPart(&out, part)
	}
	return out.String()
}

func printPart(out *strings.Builder, k *Kernel) {
	p := &printer{Kernel: k, used: make([]bool, len(k.Vars)), aliases: map[alias]bool{}}
	for i, b := range k.Blocks {
		if i > 0 {
			fmt.Fprintf(&p.code, "\n%s:\n", p.label(i))
		}
		for _, in := range b.Insts {
			p.instruction(in)
		}
	}
	opening := ".version 4.1\n.kernel"
	if k.IsFunction {
		opening = "\n.global_function"
	}
	fmt.Fprintf(out, "%s \"%s\"\n\n", opening, Identifier(k.Name))
	p.declarations(out)
	fmt.Fprintf(out, ".kernel_attr Target=\"3d\"\n.kernel_attr SimdSize=%d\n.function \"main\"\n\nmain:\n%s", k.SIMD, &p.code)
}

type printer struct {
	*Kernel
	code, aliasText strings.Builder
	used            []bool
	aliases         map[alias]bool
	usesAddress     bool
	usesSpareFlag   bool
}

type alias struct {
	of VarID
	as gen.Type
}

// Identifier keeps of a name what vISA allows in one.
func Identifier(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
}

func (p *printer) label(block int) string {
	return strings.TrimSuffix("L"+strconv.Itoa(block)+"_"+Identifier(p.Blocks[block].Name), "_")
}

func (p *printer) name(id VarID) string {
	p.used[id] = true
	switch v := &p.Vars[id]; {
	case id == p.R0:
		return "%r0"
	case v.Kind == Flag:
		return "P" + strconv.Itoa(int(id))
	default:
		return strings.TrimSuffix("V"+strconv.Itoa(firstVariable+int(id))+"_"+Identifier(v.Name), "_")
	}
}

// firstVariable steps over the numbers of vISA's predefined variables.
const firstVariable = 30

// typedName names a variable as one with elements of type t.
func (p *printer) typedName(id VarID, t gen.Type) string {
	name, v := p.name(id), &p.Vars[id]
	if t == v.Type {
		return name
	}
	aliasName := strings.TrimPrefix(name, "%") + "_as_" + t.String()
	if !p.aliases[alias{id, t}] {
		p.aliases[alias{id, t}] = true
		fmt.Fprintf(&p.aliasText, ".decl %s v_type=G type=%s num_elts=%d alias=<%s, 0>\n", aliasName, t, max(int(v.Size)/t.Size(), 1), name)
	}
	return aliasName
}

var alignNames = map[int32]string{2: "word", 4: "dword", 8: "qword", 16: "oword"}

func (p *printer) declarations(out *strings.Builder) {
	var inputs strings.Builder
	for i, v := range p.Vars {
		id := VarID(i)
		switch {
		case !p.used[id] || id == p.R0:
		case v.Kind == Flag:
			fmt.Fprintf(out, ".decl %s v_type=P num_elts=%d\n", p.name(id), 8*v.Size)
		default:
			align, small := alignNames[v.Align]
			if !small {
				align = "GRF"
			}
			fmt.Fprintf(out, ".decl %s v_type=G type=%s num_elts=%d align=%s\n", p.name(id), v.Type, int(v.Size)/v.Type.Size(), align)
			if v.Kind == Fixed {
				fmt.Fprintf(&inputs, ".input %s offset=%d size=%d\n", p.name(id), v.Address, v.Size)
			}
		}
	}
	out.WriteString(p.aliasText.String())
	if p.usesAddress {
		out.WriteString(".decl A0 v_type=A num_elts=16\n")
	}
	if p.usesSpareFlag {
		out.WriteString(".decl " + spareFlag + " v_type=P num_elts=32\n")
	}
	out.WriteString(inputs.String())
}

// bareStatements have neither channels nor operands.
var bareStatements = map[gen.Op]string{Barrier: "barrier", LocalFence: "fence_local.E", GlobalFence: "fence_global.E", ImageFence: "fence_global.ES", EndThread: "ret (M1, 1)"}

// chainedCompare spells a comparison that its own flag predicates, which vISA's cmp cannot be.
func (p *printer) chainedCompare(in *Inst) {
	p.usesSpareFlag = true
	join, flag := "and", p.name(in.Flag)
	if in.Pred.Invert {
		join = "or"
	}
	fmt.Fprintf(&p.code, "    %s %s %s %s\n", p.mnemonic(in), execution(in), spareFlag, strings.Join(p.operands(in)[1:], " "))
	fmt.Fprintf(&p.code, "    %s %s %s %s %s\n", join, execution(in), flag, flag, spareFlag)
}

const spareFlag = "P_next"

func (p *printer) instruction(in *Inst) {
	if in.Op == gen.Cmp && in.Dst.File == gen.Null && in.Pred.Mode == gen.PredEach {
		p.chainedCompare(in)
		return
	}
	line := bareStatements[in.Op]
	if line == "" {
		line = p.predicate(in) + p.mnemonic(in) + " " + execution(in) + " " + strings.Join(p.operands(in), " ")
	}
	if comment := p.comment(in); comment != "" {
		line = fmt.Sprintf("%-80s /// %s", line, comment)
	}
	p.code.WriteString("    " + line + "\n")
}

func (p *printer) comment(in *Inst) string {
	switch {
	case in.Op == gen.Send:
		if request, err := (&gen.Inst{Op: gen.Send, ExecSize: in.ExecSize, Message: in.Message}).Request(p.Target); err == nil {
			return request.String()
		}
	case in.Fixup == nil:
	case in.Fixup.Symbol == "":
		return "the bytes that spills take"
	case in.Fixup.Kind == program.AddressHigh:
		return "high half of " + strconv.Quote(in.Fixup.Symbol)
	default:
		return "low half of " + strconv.Quote(in.Fixup.Symbol)
	}
	return ""
}

func (p *printer) predicate(in *Inst) string {
	if in.Pred.Mode == gen.PredNone {
		return ""
	}
	text := p.name(in.Flag)
	if in.Pred.Invert {
		text = "!" + text
	}
	if in.Pred.Mode != gen.PredEach {
		text += "." + in.Pred.Mode.String()[:len("any")]
	}
	return "(" + text + ") "
}

var (
	opNames   = map[gen.Op]string{MulHigh: "mulh", gen.Jmpi: "jmp", gen.Call: "fcall", gen.Ret: "fret"}
	mathNames = map[gen.MathFunc]string{gen.MathSqrt: "sqrt", gen.MathRsqt: "rsqrt", gen.MathFdiv: "div", gen.MathIqot: "div", gen.MathIrem: "mod"}
)

func (p *printer) mnemonic(in *Inst) string {
	name, renamed := opNames[in.Op]
	switch {
	case renamed:
	case in.Op == gen.Send:
		m := in.Message
		name = fmt.Sprintf("raw_sends.%d.%d.%d.%d", m.Unit, m.Src0Len(), m.Src1Len, m.DstLen())
	case in.Op == gen.Math:
		if name, renamed = mathNames[in.Math]; !renamed {
			name = in.Math.String()
		}
	case in.Op == gen.Sel && in.Cond == gen.CondLT:
		name = "min"
	case in.Op == gen.Sel && in.Cond == gen.CondGE:
		name = "max"
	case in.Op == gen.Add && in.Dst.File == gen.Address:
		name = "addr_add"
	case in.Op == gen.Dpas:
		name = fmt.Sprintf("dpas.%s.%s.%d.%d", precisionName(in.Src[1].Type), precisionName(in.Src[2].Type), gen.SystolicDepth, in.Repeat)
	case in.Op == gen.Bfn:
		name = fmt.Sprintf("bfn.x%x", in.Table)
	case in.Op == gen.Cmp:
		name = "cmp." + in.Cond.String()
	default:
		name = in.Op.String()
	}
	if in.Options.Has(gen.Saturate) {
		name += ".sat"
	}
	return name
}

func precisionName(t gen.Type) string {
	switch t {
	case gen.UB:
		return "u8"
	case gen.B:
		return "s8"
	}
	return t.String()
}

// execution spells the channels. vISA counts them in fours from M1.
func execution(in *Inst) string {
	mask := "M" + strconv.Itoa(int(in.Channel)/4+1)
	if !in.Masked() && in.Op != gen.Jmpi {
		mask += "_NM"
	}
	return fmt.Sprintf("(%s, %d)", mask, in.ExecSize)
}

func (p *printer) operands(in *Inst) (list []string) {
	order := []int{0, 1, 2, 3}
	switch {
	case in.Op == gen.Call:
		return []string{Identifier(p.Callee(in).Name), "0", "0"} // no registers of %arg or %retval: values pass in inputs
	case in.Op == gen.Ret:
		return nil
	case in.Op == gen.Goto || in.Op == gen.Jmpi:
		return []string{p.label(int(in.Target))}
	case in.Op == gen.Send:
		return []string{
			fmt.Sprintf("%#x:ud", in.Message.ExDesc), fmt.Sprintf("%#x:ud", in.Message.Desc),
			p.raw(in.Src[0]), p.raw(in.Src[1]), p.raw(in.Dst),
		}
	case in.Op == gen.Dpas:
		// The factors are declared as dwords, whatever is packed in them.
		right, left := in.Src[1], in.Src[2]
		return []string{
			p.raw(in.Dst), p.raw(in.Src[0]), fmt.Sprintf("%s.%d", p.typedName(right.Var, gen.D), right.Offset),
			fmt.Sprintf("%s(%d,0)", p.typedName(left.Var, gen.D), int(left.Offset)/p.Target.GRFBytes),
		}
	case in.Op == gen.Mad:
		order = []int{0, 2, 3, 1} // the addend goes last
	case in.Dst.File == gen.Address:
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

var (
	modifierNames = [...]string{gen.Negate: "(-)", gen.Abs: "(abs)", gen.Negate | gen.Abs: "(-abs)"}
	fileNames     = map[gen.File]string{gen.Null: "%null", gen.Control: "%cr0", gen.Accumulator: "%acc0", gen.Notification: "%n0"}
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
		p.usesAddress = true
		return "A0(0)<1>"
	case gen.Indirect:
		if o.Region.V == gen.PerRow {
			region = fmt.Sprintf("<%d,%d>", o.Region.W, o.Region.H)
		}
		return fmt.Sprintf("r[A0(0),%d]%s:%s", o.Offset, region, o.Type)
	case gen.GRF:
		row, column := int(o.Offset)/p.Target.GRFBytes, int(o.Offset)%p.Target.GRFBytes/o.Type.Size()
		return fmt.Sprintf("%s%s(%d,%d)%s", modifierNames[o.Mod], p.typedName(o.Var, o.Type), row, column, region)
	}
	return fileNames[o.File] + "(0,0)" + region
}
