package answer

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Excerpt returns the first characters of a text on one line, with an ellipsis where it goes on. It is empty for binary
// data. It takes at most ExcerptBytes in JSON.
func Excerpt(data []byte, characters int) string {
	const sniffedBytes = 512
	if characters == 0 || bytes.IndexByte(data[:min(len(data), sniffedBytes)], 0) >= 0 {
		return ""
	}
	var text strings.Builder
	for range characters {
		r, size := utf8.DecodeRune(data)
		if size == 0 {
			break
		}
		if unicode.IsControl(r) {
			r = ' '
		}
		text.WriteRune(r)
		data = data[size:]
	}
	if len(data) > 0 {
		text.WriteRune('…')
	}
	return text.String()
}

// ExcerptBytes bounds the size in JSON of an excerpt, with its key.
func ExcerptBytes(characters int) int64 {
	return int64(utf8.UTFMax*characters + len(`"excerpt":"…",`))
}
