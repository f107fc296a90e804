package pdf

import (
	"bytes"
	"math"
	"slices"
	"unicode"
	"unicode/utf8"
)

// layout makes words of glyphs, in the order in which they are drawn. Word processors and TeX draw in reading order.
type layout struct {
	out []byte
	// run maps the baseline of the present glyphs to the page. em is their size along it.
	run matrix
	em  float64
	// last is the glyph before. It lay from start to end along the present baseline, and offLine ems away from it.
	last                *glyph
	start, end, offLine float64
	// stretch is where the text began that has been drawn from left to right without a break.
	stretch        int
	hasRightToLeft bool
	// wentBack is set where the stretch began to the left of the last one's end, on the same line.
	wentBack bool
	spacing  letterSpacing

	glyphs, unknownGlyphs int
}

// These are in ems.
const (
	// minWordGap is more than kerning, and less than the tightest space of justified text.
	minWordGap = 0.13
	// minLineGap is more than a superscript is raised.
	minLineGap = 0.6
)

// brokenHyphen stands for a hyphen between letters at the end of a line, until it is known whether it belongs.
const brokenHyphen = 0

const softHyphen = '\u00ad'

// beginRun starts glyphs on another baseline, and finds where the last one lies from it.
func (l *layout) beginRun(run matrix, em float64) {
	x, y := l.run[4]+float64(l.end*l.run[0])-run[4], l.run[5]+float64(l.end*l.run[1])-run[5]
	squared := float64(run[0]*run[0]) + float64(run[1]*run[1])
	if squared == 0 || em == 0 {
		l.offLine = 1
		return
	}
	end := (float64(x*run[0]) + float64(y*run[1])) / squared
	across := (float64(y*run[0]) - float64(x*run[1])) / squared
	shrink := math.Sqrt((float64(l.run[0]*l.run[0]) + float64(l.run[1]*l.run[1])) / squared)
	l.offLine += math.Abs(across) / max(math.Abs(em), math.Abs(l.em)*shrink)
	l.run, l.em, l.start, l.end = run, em, end-float64((l.end-l.start)*shrink), end
}

// addGlyph takes nil for a glyph that only takes room.
func (l *layout) addGlyph(g *glyph, start, end float64) {
	if g == nil {
		if l.offLine <= minLineGap && math.Abs((start-l.end)/l.em) < minWordGap {
			l.end = end
		}
		return
	}
	l.glyphs++
	accent := rune(0)
	switch gap := (start - l.end) / l.em; {
	case l.last == nil:
	case l.offLine > minLineGap:
		l.breakLine(g)
	case l.last.accent != 0 && gap < -minWordGap && gap > -1 && bytes.HasSuffix(l.out, []byte(l.last.text)):
		accent, l.out = l.last.accent, l.out[:len(l.out)-len(l.last.text)]
		l.stretch = min(l.stretch, len(l.out))
	case gap > minWordGap:
		if at := len(l.out); l.addSpace() && g.text != " " {
			l.spacing.addGap(at, gap, g.letter && l.last.letter)
		}
	case g.rightToLeft && end > start && math.Abs((l.start-end)/l.em) < minWordGap:
		l.endStretch() // the word is drawn a letter at a time, from the right
	case gap < -1:
		l.endStretch()
		l.addSpace()
		l.wentBack = true
	case g.letter && l.last.letter:
		l.spacing.touching++
	}
	switch {
	case g.text == "" && l.offLine > minLineGap: // which is mostly a bullet
		l.glyphs--
	case g.text == "":
		l.unknownGlyphs++
	case accent != 0 && g.text == "ı":
		l.out = append(l.out, 'i')
	default:
		l.out = append(l.out, g.text...)
	}
	if accent != 0 {
		l.out = utf8.AppendRune(l.out, accent)
	}
	l.last, l.start, l.end, l.offLine = g, start, end, 0
	l.hasRightToLeft = l.hasRightToLeft || g.rightToLeft
}

