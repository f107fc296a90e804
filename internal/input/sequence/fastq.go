package sequence

import (
	"bytes"

	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/squeeze"
)

// IsFASTQ reports whether a text starts with a header, residues and the line that announces their qualities.
func IsFASTQ(text []byte) bool {
	text = squeeze.SkipSpace(text)
	if len(text) == 0 || text[0] != '@' {
		return false
	}
	const minBases = 8
	_, residues, rest := cutRead(text)
	c := censusOf(residues[:min(len(residues), judgedBytes)])
	// A long read may go past the start of the file, which is all that there is to see.
	return c.letters() >= minBases && c.isNucleotides() && c.few(c[odd]+c[digit]) &&
		(rest != nil || c.letters() > judgedBytes/2)
}

// cutRead returns the header and the lines of residues of the first read, and what follows its qualities.
// rest is nil if it has none.
func cutRead(text []byte) (header, residues, rest []byte) {
	header, text = cutLine(text[1:])
	length := 0
	for rest = text; len(rest) > 0; {
		line, after := cutLine(rest)
		// A base that has become '+' leaves residues after it.
		title, marked := bytes.CutPrefix(line, []byte("+"))
		if marked && (!isResidues(title, 1) || bytes.Equal(title, header)) {
			return header, text[:len(text)-len(rest)], skipQualities(after, length)
		}
		rest, length = after, length+len(line)
	}
	return header, text, nil
}

// skipQualities goes by their number, because a line of them may start with '@' too.
func skipQualities(text []byte, count int) []byte {
	for first := true; len(text) > 0 && (first || count > 1 || text[0] != '@'); first = false {
		var line []byte
		line, text = cutLine(text)
		count -= len(line)
	}
	if text == nil {
		return []byte{}
	}
	return text
}

// ReadFASTQ returns the residues of a text that IsFASTQ.
func ReadFASTQ(r *reading.Reading, text []byte) ([]byte, error) {
	j, err := newJoiner(r, "fastq", len(text), true)
	if err != nil {
		return nil, err
	}
	for text = squeeze.SkipSpace(text); len(text) > 0; {
		var header, residues []byte
		header, residues, text = cutRead(text)
		// Listing millions of reads would take more memory than their bases.
		if j.count == 0 && len(text) == 0 {
			err = j.startNamed(cutTitle(header))
		} else {
			err = j.start()
		}
		if err != nil {
			return nil, err
		}
		j.add(residues)
	}
	if j.count > 1 {
		j.doubtReads()
	}
	return j.finish()
}
