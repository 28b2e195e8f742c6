package glsl

// This file reads the outermost level of a shader. It does not judge: what it cannot make out goes to glslang as it is.

import "slices"

// statement is a function with its body, or a declaration with its semicolon.
type statement struct {
	tokens []token
	// body is where that of a function starts, or 0.
	body int
}

func statements(code []token) (list []statement) {
	start, hasValue := 0, false
	for i := 0; i < len(code); i++ {
		t, body := code[i], 0
		if t.text == "{" && !hasValue && (textAt(code, i-1) == ")" || textAt(code, i-1) == "]") {
			body = i - start
		}
		if nesting(t) > 0 {
			i = closing(code, i)
		}
		hasValue = hasValue || t.text == "="
		if body > 0 || t.text == ";" || i == len(code)-1 {
			list = append(list, statement{code[start : i+1 : i+1], body})
			start, hasValue = i+1, false
		}
	}
	return list
}

// declaration is one of variables, a struct or a block.
type declaration struct {
	// layout has all the layout(...), and qualifiers the other words before the type.
	layout, qualifiers []token
	// typ is a name with any [], or a whole struct or block.
	typ         []token
	declarators []declarator
}

// declarator is one variable of a declaration.
type declarator struct {
	name token
	// arrays has any [] after the name, and value what follows the =.
	arrays, value []token
}

const qualifierWords = "const in out uniform buffer shared attribute varying centroid sample patch flat smooth noperspective " +
	"invariant precise coherent volatile restrict readonly writeonly nonuniformEXT"

// parseDeclaration takes a declaration's tokens, without the semicolon.
func parseDeclaration(tokens []token) (d declaration, ok bool) {
	for {
		if textAt(tokens, 0) == "layout" && textAt(tokens, 1) == "(" {
			end := closing(tokens, 1) + 1
			d.layout, tokens = append(d.layout, tokens[:end]...), tokens[end:]
			continue
		}
		if !isAmong(textAt(tokens, 0), qualifierWords) {
			break
		}
		d.qualifiers, tokens = append(d.qualifiers, tokens[0]), tokens[1:]
	}
	if !isWordAt(tokens, 0) {
		return d, false
	}
	end := 1
	if tokens[0].text == "struct" && isWordAt(tokens, 1) {
		end++
	}
	for textAt(tokens, end) == "{" || textAt(tokens, end) == "[" {
		end = closing(tokens, end) + 1
	}
	d.typ, tokens = tokens[:end:end], tokens[end:]
	if len(tokens) == 0 {
		return d, d.hasMembers()
	}
	for _, part := range splitAt(tokens, ",") {
		if !isWordAt(part, 0) {
			return d, false
		}
		end := 1
		for textAt(part, end) == "[" {
			end = closing(part, end) + 1
		}
		if end < len(part) && (part[end].text != "=" || end+1 == len(part)) {
			return d, false
		}
		d.declarators = append(d.declarators, declarator{part[0], part[1:end:end], part[min(end+1, len(part)):]})
	}
	return d, true
}

func (st statement) declaration() (declaration, bool) {
	last := len(st.tokens) - 1
	if st.body > 0 || st.tokens[last].text != ";" {
		return declaration{}, false
	}
	return parseDeclaration(st.tokens[:last])
}

// functionName is that of a function that the statement defines or declares.
func (st statement) functionName() (name token, ok bool) {
	open := indexOf(st.tokens, "(")
	if !isWordAt(st.tokens, open-1) || open < 2 || st.tokens[open-1].text == "layout" {
		return token{}, false
	}
	return st.tokens[open-1], true
}

func (d declaration) hasMembers() bool { return has(d.typ, "{") }
func (d declaration) isStruct() bool   { return d.typ[0].text == "struct" }
func (d declaration) isBlock() bool    { return d.hasMembers() && !d.isStruct() }

// members has the declarations within a struct or a block, if it can make them all out.
func (d declaration) members() (list []declaration, ok bool) {
	open := indexOf(d.typ, "{")
	for _, st := range statements(d.typ[open+1 : max(closing(d.typ, open), open+1)]) {
		member, ok := st.declaration()
		if !ok {
			return nil, false
		}
		list = append(list, member)
	}
	return list, true
}

// only is the declaration of one of its variables.
func (d declaration) only(v declarator) declaration {
	d.declarators = []declarator{v}
	return d
}

func (d declaration) tokens() []token {
	out := slices.Concat(d.layout, d.qualifiers, d.typ)
	for i, v := range d.declarators {
		if i > 0 {
			out = append(out, v.name.renamed(","))
		}
		out = append(append(out, v.name), v.arrays...)
		if len(v.value) > 0 {
			out = append(append(out, v.name.renamed("=")), v.value...)
		}
	}
	return append(out, out[len(out)-1].renamed(";"))
}

// declaredNames has the functions, the global variables, the blocks and the members of blocks without a name.
func declaredNames(code []token) wordSet {
	names := wordSet{}
	for _, st := range statements(code) {
		d, ok := st.declaration()
		if !ok {
			if name, ok := st.functionName(); ok {
				names.add([]token{name})
			}
			continue
		}
		all := []declaration{d}
		if d.isBlock() {
			names.add(d.typ[:1])
		}
		if d.isBlock() && len(d.declarators) == 0 {
			all, _ = d.members()
		}
		for _, d := range all {
			for _, v := range d.declarators {
				names.add([]token{v.name})
			}
		}
	}
	return names
}
