package pdf

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
)

// span maps the codes from first to last. Each takes one more than the code before, except for widths.
type span struct {
	first, last uint32
	// target is a text in UTF-16, a character identifier, or a width.
	target value
}

// spans are sorted by their first codes.
type spans []span

func (s spans) sorted() spans {
	slices.SortStableFunc(s, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	return s
}

// find returns the target of a code's span, and how far into the span the code is.
func (s spans) find(code uint32) (value, uint32) {
	const maxOverlaps = 4
	end := sort.Search(len(s), func(i int) bool { return s[i].first > code })
	for i := end - 1; i >= max(0, end-maxOverlaps); i-- {
		if code <= s[i].last {
			return s[i].target, code - s[i].first
		}
	}
	return value{}, 0
}

// cmap is a table from the codes in a font's strings to texts or to character identifiers.
type cmap struct {
	spans
	// codeBytes is the length of a code by its first byte, or 0.
	codeBytes [256]uint8
}

// readCMap returns what can be read of a CMap, since a font has other ways to tell its letters.
func (f *file) readCMap(object value) *cmap {
	const maxBytes = 16 << 20
	m := new(cmap)
	if object.kind != stream {
		return m
	}
	data, _ := f.decode(nil, object, maxBytes)
	l := &lexer{data: data}
	var operands []value
	for token := l.token(); token.kind != null && f.take(valueBytes); token = l.token() {
		if token.kind != keyword || token.is(keyword, "[") {
			operands = append(operands, f.parse(l, token, 0))
			continue
		}
		switch string(token.bytes) {
		case "endcodespacerange":
			m.addCodeRanges(operands)
		case "endbfchar", "endcidchar":
			for ; len(operands) >= 2; operands = operands[2:] {
				m.add(operands[0], operands[0], operands[1])
			}
		case "endbfrange", "endcidrange":
			for ; len(operands) >= 3; operands = operands[3:] {
				m.add(operands[0], operands[1], operands[2])
			}
		}
		operands = operands[:0]
	}
	m.spans = m.sorted()
	return m
}

func (m *cmap) addCodeRanges(bounds []value) {
	for ; len(bounds) >= 2; bounds = bounds[2:] {
		if low, high := bounds[0].bytes, bounds[1].bytes; len(low) > 0 && len(low) <= 4 && len(high) > 0 {
			for b := int(low[0]); b <= int(high[0]); b++ {
				m.codeBytes[b] = uint8(len(low))
			}
		}
	}
}

func (m *cmap) add(first, last, target value) {
	code := bigEndian(first.bytes)
	if target.kind != array {
		m.spans = append(m.spans, span{code, bigEndian(last.bytes), target})
		return
	}
	for i, item := range target.items {
		m.spans = append(m.spans, span{code + uint32(i), code + uint32(i), item})
	}
}

// maxGlyphBytes bounds the text that one glyph stands for.
const maxGlyphBytes = 64

func (m *cmap) text(code uint32) string {
	target, offset := m.find(code)
	if target.kind == name {
		return glyphText(string(target.bytes))
	}
	return fromUTF16(target.bytes[:min(len(target.bytes), maxGlyphBytes)], offset)
}

// fromUTF16 adds offset to the last unit.
func fromUTF16(data []byte, offset uint32) string {
	var units []uint16
	for unit := range slices.Chunk(data, 2) {
		units = append(units, uint16(bigEndian(unit)))
	}
	if len(units) > 0 {
		units[len(units)-1] += uint16(offset)
	}
	return strings.Trim(string(utf16.Decode(units)), "\x00\ufeff\ufffd")
}
