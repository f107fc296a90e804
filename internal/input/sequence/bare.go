package sequence

import (
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// IsBare reports whether a whole text is a sequence without a header: nucleotides, or lines of a protein in upper case.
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
	return c.few(c.census[odd]+c.census[digit]+c.letters()-c.upper()) && 4*c.inLongWords >= 3*c.letters() &&
		c.letters() >= minBytes
}

// startsWithWords rules out most texts at a glance.
func startsWithWords(text []byte) bool {
	const glanceBytes, maxAmbiguous = 48, 10
	others := 0
	for _, b := range text[:min(len(text), glanceBytes)] {
		if classes[b] == lowerOther {
			others++
		}
	}
	return others > maxAmbiguous
}

// sampleOf counts pieces from all over a text.
func sampleOf(text []byte) (c wordCensus) {
	const pieces, pieceBytes = 16, 256
	for at := 0; at < len(text); at += max(pieceBytes, len(text)/pieces) {
		c.addLine(text[at:min(at+pieceBytes, len(text))])
	}
	return c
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
