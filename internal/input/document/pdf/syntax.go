package pdf

import (
	"bytes"
	"slices"
	"strconv"
)

type kind uint8

const (
	null kind = iota // also the end of the data
	number
	name
	text
	keyword // an operator, or punctuation such as [ and >>
	array
	dictionary
	reference
	stream
)

// value is a token or an object. One that is missing is null, and has no keys and no items.
type value struct {
	kind kind
	// generation is a stream's, which its decryption needs.
	generation uint16
	// number is also the object number of a reference or a stream.
	number float64
	// bytes are those of a name, a text or a keyword, or a stream's as they stand in the file.
	bytes []byte
	// items are an array's, or the keys and values of a dictionary or a stream in turn, sorted by key.
	items []value
}

// valueBytes is the memory of a value, in a list that has grown.
const valueBytes = 160

func (v value) is(kind kind, word string) bool { return v.kind == kind && string(v.bytes) == word }

func (v value) integer() int { return int(max(-1<<31, min(v.number, 1<<31-1))) }

func (v value) hasKeys() bool { return v.kind == dictionary || v.kind == stream }

// entry returns the value of a key, which may be a reference.
func (v value) entry(key string) value {
	if !v.hasKeys() {
		return value{}
	}
	for low, high := 0, len(v.items)/2; low < high; {
		switch middle := (low + high) / 2; {
		case string(v.items[2*middle].bytes) < key:
			low = middle + 1
		case string(v.items[2*middle].bytes) > key:
			high = middle
		default:
			return v.items[2*middle+1]
		}
	}
	return value{}
}

const (
	regular = iota
	blank
	delimiter
)

var byteClasses = func() (classes [256]uint8) {
	for _, b := range []byte("\x00\t\n\f\r ") {
		classes[b] = blank
	}
	for _, b := range []byte("()<>[]{}/%") {
		classes[b] = delimiter
	}
	return classes
}()

// lexer cuts objects, content streams and CMaps into tokens.
type lexer struct {
	data []byte
	at   int
}

// next reads a token into v, and reports whether there was one.
func (l *lexer) next(v *value) bool {
	data := l.data
	for l.at < len(data) && (byteClasses[data[l.at]] == blank || data[l.at] == '%') {
		for inComment := data[l.at] == '%'; inComment && l.at+1 < len(data); {
			l.at++
			inComment = data[l.at] != '\n' && data[l.at] != '\r'
		}
		l.at++
	}
	if l.at >= len(data) {
		*v = value{}
		return false
	}
	start := l.at
	l.at++
	v.number = 0
	switch first := data[start]; {
	case '0' <= first && first <= '9' || first == '-' || first == '.' || first == '+':
		v.kind, v.bytes, v.number = number, nil, l.number(start)
	case first == '(':
		v.kind, v.bytes = text, l.literal()
	case first == '/':
		v.kind, v.bytes = name, unescapeName(l.word(start+1))
	case (first == '<' || first == '>') && l.at < len(data) && data[l.at] == first:
		l.at++
		v.kind, v.bytes = keyword, data[start:l.at]
	case first == '<':
		digits, _, _ := bytes.Cut(data[l.at:], []byte(">"))
		l.at = min(l.at+len(digits)+1, len(data))
		v.kind, v.bytes = text, fromHex(digits)
	case byteClasses[first] == delimiter:
		v.kind, v.bytes = keyword, data[start:l.at]
	default:
		v.kind, v.bytes = keyword, l.word(start)
	}
	return true
}

func (l *lexer) token() (v value) {
	l.next(&v)
	return v
}

func (l *lexer) word(start int) []byte {
	for l.at < len(l.data) && byteClasses[l.data[l.at]] == regular {
		l.at++
	}
	return l.data[start:l.at]
}

func (l *lexer) number(start int) float64 {
	digits, scale, sign, step := 0.0, 1.0, 1.0, 1.0
	for at := start; ; at++ {
		var b byte
		if at < len(l.data) {
			b = l.data[at]
		}
		switch {
		case '0' <= b && b <= '9':
			if at-start < 40 { // more would overflow, and say nothing
				digits, scale = 10*digits+float64(b-'0'), scale*step
			}
		case b == '.':
			step = 10
		case b == '-' && digits == 0:
			sign = -1
		case b != '+':
			l.at = at
			return sign * digits / scale
		}
	}
}

