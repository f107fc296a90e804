package classify

import (
	"unicode"
	"unicode/utf8"
)

// token is a word, or one character that stands alone.
type token struct {
	start, end int
	// letters is 0 where only white space was left.
	letters int
	// hash is that of the token in lower case, and stem that of its first stemLetters.
	hash, stem uint64
	weight     float32
}

type class uint8

const (
	space class = iota
	mark
	letter
	// unspaced is a letter of a script that has no spaces between its words.
	unspaced
)

var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func classOf(r rune) class {
	const firstUnspaced = 0x0e00 // Thai
	switch {
	case unicode.IsSpace(r):
		return space
	case r >= firstUnspaced && unicode.In(r, unspacedScripts...):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
		return letter
	}
	return mark
}

// asciiLetters has the lower case of each ASCII letter and digit, and 0 for all other bytes.
var asciiLetters = func() (letters [256]byte) {
	for r := range rune(utf8.RuneSelf) {
		if classOf(r) == letter {
			letters[r] = byte(unicode.ToLower(r))
		}
	}
	return letters
}()

// nextToken returns the first token that starts at or after at.
func nextToken(data []byte, at int) token {
	hash, stem, letters, start := uint64(wordSalt), uint64(0), 0, at
	for at < len(data) {
		r, size := rune(asciiLetters[data[at]]), 1
		if r == 0 {
			kind := space
			if data[at] != ' ' {
				r, size = decode(data[at:])
				r, kind = unicode.ToLower(r), classOf(r)
			}
			switch {
			case kind == letter:
			case letters > 0:
				return token{start, at, letters, hash, stem, 1}
			case kind == space:
				at += size
				start = at
				continue
			case kind == mark:
				return token{at, at + size, 1, combine(hash, uint64(r)), 0, markWeight}
			default:
				return token{at, at + size, 1, combine(hash, uint64(r)), 0, 1}
			}
		}
		hash = combine(hash, uint64(r))
		if letters++; letters == stemLetters {
			stem = hash
		}
		at += size
	}
	return token{start, at, letters, hash, stem, 1}
}
