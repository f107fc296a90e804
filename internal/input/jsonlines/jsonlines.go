// Package jsonlines reads the fields of a JSON object that stands on one line.
//
// A JSON library will not do. Python writes NaN for a missing value and half of a surrogate pair for a cut emoji, which
// libraries refuse, and most of a line is one long string, which this finds the end of without a pass over each byte.
package jsonlines

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

const maxFields = 100_000

// Field is a key and its value, both as they are written. Text undoes their escapes.
type Field struct {
	Key, Value []byte
	// Nested is set for a list or an object, whose Value is empty, as are those of null and NaN.
	Nested bool
}

var errCutOff = errors.New("it is cut off")

// AppendFields appends the fields of the object that is all of line.
func AppendFields(fields []Field, line []byte) ([]Field, error) {
	rest, ok := cutMark(line, '{')
	if !ok {
		return nil, errors.New("it does not start with {")
	}
	rest, closed := cutMark(rest, '}')
	for !closed {
		field, after, err := cutField(rest)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
		if len(fields) > maxFields {
			return nil, fmt.Errorf("it has over %d keys, which is the limit", maxFields)
		}
		rest, ok = cutMark(after, ',')
		if ok {
			continue
		}
		rest, closed = cutMark(after, '}')
		if !closed {
			return nil, unexpected(rest, "a comma or }")
		}
	}
	if len(skipSpace(rest)) > 0 {
		return nil, errors.New("more follows the object")
	}
	return fields, nil
}

func cutField(text []byte) (field Field, rest []byte, err error) {
	rest, ok := cutMark(text, '"')
	if !ok {
		return field, nil, unexpected(rest, "a key in double quotes")
	}
	if field.Key, rest, err = cutString(rest); err != nil {
		return field, nil, err
	}
	rest, ok = cutMark(rest, ':')
	if !ok {
		return field, nil, unexpected(rest, "a colon")
	}
	rest = skipSpace(rest)
	switch {
	case len(rest) == 0:
		err = errCutOff
	case rest[0] == '"':
		field.Value, rest, err = cutString(rest[1:])
	case rest[0] == '[' || rest[0] == '{':
		field.Nested = true
		rest, err = skipNested(rest)
	default:
		field.Value, rest, err = cutLiteral(rest)
	}
	return field, rest, err
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && (text[0] == ' ' || text[0] == '\t') {
		text = text[1:]
	}
	return text
}

func cutMark(text []byte, mark byte) (rest []byte, found bool) {
	rest = skipSpace(text)
	if len(rest) > 0 && rest[0] == mark {
		return rest[1:], true
	}
	return rest, false
}

func unexpected(text []byte, wanted string) error {
	if len(text) == 0 {
		return errCutOff
	}
	return fmt.Errorf("it has %.20q where %s belongs", text, wanted)
}

// cutString starts after the opening quote. The closing one is the first that follows an even number of backslashes.
func cutString(text []byte) (written, rest []byte, err error) {
	for end := 0; ; end++ {
		at := bytes.IndexByte(text[end:], '"')
		if at < 0 {
			return nil, nil, errCutOff
		}
		end += at
		backslashes := 0
		for backslashes < end && text[end-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return text[:end:end], text[end+1:], nil
		}
	}
}

// skipNested only finds the end of a list or an object, since nothing in it is used.
func skipNested(text []byte) (rest []byte, err error) {
	for depth := 0; len(text) > 0 && err == nil; {
		mark := text[0]
		text = text[1:]
		switch mark {
		case '"':
			_, text, err = cutString(text)
		case '[', '{':
			depth++
		case ']', '}':
			depth--
			if depth == 0 {
				return text, nil
			}
		}
	}
	return nil, errCutOff
}

func cutLiteral(text []byte) (value, rest []byte, err error) {
	end := bytes.IndexAny(text, ",} \t")
	if end < 0 {
		return nil, nil, errCutOff
	}
	value, rest = text[:end:end], text[end:]
	switch string(value) {
	case "null", "NaN":
		return nil, rest, nil
	case "true", "false":
		return value, rest, nil
	}
	if _, err := strconv.ParseFloat(string(value), 64); errors.Is(err, strconv.ErrSyntax) {
		return nil, nil, unexpected(text, "a value")
	}
	return value, rest, nil
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Text returns a key or a value without its escapes. Where it has none, that is written itself.
func Text(written []byte) ([]byte, error) {
	at := bytes.IndexByte(written, '\\')
	if at < 0 {
		return written, nil
	}
	text := make([]byte, 0, len(written))
	for ; at >= 0; at = bytes.IndexByte(written, '\\') {
		text, written = append(text, written[:at]...), written[at:]
		if len(written) > 1 && escapes[written[1]] != 0 {
			text, written = append(text, escapes[written[1]]), written[2:]
			continue
		}
		letter, rest, ok := cutCodeUnit(written)
		if !ok {
			return nil, fmt.Errorf("%.6q is no escape", written)
		}
		if utf16.IsSurrogate(letter) {
			low, after, ok := cutCodeUnit(rest)
			letter = utf16.DecodeRune(letter, low)
			if ok && letter != utf8.RuneError {
				rest = after
			}
		}
		text, written = utf8.AppendRune(text, letter), rest
	}
	return append(text, written...), nil
}

// cutCodeUnit reads \uXXXX.
func cutCodeUnit(text []byte) (unit rune, rest []byte, ok bool) {
	if len(text) < 6 || text[0] != '\\' || text[1] != 'u' {
		return 0, text, false
	}
	var pair [2]byte
	_, err := hex.Decode(pair[:], text[2:6])
	return rune(pair[0])<<8 | rune(pair[1]), text[6:], err == nil
}
