package prepare

import (
	"encoding/binary"
	"slices"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ncdserver/ncdserver/internal/huge"
)

// settledness tells the characters that NFC never replaces, reorders, or joins to the one before.
type settledness struct {
	// doubtful marks the first bytes of the others, and of all beyond the basic plane.
	doubtful [256]bool
	settled  [1 << 16]bool
}

var characters = sync.OnceValue(func() *settledness {
	s := new(settledness)
	for c := range rune(len(s.settled)) {
		text := string(c)
		if s.settled[c] = norm.NFC.PropertiesString(text).BoundaryBefore() && norm.NFC.IsNormalString(text); !s.settled[c] {
			s.doubtful[text[0]] = true
		}
	}
	for first := 0xf0; first < len(s.doubtful); first++ {
		s.doubtful[first] = true
	}
	return s
})

// compose returns text in NFC. It gives the library only the stretches that it might change.
func (p *preparer) compose(text []byte) ([]byte, error) {
	const leastStretch = 64
	ascii := len(text) - len(afterASCII(text))
	if !slices.ContainsFunc(text[ascii:], func(b byte) bool { return b >= utf8.RuneSelf }) {
		return text, nil // which spares a short command the making of the table
	}
	s := characters()
	var composed []byte
	copied := 0
	for at := ascii + s.prefix(text[ascii:]); at < len(text); at += s.prefix(text[at:]) {
		_, before := utf8.DecodeLastRune(text[:at]) // an accent may belong to the letter before it
		from := at - before
		for at = min(at+leastStretch, len(text)); at < len(text) && !s.startsSettled(text[at:]); {
			at++
		}
		if err := p.ctx.Err(); err != nil {
			return nil, err
		}
		if norm.NFC.IsNormal(text[from:at]) {
			continue
		}
		if composed == nil {
			if err := p.Reserve(int64(len(text))); err != nil {
				return nil, err
			}
			composed = huge.Make[byte](len(text))[:0]
			p.Did("nfc")
		}
		composed, copied = append(append(composed, text[copied:from]...), norm.NFC.Bytes(text[from:at])...), at
	}
	if composed == nil {
		return text, nil
	}
	return append(composed, text[copied:]...), nil
}

func (s *settledness) startsSettled(text []byte) bool {
	c, _ := utf8.DecodeRune(text)
	return utf8.RuneStart(text[0]) && int(c) < len(s.settled) && s.settled[c]
}

// prefix returns the length of the settled characters with which text starts.
func (s *settledness) prefix(text []byte) int {
	for rest := text; len(rest) > 0; {
		rest = afterASCII(rest)
		block := rest[:min(len(rest), 32)]
		for i, b := range block {
			if s.doubtful[b] && !s.startsSettled(rest[i:]) {
				return len(text) - len(rest) + i
			}
		}
		rest = rest[len(block):]
	}
	return len(text)
}

// afterASCII skips whole blocks of ASCII.
func afterASCII(text []byte) []byte {
	const highBits = 0x8080808080808080
	for len(text) >= 32 && (word(text)|word(text[8:])|word(text[16:])|word(text[24:]))&highBits == 0 {
		text = text[32:]
	}
	return text
}

func word(text []byte) uint64 { return binary.LittleEndian.Uint64(text) }