// addSpace reports whether one was needed.
func (l *layout) addSpace() bool {
	needed := len(l.out) > 0 && l.out[len(l.out)-1] != ' '
	if needed {
		l.out = append(l.out, ' ')
	}
	return needed
}

// addParagraph adds text that has no place on the page.
func (l *layout) addParagraph(text string) {
	l.endStretch()
	l.addSpace()
	l.out = append(append(l.out, text...), ' ')
	l.stretch, l.glyphs = len(l.out), l.glyphs+len(text)
}

// breakLine puts a space before next, unless the break is inside a word or in a script that has no spaces.
func (l *layout) breakLine(next *glyph) {
	l.endStretch()
	before, _ := utf8.DecodeLastRune(l.out)
	after, _ := utf8.DecodeRuneInString(next.text)
	line, hyphenated := bytes.CutSuffix(bytes.TrimSuffix(l.out, []byte(" ")), []byte("-"))
	switch letter, _ := utf8.DecodeLastRune(line); {
	case hyphenated && letter == softHyphen:
		l.out = line
	case hyphenated && unicode.IsLetter(letter) && unicode.IsLower(after):
		l.out = append(line, brokenHyphen)
	case before != softHyphen && (!isSpaceless(before) || !isSpaceless(after)):
		l.addSpace()
	}
	l.stretch = len(l.out)
}

func isSpaceless(c rune) bool { return 0x3000 <= c && c <= 0x9fff || 0xff00 <= c && c <= 0xff9f }

func isRightToLeft(c rune) bool {
	return (0x590 <= c && c <= 0x8ff || 0xfb1d <= c && c <= 0xfefc) && !unicode.IsDigit(c)
}

// endStretch mends what only a whole stretch shows.
func (l *layout) endStretch() {
	l.out = l.spacing.endLine(l.out)
	switch before, stretch := l.out[:l.stretch], l.out[l.stretch:]; {
	case l.hasRightToLeft && utf8.Valid(stretch):
		toReadingOrder(stretch)
	case l.wentBack && bytes.HasSuffix(bytes.TrimSuffix(before, []byte(" ")), bytes.TrimSpace(stretch)):
		l.out = before // it was drawn twice, for a shadow or to look bold
	}
	l.stretch, l.hasRightToLeft, l.wentBack = len(l.out), false, false
}

// toReadingOrder turns Arabic and Hebrew from the order in which they are drawn to that in which they are read.
func toReadingOrder(stretch []byte) {
	letters := []rune(string(bytes.TrimPrefix(stretch, []byte(" "))))
	slices.Reverse(letters)
	// Numbers and Latin words keep their order.
	for at := 0; at < len(letters); at++ {
		end := at
		for next := at; next < len(letters) && !isRightToLeft(letters[next]); next++ {
			if unicode.IsLetter(letters[next]) || unicode.IsDigit(letters[next]) {
				end = next + 1
			} else if end == at {
				break
			}
		}
		slices.Reverse(letters[at:end])
		at = max(at, end-1)
	}
	turned := string(letters)
	copy(stretch[len(stretch)-len(turned):], turned)
}

// text returns all that was drawn. Where words are not hyphenated, about one hyphen in eight ends a line. Where far
// more do, they were put there by the typesetter.
func (l *layout) text() []byte {
	l.endStretch()
	broken, hyphens := bytes.Count(l.out, []byte{brokenHyphen}), 0
	for at := 1; broken > 0 && at+1 < len(l.out); at++ {
		if l.out[at] == '-' && l.out[at-1] >= 'a' && l.out[at+1] >= 'a' {
			hyphens++
		}
	}
	if broken > 2 && 3*broken > hyphens {
		return slices.DeleteFunc(l.out, func(b byte) bool { return b == brokenHyphen })
	}
	for at, b := range l.out {
		if b == brokenHyphen {
			l.out[at] = '-'
		}
	}
	return l.out
}
