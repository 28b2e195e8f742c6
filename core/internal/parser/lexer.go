package parser

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/genplay-dev/genplay/core/internal/diag"
	"github.com/genplay-dev/genplay/core/internal/ir"
)

// A token's kind is one of these, or the byte of its punctuation.
const (
	endOfText = 0
	word      = 'w'
	number    = '0'
	text      = '"'
	label     = ':'
	local     = '%'
	global    = '@'
	metaName  = 'm' // !name or !12; a ! before a brace or a string is punctuation
	group     = '#'
	comdat    = '$'
)

type token struct {
	kind byte
	// text lacks the sigil and the quotes, and has its escapes undone.
	text   string
	quoted bool
	// startsLine says that only space precedes it on its line.
	startsLine bool
	offset     int
}

// lexer is a place in the source. A copy of it can be returned to later.
type lexer struct {
	src string
	tok token
	// next is where the following token may start.
	next int
	// here is the position of the byte at hereOffset, which is on tok's line and not past tok.
	here       diag.Pos
	hereOffset int
}

func newLexer(src string) lexer {
	l := lexer{src: src, here: diag.Pos{Line: 1, Column: 1}}
	l.advance()
	l.tok.startsLine = true
	return l
}

// pos is the position of the current token.
func (l *lexer) pos() diag.Pos {
	l.here.Column += int32(utf8.RuneCountInString(l.src[l.hereOffset:l.tok.offset]))
	l.hereOffset = l.tok.offset
	return l.here
}

func (l *lexer) newline(at int) {
	l.here, l.hereOffset = diag.Pos{Line: l.here.Line + 1, Column: 1}, at+1
}

// skipSpace passes white space and comments, and reports whether it passed a line's end.
func (l *lexer) skipSpace() (passedLine bool) {
	for i := l.next; ; i++ {
		if i < len(l.src) && l.src[i] == ';' {
			i = l.lineEnd(i)
		}
		if i == len(l.src) {
			l.next = i
			return true
		}
		switch c := l.src[i]; {
		case c == '\n':
			l.newline(i)
			passedLine = true
		case c == ' ' || c == '\t' || c == '\r':
		case c == '/' && strings.HasPrefix(l.src[i:], "/*"):
			line := l.here.Line
			i = l.commentEnd(i)
			passedLine = passedLine || l.here.Line != line
		case strings.HasPrefix(l.src[i:], noBreakSpace): // as copied from a web page
			i += len(noBreakSpace) - 1
		default:
			l.next = i
			return passedLine
		}
	}
}

// commentEnd finds the last byte of the /* comment at i. One that is never closed takes the rest of the text.
func (l *lexer) commentEnd(i int) int {
	for i += len("/*"); i < len(l.src) && !strings.HasPrefix(l.src[i:], "*/"); i++ {
		if l.src[i] == '\n' {
			l.newline(i)
		}
	}
	return min(i+1, len(l.src)-1)
}

const noBreakSpace = "\u00A0"

