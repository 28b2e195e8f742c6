package gen

import (
	"strings"

	"github.com/genplay-dev/genplay/core/internal/target"
)

// PrintOptions adjusts a listing.
type PrintOptions struct {
	// LabelPrefix keeps apart the labels of kernels that share a text. The default is "L". A label is
	// the prefix, which must be an identifier, and the index of the instruction that it marks.
	LabelPrefix string
	// LabelSuffixes has what to add to the labels of some instructions, such as a function's name.
	LabelSuffixes map[int32]string
	// Comment appends what to say about instruction i, if anything. A send always says what it asks for.
	Comment func(b []byte, i int) []byte
}

// Listing is assembly text that iga64 accepts.
type Listing struct {
	Text []byte
	// Lines holds the line that each instruction is on, counted from 0.
	Lines []int32
}

// Print lists instructions in the form that iga64 disassembles them to.
func Print(t *target.Target, insts []Inst, options PrintOptions) Listing {
	p := printer{t: t, b: make([]byte, 0, 96*len(insts)), labelPrefix: options.LabelPrefix, labelSuffixes: options.LabelSuffixes}
	labelled := branchTargets(insts)
	lines := make([]int32, len(insts))
	var line int32
	for i := range labelled {
		if labelled[i] {
			p.label(int32(i))
			p.text(":\n")
			line++
		}
		if i < len(insts) {
			p.inst(&insts[i])
			p.comment(&insts[i], i, options.Comment)
			p.text("\n")
			lines[i] = line
			line++
		}
	}
	return Listing{p.b, lines}
}

// AppendInst appends one instruction as [Print] shows it, without a comment or a newline.
func AppendInst(b []byte, t *target.Target, in *Inst) []byte {
	p := printer{t: t, b: b}
	p.inst(in)
	return p.b
}

// Text returns the instruction's assembly without its alignment, to quote in a message.
func (in *Inst) Text(t *target.Target) string {
	return strings.Join(strings.Fields(string(AppendInst(nil, t, in))), " ")
}

// branchTargets has an entry for each instruction, and one for the end of the code.
func branchTargets(insts []Inst) []bool {
	targets := make([]bool, len(insts)+1)
	for i := range insts {
		in := &insts[i]
		for _, label := range []int32{in.JIP, in.UIP}[:in.NumLabels()] {
			if label >= 0 && int(label) < len(targets) {
				targets[label] = true
			}
		}
	}
	return targets
}

// The columns that the parts of a line start in, if what comes before leaves room.
const (
	mnemonicColumn = 8
	dstColumn      = 26
	srcColumn      = 45
	srcWidth       = 19
	optionsColumn  = srcColumn + 2*srcWidth
	commentColumn  = optionsColumn + 10
)

type printer struct {
	t             *target.Target
	b             []byte
	lineStart     int
	labelPrefix   string
	labelSuffixes map[int32]string
}

func (p *printer) text(parts ...string) { p.b = appendAll(p.b, parts...) }

func (p *printer) number(before string, n int) { p.b = appendInt(append(p.b, before...), n) }

func (p *printer) tab(column int) {
	const spaces = "                                "
	p.b = append(p.b, ' ')
	for end := p.lineStart + column; len(p.b) < end; {
		p.b = append(p.b, spaces[:min(end-len(p.b), len(spaces))]...)
	}
}

func (p *printer) label(index int32) {
	p.number(choose(p.labelPrefix == "", "L", p.labelPrefix), int(index))
	p.text(p.labelSuffixes[index])
}

func (p *printer) flag(f Flag) {
	p.number("f", int(f/2))
	p.number(".", int(f%2))
}

func (p *printer) inst(in *Inst) {
	p.lineStart = len(p.b)
	p.predicate(in)
	p.tab(mnemonicColumn)
	p.mnemonic(in)
	if in.Op.HasExecSize() {
		p.number(" (", int(in.ExecSize))
		p.number("|M", int(in.Channel))
		p.text(")")
	}
	switch {
	case in.Op.IsALU():
		p.aluOperands(in)
	case in.Op.IsSend():
		p.sendOperands(in)
	case in.Op.IsBranch():
		p.branchOperands(in)
	case in.Op == Sync:
		p.syncOperand(in)
	case in.Op == Wait:
		p.tab(dstColumn)
		p.source(in, 0)
	}
	p.options(in)
}

