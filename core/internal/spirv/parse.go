package spirv

import (
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

// unknownOpcode begins an instruction that has no name, as in OpUnknown(1234, 3).
const unknownOpcode = "OpUnknown"

// Parse reads SPIR-V's text. As spirv-as does, it numbers IDs in the order in which they first appear.
//
// Each instruction of the result has the operands that the grammar gives it, and each ID has one definition. But that
// is not asked of non-semantic instructions: compilers write many forms of debug information that the grammar lacks.
func Parse(text string) (m *Module, err *diag.Error) {
	if len(text) > diag.MaxSourceBytes {
		return nil, diag.Errorf(diag.Pos{}, "the limit for a text is %d MiB", diag.MaxSourceBytes>>20)
	}
	lines := strings.Count(text, "\n")
	// No instruction is shorter than this, which keeps a text of empty lines from taking room.
	const shortestLine = 16
	p := parser{Module: &Module{spellings: []string{""}, Insts: make([]Inst, 0, min(lines, len(text)/shortestLine))}}
	p.ids, p.firstUses = make(map[string]ID, cap(p.Insts)), []diag.Pos{{}}
	err = diag.Catch(func() {
		p.lexer = newLexer(text)
		for p.current.text != "" {
			p.instruction()
		}
		for id, pos := range p.firstUses {
			if pos.Known() && p.Definition(ID(id)) == nil {
				diag.Fail(pos, "%%%s is not defined", p.spellings[id])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	p.Bound = ID(len(p.spellings))
	return p.Module, nil
}

type parser struct {
	lexer
	*Module
	ids map[string]ID
	// firstUses has, for each ID, the first place that needs it to be defined.
	firstUses []diag.Pos
	inst      Inst
	expected  expectation
	// lenient says that inst is non-semantic.
	lenient bool
}

func isOpcode(word string) bool {
	return len(word) > 2 && strings.HasPrefix(word, "Op") && 'A' <= word[2] && word[2] <= 'Z'
}

func (p *parser) atInstruction() bool {
	return p.current.text == "" || isOpcode(p.current.text) || p.after.text == "="
}

func (t token) String() string {
	if t.text == "" {
		return "the end of the text"
	}
	const longest = 60
	return strconv.Quote(strings.ToValidUTF8(t.text[:min(len(t.text), longest)], ""))
}

func (p *parser) instruction() {
	var result token
	p.inst, p.lenient = Inst{Pos: p.current.pos}, false
	if p.after.text == "=" {
		result = p.advance()
		p.advance()
	}
	opcode := p.opcode()
	hasType, hasResult, operands := opcode.results()
	switch {
	case hasResult && result.text == "":
		diag.Fail(p.inst.Pos, "%s has a result, which needs a name: write %%name = %[1]s", opcode.name)
	case !hasResult && result.text != "":
		diag.Fail(p.inst.Pos, "%s has no result", opcode.name)
	case hasType && p.atInstruction():
		diag.Fail(p.inst.Pos, "%s lacks the type of its result", opcode.name)
	}
	p.inst.Op = Op(opcode.number)
	if hasType {
		p.inst.Type = p.use(p.advance())
	}
	if hasResult {
		p.inst.Result = p.id(result)
		if earlier := p.Definition(p.inst.Result); earlier != nil {
			diag.Errorf(result.pos, "%s is defined twice", result.text).
				WithNote("the first is on line %d", earlier.Pos.Line).Raise()
		}
	}
	p.expected = p.expected[:0]
	p.expected.push(operands)
	for !p.atInstruction() {
		p.operand(p.advance())
	}
	if p.expected.needsMore() && !p.lenient {
		diag.Fail(p.inst.Pos, "%s lacks an operand: %s", opcode.name, describe(p.expected.next()))
	}
	p.Add(p.inst)
}

func (p *parser) opcode() *entry {
	name := p.advance()
	if found := KindOp.named(name.text); found != nil {
		return found
	}
	if number, isUnknown := strings.CutPrefix(name.text, unknownOpcode+"("); isUnknown {
		diag.Fail(name.pos, "genplay knows no SPIR-V instruction with the opcode %s", strings.TrimSuffix(number, ","))
	}
	if isOpcode(name.text) {
		diag.Fail(name.pos, "genplay knows no SPIR-V instruction named %s", name.text)
	}
	diag.Fail(name.pos, "expected an instruction, such as OpCapability or %%1 = OpTypeVoid, and found %s", name)
	return nil
}

func describe(k Kind) string {
	switch {
	case k.IsID():
		return "an ID, such as %1"
	case k == KindLiteralString:
		return "a string"
	case k == KindOp || k == KindLiteralSpecConstantOpInteger:
		return "an opcode without its Op"
	case k >= KindOpenCLStd || k == KindLiteralExtInstInteger:
		return "an instruction of the set"
	case k.isEnumeration():
		return "a value of " + kinds[k].name
	}
	return "a number"
}

func (p *parser) id(t token) ID {
	name, isID := strings.CutPrefix(t.text, "%")
	if id, known := p.ids[name]; known && isID {
		return id
	}
	isForeign := func(r rune) bool { return r > 0x7F || !isNameByte(byte(r)) && r != '.' && r != '-' }
	if !isID || name == "" || strings.ContainsFunc(name, isForeign) {
		diag.Fail(t.pos, "expected an ID, such as %%1 or %%name, and found %s", t)
	}
	id := ID(len(p.spellings))
	if id > MaxID {
		diag.Fail(t.pos, "a SPIR-V module has at most %d IDs", MaxID)
	}
	p.ids[name] = id
	p.spellings = append(p.spellings, name)
	p.firstUses = append(p.firstUses, diag.Pos{})
	return id
}

func (p *parser) use(t token) ID {
	id := p.id(t)
	if !p.lenient && !p.firstUses[id].Known() {
		p.firstUses[id] = t.pos
	}
	return id
}

func (p *parser) operand(t token) {
	if len(p.inst.Args) >= maxInstructionWords {
		diag.Fail(p.inst.Pos, "a SPIR-V instruction has at most %d words", maxInstructionWords)
	}
	kind := kindRaw
	if len(p.expected) > 0 {
		kind = p.resolve(p.expected.next(), &p.inst)
	}
	switch isRaw := t.text[0] == '!'; {
	case p.lenient && t.text[0] == '%' && len(p.inst.Args) > 1:
		p.inst.Args = append(p.inst.Args, p.id(t))
	case p.lenient && isRaw:
		p.inst.Args, p.expected = append(p.inst.Args, p.word(t, KindLiteralInteger)), nil
	case kind == kindRaw:
		diag.Fail(t.pos, "%s takes no more operands, and is followed by %s", p.inst.Op, t)
	case kind.IsID():
		p.inst.Args = append(p.inst.Args, p.use(t))
		p.lenient = p.lenient || len(p.inst.Args) == 1 && p.IsNonSemantic(&p.inst)
	case kind == KindLiteralString:
		if t.text[0] != '"' {
			diag.Fail(t.pos, "expected a string in quotes, and found %s", t)
		}
		if strings.Contains(t.text, "\x00") {
			diag.Fail(t.pos, "this string holds a zero byte, which in SPIR-V would end it")
		}
		p.inst.Args = AppendString(p.inst.Args, unquote(t.text))
	case kind == KindLiteralContextDependentNumber:
		p.number(t, p.literalFormat(&p.inst))
	case kind == KindLiteralFloat:
		p.number(t, floatFormat)
	case kind.isEnumeration():
		p.inst.Args = append(p.inst.Args, p.enumerant(t, kind))
	default:
		p.inst.Args = append(p.inst.Args, p.word(t, kind))
	}
}

// word reads an integer of 32 bits, which may have a ! before it.
func (p *parser) word(t token, kind Kind) uint32 {
	value, err := strconv.ParseUint(strings.TrimPrefix(t.text, "!"), 0, 32)
	if err != nil {
		diag.Fail(t.pos, "expected %s, and found %s", describe(kind), t)
	}
	return uint32(value)
}

func (p *parser) number(t token, format Format) {
	if format.Bits == 0 {
		diag.Fail(p.inst.Pos, "the numbers of this %s need a numeric type of at most %d bits, defined before it",
			p.inst.Op, diag.MaxIntegerBits)
	}
	words, ok := format.Parse(t.text)
	if t.text[0] == '!' && format.words() == 1 {
		words, ok = []uint32{p.word(t, KindLiteralInteger)}, true
	}
	switch {
	case !ok && format.Fraction == 0:
		diag.Fail(t.pos, "expected an integer of %d bits, and found %s", format.Bits, t)
	case !ok:
		diag.Fail(t.pos, "expected a floating-point number of %d bits, and found %s", format.Bits, t)
	}
	p.inst.Args = append(p.inst.Args, words...)
}

func (p *parser) enumerant(t token, kind Kind) uint32 {
	var value uint32
	for name := range strings.SplitSeq(t.text, "|") {
		if kind == KindOp {
			name = "Op" + name
		}
		found := kind.named(name)
		if found == nil || kinds[kind].category != maskCategory && strings.Contains(t.text, "|") {
			value = p.word(t, kind)
			break
		}
		value |= found.number
	}
	// What a capability permits is refused where it is used.
	isHarmless := p.lenient || kind == KindCapability || kind == KindSourceLanguage || kind.takesAnyInstruction()
	if !p.expected.follow(kind, value) && !isHarmless {
		diag.Fail(t.pos, "genplay knows no %s with the number %d", kinds[kind].name, value)
	}
	return value
}
