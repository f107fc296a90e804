package sourcecode

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// anyName is what every name becomes.
const anyName = "x"

// Tokens returns the tokens of a program in UTF-8. Only two words have a space between them. Keywords, numbers,
// operators and the text of strings stay, and every string gets double quotes.
func (l *Language) Tokens(r *reading.Reading, source []byte) ([]byte, error) {
	if err := r.Reserve(int64(len(source))); err != nil {
		return nil, err
	}
	r.Did("code")
	x := l.newLexer(source, make([]byte, 0, len(source)))
	for x.at < len(source) {
		if err := r.Context.Err(); err != nil {
			return nil, err
		}
		x.runTo(min(x.at+1<<20, len(source)))
	}
	return x.out, nil
}

type lexer struct {
	*Language
	*grammar
	source, out []byte
	at          int
	// unclosedBefore has for each span a place before which it is known not to close. That keeps the time linear.
	unclosedBefore [maxSpans]int

	// These describe what came before: brackets counts the open ones, and startsLine ignores comments.
	brackets                            int
	afterWord, afterOperand, startsLine bool
	// embedded is set inside a string, where no more strings are looked for.
	embedded bool
}

const maxSpans = 21

func (l *Language) newLexer(source, out []byte) *lexer {
	return &lexer{Language: l, grammar: l.compiled(), source: source, out: out, startsLine: true}
}

func (x *lexer) runTo(end int) {
	for x.at < end {
		switch b := x.source[x.at]; {
		case b <= ' ':
			x.startsLine = x.startsLine || b == '\n' || b == '\r'
			x.at++
		case x.opens[b] != nil && !x.embedded && x.trySpans(x.opens[b]):
		case '0' <= b && b <= '9':
			x.number()
		case x.inName[b] || b >= utf8.RuneSelf && x.letterBytes() > 0:
			x.name()
		case b == '\\' && x.at+1 < len(x.source) && squeeze.IsSpace(x.source[x.at+1]):
			// The line goes on after its break.
			x.at = len(x.source) - len(bytes.TrimLeft(x.source[x.at+1:], " \t\r\n"))
		default:
			x.operator()
		}
	}
}

// letterBytes returns the size of the present character if it is a letter beyond ASCII, and otherwise 0.
func (x *lexer) letterBytes() int {
	if c, size := utf8.DecodeRune(x.source[x.at:]); size > 1 && (unicode.IsLetter(c) || unicode.IsMark(c)) {
		return size
	}
	return 0
}

func (x *lexer) startWord(isOperand bool) {
	if x.afterWord {
		x.out = append(x.out, ' ')
	}
	x.afterWord, x.afterOperand, x.startsLine = true, isOperand, false
}

func (x *lexer) number() {
	start := x.at
	for x.at < len(x.source) && x.inNumber(x.source[x.at]) {
		x.at++
	}
	x.startWord(true)
	x.out = append(x.out, x.source[start:x.at]...)
}

// inNumber allows for the apostrophes that part digits in C++.
func (x *lexer) inNumber(b byte) bool {
	if b == '\'' {
		return x.at+1 < len(x.source) && '0' <= x.source[x.at+1] && x.source[x.at+1] <= '9'
	}
	return x.inName[b]
}

func (x *lexer) name() {
	const maxKeywordBytes = 20
	start := x.at
	for size := 1; size > 0 && x.at < len(x.source); x.at += size {
		size = 1
		if !x.inName[x.source[x.at]] {
			size = x.letterBytes()
		}
	}
	word := x.source[start:x.at]
	var lower [maxKeywordBytes]byte
	if x.anyCase && len(word) <= len(lower) {
		for i, b := range word {
			lower[i] = byte(unicode.ToLower(rune(b)))
		}
		word = lower[:len(word)]
	}
	switch isKeyword := x.grammar.keywords[string(word)]; {
	case isKeyword:
		x.startWord(false)
		x.out = append(x.out, word...)
	case len(word) <= 2 && x.isStringPrefix(word):
	default:
		x.startWord(true)
		x.out = append(x.out, anyName...)
	}
}

// isStringPrefix recognises the letters before a raw, a wide or a byte string, which are no name.
func (x *lexer) isStringPrefix(word []byte) bool {
	rest := x.source[x.at:]
	return (hasPrefix(rest, `"`) || hasPrefix(rest, "'")) && len(bytes.Trim(word, "rbuRBUL")) == 0
}

