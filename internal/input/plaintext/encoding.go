// Package plaintext gives a text one spelling, whatever its encoding, line ends, spacing and typography.
package plaintext

import (
	"bytes"
	"encoding/binary"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// Encoding returns the encoding that a WHATWG label names, or nil for no label.
func Encoding(label string) (encoding.Encoding, error) {
	if label == "" {
		return nil, nil
	}
	found, err := htmlindex.Get(label)
	if err != nil || found == encoding.Replacement {
		return nil, fault.New(fault.Invalid, "bad_option",
			"encoding %.60q is not known; send a WHATWG label such as windows-1252, windows-1251 or shift_jis", label)
	}
	return found, nil
}

// byteOrderMarks lists UTF-32 first, because its little-endian mark starts with that of UTF-16.
var byteOrderMarks = []struct {
	mark, step string
	encoding   encoding.Encoding
}{
	{"\xff\xfe\x00\x00", "utf32", utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)},
	{"\x00\x00\xfe\xff", "utf32", utf32.UTF32(utf32.BigEndian, utf32.UseBOM)},
	{"\xff\xfe", "utf16", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
	{"\xfe\xff", "utf16", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
}

var utf8Mark = []byte("\uFEFF")

// IsMarked reports whether a text starts with a byte-order mark.
func IsMarked(text []byte) bool {
	if len(text) == 0 || 0 < text[0] && text[0] < 0xef {
		return false
	}
	found, _ := encodingOf(text, nil)
	return found != nil || bytes.HasPrefix(text, utf8Mark)
}

// encodingOf returns the encoding of a text and the name of the step that decodes it, or nil if it needs none.
// A byte-order mark overrules the given encoding, and so does a text that is UTF-8.
func encodingOf(text []byte, given encoding.Encoding) (encoding.Encoding, string) {
	for _, m := range byteOrderMarks {
		if len(text) >= len(m.mark) && string(text[:len(m.mark)]) == m.mark {
			return m.encoding, m.step
		}
	}
	if given == nil || bytes.HasPrefix(text, utf8Mark) {
		return nil, ""
	}
	// ISO-2022-JP and much UTF-16 pass for ASCII.
	if given == japanese.ISO2022JP && bytes.Contains(text, []byte("\x1b$")) ||
		IsUTF16(given) && !IsText(text) || IsLegacy(text) {
		return given, "encoding"
	}
	return nil, ""
}

// IsUTF16 reports whether an encoding makes text that looks binary.
func IsUTF16(given encoding.Encoding) bool {
	if given == nil {
		return false
	}
	name, _ := htmlindex.Name(given) // one without a name is not UTF-16
	return strings.HasPrefix(name, "utf-16")
}

// NewReader gives a text that starts with head as UTF-8, without a byte-order mark. given may be nil.
func NewReader(text io.Reader, head []byte, given encoding.Encoding) io.Reader {
	if found, _ := encodingOf(head, given); found != nil {
		return transform.NewReader(text, found.NewDecoder())
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop))
}

// Decode returns text as UTF-8, without a byte-order mark. given may be nil.
func Decode(r *reading.Reading, text []byte, given encoding.Encoding) ([]byte, error) {
	if found, step := encodingOf(text, given); found != nil {
		r.Did(step)
		return appendTransformed(r, nil, found.NewDecoder(), text)
	}
	text, marked := bytes.CutPrefix(text, utf8Mark)
	if marked {
		r.Did("bom")
	}
	return text, nil
}

// appendTransformed works in pieces, so that it stops at a hang-up.
func appendTransformed(r *reading.Reading, out []byte, t transform.Transformer, text []byte) (_ []byte, err error) {
	const pieceBytes, maxGrowth = 32 << 10, 4
	t.Reset()
	for len(text) > 0 {
		if err := r.Context.Err(); err != nil {
			return nil, err
		}
		piece := text[:min(len(text), pieceBytes)]
		if out, err = r.Grow(out, maxGrowth*len(piece)); err != nil {
			return nil, err
		}
		written, read, err := t.Transform(out[len(out):cap(out)], piece, len(piece) == len(text))
		if err != nil && read == 0 {
			return nil, err
		}
		out, text = out[:len(out)+written], text[read:]
	}
	return out, nil
}

// IsLegacy reports whether most of what is beyond ASCII in a text is not UTF-8. So one damaged byte in a UTF-8 text
// does not change how the rest is read.
func IsLegacy(text []byte) bool {
	const enough = 10_000
	if utf8.Valid(text) {
		return false
	}
	valid, invalid := 0, 0
	for at := 0; at < len(text) && valid+invalid < enough; {
		c, size := utf8.DecodeRune(text[at:])
		if size > 1 {
			valid++
		} else if c == utf8.RuneError {
			invalid++
		}
		at += size
	}
	return invalid > valid
}

// sampleBytes at the start tell a text from a binary file.
const sampleBytes = 512

// IsText reports whether data starts with at most one binary control character in 64 bytes. Random bytes have five.
func IsText(data []byte) bool {
	sample := data[:min(len(data), sampleBytes)]
	return 64*countControls(sample) <= len(sample)
}

// countControls counts the bytes under 9 and from 14 to 25 of a sample. White space and escapes lie between and above.
func countControls(sample []byte) (count int) {
	const ones, top = 0x0101010101010101, 0x8080808080808080
	var counts uint64 // one in each byte
	for ; len(sample) >= 8; sample = sample[8:] {
		// Adding 128-n sets the top bit of each byte from n up.
		word := binary.LittleEndian.Uint64(sample)
		low := word &^ top
		isControl := ^(low + (128-9)*ones) | (low+(128-14)*ones)&^(low+(128-26)*ones)
		counts += isControl &^ word & top >> 7
	}
	for ; counts > 0; counts >>= 8 {
		count += int(byte(counts))
	}
	for _, b := range sample {
		if b < 9 || 14 <= b && b < 26 {
			count++
		}
	}
	return count
}

// IsUnmarkedUTF16 reports whether data starts as Latin text does in UTF-16 without a byte-order mark.
func IsUnmarkedUTF16(data []byte) bool { return isWideText(data, 2) }

// IsUnmarkedUTF32 is the same for UTF-32.
func IsUnmarkedUTF32(data []byte) bool { return isWideText(data, 4) }

// isWideText reports whether most units of data have a letter or a space at one end, and nearly all have zeros beside.
func isWideText(data []byte, unitBytes int) bool {
	sample := data[:min(len(data), sampleBytes)]
	var letters, zeros [4]int
	var allZeros int
	for at, b := range sample {
		if b == 0 {
			zeros[at%unitBytes]++
			allZeros++
		} else if b == ' ' || 'a' <= b|32 && b|32 <= 'z' {
			letters[at%unitBytes]++
		}
	}
	units := len(sample) / unitBytes
	holdsText := func(end int) bool {
		return 10*(allZeros-zeros[end]) >= 9*units*(unitBytes-1) && 10*letters[end] >= 7*units
	}
	return units >= 8 && (holdsText(0) || holdsText(unitBytes-1))
}
