package glsl

// This file is the preprocessor's directives. glslang has its own, but declarations can be rewritten only once macros
// are expanded, and __VERSION__ and GL_ES must be those of the version that the author named.

import (
	"strconv"
	"strings"

	"github.com/genplay-dev/genplay/core/internal/diag"
)

// version is what #version states. Its number is 0 if there is none.
type version struct {
	number int
	isES   bool
}

// reaches reports whether the version is at least one of desktop GLSL, or one of ES.
func (v version) reaches(desktop, es int) bool {
	if v.isES {
		return v.number >= es
	}
	return v.number >= desktop
}

// suitsWebGL reports whether the text may have been written for a browser.
func (v version) suitsWebGL() bool { return v.number == 0 || v.isES && v.number <= 300 }

// condition is an #if that has not ended.
type condition struct {
	at place
	// isLive says that the lines at hand count, and isSettled that no later branch can.
	isLive, isSettled, hasElse bool
}

type preprocessor struct {
	include Includer
	macros  map[string]*macro
	version version
	// directives are those that glslang must see, each as one token.
	directives []token
	// code has the tokens that are expanded, and pending those that have been read since the last directive.
	code, pending []token
	conditions    []condition
	// once has the headers that say `#pragma once`.
	once map[string]bool
	// spent counts the tokens that macros and headers have made.
	spent int
}

func (p *preprocessor) isLive() bool {
	return len(p.conditions) == 0 || p.conditions[len(p.conditions)-1].isLive
}

// read takes the lines of one file, within so many others.
func (p *preprocessor) read(lines [][]token, depth int) {
	for _, line := range lines {
		switch {
		case line[0].text == unclosedComment:
			line[0].fail("this comment has no end")
		case line[0].text == "#":
			p.flush()
			p.directive(line[1:], depth)
		case p.isLive():
			p.pending = append(p.pending, line...)
		}
	}
	p.flush()
	if depth == 0 && len(p.conditions) > 0 {
		p.conditions[len(p.conditions)-1].at.fail("this #if has no #endif")
	}
}

func (p *preprocessor) flush() {
	p.code = append(p.code, p.expand(p.pending, 0)...)
	p.pending = nil
}

func (p *preprocessor) directive(line []token, depth int) {
	if len(line) == 0 {
		return
	}
	name, rest := line[0], line[1:]
	if isAmong(name.text, "if ifdef ifndef elif else endif") {
		p.conditional(name, rest)
		return
	}
	if !p.isLive() {
		return
	}
	switch name.text {
	case "define":
		p.define(name, rest)
	case "undef":
		delete(p.macros, nameAfter(name, rest))
	case "version":
		p.setVersion(name, rest)
	case "extension":
		p.extension(name, rest)
	case "include":
		p.readHeader(name, rest, depth)
	case "pragma":
		p.pragma(name, rest)
	case "error":
		name.fail("#error %s", spell(rest))
	case "line":
		// Errors and colours belong to the lines as they are in the editor.
	default:
		name.fail("there is no directive #%s", name.text)
	}
}

func nameAfter(directive token, rest []token) string {
	if !isWordAt(rest, 0) {
		directive.fail("#%s needs a name", directive.text)
	}
	return rest[0].text
}

