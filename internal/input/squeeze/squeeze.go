// Package squeeze has the two loops through which nearly every input passes: one folds the white space of a text, and
// the other keeps the letters of a sequence. On amd64 they take 32 bytes a step.
package squeeze

import (
	"bytes"

	"github.com/ncdserver/ncdserver/internal/arena"
)

// IsSpace reports whether b is ASCII white space.
func IsSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }

// SkipSpace returns text from its first byte that is not ASCII white space.
func SkipSpace(text []byte) []byte {
	for len(text) > 0 && IsSpace(text[0]) {
		text = text[1:]
	}
	return text
}

// spaces and letters give what each byte becomes. A byte that is no letter becomes 0.
var spaces, letters, bases = func() (spaces, letters, bases [256]byte) {
	for b := range spaces {
		spaces[b] = byte(b)
		if IsSpace(byte(b)) {
			spaces[b] = ' '
		}
	}
	for upper := byte('A'); upper <= 'Z'; upper++ {
		letters[upper], letters[upper+'a'-'A'] = upper, upper
	}
	bases = letters
	for _, unsure := range []byte("RYSWKMBDHVXryswkmbdhvx?") {
		bases[unsure] = 'N'
	}
	bases['U'], bases['u'], letters['?'] = 'T', 'T', 'X'
	return spaces, letters, bases
}()

// Spaces copies src to dst with one space for each run of ASCII white space, and none at the start if afterSpace is
// set. It returns the length of the copy, and whether it is all ASCII. dst must be as long as src.
func Spaces(dst, src []byte, afterSpace bool) (n int, ascii bool) {
	read, n, ascii := spacesInBlocks(dst[:len(src)], src, afterSpace)
	if read > 0 {
		afterSpace = IsSpace(src[read-1])
	}
	more, restASCII := spacesGo(dst[n:], src[read:], afterSpace)
	return n + more, ascii && restASCII
}

func spacesGo(dst, src []byte, afterSpace bool) (n int, ascii bool) {
	var seen byte
	for _, b := range src {
		b = spaces[b]
		seen |= b
		dst[n] = b
		if b != ' ' || !afterSpace {
			n++
		}
		afterSpace = b == ' '
	}
	return n, seen < 0x80
}

// Letters copies the letters of src to dst in upper case, and returns their number. Among nucleotides, U becomes T,
// and the codes of ambiguity, X and a question mark become N. Otherwise a question mark becomes X. dst must be as long
// as src.
func Letters(dst, src []byte, nucleotides bool) int {
	table := &letters
	if nucleotides {
		table = &bases
	}
	read, n := lettersInBlocks(dst[:len(src)], src, table)
	return n + lettersGo(dst[n:], src[read:], table)
}

func lettersGo(dst, src []byte, table *[256]byte) (n int) {
	for _, b := range src {
		dst[n] = table[b]
		if table[b] != 0 {
			n++
		}
	}
	return n
}

// trialBytes are squeezed at a time while nothing has changed.
const trialBytes = 1024

// Text returns text with one space for each run of ASCII white space, and whether it is all ASCII.
// Where nothing changes it returns text itself. Otherwise it first tells reserve of the copy.
func Text(text []byte, reserve func(bytes int64) error) (folded []byte, ascii bool, err error) {
	var trial [trialBytes]byte
	ascii = true
	for same := 0; same < len(text); same += trialBytes {
		end := min(same+trialBytes, len(text))
		n, pieceASCII := Spaces(trial[:], text[same:end], same > 0 && text[same-1] == ' ')
		ascii = ascii && pieceASCII
		if bytes.Equal(trial[:n], text[same:end]) {
			continue
		}
		if folded, err = startCopy(text, same, reserve); err != nil {
			return nil, false, err
		}
		n = same + copy(folded[same:], trial[:n])
		more, restASCII := Spaces(folded[n:], text[end:], IsSpace(text[end-1]))
		return folded[:n+more], ascii && restASCII, nil
	}
	return text, ascii, nil
}

// Sequence returns the Letters of text. It copies only as Text does.
func Sequence(text []byte, nucleotides bool, reserve func(bytes int64) error) ([]byte, error) {
	var trial [trialBytes]byte
	for same := 0; same < len(text); same += trialBytes {
		piece := text[same:min(same+trialBytes, len(text))]
		if bytes.Equal(trial[:Letters(trial[:], piece, nucleotides)], piece) {
			continue
		}
		residues, err := startCopy(text, same, reserve)
		if err != nil {
			return nil, err
		}
		return residues[:same+Letters(residues[same:], text[same:], nucleotides)], nil
	}
	return text, nil
}

// startCopy returns a slice as long as text, with its first same bytes.
func startCopy(text []byte, same int, reserve func(bytes int64) error) ([]byte, error) {
	if err := reserve(int64(len(text))); err != nil {
		return nil, err
	}
	copied := arena.Make[byte](arena.Of(text), len(text))
	copy(copied, text[:same])
	return copied, nil
}
