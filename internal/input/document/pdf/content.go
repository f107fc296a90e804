package pdf

import (
	"bytes"
	"math"
	"slices"
)

// matrix is an affine map [a b c d e f], as PDF writes it.
type matrix [6]float64

var identity = matrix{1, 0, 0, 1, 0, 0}

// then returns m followed by n. The conversions keep compilers from fusing, so that every machine finds the same gaps.
func (m matrix) then(n matrix) (product matrix) {
	for row := 0; row < 6; row += 2 {
		product[row] = float64(m[row]*n[0]) + float64(m[row+1]*n[2])
		product[row+1] = float64(m[row]*n[1]) + float64(m[row+1]*n[3])
	}
	product[4], product[5] = product[4]+n[4], product[5]+n[5]
	return product
}

func matrixOf(numbers []value) matrix {
	m := identity
	for i := 0; i < len(m) && len(numbers) >= len(m); i++ {
		m[i] = numbers[i].number
	}
	return m
}

// graphicsState is the part of it that places text.
type graphicsState struct {
	transform                                      matrix
	font                                           *font
	size, charSpacing, wordSpacing, scale, leading float64
}

// painter runs content streams, and hands the glyphs that they draw to its layout.
type painter struct {
	*file
	layout
	// fonts are known by their first entry, and forms by their number.
	fonts map[*value]*font
	forms map[float64][]byte

	graphicsState
	// cursor is where the next glyph goes, and lineStart where its line began.
	cursor, lineStart matrix
	// marks counts the marked sequences that are open. While mutedAt is not 0, the one at that depth hides its glyphs.
	marks, mutedAt int
	// replacement is the text of the hidden glyphs.
	replacement string
	// imageArea is that of the images that are new on this page. One that is drawn again is a background or a logo.
	imageArea float64
	images    map[float64]bool
}

const (
	// maxOperands is far more than a line has pieces.
	maxOperands = 1 << 14
	maxSaved    = 1 << 10
	checkBytes  = 64 << 10
)

// run interprets a content stream. Arrays and dictionaries among the operands are taken as flat lists.
func (p *painter) run(content []byte, resources value, depth int) {
	l := &lexer{data: content}
	var saved []graphicsState
	operands := make([]value, 1, 64)
	for checked := 0; p.err == nil && l.next(&operands[len(operands)-1]); {
		if l.at-checked > checkBytes {
			checked = l.at
			p.spend(0)
		}
		last := len(operands) - 1
		if operands[last].kind != keyword {
			if last < maxOperands {
				operands = append(operands, value{})
			}
			continue
		}
		switch operator := operands[last].bytes; string(operator) {
		case "[", "]", "<<", ">>", "true", "false", "null":
			continue
		case "q":
			if len(saved) < maxSaved {
				saved = append(saved, p.graphicsState)
			}
		case "Q":
			if len(saved) > 0 {
				p.graphicsState, saved = saved[len(saved)-1], saved[:len(saved)-1]
			}
		case "ID":
			l.skipImage()
			p.addImage()
		case "Do":
			p.draw(p.get(resources, "XObject", string(operands[0].bytes)), resources, depth)
		case "Tf":
			p.font = p.fontOf(p.get(resources, "Font", string(operands[0].bytes)))
			p.size = operands[min(1, last)].number
		default:
			p.apply(operator, operands[:last])
		}
		operands = operands[:1]
	}
}

// apply runs an operator that needs no resources.
func (p *painter) apply(operator []byte, operands []value) {
	var x, y float64
	if len(operands) > 0 {
		x, y = operands[0].number, operands[min(1, len(operands)-1)].number
	}
	switch string(operator) {
	case "cm":
		p.transform = matrixOf(operands).then(p.transform)
	case "BT", "Tm":
		p.lineStart = matrixOf(operands)
		p.cursor = p.lineStart
	case "Td":
		p.newLine(x, y)
	case "TD":
		p.leading = -y
		p.newLine(x, y)
	case "T*":
		p.newLine(0, -p.leading)
	case "TL":
		p.leading = x
	case "Tc":
		p.charSpacing = x
	case "Tw":
		p.wordSpacing = x
	case "Tz":
		p.scale = x / 100
	case "Tj", "TJ":
		p.show(operands)
	case `"`:
		p.wordSpacing, p.charSpacing, operands = x, y, operands[min(2, len(operands)):]
		fallthrough
	case "'":
		p.newLine(0, -p.leading)
		p.show(operands)
	case "BMC", "BDC":
		p.beginMark(operands)
	case "EMC":
		if p.marks == p.mutedAt {
			p.mutedAt, p.replacement = 0, ""
		}
		p.marks = max(0, p.marks-1)
	}
}

