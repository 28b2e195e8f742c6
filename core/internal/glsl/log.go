package glsl

// This file makes a located error of what glslang prints.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

// message is a line such as "ERROR: 0:12: 'x' : undeclared identifier".
type message struct {
	// token is the index of the one that it is about, or -1.
	token         int
	subject, text string
	// isPastEnd says that it is about what follows the text, to which glslang adds an "int;". token is then the last.
	isPastEnd bool
}

// firstMessage finds the first of a severity. Later errors mostly follow from the first.
func (s *shader) firstMessage(log, severity string) (m message, found bool) {
	_, rest, found := strings.Cut("\n"+log, "\n"+severity+": ")
	line, following, _ := strings.Cut(rest, "\n")
	m = message{token: -1, text: strings.TrimSpace(line)}
	if _, text, isOfLinker := strings.Cut(line, " stage: "); isOfLinker {
		// The function that it means is on the next line, as in "    f(vf3;".
		m.text = strings.Trim(text, " :")
		name, _, isFunction := strings.Cut(strings.TrimSpace(following), "(")
		if isFunction && strings.HasPrefix(following, " ") {
			m.subject, m.token = name, indexOf(s.code, name)
		}
		return m, found
	}
	fields := strings.SplitN(line, ":", 3)
	if len(fields) < 3 {
		return m, found
	}
	number, err := strconv.Atoi(fields[1])
	if err != nil {
		return m, found
	}
	m.token, m.text = min(number, len(s.code))-1, strings.TrimSpace(fields[2])
	m.isPastEnd = number > len(s.code)
	if subject, text, isQuoted := strings.Cut(strings.TrimPrefix(m.text, "'"), "' : "); isQuoted {
		m.subject, m.text = subject, strings.TrimSpace(text)
	}
	// A fault in a call is found at its ')'.
	if textAt(s.code, m.token) == ")" {
		if call := opening(s.code, m.token) - 1; textAt(s.code, call) == m.subject {
			m.token = call
		}
	}
	return m, found
}

// opening finds the bracket that matches the one at end.
func opening(tokens []token, end int) int {
	depth := 0
	for i := end; i > 0; i-- {
		depth += nesting(tokens[i])
		if depth >= 0 {
			return i
		}
	}
	return 0
}

const wordsOfHLSL = "numthreads cbuffer RWStructuredBuffer SamplerState SV_Target SV_Position SV_POSITION"

// fault explains why glslang gave no SPIR-V.
func (s *shader) fault(log string) *diag.Error {
	m, found := s.firstMessage(log, "ERROR")
	if !found {
		return diag.Errorf(diag.Pos{}, "glslang failed: %s", strings.TrimSpace(log))
	}
	var at place
	if m.token >= 0 {
		at = s.code[m.token].place
	}
	text := plainTypes(m.text)
	if strings.HasPrefix(text, "syntax error") {
		text = s.syntaxError(m)
		// glslang notices a missing '}' only at the next function, which may be one of ours.
		if open := unclosedBrace(s.code); 0 <= open && open < m.token {
			at, text = s.code[open].place, "this '{' has no '}'"
		}
	} else if m.subject != "" {
		text = "'" + m.subject + "': " + text
	}
	fault := at.errorf("%s", asWritten(text))
	warning, _ := s.firstMessage(log, "WARNING")
	switch _, extension, isMissing := strings.Cut(warning.text, "extension not supported: "); {
	case s.countMains() > 1:
		fault.Note = "to keep two shaders in one text, start each with #pragma shader_stage(vertex) or (fragment)"
	case strings.HasPrefix(m.text, "Missing entry point"):
		fault.Message = "the " + string(s.stage) + " shader has no function main, nor Shadertoy's mainImage"
	case slices.ContainsFunc(s.code, func(t token) bool { return isAmong(t.text, wordsOfHLSL) }):
		fault.Note = "this looks like HLSL: " + diag.PortingShaders
	case isMissing:
		fault.Note = "this glslang lacks " + extension + "; a newer one may have it"
	case strings.HasPrefix(m.subject, "gl_") && m.text == "undeclared identifier":
		fault.Note = "this is compiled as a " + string(s.stage) + " shader; #pragma shader_stage(STAGE) picks another stage"
	case m.text == "undeclared identifier" && isAmong(m.subject, inputsOfThreeJS) && s.isForThreeJS():
		fault.Note = "three.js declares its inputs for a shader; here the text must, " +
			"as in 'attribute vec3 position;' and 'uniform mat4 projectionMatrix;'"
	}
	return fault
}

