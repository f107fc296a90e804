package sequence

import (
	"strings"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// IsBare reports whether a whole text is a sequence without a header: nucleotides, or a protein.
func IsBare(text []byte) bool {
	const minBytes = 32
	if len(text) < minBytes || startsWithWords(text) {
		return false
	}
	c := sampleOf(text)
	if c.isNucleotides() {
		// Codons are the shortest words of a sequence. The numbers of lines come with spaces of their own.
		digits, spaces := c.census[digit], c.census[space]
		return c.few(c.census[odd]) && c.bases() >= max(minBytes/2, 2*(digits+spaces), 3*spaces-8*digits)
	}
	return c.letters() >= minBytes && c.isProtein()
}

func (c *sample) isProtein() bool {
	strays := c.census[odd] + c.census[digit]
	if c.few(strays+c.letters()-c.upper()) && 4*c.inLongWords >= 3*c.letters() {
		return true
	}
	// Long names and lists of words can take a protein's other shapes, so those must also have its letters.
	const minMixedCaseLetters = 100
	inLines := 2*c.inLongWords >= c.letters() && c.words <= 1+c.letters()/25 && c.few(strays)
	inBlocks := 2*c.inTens >= c.letters() && 5*c.census[digit] <= c.letters()
	return (inLines || inBlocks) && c.unlikeProtein()+c.census[odd] <= 1+c.letters()/50 &&
		(c.isOneCase() || c.letters() >= minMixedCaseLetters)
}

// startsWithWords rules out most texts at a glance.
func startsWithWords(text []byte) bool {
	const glanceBytes, maxAmbiguous, blockLetters = 48, 10, 10
	others, shortWords, letters := 0, 0, 0
	for _, b := range text[:min(len(text), glanceBytes)] {
		switch classes[b] {
		case lowerOther:
			others++
			letters++
		case upperBase, lowerBase, upperOther:
			letters++
		default:
			if 0 < letters && letters < blockLetters {
				shortWords++
			}
			letters = 0
		}
		// The last line or block of a sequence may be short, and so may the two halves of a damaged one.
		if others > maxAmbiguous && shortWords > 2 {
			return true
		}
	}
	return false
}

// sample is the census of pieces from all over a text.
type sample struct {
	wordCensus
	pieces [][]byte
}

func sampleOf(text []byte) (c sample) {
	const pieces, pieceBytes = 16, 256
	c.pieces = make([][]byte, 0, pieces+1)
	for at := 0; at < len(text); at += max(pieceBytes, len(text)/pieces) {
		piece := text[at:min(at+pieceBytes, len(text))]
		c.addLine(piece)
		c.pieces = append(c.pieces, piece)
	}
	return c
}

// unlikeProtein counts the letters of no common amino acid, which are an eighth of English, and the marks inside names.
func (c *sample) unlikeProtein() (count int) {
	for _, piece := range c.pieces {
		for _, b := range piece {
			if strings.IndexByte("bjouzBJOUZ-.", b) >= 0 {
				count++
			}
		}
	}
	return count
}

// ReadBare returns the residues of a text that IsBare.
func ReadBare(r *reading.Reading, text []byte) ([]byte, error) {
	c := sampleOf(text)
	residues, err := squeeze.Sequence(text, c.isNucleotides(), r.Reserve)
	if err != nil || &residues[0] == &text[0] {
		return residues, err
	}
	if c.isNucleotides() {
		r.Did("nucleotides")
	} else {
		r.Did("protein")
	}
	return residues, nil
}