func (p *painter) newLine(x, y float64) {
	p.lineStart = matrix{1, 0, 0, 1, x, y}.then(p.lineStart)
	p.cursor = p.lineStart
}

// beginMark hides running heads and page numbers, and glyphs for which the file gives the text itself.
func (p *painter) beginMark(operands []value) {
	p.marks++
	if p.mutedAt > 0 {
		return
	}
	for i := 1; i < len(operands); i++ {
		if operands[i].is(name, "Pagination") {
			p.mutedAt = p.marks
		}
		if operands[i-1].is(name, "ActualText") {
			p.mutedAt, p.replacement = p.marks, decodeString(operands[i].bytes)
		}
	}
}

// show draws strings, between which numbers move the cursor back.
func (p *painter) show(pieces []value) {
	if p.font == nil {
		p.font = p.fontOf(value{})
	}
	direction := matrix{p.scale, 0, 0, 1, 0, 0}
	if p.font.vertical {
		direction = matrix{0, -1, 1, 0, 0, 0}
	}
	p.beginRun(direction.then(p.cursor).then(p.transform), p.size*p.font.em)
	along := 0.0
	for _, piece := range pieces {
		if p.font.vertical {
			piece.number = -piece.number
		}
		along -= piece.number * p.size / 1000
		for codes := piece.bytes; len(codes) > 0 && p.makeRoom(len(p.replacement)); {
			g, length := p.nextGlyph(p.font, codes)
			width := float64(g.width * p.size)
			p.addGlyph(p.marked(g), along, along+width)
			along += width + p.charSpacing
			if length == 1 && codes[0] == ' ' {
				along += p.wordSpacing
			}
			codes = codes[length:]
		}
	}
	p.cursor = matrix{1, 0, 0, 1, along * direction[0], along * direction[1]}.then(p.cursor)
}

// marked returns what stands for a glyph in the present marked sequence.
func (p *painter) marked(g *glyph) *glyph {
	switch {
	case p.mutedAt == 0:
		return g
	case p.replacement == "":
		return nil
	}
	g, p.replacement = newGlyph(p.replacement, 0), ""
	return g
}

// makeRoom lets the text grow by a glyph and so many bytes, and reports whether to go on.
func (p *painter) makeRoom(moreBytes int) bool {
	need := 4*maxGlyphBytes + moreBytes
	if cap(p.out)-len(p.out) < need && p.spend(len(p.out)) {
		if int64(len(p.out)) > p.MaxBytes {
			p.fail(p.TooLarge())
		} else if grown, err := p.Grow(p.out, need); err != nil {
			p.fail(err)
		} else {
			p.out = grown
		}
	}
	return p.err == nil
}

func (p *painter) fontOf(object value) *font {
	var key *value
	if len(object.items) > 0 {
		key = &object.items[0]
	}
	if p.fonts[key] == nil {
		p.fonts[key] = p.readFont(object)
	}
	return p.fonts[key]
}

func (p *painter) addImage() {
	p.imageArea += math.Abs(p.transform[0]*p.transform[3] - p.transform[1]*p.transform[2])
}

// draw draws an image or a form.
func (p *painter) draw(object, resources value, depth int) {
	const maxForms, callBytes = 28, 256
	if p.get(object, "Subtype").is(name, "Image") {
		if !p.images[object.number] {
			p.images[object.number] = true
			p.addImage()
		}
		return
	}
	if object.kind != stream || depth == maxForms {
		return
	}
	content, known := p.forms[object.number]
	if !known {
		content = p.mustDecode(nil, object)
		// Plots draw one marker thousands of times.
		has := func(operator string) bool { return bytes.Contains(content, []byte(operator)) }
		if !has("BT") && !has("Do") && !has("BI") {
			content = nil
		}
		p.forms[object.number] = content
	}
	if content == nil || !p.spend(callBytes+len(content)) {
		return
	}
	if own := p.get(object, "Resources"); own.kind == dictionary {
		resources = own
	}
	before := p.graphicsState
	p.transform = matrixOf(p.list(object, "Matrix")).then(p.transform)
	p.run(content, resources, depth+1)
	p.graphicsState = before
}

// skipImage passes the bytes of an inline image. They end at an EI that is followed by text.
func (l *lexer) skipImage() {
	for l.at < len(l.data) {
		found := bytes.Index(l.data[l.at:], []byte("EI"))
		if found < 0 {
			break
		}
		l.at += found + len("EI")
		after := l.data[l.at:min(l.at+10, len(l.data))]
		isBinary := slices.ContainsFunc(after, func(b byte) bool { return b > '~' || b < '\t' })
		if len(after) == 0 || byteClasses[after[0]] == blank && !isBinary {
			return
		}
	}
	l.at = len(l.data)
}
