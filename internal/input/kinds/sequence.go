package kinds

import (
	"bytes"
	"strings"

	"github.com/ncdserver/ncdserver/internal/huge"
)

// What a byte can be in a sequence.
const (
	isUpper = 1 << iota
	isLower
	isGap
	isBlank
	isBreak
	isOther
	// notBase marks what a bare nucleotide sequence cannot hold.
	notBase
	isLetter = isUpper | isLower
)

// classes says what each byte is, and residues how it is spelt in a sequence, or 0.
var classes, residues = func() (classes, residues [256]uint8) {
	for b := range classes {
		classes[b] = isOther | notBase
	}
	for upper := byte('A'); upper <= 'Z'; upper++ {
		lower := upper + 'a' - 'A'
		classes[upper], classes[lower], residues[upper], residues[lower] = isUpper|notBase, isLower|notBase, upper, upper
	}
	for _, base := range "ACGTUNacgtun" {
		classes[base] &^= notBase
	}
	for _, gap := range []byte("-*.") {
		classes[gap], residues[gap] = isGap|notBase, gap
	}
	classes[' '], classes['\t'], classes['\n'], classes['\r'] = isBlank, isBlank, isBreak, isBreak
	return classes, residues
}()

const (
	leastBareBases = 64
	// No word has longWord letters, and few have someLetters.
	longWord, someLetters = 30, 20
	// judgedBytes of sequence are enough to tell it from words.
	judgedBytes = 64 << 10
)

func isFASTAFile(file *File) bool { return isFASTA(file.Text) }

// splitFASTA names each record by the first word of its header.
func splitFASTA(text Records) error {
	for text.Next() {
		line := bytes.TrimSpace(text.Line())
		if header, ok := bytes.CutPrefix(line, []byte(">")); ok {
			name := ""
			if words := strings.Fields(string(header)); len(words) > 0 {
				name = words[0]
			}
			if err := text.Start(name); err != nil {
				return err
			}
			line = append([]byte(">"), bytes.TrimSpace(header)...)
		}
		if len(line) == 0 {
			continue
		}
		if err := text.Add(line); err != nil {
			return err
		}
	}
	return nil
}

func readFASTA(r Reading, data []byte) ([]byte, error) {
	if !isFASTA(data) {
		return data, nil
	}
	return sequences(r, "fasta", data)
}

func readNucleotides(r Reading, data []byte) ([]byte, error) {
	if !needsRespelling(data) {
		return data, nil
	}
	return sequences(r, "nucleotides", data)
}

// sequences returns FASTA or bare nucleotides as upper-case sequences with a line feed between records.
func sequences(r Reading, step string, data []byte) ([]byte, error) {
	if err := r.Reserve(int64(len(data))); err != nil {
		return nil, err
	}
	r.Did(step)
	out, n := huge.Make[byte](len(data)), 0
	for rest, records, more := data, 0, true; more; records++ {
		var sequence []byte
		if sequence, rest, more = cutAtHeader(rest); records > 1 {
			out[n] = '\n'
			n++
		}
		for _, b := range sequence {
			if residue := residues[b]; residue != 0 {
				out[n] = residue
				n++
			}
		}
	}
	return out[:n], nil
}

// cutAtHeader returns what is before the first header, and the rest from the break that ends the header.
func cutAtHeader(text []byte) (before, after []byte, found bool) {
	before, after, found = bytes.Cut(text, []byte(">"))
	for len(after) > 0 && classes[after[0]] != isBreak {
		after = after[1:]
	}
	return before, after, found
}

// classesIn returns all the classes that text has. It stops soon after it meets one of those in enough.
func classesIn(text []byte, enough uint8) (seen uint8) {
	for ; len(text) >= 8 && seen&enough == 0; text = text[8:] {
		seen |= classes[text[0]] | classes[text[1]] | classes[text[2]] | classes[text[3]] |
			classes[text[4]] | classes[text[5]] | classes[text[6]] | classes[text[7]]
	}
	for _, b := range text[:min(len(text), 8)] {
		seen |= classes[b]
	}
	return seen
}

// needsRespelling reports whether data is a bare nucleotide sequence, and not yet upper case on one line.
func needsRespelling(data []byte) bool {
	if seen := classesIn(data, notBase); seen&notBase != 0 || seen == isUpper {
		return false
	}
	bases := 0
	for at := 0; at < len(data) && bases < leastBareBases; at++ {
		if residues[data[at]] != 0 {
			bases++
		}
	}
	return bases == leastBareBases
}

// isFASTA reports whether text is headers and lines of residues. A quoted mail has the same shape, so the lines must also
// look unlike words.
func isFASTA(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	if len(text) < 2 || text[0] != '>' {
		return false
	}
	look := appearance{quoted: classes[text[1]] == isBlank || text[1] == '>'}
	for _, rest, more := cutAtHeader(text); more; {
		var sequence []byte
		sequence, rest, more = cutAtHeader(rest)
		if sequence = bytes.TrimRight(sequence, " \t"); more && classes[sequence[len(sequence)-1]] != isBreak || classesIn(sequence, isOther)&isOther != 0 {
			return false
		}
		look.add(sequence[:min(len(sequence), judgedBytes-look.bytes)])
	}
	return look.unlikeWords()
}

// appearance is what tells the lines of a FASTA file from those of a mail.
type appearance struct {
	bytes, letters, bases, longestLine int
	cases                              uint8
	// quoted is set by a header that starts as a quotation does, or has no sequence; spaced by a blank inside a line.
	quoted, spaced bool
}

func (a *appearance) add(sequence []byte) {
	lineLetters, afterBlank, before := 0, false, a.letters
	for _, b := range sequence {
		switch class := classes[b]; {
		case class&isLetter != 0:
			if a.letters++; class&notBase == 0 {
				a.bases++
			}
			lineLetters++
			a.cases, a.spaced, a.longestLine = a.cases|class&isLetter, a.spaced || afterBlank, max(a.longestLine, lineLetters)
		case class == isBlank:
			afterBlank = lineLetters > 0
		case class == isBreak:
			lineLetters, afterBlank = 0, false
		}
	}
	a.bytes, a.quoted = a.bytes+len(sequence), a.quoted || a.letters == before
}

func (a *appearance) unlikeWords() bool {
	nucleotides, plenty := 10*a.bases >= 9*a.letters, a.letters >= someLetters
	switch {
	case nucleotides && plenty:
		return true
	case a.spaced || a.letters == 0:
		return false
	case a.longestLine >= longWord:
		return true
	}
	return !a.quoted && (a.cases == isUpper || a.cases == isLower && (nucleotides || plenty))
}
