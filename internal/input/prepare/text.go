package prepare

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var crlf = []byte("\r\n")

// text returns text as UTF-8 in NFC with LF line ends. Bytes that are not UTF-8 stay.
func (p *preparer) text(data []byte) (_ []byte, err error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		if err := p.Reserve(2 * int64(len(data))); err != nil {
			return nil, err
		}
		if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
			return nil, err
		}
		p.Did("utf16")
	}
	data, hadBOM := bytes.CutPrefix(data, []byte("\uFEFF"))
	if hadBOM {
		p.Did("bom")
	}
	if data, err = p.compose(data); err != nil {
		return nil, err
	}
	if bytes.Contains(data, crlf) {
		if err := p.Reserve(int64(len(data))); err != nil {
			return nil, err
		}
		data = bytes.ReplaceAll(data, crlf, crlf[1:])
		p.Did("crlf")
	}
	return data, nil
}