func (l *lexer) lineEnd(from int) int {
	if n := strings.IndexByte(l.src[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(l.src)
}

func (l *lexer) advance() {
	startsLine := l.skipSpace()
	l.tok = token{offset: l.next, startsLine: startsLine}
	if l.next == len(l.src) {
		return
	}
	switch c := l.src[l.next]; {
	case c == '%' || c == '@' || c == '#' || c == '$':
		l.next++
		l.tok.kind = c
		l.scanName()
	case c == '!' && l.next+1 < len(l.src) && (ir.IsNameByte(l.src[l.next+1]) || l.src[l.next+1] == '\\'):
		l.next++
		l.tok.kind = metaName
		l.tok.text = unescape(l.scanWhile(func(c byte) bool { return ir.IsNameByte(c) || c == '\\' }))
	case c == '"' || ir.IsNameByte(c) || c == '+':
		l.scanWord(c)
	default:
		if !strings.ContainsRune("()[]{}<>,=*!|^", rune(c)) {
			r, _ := utf8.DecodeRuneInString(l.src[l.next:])
			diag.Fail(l.pos(), "unexpected character %q", r)
		}
		l.tok.kind, l.tok.text = c, l.src[l.next:l.next+1]
		l.next++
	}
}

func (l *lexer) scanWhile(accept func(byte) bool) string {
	start := l.next
	for l.next < len(l.src) && accept(l.src[l.next]) {
		l.next++
	}
	return l.src[start:l.next]
}

func (l *lexer) scanName() {
	if l.next == len(l.src) || l.src[l.next] != '"' {
		if l.tok.text = l.scanWhile(ir.IsNameByte); l.tok.text == "" {
			diag.Fail(l.pos(), "expected a name after %c", l.tok.kind)
		}
		return
	}
	end := l.stringEnd(l.next)
	if end == l.next {
		diag.Fail(l.pos(), "the string has no closing quote")
	}
	l.tok.text, l.tok.quoted, l.next = unescape(l.src[l.next+1:end]), true, end+1
}

func (l *lexer) scanWord(first byte) {
	switch {
	case first == '"':
		l.tok.kind = text
		l.scanName()
	case first == '-' || first == '+' || '0' <= first && first <= '9' || hasTypedHexPrefix(l.src[l.next:]):
		l.tok.kind, l.tok.text = number, l.scanWhile(func(c byte) bool { return ir.IsNameByte(c) || c == '+' })
	default:
		l.tok.kind = word
		l.scanName()
	}
	if l.next < len(l.src) && l.src[l.next] == ':' {
		l.tok.kind = label
		l.next++
	}
}

// hasTypedHexPrefix reports whether s starts with u0x, s0x or f0x.
func hasTypedHexPrefix(s string) bool {
	return (s[0] == 'u' || s[0] == 's' || s[0] == 'f') && strings.HasPrefix(s[1:], "0x")
}

// unescape undoes \\ and \XX.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// skip passes bytes without making tokens of them. It starts at the current token, and stops when no
// bracket is open: at the end of a line if wholeLine is set, and otherwise as soon as one closes.
func (l *lexer) skip(wholeLine bool) {
	start, depth, i := l.pos(), 0, l.tok.offset
scan:
	for ; i < len(l.src); i++ {
		switch l.src[i] {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth <= 0 && !wholeLine {
				i++
				break scan
			}
		case '"':
			i = l.stringEnd(i)
		case ';':
			i = l.lineEnd(i) - 1
		case '/':
			if strings.HasPrefix(l.src[i:], "/*") {
				i = l.commentEnd(i)
			}
		case '\n':
			if depth <= 0 {
				break scan
			}
			l.newline(i)
		}
	}
	if depth > 0 {
		diag.Fail(start, "a bracket that opens here, or after here, is never closed")
	}
	l.next = i
	l.advance()
}

// skipBody passes a function's body. It counts braces alone, so that a bracket left open in an
// instruction is reported there, when the body is read.
func (l *lexer) skipBody() {
	depth, i := 0, l.tok.offset
	for ; i < len(l.src); i++ {
		switch l.src[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 || l.src[i-1] == '\n' {
				l.next = i + 1
				l.advance()
				return
			}
		case '"':
			i = l.stringEnd(i)
		case ';':
			i = l.lineEnd(i) - 1
		case '/':
			if strings.HasPrefix(l.src[i:], "/*") {
				i = l.commentEnd(i)
			}
		case '\n':
			l.newline(i)
		}
	}
	l.next = i
	l.advance()
}

// stringEnd finds the quote that closes the one at i. If its line has none, it returns i.
func (l *lexer) stringEnd(i int) int {
	if n := strings.IndexAny(l.src[i+1:], "\"\n"); n >= 0 && l.src[i+1+n] == '"' {
		return i + 1 + n
	}
	return i
}

// describe names the current token in a message.
func (l *lexer) describe() string {
	if l.tok.kind == endOfText {
		return "the end of the text"
	}
	const longest = 40
	spelling := l.src[l.tok.offset:l.next]
	if len(spelling) > longest {
		spelling = strings.ToValidUTF8(spelling[:longest], "") + "..."
	}
	return "'" + spelling + "'"
}

func (l *lexer) expected(what string) {
	diag.Fail(l.pos(), "expected %s, found %s", what, l.describe())
}

func (l *lexer) accept(kind byte) bool {
	if l.tok.kind != kind {
		return false
	}
	l.advance()
	return true
}

func (l *lexer) expect(punctuation byte) {
	if !l.accept(punctuation) {
		l.expected("'" + string(punctuation) + "'")
	}
}

func (l *lexer) isWord(w string) bool { return l.tok.kind == word && l.tok.text == w }

func (l *lexer) acceptWord(w string) bool { return l.isWord(w) && l.accept(word) }

func (l *lexer) expectWord(w string) {
	if !l.acceptWord(w) {
		l.expected("'" + w + "'")
	}
}

// take returns the text of the current token, which must be of this kind.
func (l *lexer) take(kind byte, what string) string {
	s := l.tok.text
	if !l.accept(kind) {
		l.expected(what)
	}
	return s
}

// count reads a number from 0 to most.
func (l *lexer) count(what string, most int) int {
	n, err := strconv.Atoi(l.tok.text)
	if l.tok.kind != number || n < 0 || err != nil && n == 0 {
		l.expected(what)
	}
	if n > most {
		diag.Fail(l.pos(), "%s may be at most %d", what, most)
	}
	l.advance()
	return n
}

// list calls item for each entry up to the closing punctuation, which it consumes.
func (l *lexer) list(closing byte, item func()) {
	for first := true; !l.accept(closing); first = false {
		if !first && !l.accept(',') {
			l.expected("',' or '" + string(closing) + "'")
		}
		item()
	}
}
