package overlap

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// A passage of text grows by up to maxGrowthBytes at each end. The codec may have given those to another copy.
	maxGrowthBytes = 64
	// A longer run of letters than maxWordBytes is no word, and a passage may end inside it.
	maxWordBytes = 32
	// closingMarks belong to the sentence before them.
	closingMarks = " \n.,;:!?"
)

// fitToWords moves the ends of a passage of text out over the bytes that agree, and then in to whole words. An end at
// the border of a span stays there, so a text that lies wholly in the other is covered in full.
func (c *cutter) fitToWords(first, last *piece) {
	sourceIndex, _ := c.forwards.locate(first.source)
	targetIndex, _ := c.within.locate(first.target)
	source, target := c.forwards[sourceIndex], c.within[targetIndex]

	room := min(first.source-source.start, first.target-target.start)
	grown := 0
	for grown < min(room, maxGrowthBytes) && c.source[first.source-grown-1] == c.target[first.target-grown-1] {
		grown++
	}
	*first = first.without(-grown)
	if grown < room {
		*first = first.without(c.bytesBeforeWord(*first))
	}

	room = min(source.end-last.source, target.end-last.target)
	limit := min(room, last.bytes+maxGrowthBytes)
	for last.bytes < limit && c.source[last.source+last.bytes] == c.target[last.target+last.bytes] {
		last.bytes++
	}
	if last.bytes < room {
		last.bytes -= c.bytesAfterWord(*last)
	}
}

// bytesBeforeWord returns how far into a piece its first whole word starts, or 0 if that is far.
func (c *cutter) bytesBeforeWord(p piece) int {
	for n := range min(p.bytes, maxWordBytes) {
		if !c.splitsWord(p.source+n, p.target+n) && strings.IndexByte(closingMarks, c.target[p.target+n]) < 0 {
			return n
		}
	}
	return 0
}

// bytesAfterWord returns how many bytes of a piece follow its last whole word, or 0 if they are many.
func (c *cutter) bytesAfterWord(p piece) int {
	for n := range min(p.bytes, maxWordBytes) {
		if !c.splitsWord(p.source+p.bytes-n, p.target+p.bytes-n) {
			return n
		}
	}
	return 0
}

func (c *cutter) splitsWord(source, target int) bool {
	return c.splitsCharacter(source, target) || insideWord(c.source, source) || insideWord(c.target, target)
}

func insideWord(text []byte, at int) bool {
	before, _ := utf8.DecodeLastRune(text[:at])
	after, _ := utf8.DecodeRune(text[at:])
	return isInWord(before) && isInWord(after)
}

// isInWord is false of the scripts that put no spaces between words.
func isInWord(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