func (p *printer) predicate(in *Inst) {
	noMask, predicated := in.Options.Has(NoMask) && in.Op != Nop, in.Pred.Mode != PredNone
	if !noMask && !predicated {
		return
	}
	p.text("(", choose(noMask, "W", ""))
	if predicated {
		p.text(choose(noMask, "&", ""), choose(in.Pred.Invert, "~", ""))
		p.flag(in.Flag)
		p.text(choose(in.Pred.Mode == PredEach, "", "."), in.Pred.Mode.String())
	}
	p.text(")")
}

func (p *printer) mnemonic(in *Inst) {
	if in.isSplitSend(p.t) {
		p.text(choose(in.Op == Send, "sends", "sendsc"))
		return
	}
	p.text(in.Op.String())
	switch {
	case in.Op == Math:
		p.text(".", in.Math.String())
	case in.Op == Sync:
		p.text(".", in.Sync.String())
	case in.Op == Bfn:
		p.b = appendHex(append(p.b, '.'), uint64(in.Table), 2)
	case in.Op.IsSystolic():
		p.number(".", int(in.Depth))
		p.number("x", int(in.Repeat))
	case in.Op.IsSend() && p.t.Encoding != target.Gen9:
		p.text(".", in.Message.Unit.String())
	case in.Options.Has(BranchCtrl):
		p.text(".b")
	}
}

// isSplitSend reports whether the instruction is Gen9's sends, which has an opcode of its own.
func (in *Inst) isSplitSend(t *target.Target) bool {
	return in.Op.IsSend() && t.Encoding == target.Gen9 && in.Src[1].File != Absent
}

func (p *printer) aluOperands(in *Inst) {
	p.tab(dstColumn)
	if in.Cond != CondNone {
		p.text("(", in.Cond.String(), ")")
		p.flag(in.Flag)
		p.text(" ")
	}
	p.text(choose(in.Options.Has(Saturate), "(sat)", ""))
	p.destination(in)
	for s := range in.NumSources() {
		p.tab(srcColumn + s*srcWidth)
		p.source(in, s)
	}
	if in.Op == Movi && p.t.Encoding != target.Gen9 {
		p.text(" null<0;1,0>:ud")
	}
}

// The parts of the extended descriptor that [Message] keeps in fields of their own.
var (
	exDescEOT     = bitRange{5, 5}
	exDescSrc1Len = bitRange{10, 6}
)

func (p *printer) sendOperands(in *Inst) {
	const payloadWidth = 7
	m, encoding := &in.Message, p.t.Encoding
	split := in.isSplitSend(p.t)
	p.tab(dstColumn)
	p.payload(&in.Dst, encoding == target.Gen9 && (split || in.Dst.Type.orUD() != UD))
	p.tab(srcColumn)
	p.payload(&in.Src[0], encoding == target.Gen9 && !split && in.Src[0].Type.orUD() != UD)
	if split || encoding != target.Gen9 {
		p.tab(srcColumn + payloadWidth)
		p.payload(&in.Src[1], false)
		if encoding >= target.XeHPG && (!m.ExDescInA0 || m.Bindless) {
			p.number(":", int(m.Src1Len))
		}
	}
	p.tab(srcColumn + srcWidth)
	switch {
	case m.ExDescInA0:
		p.number("a0.", int(m.ExDescDword))
	case encoding == target.Gen9:
		p.b = appendHex(p.b, uint64(m.ExDesc|uint32(m.Unit)|exDescEOT.putIf(in.Options.Has(EOT))|exDescSrc1Len.put(int(m.Src1Len))), 1)
	default:
		p.b = appendHex(p.b, uint64(m.ExDesc|exDescSrc1Len.put(choose(encoding == target.XeLP, int(m.Src1Len), 0))), 1)
	}
	p.tab(srcColumn + srcWidth + payloadWidth)
	if m.DescInA0 {
		p.text("a0.0")
	} else {
		p.b = appendHex(p.b, uint64(m.Desc), 8)
	}
}

