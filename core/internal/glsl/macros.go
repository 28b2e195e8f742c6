package glsl

// This file defines and expands macros, by the rules of C++ that GLSL refers to.

import (
	"slices"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

const (
	// maxTokens bounds what macros and headers make, since a few lines of them can ask for billions.
	maxTokens = 1_000_000
	// bytesOfToken is how much of a header's text counts as one token.
	bytesOfToken = 8
)

type macro struct {
	takesArguments bool
	parameters     []token
	body           []token
	// isOpen says that its expansion is being read, where its name stands for itself.
	isOpen bool
}

func (p *preprocessor) spend(tokens int, at place) {
	p.spent += tokens
	if p.spent > maxTokens {
		at.fail("here macros and headers have made over %d tokens, which is the limit", maxTokens)
	}
}

func (p *preprocessor) define(directive token, rest []token) {
	name := nameAfter(directive, rest)
	m := &macro{body: rest[1:]}
	if textAt(rest, 1) == "(" && !rest[1].spaced {
		end := indexOf(rest, ")")
		if end < 0 {
			rest[1].fail("the parameters of %s have no ')'", name)
		}
		m.takesArguments, m.body = true, rest[end+1:]
		for _, parameter := range splitAt(rest[2:end], ",") {
			if end > 2 && (len(parameter) != 1 || !parameter[0].isWord()) {
				rest[1].fail("each parameter of %s must be a name", name)
			}
			m.parameters = append(m.parameters, parameter...)
		}
	}
	p.macros[name] = m
}

// input is a stack of the tokens that are still to be expanded, the next one last.
type input []token

func (in *input) push(tokens []token) {
	for _, t := range slices.Backward(tokens) {
		*in = append(*in, t)
	}
}

// peek gives the text of the next token, or "", and closes each expansion that ends before it.
func (in *input) peek() string {
	for len(*in) > 0 {
		top := (*in)[len(*in)-1]
		if top.ends == nil {
			return top.text
		}
		top.ends.isOpen = false
		*in = (*in)[:len(*in)-1]
	}
	return ""
}

// pop takes the token that peek has found.
func (in *input) pop() token {
	top := (*in)[len(*in)-1]
	*in = (*in)[:len(*in)-1]
	return top
}

// expand replaces each macro in tokens, which are an argument within so many others.
func (p *preprocessor) expand(tokens []token, depth int) []token {
	out := make([]token, 0, len(tokens))
	in := make(input, 0, len(tokens))
	in.push(tokens)
	for in.peek() != "" {
		t := p.painted(in.pop())
		m := p.macros[t.text]
		if m == nil {
			if value := p.predefined(t.text, t.place); value != "" {
				t.text = value
			}
		}
		if m == nil || t.painted || m.takesArguments && in.peek() != "(" {
			out = append(out, t)
			continue
		}
		if depth >= diag.MaxNesting {
			t.fail("macros may be arguments of one another %d deep", diag.MaxNesting)
		}
		var arguments [][]token
		if m.takesArguments {
			arguments = p.arguments(t, m, &in)
		}
		body := p.substitute(t, m, arguments, depth)
		in = append(in, token{ends: m})
		in.push(body)
		m.isOpen = true
	}
	return out
}

func (p *preprocessor) painted(t token) token {
	if m := p.macros[t.text]; m != nil && m.isOpen {
		t.painted = true
	}
	return t
}

// arguments reads those of a use of a macro, from its '(' to its ')'. Only parentheses hide a comma.
func (p *preprocessor) arguments(name token, m *macro, in *input) [][]token {
	in.pop()
	arguments := [][]token{nil}
	for depth := 0; ; {
		if in.peek() == "" {
			name.fail("the arguments of the macro %s have no ')'", name.text)
		}
		t := p.painted(in.pop())
		p.spend(1, name.place)
		switch t.text {
		case "(":
			depth++
		case ")":
			depth--
		}
		if depth < 0 {
			break
		}
		if t.text == "," && depth == 0 {
			arguments = append(arguments, nil)
		} else {
			arguments[len(arguments)-1] = append(arguments[len(arguments)-1], t)
		}
	}
	isEmpty := len(arguments) == 1 && len(arguments[0]) == 0
	if len(arguments) != len(m.parameters) && (!isEmpty || len(m.parameters) > 0) {
		name.fail("the macro %s takes %d arguments, and is given %d", name.text, len(m.parameters), len(arguments))
	}
	return arguments
}

// substitute gives a macro's body for one use. The tokens of an argument keep their place, and the others take the use's.
func (p *preprocessor) substitute(name token, m *macro, arguments [][]token, depth int) (out []token) {
	expanded := make([][]token, len(arguments))
	// canPaste says that the left side of a ## was not empty.
	canPaste := false
	for i, t := range m.body {
		if t.text == "##" {
			continue
		}
		t.place = name.place
		piece := []token{t}
		isPasted := textAt(m.body, i-1) == "##"
		if n := indexOf(m.parameters, t.text); n >= 0 {
			piece = arguments[n]
			if !isPasted && textAt(m.body, i+1) != "##" {
				if expanded[n] == nil {
					expanded[n] = p.expand(piece, depth+1)
				}
				piece = expanded[n]
			}
		}
		p.spend(len(piece)+1, name.place)
		pastes := isPasted && canPaste && len(piece) > 0
		canPaste = len(piece) > 0 || isPasted && canPaste
		if pastes {
			last := &out[len(out)-1]
			last.text, last.painted = last.text+piece[0].text, false
			p.spend(len(last.text)/bytesOfToken, name.place)
			piece = piece[1:]
		}
		out = append(out, piece...)
	}
	return out
}