// literal reads a text after its opening bracket.
func (l *lexer) literal() []byte {
	start, escaped := l.at, false
	for depth := 1; l.at < len(l.data); l.at++ {
		switch l.data[l.at] {
		case '\\':
			l.at++
			escaped = true
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			break
		}
	}
	raw := l.data[start:min(l.at, len(l.data))]
	l.at = min(l.at+1, len(l.data))
	if !escaped {
		return raw
	}
	return unescapeText(raw)
}

func unescapeText(raw []byte) []byte {
	out := make([]byte, 0, len(raw))
	isOctal := func(at int) bool { return at < len(raw) && '0' <= raw[at] && raw[at] <= '7' }
	for at := 0; at < len(raw); at++ {
		if raw[at] != '\\' || at+1 == len(raw) {
			out = append(out, raw[at])
			continue
		}
		at++
		switch letter := bytes.IndexByte([]byte("nrtbf"), raw[at]); {
		case letter >= 0:
			out = append(out, "\n\r\t\b\f"[letter])
		case isOctal(at):
			code := raw[at] - '0'
			for digits := 1; digits < 3 && isOctal(at+1); digits++ {
				at++
				code = code<<3 | (raw[at] - '0')
			}
			out = append(out, code)
		case bytes.HasPrefix(raw[at:], []byte("\r\n")):
			at++
		case raw[at] != '\n' && raw[at] != '\r':
			out = append(out, raw[at])
		}
	}
	return out
}

func unescapeName(raw []byte) []byte {
	if bytes.IndexByte(raw, '#') < 0 {
		return raw
	}
	var out []byte
	for at := 0; at < len(raw); at++ {
		b := raw[at]
		if b == '#' && at+2 < len(raw) {
			if code, err := strconv.ParseUint(string(raw[at+1:at+3]), 16, 8); err == nil {
				b, at = byte(code), at+2
			}
		}
		out = append(out, b)
	}
	return out
}

// fromHex passes over whatever is no digit, and takes a missing last digit as 0.
func fromHex(digits []byte) []byte {
	out, half := make([]byte, 0, (len(digits)+1)/2), false
	for _, b := range digits {
		switch {
		case '0' <= b && b <= '9':
			b -= '0'
		case 'a' <= b|32 && b|32 <= 'f':
			b = (b | 32) - 'a' + 10
		default:
			continue
		}
		half = !half
		if half {
			out = append(out, b<<4)
		} else {
			out[len(out)-1] |= b
		}
	}
	return out
}

// maxDepth bounds the nesting of objects, of the tree of pages, and of forms.
const maxDepth = 100

// parse reads the object that starts with the given token.
func (f *file) parse(l *lexer, first value, depth int) value {
	isArray := first.is(keyword, "[")
	switch {
	case first.kind == number:
		return parseReference(l, first)
	case first.is(keyword, "null"):
		return value{}
	case !isArray && !first.is(keyword, "<<"):
		return first
	case depth == maxDepth:
		f.damaged("objects are nested over 100 deep")
		return value{}
	}
	var items []value
	for token := l.token(); token.kind != null && f.take(valueBytes); token = l.token() {
		if token.is(keyword, "]") || token.is(keyword, ">>") || token.is(keyword, "endobj") {
			break
		}
		items = append(items, f.parse(l, token, depth+1))
	}
	if isArray {
		return value{kind: array, items: items}
	}
	return value{kind: dictionary, items: sortedByKey(items)}
}

// parseReference looks whether a number starts "12 0 R".
func parseReference(l *lexer, first value) value {
	ahead := lexer{data: l.data[:min(l.at+32, len(l.data))], at: l.at}
	if ahead.token().kind != number || !ahead.token().is(keyword, "R") {
		return first
	}
	l.at = ahead.at
	return value{kind: reference, number: first.number}
}

func sortedByKey(items []value) []value {
	keys := make([]int, len(items)/2)
	for i := range keys {
		keys[i] = 2 * i
	}
	slices.SortFunc(keys, func(a, b int) int { return bytes.Compare(items[a].bytes, items[b].bytes) })
	sorted := make([]value, 0, 2*len(keys))
	for _, key := range keys {
		sorted = append(sorted, items[key], items[key+1])
	}
	return sorted
}
