package pdf

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// readField adds what was typed into a field of a form, or into a box on the page.
func (d *document) readField(annotation, resources value) {
	var typed value
	switch kind := d.get(annotation, "Subtype"); {
	case kind.is(name, "Widget"):
		typed = d.get(annotation, "V")
		if typed.kind == null {
			typed = d.get(annotation, "Parent", "V")
		}
	case kind.is(name, "FreeText"):
		typed = d.get(annotation, "Contents")
	default:
		return
	}
	d.beginPart()
	// The value is preferred, because programs that fill in forms often leave the drawing of it to the viewer.
	appearance := d.get(annotation, "AP", "N")
	switch {
	case typed.kind == text && d.cipher == nil:
		if d.spend(len(typed.bytes)) && d.makeRoom(utf8.UTFMax*len(typed.bytes)) {
			d.addParagraph(decodeString(typed.bytes))
		}
	case typed.kind == text && appearance.kind != stream: // only streams are decrypted
		d.unknownGlyphs += len(typed.bytes)
	default:
		d.draw(appearance, resources, 0)
	}
}

// decodeString reads a string that no font draws. It is Unicode after a byte-order mark, and else PDFDocEncoding.
func decodeString(data []byte) string {
	if bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return fromUTF16(data, 0)
	}
	if utf8.Valid(data) {
		return strings.TrimPrefix(string(data), "\ufeff")
	}
	unlikeLatin1 := []rune("•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €")
	letters := make([]rune, len(data))
	for i, b := range data {
		letters[i] = rune(b)
		if b >= 0x80 && int(b-0x80) < len(unlikeLatin1) {
			letters[i] = unlikeLatin1[b-0x80]
		}
	}
	return string(letters)
}
