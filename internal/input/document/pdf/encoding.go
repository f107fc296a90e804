package pdf

import (
	"bytes"
	"encoding/binary"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
)

// simpleEncoding tells the letters of a font of single bytes that has no table to Unicode.
type simpleEncoding struct {
	// names overrule base.
	names [256][]byte
	base  func(code byte) rune
	// drawn marks a Type 3 font. TeX's bitmap fonts are such, and their names say nothing.
	drawn bool
}

// texLigatures are where TeX's two text encodings have them.
var texLigatures = map[byte]string{
	11: "ff", 12: "fi", 13: "fl", 14: "ffi", 15: "ffl", 27: "ff", 28: "fi", 29: "fl", 30: "ffi", 31: "ffl",
}

func (e *simpleEncoding) text(code byte) string {
	if e.names[code] != nil {
		if text := glyphText(string(e.names[code])); text != "" || !e.drawn {
			return text
		}
		if code < ' ' {
			return texLigatures[code]
		}
	}
	if code < ' ' || e.base(code) == '□' {
		return ""
	}
	return string(e.base(code))
}

func builtIn(letters string) func(byte) rune {
	table := []rune(letters)
	return func(code byte) rune { return table[code-' '] }
}

func (f *file) readEncoding(font value) *simpleEncoding {
	stated := f.get(font, "Encoding")
	base := stated
	if stated.kind == dictionary {
		base = f.get(stated, "BaseEncoding")
	}
	e := &simpleEncoding{base: builtIn(standardEncoding), drawn: f.get(font, "Subtype").is(name, "Type3")}
	switch {
	case base.is(name, "MacRomanEncoding"):
		e.base = charmap.Macintosh.DecodeByte
	case base.is(name, "WinAnsiEncoding") || f.get(font, "Subtype").is(name, "TrueType"):
		e.base = charmap.Windows1252.DecodeByte
	case bytes.HasSuffix(f.get(font, "BaseFont").bytes, []byte("Symbol")):
		e.base = builtIn(symbolEncoding)
	default:
		f.readType1Names(f.get(font, "FontDescriptor", "FontFile"), &e.names)
	}
	differences, code := f.list(stated.entry("Differences")), 0
	for _, item := range differences[:min(len(differences), 512)] {
		item = f.resolve(item)
		if item.kind == number {
			code = item.integer()
		} else {
			e.names[byte(code)] = item.bytes
			code++
		}
	}
	return e
}

// readType1Names finds lines such as "dup 12 /fi put" in the clear text with which a font program starts.
func (f *file) readType1Names(program value, names *[256][]byte) {
	const clearBytes = 8 << 10
	data, _ := f.decode(nil, program, clearBytes) // without them the standard encoding serves
	data, _, _ = bytes.Cut(data, []byte("eexec"))
	l := &lexer{data: data}
	for token := l.token(); token.kind != null; token = l.token() {
		if !token.is(keyword, "dup") {
			continue
		}
		if code, glyph := l.token(), l.token(); code.kind == number && glyph.kind == name {
			names[byte(code.integer())] = glyph.bytes
		}
	}
}

// predefinedCMap is a CMap that a file only names. Its encoding is nil for Identity, whose codes say nothing.
type predefinedCMap struct {
	namePart string
	encoding encoding.Encoding
}

var utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

var predefinedCMaps = []predefinedCMap{
	{"UCS2", utf16BE}, {"UTF16", utf16BE}, {"RKSJ", japanese.ShiftJIS}, {"GB", simplifiedchinese.GBK},
	{"B5", traditionalchinese.Big5}, {"KSC", korean.EUCKR}, {"EUC", japanese.EUCJP},
}

func predefinedNamed(cmapName string) predefinedCMap {
	for _, known := range predefinedCMaps {
		if strings.Contains(cmapName, known.namePart) {
			return known
		}
	}
	return predefinedCMap{}
}

func (p predefinedCMap) codeBytes(first byte) uint8 {
	switch {
	case p.namePart == "UTF16" && first&0xfc == 0xd8:
		return 4
	case p.encoding == nil || p.encoding == utf16BE:
		return 2
	case first <= 0x80 || p.namePart == "RKSJ" && 0xa0 <= first && first <= 0xdf:
		return 1
	}
	return 2
}

func (p predefinedCMap) text(code uint32) string {
	if p.encoding == nil {
		return ""
	}
	data := bytes.TrimLeft(binary.BigEndian.AppendUint32(nil, code), "\x00")
	if p.encoding == utf16BE && len(data) == 1 {
		data = []byte{0, data[0]}
	}
	text, _ := p.encoding.NewDecoder().Bytes(data) // a bad code is replaced
	return strings.Trim(string(text), "\ufffd")
}
