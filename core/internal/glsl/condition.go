package glsl

// This file evaluates the expression of an #if.

import (
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

// precedences has the binary operators, from those that bind least.
var precedences = [...]string{"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"}

type expression struct {
	directive token
	rest      []token
	// unused counts the && and || whose left side has decided, and whose right side may divide by zero.
	unused int
}

func (p *preprocessor) evaluate(directive token, tokens []token) int64 {
	e := expression{directive: directive, rest: p.expand(p.answerDefined(tokens), 0)}
	value := e.binary(0, 0)
	if len(e.rest) > 0 {
		e.rest[0].fail("unexpected '%s' in the condition of #%s", e.rest[0].text, directive.text)
	}
	return value
}

// answerDefined replaces each `defined NAME` and `defined(NAME)` by 0 or 1.
func (p *preprocessor) answerDefined(tokens []token) (out []token) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.text == "defined" {
			name, last := i+1, i+1
			if textAt(tokens, i+1) == "(" && textAt(tokens, i+3) == ")" {
				name, last = i+2, i+3
			}
			if !isWordAt(tokens, name) {
				t.fail("defined needs the name of a macro")
			}
			t.text = strconv.FormatInt(truth(p.isDefined(tokens[name].text)), 10)
			i = last
		}
		out = append(out, t)
	}
	return out
}

func truth(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

func (e *expression) next() token {
	if len(e.rest) == 0 {
		e.directive.fail("the condition of #%s ends too soon", e.directive.text)
	}
	t := e.rest[0]
	e.rest = e.rest[1:]
	return t
}

// binary reads operands that are joined by operators of one level of precedence.
func (e *expression) binary(level, depth int) int64 {
	if level == len(precedences) {
		return e.operand(depth)
	}
	left := e.binary(level+1, depth)
	for isAmong(textAt(e.rest, 0), precedences[level]) {
		operator := e.next()
		decided := int(truth(operator.text == "&&" && left == 0 || operator.text == "||" && left != 0))
		e.unused += decided
		right := e.binary(level+1, depth)
		e.unused -= decided
		left = e.apply(operator, left, right)
	}
	return left
}

func (e *expression) operand(depth int) int64 {
	t := e.next()
	if depth >= diag.MaxNesting {
		t.fail("a condition may nest %d deep", diag.MaxNesting)
	}
	switch t.text {
	case "(":
		value := e.binary(0, depth+1)
		if end := e.next(); end.text != ")" {
			end.fail("expected ')', and found '%s'", end.text)
		}
		return value
	case "+":
		return e.operand(depth + 1)
	case "-":
		return -e.operand(depth + 1)
	case "~":
		return ^e.operand(depth + 1)
	case "!":
		return truth(e.operand(depth+1) == 0)
	}
	// A name that is no macro counts as 0.
	if t.isWord() {
		return 0
	}
	value, err := strconv.ParseInt(strings.TrimRight(t.text, "uU"), 0, 64)
	if err != nil {
		t.fail("the condition of #%s takes only integers, and has '%s'", e.directive.text, t.text)
	}
	return value
}

func (e *expression) apply(operator token, a, b int64) int64 {
	if b == 0 && isAmong(operator.text, "/ %") {
		if e.unused == 0 {
			operator.fail("the condition of #%s divides by zero", e.directive.text)
		}
		return 0
	}
	switch operator.text {
	case "||":
		return truth(a != 0 || b != 0)
	case "&&":
		return truth(a != 0 && b != 0)
	case "|":
		return a | b
	case "^":
		return a ^ b
	case "&":
		return a & b
	case "==":
		return truth(a == b)
	case "!=":
		return truth(a != b)
	case "<":
		return truth(a < b)
	case ">":
		return truth(a > b)
	case "<=":
		return truth(a <= b)
	case ">=":
		return truth(a >= b)
	case "<<":
		return a << uint64(b)
	case ">>":
		return a >> uint64(b)
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	}
	return a % b
}
