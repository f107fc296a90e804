package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// glyph is what a code in a string draws.
type glyph struct {
	// text is empty where the font does not say.
	text string
	// width is in units of the font's size.
	width float64
	// accent is the combining form of a spacing accent, which TeX draws over a letter.
	accent              rune
	letter, rightToLeft bool
}

var accents = map[string]rune{
	"`": 0x300, "´": 0x301, "ˆ": 0x302, "˜": 0x303, "¯": 0x304, "˘": 0x306, "˙": 0x307, "¨": 0x308, "˚": 0x30a,
	"˝": 0x30b, "ˇ": 0x30c, "¸": 0x327,
}

func newGlyph(text string, width float64) *glyph {
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case unicode.IsSpace(first) && strings.TrimSpace(text) == "":
		text = " "
	case text == "\u2010": // the hyphen with which browsers break words
		text = "-"
	case unicode.IsControl(first) || unicode.Is(unicode.Co, first):
		text = ""
	case 0xfb1d <= first && first <= 0xfefc || 0x2f00 <= first && first <= 0x2fd5:
		// Shaped Arabic and Hebrew, and radicals that share their glyphs with Han characters.
		text = norm.NFKC.String(text)
	}
	g := &glyph{text: text, width: width, accent: accents[text]}
	g.letter, g.rightToLeft = unicode.IsLetter(first), isRightToLeft(first)
	if g.rightToLeft { // its line will be turned round
		letters := []rune(text)
		slices.Reverse(letters)
		g.text = string(letters)
	}
	return g
}

// font tells the glyphs of codes, each when it is first used.
type font struct {
	// codeBytes is the length of a code by its first byte.
	codeBytes [256]uint8
	describe  func(code uint32) *glyph
	low       [256]*glyph
	high      map[uint32]*glyph
	// em is the height of its letters in units of its size, which is 1 unless it draws them itself.
	em       float64
	vertical bool
}

const fontBytes, glyphBytes = 16 << 10, 200

// nextGlyph returns the first glyph of a string, and the length of its code.
func (f *file) nextGlyph(in *font, codes []byte) (*glyph, int) {
	length := min(int(in.codeBytes[codes[0]]), len(codes))
	code := bigEndian(codes[:length])
	if code < 256 {
		if in.low[code] == nil {
			in.low[code] = in.describe(code)
		}
		return in.low[code], length
	}
	found := in.high[code]
	if found == nil {
		f.take(glyphBytes)
		found = in.describe(code)
		in.high[code] = found
	}
	return found, length
}

func (f *file) readFont(object value) *font {
	f.take(fontBytes)
	made := &font{em: 1, high: map[uint32]*glyph{}}
	toUnicode := f.readCMap(f.get(object, "ToUnicode"))
	if f.get(object, "Subtype").is(name, "Type0") {
		f.readComposite(made, object, toUnicode)
	} else {
		f.readSimple(made, object, toUnicode)
	}
	return made
}

// readSimple reads a font whose codes are single bytes.
func (f *file) readSimple(made *font, object value, toUnicode *cmap) {
	for b := range made.codeBytes {
		made.codeBytes[b] = 1
	}
	widths, first, scale := f.list(object, "Widths"), f.get(object, "FirstChar").integer(), 0.001
	if matrix := f.list(object, "FontMatrix"); len(matrix) > 0 {
		scale = f.resolve(matrix[0]).number
		made.em = f.emOf(widths, scale)
	}
	var encoding *simpleEncoding
	made.describe = func(code uint32) *glyph {
		text := toUnicode.text(code)
		if text == "" {
			if encoding == nil {
				encoding = f.readEncoding(object)
			}
			text = encoding.text(byte(code))
		}
		if at := int(code) - first; 0 <= at && at < len(widths) {
			return newGlyph(text, scale*f.resolve(widths[at]).number)
		}
		return newGlyph(text, scale*standardWidth(string(f.get(object, "BaseFont").bytes), text))
	}
}

// emOf goes by letters being about half as wide as they are high.
func (f *file) emOf(widths []value, scale float64) float64 {
	sum, count := 0.0, 0.0
	for _, width := range widths[:min(len(widths), 256)] {
		if width := f.resolve(width).number; width > 0 {
			sum, count = sum+width, count+1
		}
	}
	if count == 0 {
		return 1
	}
	return math.Abs(2 * scale * sum / count)
}

func standardWidth(fontName, text string) float64 {
	fontName = fontName[:min(len(fontName), 100)]
	family := "Helvetica"
	switch {
	case strings.Contains(fontName, "Courier"):
		return 600
	case strings.Contains(fontName, "Times"):
		family = "Times"
	}
	for _, style := range []string{"Bold", "Italic"} {
		if strings.Contains(fontName, style) && standardWidths[family+style] != nil {
			family += style
		}
	}
	// An accent takes no room.
	text = norm.NFD.String(text)
	if text == "" || text[0] < ' ' || text[0] > '~' {
		return 500
	}
	return float64(standardWidths[family][text[0]-' '])
}

// readComposite reads a font whose codes may have several bytes.
func (f *file) readComposite(made *font, object value, toUnicode *cmap) {
	encoding := f.get(object, "Encoding")
	identifiers, predefined := f.readCMap(encoding), predefinedCMap{}
	if encoding.kind == name {
		predefined = predefinedNamed(string(encoding.bytes))
		made.vertical = strings.HasSuffix(string(encoding.bytes), "-V")
	}
	if f.get(object, "ToUnicode").is(name, "Identity-H") { // the codes are Unicode
		toUnicode.spans = spans{{0, 0xffff, value{kind: text, bytes: []byte{0, 0}}}}
	}
	for b, length := range identifiers.codeBytes {
		made.codeBytes[b] = length
		if length == 0 {
			made.codeBytes[b] = predefined.codeBytes(byte(b))
		}
	}
	var descendant value
	if descendants := f.list(object, "DescendantFonts"); len(descendants) > 0 {
		descendant = descendants[0]
	}
	widths, usual := f.readWidths(f.list(descendant, "W")), f.get(descendant, "DW")
	if usual.kind == null {
		usual.number = 1000
	}
	made.describe = func(code uint32) *glyph {
		text, identifier := toUnicode.text(code), code
		if text == "" {
			text = predefined.text(code)
		}
		if first, offset := identifiers.find(code); first.kind == number {
			identifier = uint32(first.integer()) + offset
		}
		switch width, _ := widths.find(identifier); {
		case made.vertical || predefined.encoding != nil && code >= 256:
			return newGlyph(text, 1)
		case predefined.encoding != nil:
			return newGlyph(text, 0.5)
		case width.kind == number:
			return newGlyph(text, width.number/1000)
		}
		return newGlyph(text, usual.number/1000)
	}
}

// readWidths reads entries of the forms "first [w w …]" and "first last w".
func (f *file) readWidths(entries []value) (widths spans) {
	for len(entries) >= 2 && f.take(valueBytes) {
		first, second := uint32(f.resolve(entries[0]).integer()), f.resolve(entries[1])
		entries = entries[2:]
		if second.kind != array && len(entries) > 0 {
			widths = append(widths, span{first, uint32(second.integer()), f.resolve(entries[0])})
			entries = entries[1:]
		}
		for i := 0; i < len(second.items) && f.take(valueBytes); i++ {
			widths = append(widths, span{first + uint32(i), first + uint32(i), f.resolve(second.items[i])})
		}
	}
	return widths.sorted()
}