func (x *lexer) operator() {
	c, size := utf8.DecodeRune(x.source[x.at:])
	x.at += size
	// Code that is pasted from a page has no-break and zero-width spaces.
	if size > 1 && (unicode.IsSpace(c) || unicode.Is(unicode.Cf, c)) {
		return
	}
	closes := c == ')' || c == ']' || c == '}'
	if c == '(' || c == '[' || c == '{' {
		x.brackets++
	} else if closes {
		x.brackets = max(0, x.brackets-1)
	}
	x.out = append(x.out, x.source[x.at-size:x.at]...)
	// A slash after "<" closes a tag of JSX.
	x.afterWord, x.afterOperand, x.startsLine = false, closes || c == '<', false
}

// trySpans reads the comment or the string that starts here, if one does. One that is never closed is none.
func (x *lexer) trySpans(candidates []int) bool {
	for _, i := range candidates {
		s := &x.spans[i]
		if !hasPrefix(x.source[x.at:], s.open) || x.at < x.unclosedBefore[i] ||
			s.traits&notOperand != 0 && x.afterOperand ||
			s.traits&afterSpace != 0 && x.at > 0 && !squeeze.IsSpace(x.source[x.at-1]) {
			continue
		}
		if s.delimiter != nil {
			if s = s.delimited(x.source[x.at:]); s == nil {
				continue
			}
		}
		start := x.at + len(s.open)
		length, closed := s.length(x.source[start:])
		if !closed {
			x.unclosedBefore[i] = start + length
			continue
		}
		x.at = start + length + len(s.close)
		if s.traits&comment == 0 && (s.traits&documentation == 0 || !x.startsLine || x.brackets > 0) {
			x.string(x.source[start:start+length], s.embeds)
		}
		return true
	}
	return false
}

// delimited returns the span with the delimiter that it has at the start of text, or nil if it does not open there.
func (s *span) delimited(text []byte) *span {
	const maxDelimiterBytes = 16 // as in C++
	d, rest, length := s.delimiter, text[len(s.open):], 0
	for length < min(len(rest), maxDelimiterBytes) && d.allows(rest[length]) {
		length++
	}
	if !hasPrefix(rest[length:], d.afterOpen) {
		return nil
	}
	chosen := string(rest[:length])
	return &span{open: s.open + chosen + d.afterOpen, close: s.close + chosen + d.afterClose, traits: s.traits}
}

func hasPrefix(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// length returns that of the span's body at the start of text, or how far it was looked for in vain.
func (s *span) length(text []byte) (length int, closed bool) {
	if s.traits&character != 0 && !hasPrefix(text, `\`) {
		if _, size := utf8.DecodeRune(text); hasPrefix(text[size:], s.close) {
			return size, true
		}
		return 0, false
	}
	for at, depth := 0, 1; at < len(text); at++ {
		switch b := text[at]; {
		case (b == '\n' || b == '\r') && s.traits&multiline == 0:
			return at, s.close == ""
		case s.close == "":
		case b == '\\' && s.traits&raw == 0:
			at++
			if hasPrefix(text[at:], "\r\n") {
				at++
			}
		case b == s.close[0] && hasPrefix(text[at:], s.close):
			depth--
			if depth == 0 {
				return at, true
			}
			at += len(s.close) - 1
		case s.traits&nests != 0 && hasPrefix(text[at:], s.open):
			depth, at = depth+1, at+len(s.open)-1
		}
	}
	return len(text), s.close == ""
}

// string writes a string, with the expressions that it embeds as tokens.
func (x *lexer) string(body []byte, embeds string) {
	x.out = append(x.out, '"')
	for embeds != "" {
		at := bytes.Index(body, []byte(embeds))
		if at < 0 {
			break
		}
		at += len(embeds)
		x.out, body = append(x.out, body[:at]...), body[at:]
		end := 0
		if embeds != "$" || hasPrefix(body, "{") {
			expression, _, _ := bytes.Cut(body, []byte("}"))
			end = len(expression)
		} else {
			for end < len(body) && x.inName[body[end]] {
				end++
			}
		}
		inner := lexer{Language: x.Language, grammar: x.grammar, source: body[:end], out: x.out, embedded: true}
		inner.runTo(end)
		x.out, body = inner.out, body[end:]
	}
	x.out = append(append(x.out, body...), '"')
	x.afterWord, x.afterOperand, x.startsLine = false, true, false
}
