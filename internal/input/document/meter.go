package document

import (
	"io"

	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// tokenMeter feeds a tokenizer of XML or HTML, and reserves its memory. That grows with the longest token: a little
// for each byte, and more for each that could start an attribute.
type tokenMeter struct {
	*reading.Reading
	content io.Reader
	// bytes is the memory for what has been read since the last token, and peakBytes the most that has been.
	bytes, peakBytes int64
}

func (m *tokenMeter) startToken() { m.bytes = 0 }

func (m *tokenMeter) Read(p []byte) (int, error) {
	const maxReadBytes, perByte, perAttribute = 4096, 4, 100
	if err := m.Context.Err(); err != nil {
		return 0, err
	}
	n, err := m.content.Read(p[:min(len(p), maxReadBytes)])
	if m.bytes == 0 { // most tokens end within one reading
		m.bytes = 1
		return n, err
	}
	for _, b := range p[:n] {
		m.bytes += perByte
		if b <= ' ' || b == '=' || b == '/' {
			m.bytes += perAttribute
		}
	}
	if m.bytes > m.peakBytes {
		if refusal := m.Reserve(m.bytes - m.peakBytes); refusal != nil {
			return 0, refusal
		}
		m.peakBytes = m.bytes
	}
	return n, err
}
