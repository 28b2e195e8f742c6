package glsl

// This file takes samplers out of structs, where OpenGL allows them and Vulkan does not. Each becomes a uniform of its
// own, which is named as OpenGL would name it: material.diffuse.

import "slices"

// onlySamplers is the one member of a struct that had nothing else, since none may be empty.
const onlySamplers = ownPrefix + "unused"

// declareStruct declares the struct in a declaration's type by itself, without its samplers, and gives the type that
// then stands for it.
func (r *rewriter) declareStruct(d declaration) (typ []token) {
	open := indexOf(d.typ, "{")
	end := closing(d.typ, open)
	name := d.typ[1]
	if !name.isWord() {
		name = r.ownType("struct", name)
	}
	body := d.typ[open : end+1]
	members, _ := d.members()
	var kept []token
	for _, member := range members {
		if isOpaque(member.typ[0].text) {
			r.samplersOf[name.text] = append(r.samplersOf[name.text], member)
		} else {
			kept = append(kept, member.tokens()...)
		}
	}
	if len(r.samplersOf[name.text]) > 0 {
		if len(kept) == 0 {
			kept = written("float "+onlySamplers+";", name.place)
			r.areEmpty = append(r.areEmpty, name.text)
		}
		body = slices.Concat(body[:1], kept, body[len(body)-1:])
	}
	r.emit(declaration{typ: slices.Concat([]token{d.typ[0], name}, body)})
	return append([]token{name}, d.typ[end+1:]...)
}

// hoistSamplers declares those of a uniform whose type is a struct, and reports whether that leaves nothing of it.
func (r *rewriter) hoistSamplers(d declaration, v declarator) bool {
	for _, member := range r.samplersOf[d.typ[0].text] {
		for _, sampler := range member.declarators {
			sampler.name = v.name.renamed(v.name.text + ownDot + sampler.name.text)
			sampler.arrays = slices.Concat(v.arrays, d.typ[1:], sampler.arrays)
			r.hoisted[sampler.name.text] = true
			r.declareResource(declaration{qualifiers: d.qualifiers, typ: member.typ, declarators: []declarator{sampler}})
		}
	}
	return slices.Contains(r.areEmpty, d.typ[0].text)
}

// withHoistedSamplers respells material.diffuse and materials[i].diffuse.
func (r *rewriter) withHoistedSamplers(tokens []token) []token {
	if len(r.hoisted) == 0 {
		return tokens
	}
	out := make([]token, 0, len(tokens))
	for i := 0; i < len(tokens); i++ {
		dot := i + 1
		for tokens[i].isWord() && textAt(tokens, dot) == "[" {
			dot = closing(tokens, dot) + 1
		}
		name := tokens[i].text + ownDot + textAt(tokens, dot+1)
		if textAt(tokens, dot) == "." && textAt(tokens, i-1) != "." && r.hoisted[name] {
			out = append(append(out, tokens[i].renamed(name)), tokens[i+1:dot]...)
			i = dot + 1
		} else {
			out = append(out, tokens[i])
		}
	}
	return out
}