// spell joins tokens as they were written.
func spell(tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		if t.spaced && i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

func (p *preprocessor) conditional(name token, rest []token) {
	if strings.HasPrefix(name.text, "if") {
		p.conditions = append(p.conditions, condition{at: name.place, isSettled: !p.isLive()})
	}
	if len(p.conditions) == 0 {
		name.fail("this #%s has no #if", name.text)
	}
	if name.text == "endif" {
		p.conditions = p.conditions[:len(p.conditions)-1]
		return
	}
	c := &p.conditions[len(p.conditions)-1]
	if c.hasElse {
		name.fail("this #%s comes after the #else", name.text)
	}
	c.hasElse = name.text == "else"
	c.isLive = !c.isSettled && p.holds(name, rest)
	c.isSettled = c.isSettled || c.isLive
}

func (p *preprocessor) holds(name token, rest []token) bool {
	switch name.text {
	case "else":
		return true
	case "ifdef":
		return p.isDefined(nameAfter(name, rest))
	case "ifndef":
		return !p.isDefined(nameAfter(name, rest))
	}
	return p.evaluate(name, rest) != 0
}

func (p *preprocessor) isDefined(name string) bool {
	return p.macros[name] != nil || p.predefined(name, place{}) != ""
}

// predefined gives the value of a macro that the language defines, or "".
func (p *preprocessor) predefined(name string, at place) string {
	v := p.version
	var isSet bool
	switch name {
	case "__LINE__":
		return strconv.Itoa(int(at.Line))
	case "__FILE__":
		return "0"
	case "__VERSION__":
		if v.number == 0 {
			return "110"
		}
		return strconv.Itoa(v.number)
	case "GL_ES", "GL_es_profile":
		isSet = v.isES
	case "GL_FRAGMENT_PRECISION_HIGH":
		isSet = true
	case "GL_core_profile":
		isSet = !v.isES && v.number >= 150
	default:
		// Each extension has a macro. Those of one vendor's GPUs are taken to be missing.
		rest, isOfGL := strings.CutPrefix(name, "GL_")
		body, _, _ := strings.Cut(rest, "_")
		isSet = isOfGL && (isAmong(body, "KHR EXT GOOGLE") || body == "OES" && v.isES || body == "ARB" && !v.isES)
	}
	if isSet {
		return "1"
	}
	return ""
}

const (
	desktopVersions = "110 120 130 140 150 330 400 410 420 430 440 450 460"
	esVersions      = "100 300 310 320"
)

func (p *preprocessor) setVersion(name token, rest []token) {
	number, profile := textAt(rest, 0), textAt(rest, 1)
	isES := isAmong(number, esVersions)
	profiles := "core compatibility"
	if isES {
		profiles = "es"
	}
	switch {
	case !isES && !isAmong(number, desktopVersions):
		name.errorf("GLSL has no version %q", number).
			WithNote("the desktop's are %s, and those of ES are %s", desktopVersions, esVersions).Raise()
	case len(rest) > 2, profile != "" && !isAmong(profile, profiles):
		rest[1].fail("version %s has no profile %q", number, spell(rest[1:]))
	}
	n, _ := strconv.Atoi(number)
	p.version = version{n, isES}
}

// extension only ever asks glslang to enable one. Most that older shaders require are part of GLSL 4.50, which they
// are compiled as, and glslang has forgotten many of their names.
func (p *preprocessor) extension(name token, rest []token) {
	if len(rest) != 3 || rest[1].text != ":" || !isAmong(rest[2].text, "require enable warn disable") {
		name.fail("expected #extension NAME : require, enable, warn or disable")
	}
	extension := rest[0].text
	if extension != "all" && rest[2].text != "disable" && !strings.HasPrefix(extension, "GL_GOOGLE_") {
		p.directives = append(p.directives, rest[0].renamed("#extension "+extension+" : enable"))
	}
}

func (p *preprocessor) pragma(name token, rest []token) {
	switch first := textAt(rest, 0); {
	case first == "once":
		p.once[name.header] = true
	case first == "STDGL", strings.HasPrefix(first, "use_"):
		p.directives = append(p.directives, name.renamed("#pragma "+spell(rest)))
	}
}

func (p *preprocessor) readHeader(directive token, rest []token, depth int) {
	quoted := spell(rest)
	name := strings.Trim(quoted, `"<>`)
	if quoted != `"`+name+`"` && quoted != "<"+name+">" {
		directive.fail(`expected #include "NAME"`)
	}
	if depth >= diag.MaxNesting {
		directive.fail("headers may include one another %d deep", diag.MaxNesting)
	}
	path, text, found := p.include(name, directive.header)
	if !found {
		rest[0].fail("'%s' file not found", name)
	}
	if p.once[path] {
		return
	}
	checkSize(text, directive.place)
	lines := lex(text)
	p.spend(len(text)/bytesOfToken, directive.place)
	for _, line := range lines {
		for i := range line {
			line[i].place = place{Pos: directive.Pos, header: path, inHeader: line[i].Pos}
		}
	}
	p.read(lines, depth+1)
}