const (
	matricesOfThreeJS = "projectionMatrix modelViewMatrix modelMatrix viewMatrix normalMatrix"
	inputsOfThreeJS   = matricesOfThreeJS + " cameraPosition position normal uv"
)

// isForThreeJS reports whether the shader takes one of that library's matrices for granted.
func (s *shader) isForThreeJS() bool {
	return slices.ContainsFunc(s.code, func(t token) bool {
		_, isDeclared := s.declared[t.text]
		return !isDeclared && isAmong(t.text, matricesOfThreeJS)
	})
}

func (s *shader) countMains() (count int) {
	for _, st := range statements(s.code) {
		if name, _ := st.functionName(); name.text == "main" && st.body > 0 {
			count++
		}
	}
	return count
}

// unclosedBrace finds the last '{' that no '}' matches, or gives -1.
func unclosedBrace(tokens []token) int {
	unmatched := 0
	for i := len(tokens) - 1; i >= 0; i-- {
		switch tokens[i].text {
		case "}":
			unmatched++
		case "{":
			if unmatched == 0 {
				return i
			}
			unmatched--
		}
	}
	return -1
}

// syntaxError names the token, where glslang names its kind as in "unexpected RIGHT_BRACE, expecting COMMA or SEMICOLON".
func (s *shader) syntaxError(m message) string {
	text := "syntax error at '" + textAt(s.code, m.token) + "'"
	if m.isPastEnd || strings.Contains(m.text, "$end") || strings.Contains(m.text, "end of file") {
		text = "syntax error: the shader ends too soon"
	}
	if _, expected, found := strings.Cut(m.text, ", expecting "); found {
		text += ", expected " + strings.NewReplacer(
			"COMMA", "','", "SEMICOLON", "';'", "LEFT_PAREN", "'('", "RIGHT_PAREN", "')'", "LEFT_BRACE", "'{'",
			"RIGHT_BRACE", "'}'", "LEFT_BRACKET", "'['", "RIGHT_BRACKET", "']'", "IDENTIFIER", "a name", "COLON", "':'",
		).Replace(expected)
	}
	return text
}

// plainTypes spells ' temp highp 3-component vector of float' as 'vec3'.
func plainTypes(text string) string {
	pairs := []string{" temp ", " ", " const ", " ", " global ", " ", " smooth ", " ", " highp ", " ", " mediump ", " "}
	for _, n := range []string{"2", "3", "4"} {
		for _, element := range [...][2]string{{"float", ""}, {"int", "i"}, {"uint", "u"}, {"bool", "b"}, {"double", "d"}} {
			pairs = append(pairs, n+"-component vector of "+element[0], element[1]+"vec"+n)
		}
		pairs = append(pairs, n+"X"+n+" matrix of float", "mat"+n)
	}
	pairs = append(pairs, "layout( column_major std140 offset=0) uniform ", " ")
	replacer := strings.NewReplacer(pairs...)
	// Neighbouring words share a space, so one round takes only every other.
	text = replacer.Replace(replacer.Replace(text))
	parts := strings.Split(text, "'")
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = strings.TrimSpace(parts[i])
	}
	return strings.Join(strings.Fields(strings.Join(parts, "'")), " ")
}
