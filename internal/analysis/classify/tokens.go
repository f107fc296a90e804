package classify

import (
	"encoding/binary"
	"math/bits"
	"sync"
	"unicode"
	"unicode/utf8"
)

// token is a word, or one character that stands alone.
type token struct {
	start, end int
	// letters is 0 for white space.
	letters int
	// hash is that of the token in lower case, and stem packs its first stemLetters.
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

// commonCharacters has the class and the lower case of the alphabets up to Arabic, which spares searching for them.
var commonCharacters = sync.OnceValue(func() *[0x700]character {
	var characters [0x700]character
	for r := range characters {
		characters[r] = character{unicode.ToLower(rune(r)), classOf(rune(r))}
	}
	return &characters
})

type character struct {
	lower rune
	class class
}

// next moves to the token that follows, which is at the start of data for the zero token.
func (t *token) next(data []byte) {
	at := t.end
	if data[at] == ' ' {
		at++
	}
	head := data[at:]
	if len(head) < headBytes {
		var padded [headBytes]byte
		copy(padded[:], head)
		head = padded[:]
	}
	// Most words are short and in ASCII. Those are read 8 bytes at a time, with no branch on where they end.
	first, second := binary.LittleEndian.Uint64(head), binary.LittleEndian.Uint64(head[8:])
	inFirst := leadingLetters(first)
	inSecond := leadingLetters(second) & -(inFirst / 8)
	letters := inFirst + inSecond
	if letters == 0 || letters == headBytes || head[letters] >= utf8.RuneSelf && startsWithLetter(data[at+letters:]) {
		t.readAny(data, at)
		return
	}
	first, second = lowerCaseStart(first, inFirst), lowerCaseStart(second, inSecond)
	t.start, t.end, t.letters = at, at+letters, letters
	t.hash, t.stem, t.weight = combine(combine(wordSalt, first), second), first&stemMask, 1
}

func startsWithLetter(data []byte) bool {
	r, _ := decode(data)
	return classOf(r) == letter
}

const (
	headBytes = 16
	eachByte  = 0x0101010101010101
	// caseBit is set in ASCII's lower-case letters, and in its digits.
	caseBit  = 0x20
	stemMask = 1<<(8*stemLetters) - 1
)

// leadingLetters counts the ASCII letters and digits at the start of 8 bytes.
func leadingLetters(bytes uint64) int {
	// within sets the top bit of each byte from low to high.
	within := func(x, low, high uint64) uint64 { return (x + (0x80-low)*eachByte) &^ (x + (0x7f-high)*eachByte) }
	ascii := bytes & (0x7f * eachByte)
	letters := (within(ascii|caseBit*eachByte, 'a', 'z') | within(ascii, '0', '9')) &^ bytes
	return bits.TrailingZeros64(^letters&(0x80*eachByte)) / 8
}

func lowerCaseStart(bytes uint64, count int) uint64 {
	return (bytes | caseBit*eachByte) & (1<<(8*count) - 1)
}

// readAny reads one character at a time. It packs a stem as next does.
func (t *token) readAny(data []byte, at int) {
	*t = token{start: at, end: at, hash: wordSalt, weight: 1}
	common := commonCharacters()
	for t.end < len(data) {
		r, size := decode(data[t.end:])
		var c character
		if int(r) < len(common) {
			c = common[r]
		} else {
			c = character{unicode.ToLower(r), classOf(r)}
		}
		if c.class != letter && t.letters > 0 {
			break
		}
		t.end += size
		if c.class == space {
			break
		}
		t.hash = combine(t.hash, uint64(c.lower))
		if t.letters < stemLetters {
			t.stem += uint64(c.lower) << (8 * t.letters)
		}
		t.letters++
		if c.class == mark {
			t.weight = markWeight
		}
		if c.class != letter {
			break
		}
	}
}
