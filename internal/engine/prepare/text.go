package prepare

import (
	"bytes"
	"encoding/binary"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

var crlf = []byte("\r\n")

// text returns text as UTF-8 in NFC with LF line ends, and anything else as it is. Bytes that are not UTF-8 stay.
func (p *preparer) text(data []byte) (_ []byte, err error) {
	mediaType := http.DetectContentType(data)
	if !strings.HasPrefix(mediaType, "text/") {
		return data, nil
	}
	if strings.Contains(mediaType, "utf-16") {
		if err := p.Reserve(2 * int64(len(data))); err != nil {
			return nil, err
		}
		if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
			return nil, err
		}
		p.did("utf16")
	}
	data, hadBOM := bytes.CutPrefix(data, []byte("\uFEFF"))
	if hadBOM {
		p.did("bom")
	}
	if data, err = p.compose(data); err != nil {
		return nil, err
	}
	if bytes.Contains(data, crlf) {
		if err := p.Reserve(int64(len(data))); err != nil {
			return nil, err
		}
		data = bytes.ReplaceAll(data, crlf, crlf[1:])
		p.did("crlf")
	}
	return data, nil
}

// compose returns text in NFC. It gives the library only the stretches that hold more than ASCII.
func (p *preparer) compose(text []byte) ([]byte, error) {
	const leastStretch = 256
	var composed []byte
	copied := 0
	for at := asciiPrefix(text); at < len(text); at += asciiPrefix(text[at:]) {
		from := max(at-1, 0) // an accent may belong to the letter before it
		for at = min(at+leastStretch, len(text)); at < len(text) && text[at] >= utf8.RuneSelf; {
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
			composed = make([]byte, 0, len(text))
			p.did("nfc")
		}
		composed, copied = append(append(composed, text[copied:from]...), norm.NFC.Bytes(text[from:at])...), at
	}
	if composed == nil {
		return text, nil
	}
	return append(composed, text[copied:]...), nil
}

func asciiPrefix(text []byte) int {
	const highBits = 0x8080808080808080
	rest, order := text, binary.LittleEndian
	for len(rest) >= 32 && (order.Uint64(rest)|order.Uint64(rest[8:])|order.Uint64(rest[16:])|order.Uint64(rest[24:]))&highBits == 0 {
		rest = rest[32:]
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}
