package plaintext

import (
	"encoding/binary"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// spellings replaces what word processors and typesetters put for plain characters. None is longer than what it
// replaces, so a text can be respelled in place.
var spellings = map[rune]string{
	'ﬀ': "ff", 'ﬁ': "fi", 'ﬂ': "fl", 'ﬃ': "ffi", 'ﬄ': "ffl", 'ﬅ': "st", 'ﬆ': "st",
	'‘': "'", '’': "'", '‚': "'", '“': `"`, '”': `"`, '„': `"`, '…': "...",
	'\u2010': "-", '\u2011': "-", '–': "-", '—': "--",
	// The soft hyphen, the zero-width space, the word joiner, and a byte-order mark left inside joined files.
	'\u00ad': "", '\u200b': "", '\u2060': "", '\ufeff': "",
}

// class is what must be done about a character.
type class uint8

const (
	stable    class = iota // NFC never replaces it, moves it, or joins it to the one before
	mark                   // stable, unless it follows another mark
	unstable               // NFC may change it
	invalid                // a byte that is not UTF-8
	respelled              // this and each class above has a place in respellings
)

// characterTable finds the characters that are not stable, which few texts have many of.
type characterTable struct {
	classes [1 << 16]class
	// doubtful is 1 for two bytes that cannot be UTF-8, or that may start a character that is not stable.
	doubtful    [1 << 16]uint8
	respellings []string
}

var characters = sync.OnceValue(func() *characterTable {
	t := new(characterTable)
	for pair := range t.doubtful {
		first, second := byte(pair), byte(pair>>8)
		isLead, continues := first >= 0xc0, !utf8.RuneStart(second)
		if first < utf8.RuneSelf && continues || isLead && (!continues || first < 0xc2 || first >= 0xf0) {
			t.doubtful[pair] = 1
		}
	}
	var buffer [utf8.UTFMax]byte
	for c := rune(utf8.RuneSelf); int(c) < len(t.classes); c++ {
		encoded := utf8.AppendRune(buffer[:0], c)
		t.classes[c] = classOf(encoded)
		if spelling, found := spellings[c]; found || unicode.IsSpace(c) {
			if !found {
				spelling = " "
			}
			t.respellings = append(t.respellings, spelling)
			t.classes[c] = respelled + class(len(t.respellings)-1)
		}
		if t.classes[c] != stable {
			t.doubtful[binary.LittleEndian.Uint16(encoded)] = 1
		}
	}
	return t
})

func classOf(character []byte) class {
	properties := norm.NFC.Properties(character)
	switch {
	case properties.BoundaryBefore() && properties.Decomposition() == nil:
		return stable
	case norm.NFC.QuickSpan(character) < len(character):
		return unstable
	case properties.BoundaryBefore():
		return stable
	}
	return mark
}

// first returns the class and the size of the character with which text starts.
func (t *characterTable) first(text []byte) (class, int) {
	switch c, size := utf8.DecodeRune(text); {
	case size == 1 && c == utf8.RuneError:
		return invalid, 1
	case int(c) < len(t.classes):
		return t.classes[c], size
	default:
		return classOf(text[:size]), size
	}
}

const blockBytes = 32

// next returns the place, class and size of the first character from at on that needs work, or the end of the text.
func (t *characterTable) next(text []byte, at int) (int, class, int) {
	afterMark := false
	for at < len(text) {
		for end := min(at+blockBytes, len(text)); at < end; {
			if text[at] < utf8.RuneSelf {
				at, afterMark = at+1, false
				continue
			}
			// Nearly every character has two or three bytes. Decoding them here is twice as quick as a call.
			class, size := invalid, 2
			if rest := text[at:]; len(rest) >= 3 && rest[0] < 0xf0 && rest[0] >= 0xc2 && !utf8.RuneStart(rest[1]) {
				c := uint16(rest[0]&0x1f)<<6 | uint16(rest[1]&0x3f)
				if rest[0] < 0xe0 {
					class = t.classes[c]
				} else if !utf8.RuneStart(rest[2]) && c >= 0x20 {
					class, size = t.classes[c<<6|uint16(rest[2]&0x3f)], 3
				}
			}
			if class == invalid {
				class, size = t.first(text[at:])
			}
			if class == mark && afterMark {
				return at, unstable, size
			}
			if class > mark {
				return at, class, size
			}
			at, afterMark = at+size, class == mark
		}
		from := at
		for len(text)-at > blockBytes {
			if block := (*[blockBytes + 1]byte)(text[at:]); !isASCII(block) && !t.isPlain(block) {
				break
			}
			at, afterMark = at+blockBytes, false
		}
		for back := 1; back < utf8.UTFMax && at > from && !utf8.RuneStart(text[at]); back++ {
			at--
		}
	}
	return len(text), stable, 0
}

// isPlain reports whether every character that starts in a block is stable. It looks at one byte more.
func (t *characterTable) isPlain(block *[blockBytes + 1]byte) bool {
	var doubts uint8
	for at := 0; at < blockBytes; at += 4 {
		five := (*[5]byte)(block[at:])
		pair := func(at int) uint8 { return t.doubtful[binary.LittleEndian.Uint16(five[at:])] }
		doubts |= pair(0) | pair(1) | pair(2) | pair(3)
	}
	return doubts == 0
}

func isASCII(block *[blockBytes + 1]byte) bool {
	order := binary.LittleEndian
	all := order.Uint64(block[:]) | order.Uint64(block[8:]) | order.Uint64(block[16:]) | order.Uint64(block[24:])
	return all&0x8080808080808080 == 0
}
