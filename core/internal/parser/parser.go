// Package parser reads the text that LLVM 7 to 22 print, into IR with opaque pointers.
//
// It goes over a module twice. The first time it reads types and the headers of variables and
// functions, and only notes where the rest is. The second time every name is known, so it reads
// initializers and bodies with nothing to patch. Metadata is read only if something kept refers to it.
package parser

import (
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// Parse reads a module. The result has yet to pass ir.Verify.
func Parse(source string) (*ir.Module, *diag.Error) {
	source = strings.TrimPrefix(source, "\uFEFF")
	if err := checkKind(source); err != nil {
		return nil, err
	}
	source = strings.ReplaceAll(strings.ReplaceAll(source, "\r\n", "\n"), "\r", "\n")
	p := newParser()
	if err := diag.Catch(func() { p.read(source) }); err != nil {
		return nil, explainFailure(source, err)
	}
	return p.module, nil
}

// Resolver finds a variable or a function that a fragment uses and does not define. For a callee
// it is told the type that the call assumes, and otherwise nil. It returns nil for an unknown name.
type Resolver func(name string, callType *ir.Type) *ir.Value

// ParseFragment reads definitions that are to join another module. They get no positions.
func ParseFragment(source string, resolve Resolver) (*ir.Module, *diag.Error) {
	p := newParser()
	p.resolve = resolve
	return p.module, diag.Catch(func() { p.read(source) })
}

type parser struct {
	lexer
	module  *ir.Module
	resolve Resolver
	// depth counts the types, constants and nodes that are open.
	depth int
	// splatted counts the elements that splats have made, which take memory but no text.
	splatted int
	// aliased counts the bytes of the expressions that aliases have been replaced by.
	aliased int

	types    map[string]*namedType
	matrices map[ir.Cooperative]*ir.Type
	symbols  map[string]*symbol
	groups   map[string]ir.Attrs
	nodes    map[string]*numberedNode
	// later has the work of the second pass, and unfilled the tuples whose items are yet to be read.
	later    []func()
	unfilled []*numberedNode
	// decorations has what the instructions say about caches.
	decorations []decoration
	loops       []loopAttachment
	// pointee is what the last type read pointed to, if it was a typed pointer or a target type.
	pointee *ir.Type
	// layout is nil unless the module states one.
	layout *dataLayout

	body
}

// symbol is a name that starts with @.
type symbol struct {
	value *ir.Value
	// aliasee is where the value of an alias is written.
	aliasee *lexer
}

func newParser() *parser {
	return &parser{
		module: &ir.Module{}, types: map[string]*namedType{}, symbols: map[string]*symbol{},
		matrices: map[ir.Cooperative]*ir.Type{},
		groups:   map[string]ir.Attrs{}, nodes: map[string]*numberedNode{},
	}
}

func (p *parser) read(source string) {
	p.lexer = newLexer(source)
	for p.tok.kind != endOfText {
		p.entity()
	}
	p.checkTypes()
	for _, step := range p.later {
		step()
	}
	p.fillTuples()
	p.applyDecorations()
	p.applyUnrollHints()
	if p.layout != nil {
		p.layout.checkModule(p.module)
	}
}

// postpone runs f in the second pass, with the lexer where it is now.
func (p *parser) postpone(f func()) {
	here := p.lexer
	p.later = append(p.later, func() {
		p.lexer = here
		f()
	})
}

// visit runs f with the lexer somewhere else.
func (p *parser) visit(place lexer, f func()) {
	here := p.lexer
	p.lexer = place
	f()
	p.lexer = here
}

// origin is the position to record for what starts at the current token.
func (p *parser) origin() diag.Pos {
	if p.resolve != nil {
		return diag.Pos{}
	}
	return p.pos()
}

// enter bounds recursion. The caller decrements depth when it is done.
func (p *parser) enter() {
	p.depth++
	if p.depth > diag.MaxNesting {
		diag.Fail(p.pos(), "this is nested over %d deep", diag.MaxNesting)
	}
}

func (p *parser) entity() {
	switch {
	case p.tok.kind == local:
		p.typeDefinition()
	case p.tok.kind == global:
		p.variable()
	case p.tok.kind == metaName:
		p.metadataDefinition()
	case p.isWord("define") || p.isWord("declare"):
		p.function()
	case p.acceptWord("attributes"):
		name := p.take(group, "an attribute group such as #0")
		p.expect('=')
		p.expect('{')
		p.groups[name] = p.functionAttrs(nil, false)
		p.expect('}')
	case p.acceptWord("source_filename"):
		p.expect('=')
		p.module.SourceName = p.take(text, "a file name")
	case p.acceptWord("target"):
		p.targetLine()
	case p.tok.kind == comdat || p.tok.kind == '^' || p.isWord("uselistorder") || p.isWord("uselistorder_bb"):
		p.skipLine()
	case p.isWord("module"):
		diag.Fail(p.pos(), "module-level assembly is not supported")
	default:
		p.expected("a function, a variable, a type or metadata")
	}
}

func (p *parser) targetLine() {
	isTriple := p.acceptWord("triple")
	if !isTriple {
		p.expectWord("datalayout")
	}
	p.expect('=')
	pos := p.pos()
	value := p.take(text, "a string")
	if !isTriple {
		p.module.DataLayout = value
		if value != "" {
			// The triple comes later, and is the better thing to blame for IR that was made for another machine.
			p.postpone(func() { p.layout = readDataLayout(value, pos) })
		}
		return
	}
	p.module.Triple = value
	checkTriple(value, pos)
}

func (p *parser) declareSymbol(name string, pos diag.Pos, s *symbol) {
	if p.symbols[name] != nil {
		diag.Fail(pos, "@%s is defined twice", name)
	}
	p.symbols[name] = s
}

// symbol finds what an @ name stands for, or returns nil.
func (p *parser) symbol(name string, callType *ir.Type) *ir.Value {
	s := p.symbols[name]
	switch {
	case s == nil && p.resolve != nil:
		return p.resolve(name, callType)
	case s == nil:
		return nil
	case s.value == nil:
		return p.expandAlias(s)
	}
	return s.value
}

const maxAliasedBytes = 4 << 20

// expandAlias reads an alias's expression anew at each use. If uses shared it, aliases of aliases could
// build a constant of any depth, and one whose size as a tree is exponential.
func (p *parser) expandAlias(s *symbol) (v *ir.Value) {
	use := p.pos()
	p.enter()
	p.visit(*s.aliasee, func() {
		v = p.aliasee()
		if len(v.Args) == 0 {
			s.value = v // what has no operands is safe to share
			return
		}
		p.aliased += p.tok.offset - s.aliasee.tok.offset
		if p.aliased > maxAliasedBytes {
			diag.Fail(use, "the module's aliases stand for over %d MiB of text in all", maxAliasedBytes>>20)
		}
	})
	p.depth--
	return v
}
