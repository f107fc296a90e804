package prepare

import (
	"bytes"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var crlf = []byte("\r\n")

// text returns text as UTF-8 in NFC with LF line ends, and anything else as it is. Bytes that are not UTF-8 stay.
func (p *preparer) text(data []byte) (_ []byte, err error) {
	if !isText(data) {
		return data, nil
	}
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		if err := p.reserve(2 * int64(len(data))); err != nil {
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
		if err := p.reserve(int64(len(data))); err != nil {
			return nil, err
		}
		data = bytes.ReplaceAll(data, crlf, crlf[1:])
		p.did("crlf")
	}
	return data, nil
}

func isText(data []byte) bool {
	switch mediaType := http.DetectContentType(data); mediaType {
	case "image/bmp", "audio/mpeg", "font/otf":
		// Their signatures are plain letters, with which a text may start too: BMW, ID3, OTTO.
		return strings.HasPrefix(http.DetectContentType(data[1:]), "text/")
	default:
		return strings.HasPrefix(mediaType, "text/")
	}
}
