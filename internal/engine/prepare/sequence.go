package prepare

import "bytes"

// What a byte can be in a sequence.
const (
	isLetter = 1 << iota
	isLower
	isBase
	isGap
	isBlank
	isBreak
)

var classes = func() (table [256]uint8) {
	for letter := 'A'; letter <= 'Z'; letter++ {
		table[letter], table[letter+'a'-'A'] = isLetter, isLetter|isLower
	}
	for _, base := range "ACGTUNacgtun" {
		table[base] |= isBase
	}
	table['-'], table['*'], table['.'] = isGap, isGap, isGap
	table[' '], table['\t'], table['\n'], table['\r'] = isBlank, isBlank, isBreak, isBreak
	return table
}()

const (
	leastBareBases = 64
	// No word has longWord letters, and few have someLetters.
	longWord, someLetters = 30, 20
)

// sequences returns FASTA or bare nucleotides as upper-case sequences with a line feed between records.
func (p *preparer) sequences(data []byte) ([]byte, error) {
	step := "fasta"
	if !IsFASTA(data) {
		if !needsRespelling(data) {
			return data, nil
		}
		step = "nucleotides"
	}
	if err := p.Reserve(int64(len(data))); err != nil {
		return nil, err
	}
	p.did(step)
	out, n, records := make([]byte, len(data)), 0, 0
	for at := 0; at < len(data); at++ {
		switch class := classes[data[at]]; {
		case class&(isLetter|isGap) != 0:
			out[n] = data[at] - (class&isLower)*(('a'-'A')/isLower)
			n++
		case data[at] == '>':
			if records++; records > 1 {
				out[n] = '\n'
				n++
			}
			at += lineLength(data[at:])
		}
	}
	return out[:n], nil
}

func lineLength(text []byte) int {
	for i, b := range text {
		if classes[b] == isBreak {
			return i
		}
	}
	return len(text)
}

// needsRespelling reports whether data is a bare nucleotide sequence, and not yet upper case on one line.
func needsRespelling(data []byte) bool {
	var seen uint8
	blanks := 0
	for _, b := range data {
		class := classes[b]
		if seen |= class; class&isBase == 0 {
			if class&(isBlank|isBreak) == 0 {
				return false
			}
			blanks++
		}
	}
	return len(data)-blanks >= leastBareBases && (blanks > 0 || seen&isLower != 0)
}

// IsFASTA reports whether text is headers and lines of residues. A quoted mail has the same shape, so the lines must also
// look unlike words.
func IsFASTA(text []byte) bool {
	text = bytes.TrimLeft(text, " \t\r\n")
	if len(text) < 2 || text[0] != '>' {
		return false
	}
	var letters, lower, bases, lineLetters, longestLine int
	spaced, afterBlank, inLine := false, false, false
	for at := 0; at < len(text); at++ {
		switch class := classes[text[at]]; {
		case class&isLetter != 0:
			letters, lower, bases, lineLetters = letters+1, lower+int(class&isLower)/isLower, bases+int(class&isBase)/isBase, lineLetters+1
			spaced, inLine = spaced || afterBlank, true
		case class == isGap:
			inLine = true
		case class == isBlank:
			afterBlank = inLine
		case class == isBreak:
			longestLine, lineLetters, afterBlank, inLine = max(longestLine, lineLetters), 0, false, false
		case text[at] == '>' && !inLine:
			at += lineLength(text[at:])
		default:
			return false
		}
	}
	quoteLike, nucleotides := classes[text[1]] == isBlank || text[1] == '>', letters > 0 && 10*bases >= 9*letters
	switch {
	case nucleotides:
		return letters >= someLetters || !quoteLike
	case spaced || letters == 0:
		return false
	case max(longestLine, lineLetters) >= longWord:
		return true
	}
	return !quoteLike && (lower == 0 || lower == letters && letters >= someLetters)
}
