package plaintext

import (
	"bytes"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// Fold returns a UTF-8 text in NFC, with plain typography, one space for each run of white space and none at its
// ends. Bytes that are not UTF-8 stay. It does not change text, or copy it without need.
func Fold(r *reading.Reading, text []byte) ([]byte, error) {
	trimmed := bytes.TrimSpace(text)
	folded, ascii, err := squeeze.Text(trimmed, r.Reserve)
	if err != nil {
		return nil, err
	}
	copied := len(folded) > 0 && &folded[0] != &trimmed[0]
	if copied || len(trimmed) < len(text) {
		r.Did("spaces")
	}
	if ascii {
		return folded, nil
	}
	s := respelling{Reading: r, text: folded, owned: copied}
	if err := s.run(); err != nil {
		return nil, err
	}
	// Fewer such bytes move a distance by under 0.02.
	if 500*s.invalidBytes >= len(text) && IsLegacy(text) {
		DoubtEncoding(r)
	}
	if !s.unstable {
		return s.text, nil
	}
	return compose(r, s.text)
}

// DoubtEncoding notes that a text is not UTF-8.
func DoubtEncoding(r *reading.Reading) {
	r.Doubt(reading.NotUTF8, "is not UTF-8, so it is far from the same text in another encoding; "+
		"send encoding=windows-1252, or whichever it is in, such as windows-1251, shift_jis or utf-16le")
}

// respelling is one pass over a text that replaces characters by others that are no longer.
type respelling struct {
	*reading.Reading
	text []byte
	// owned is set once text is a copy, which may be written to.
	owned bool
	// text[:written] is done, and text[read:] is still to be moved after it.
	written, read int

	foundSpaces, foundTypography, foundHangul bool
	// unstable is set where NFC may still change something.
	unstable     bool
	invalidBytes int
}

func (s *respelling) run() error {
	table := characters()
	for at, steps := 0, 1; ; steps++ {
		start, class, size := table.next(s.text, at)
		at = start + size
		var err error
		switch class {
		case invalid:
			s.invalidBytes++
		case unstable:
			err = s.composeHangul(start, at)
		case stable: // which is the end
			s.finish()
			return nil
		default:
			err = s.respell(start, at, table.respellings[class-respelled])
		}
		if err == nil && steps%(1<<14) == 0 {
			err = s.Context.Err()
		}
		if err != nil {
			return err
		}
	}
}

func (s *respelling) finish() {
	s.moveUpTo(len(s.text))
	s.text = bytes.Trim(s.text[:s.written], " ")
	if s.foundSpaces {
		s.Did("spaces")
	}
	if s.foundTypography {
		s.Did("typography")
	}
	if s.foundHangul {
		s.Did("nfc")
	}
}

func (s *respelling) moveUpTo(end int) {
	if s.written < s.read {
		// A replacement may have brought two spaces together.
		if s.read < end && s.text[s.read] == ' ' && s.endsInSpace() {
			s.read++
		}
		copy(s.text[s.written:], s.text[s.read:end])
	}
	s.written, s.read = s.written+end-s.read, end
}

func (s *respelling) endsInSpace() bool { return s.written > 0 && s.text[s.written-1] == ' ' }

// replace puts spelling for what is between read and end.
func (s *respelling) replace(end int, spelling string) error {
	if !s.owned {
		if err := s.Reserve(int64(len(s.text))); err != nil {
			return err
		}
		s.text, s.owned = bytes.Clone(s.text), true
	}
	s.written, s.read = s.written+copy(s.text[s.written:], spelling), end
	return nil
}

func (s *respelling) respell(start, end int, spelling string) error {
	s.moveUpTo(start)
	if spelling == " " {
		s.foundSpaces = true
	} else {
		s.foundTypography = true
	}
	if spelling == " " && s.endsInSpace() {
		spelling = ""
	}
	return s.replace(end, spelling)
}

// composeHangul joins a Korean vowel or final consonant to what is before it, by the arithmetic of the Unicode
// Standard's section 3.12. Decomposed Korean has nothing else, and the library is ten times slower at it.
func (s *respelling) composeHangul(start, end int) error {
	const (
		firstSyllable, firstLead, firstVowel, beforeTrail = 0xac00, 0x1100, 0x1161, 0x11a7
		leads, vowels, trails                             = 19, 21, 28
	)
	c, _ := utf8.DecodeRune(s.text[start:])
	s.moveUpTo(start)
	before, size := utf8.DecodeLastRune(s.text[:s.written])
	lead, syllable := uint32(before-firstLead), uint32(before-firstSyllable)
	switch vowel, trail := uint32(c-firstVowel), uint32(c-beforeTrail); {
	case lead < leads && vowel < vowels:
		syllable = (lead*vowels + vowel) * trails
	case syllable < leads*vowels*trails && syllable%trails == 0 && 0 < trail && trail < trails:
		syllable += trail
	default:
		s.unstable = true
		return nil
	}
	s.foundHangul = true
	s.written -= size
	return s.replace(end, string(rune(firstSyllable+syllable)))
}

// compose returns text in NFC. It gives the library only the stretches that it might change.
func compose(r *reading.Reading, text []byte) (composed []byte, err error) {
	const minStretchBytes = 64
	table, copied := characters(), 0
	var stretch []byte
	for at := 0; ; {
		start, class, size := table.next(text, at)
		if class == stable {
			break
		}
		if class != unstable {
			at = start + size
			continue
		}
		// An accent may belong to the letter before it.
		for class != stable && start > at {
			_, size = utf8.DecodeLastRune(text[:start])
			start -= size
			class, _ = table.first(text[start:])
		}
		for at = min(start+minStretchBytes, len(text)); at < len(text); at++ {
			if class, _ := table.first(text[at:]); class == stable {
				break
			}
		}
		if stretch, err = appendTransformed(r, stretch[:0], norm.NFC, text[start:at]); err != nil {
			return nil, err
		}
		if bytes.Equal(stretch, text[start:at]) {
			continue
		}
		if composed, err = r.Grow(composed, start-copied+len(stretch)+len(text)-at); err != nil {
			return nil, err
		}
		composed, copied = append(append(composed, text[copied:start]...), stretch...), at
	}
	if composed == nil {
		return text, nil
	}
	r.Did("nfc")
	return append(composed, text[copied:]...), nil
}

// Work estimates the time that Decode and Fold take, from a look at every 4 KiB.
func Work(text []byte) time.Duration {
	const stride, perDoubtfulByte = 4096, 30 * time.Nanosecond
	work := time.Duration(len(text)) / 2
	for at := 0; at+blockBytes < len(text); at += stride {
		block := (*[blockBytes + 1]byte)(text[at:])
		if !isASCII(block) && !characters().isPlain(block) {
			work += time.Duration(min(stride, len(text)-at)) * perDoubtfulByte
		}
	}
	return work
}
