package visa

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/genplay-dev/genplay/core/internal/gen"
)

// Statement is a line of vISA assembly as it is written: a declaration or an ALU instruction.
type Statement struct {
	// Line counts from 1.
	Line int
	// Declares names the variable of a .decl, and Attributes has the rest of it.
	Declares   string
	Attributes map[string]string

	// Mnemonic lacks ".sat", and keeps the condition of a compare.
	Mnemonic          string
	Saturate          bool
	Predicate         string
	Inverted          bool
	ExecSize, Channel int
	Operands          []TextOperand
}

// TextOperand is an immediate, or a variable with or without a region.
type TextOperand struct {
	// Name is empty for an immediate, which has a Type and Bits.
	Name string
	Type gen.Type
	Bits uint64
	Mod  gen.Modifier
	// Row counts registers, and Column elements. A destination's stride s is the region <s;1,0>.
	HasRegion   bool
	Row, Column int
	Region      gen.Region
}

const namePattern = `[$%]?\w+`

var syntax = sync.OnceValue(func() (s struct{ comment, attribute, instruction, operand *regexp.Regexp }) {
	s.comment = regexp.MustCompile(`//.*|/\*.*?\*/`)
	s.attribute = regexp.MustCompile(`(\w+)\s*=\s*(<[^>]*>|\w+)`)
	s.instruction = regexp.MustCompile(`^(?:\(\s*(!?)\s*(` + namePattern + `)\s*\))?\s*([\w.]+)\s*\(\s*(?:M([1-8])(?:_NM)?\s*,)?\s*(\d{1,2})\s*\)(.*)$`)
	s.operand = regexp.MustCompile(`^\s*(?:(-?\d[\w.+-]*):(\w+)|(?:\((-|~|abs|-abs)\))?(` + namePattern +
		`)(?:\(\s*(\d{1,4})\s*,\s*(\d{1,4})\s*\)\s*<\s*(\d{1,2})\s*(?:;\s*(\d{1,2})\s*,\s*(\d{1,2})\s*)?>)?)`)
	return s
})

// ParseStatements reads the declarations and instructions of some vISA. Braces around them are ignored.
func ParseStatements(text string) (list []Statement, err error) {
	for i, line := range strings.Split(text, "\n") {
		line = strings.Trim(syntax().comment.ReplaceAllString(line, " "), "{} \t\r")
		if line == "" {
			continue
		}
		s := Statement{Line: i + 1}
		if fields := strings.Fields(line); fields[0] == ".decl" && len(fields) > 1 {
			s.Declares, s.Attributes = fields[1], map[string]string{}
			for _, pair := range syntax().attribute.FindAllStringSubmatch(line, -1) {
				s.Attributes[pair[1]] = pair[2]
			}
		} else if err := s.parseInstruction(line); err != nil {
			return nil, fmt.Errorf("line %d of the assembly: %w", s.Line, err)
		}
		list = append(list, s)
	}
	return list, nil
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // the patterns allow only a few digits, or none
	return n
}

func (s *Statement) parseInstruction(line string) error {
	parts := syntax().instruction.FindStringSubmatch(line)
	if parts == nil {
		return fmt.Errorf("%q is not a declaration, nor an instruction such as \"add (M1, 8) $0 $1 $2\"", line)
	}
	s.Inverted, s.Predicate = parts[1] != "", parts[2]
	s.Mnemonic, s.Saturate = strings.CutSuffix(parts[3], ".sat")
	s.Channel, s.ExecSize = 4*max(number(parts[4])-1, 0), number(parts[5])
	if s.ExecSize == 0 || s.ExecSize > 32 || s.ExecSize&(s.ExecSize-1) != 0 {
		return fmt.Errorf("the execution size must be a power of two up to 32, not %d", s.ExecSize)
	}
	for rest := strings.TrimSpace(parts[6]); rest != ""; {
		fields := syntax().operand.FindStringSubmatch(rest)
		if fields == nil {
			return fmt.Errorf("expected an operand at %q", strings.TrimSpace(rest))
		}
		o, err := parseOperand(fields)
		if err != nil {
			return err
		}
		s.Operands, rest = append(s.Operands, o), rest[len(fields[0]):]
	}
	return nil
}

// TypeNamed is the scalar type with this name, or none.
func TypeNamed(name string) gen.Type {
	for t := gen.UB; t <= gen.DF; t++ {
		if strings.EqualFold(name, t.String()) {
			return t
		}
	}
	return gen.NoType
}

func parseOperand(fields []string) (o TextOperand, err error) {
	if fields[1] != "" {
		return parseImmediate(fields[1], fields[2])
	}
	o = TextOperand{Name: fields[4], HasRegion: fields[5] != "", Row: number(fields[5]), Column: number(fields[6])}
	o.Region = gen.Region{V: uint8(number(fields[7])), W: uint8(max(number(fields[8]), 1)), H: uint8(number(fields[9]))}
	if strings.ContainsAny(fields[3], "-~") {
		o.Mod = gen.Negate
	}
	if strings.HasSuffix(fields[3], "abs") {
		o.Mod |= gen.Abs
	}
	return o, nil
}

// parseImmediate takes a float in hexadecimal as its bits.
func parseImmediate(text, typ string) (o TextOperand, err error) {
	digits, negative := strings.CutPrefix(text, "-")
	switch o.Type = TypeNamed(typ); {
	case o.Type == gen.NoType:
		return o, fmt.Errorf("an immediate of the type %q is not supported", typ)
	case !o.Type.IsFloat() || strings.HasPrefix(text, "0x"):
		if o.Bits, err = strconv.ParseUint(digits, 0, 64); negative {
			o.Bits = -o.Bits
		}
	case o.Type == gen.HF:
		return o, fmt.Errorf("write the bits of %s:hf in hexadecimal", text)
	default:
		var x float64
		if x, err = strconv.ParseFloat(text, 8*o.Type.Size()); o.Type == gen.F {
			o.Bits = uint64(math.Float32bits(float32(x)))
		} else {
			o.Bits = math.Float64bits(x)
		}
	}
	if err != nil {
		return o, fmt.Errorf("%q is not a number of the type %s", text, o.Type)
	}
	return o, nil
}