// orUD supplies the type of an operand whose text may leave it out.
func (t Type) orUD() Type { return choose(t == NoType, UD, t) }

func (p *printer) payload(o *Operand, typed bool) {
	p.registerName(o)
	if typed {
		p.text(":", o.Type.orUD().String())
	}
}

func (p *printer) branchOperands(in *Inst) {
	column := dstColumn
	next := func() {
		p.tab(column)
		column = srcColumn
	}
	for _, o := range []*Operand{&in.Dst, &in.Src[0]} {
		switch o.File {
		case Absent, Null:
		case Immediate:
			next()
			p.b = appendHex(p.b, o.Imm, 1)
		default:
			next()
			p.register(&Operand{File: o.File, Reg: o.Reg, Offset: o.Offset, Type: UD})
		}
	}
	for _, label := range []int32{in.JIP, in.UIP}[:in.NumLabels()] {
		next()
		p.label(label)
	}
}

func (p *printer) syncOperand(in *Inst) {
	p.tab(dstColumn)
	switch o := &in.Src[0]; {
	case o.File == Absent || o.File == Null:
		p.text("null")
	case o.File != Immediate:
		p.register(o)
		p.text(":", o.Type.String())
	case in.Sync == SyncAllRd || in.Sync == SyncAllWr:
		p.text("(")
		before := "$"
		for token := range 32 {
			if o.Imm>>token&1 != 0 {
				p.number(before, token)
				before = ",$"
			}
		}
		p.text(")")
	default:
		p.b = appendHex(p.b, o.Imm, 1)
	}
}

// bracedOptions lists the options that stand between braces, in iga64's order.
var bracedOptions = [...]struct {
	option Options
	name   string
}{
	{AccWrEn, "AccWrEn"}, {Atomic, "Atomic"}, {Breakpoint, "Breakpoint"}, {Compacted, "Compacted"}, {EOT, "EOT"},
	{NoDDChk, "NoDDChk"}, {NoDDClr, "NoDDClr"}, {NoSrcDepSet, "NoSrcDepSet"}, {Switch, "Switch"}, {Serialize, "Serialize"},
}

// OptionNamed returns the option that has this name between an instruction's braces, or 0.
func OptionNamed(name string) Options {
	for _, row := range bracedOptions {
		if row.name == name {
			return row.option
		}
	}
	return 0
}

func (p *printer) options(in *Inst) {
	opened := false
	next := func() {
		if !opened {
			p.tab(optionsColumn)
		}
		p.text(choose(opened, ",", "{"))
		opened = true
	}
	if in.Options&^(NoMask|Saturate) != 0 {
		for _, row := range bracedOptions {
			if in.Options.Has(row.option) {
				next()
				p.text(row.name)
			}
		}
	}
	if in.Message.Bindless {
		next()
		p.text("ExBSO")
	}
	if in.SWSB.Distance != 0 {
		next()
		p.text(in.SWSB.Pipe.String())
		p.number("@", int(in.SWSB.Distance))
	}
	if in.SWSB.Use != TokenNone {
		next()
		p.number("$", int(in.SWSB.Token))
		p.text([...]string{TokenSrc: ".src", TokenDst: ".dst"}[in.SWSB.Use])
	}
	p.text(choose(opened, "}", ""))
}

func (p *printer) comment(in *Inst, i int, extra func([]byte, int) []byte) {
	if extra == nil && !in.Op.IsSend() {
		return
	}
	end := len(p.b)
	p.tab(commentColumn)
	p.text("// ")
	start := len(p.b)
	if in.Op.IsSend() {
		if request, err := in.Request(p.t); err == nil {
			p.b = request.Append(p.b)
			end = len(p.b)
			p.text("; ")
		}
	}
	if extra != nil {
		before := len(p.b)
		if p.b = extra(p.b, i); len(p.b) > before {
			end = len(p.b)
		}
	}
	// A comment may quote the user's names, which must not start a line of their own.
	for k := start; k < end; k++ {
		p.b[k] = max(p.b[k], ' ')
	}
	p.b = p.b[:end]
}
