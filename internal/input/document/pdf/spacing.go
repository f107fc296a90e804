package pdf

import "slices"

// letterSpacing finds the lines whose letters are set wide apart, so that each gap looks like the end of a word.
type letterSpacing struct {
	// gaps are those of the present line that have become spaces.
	gaps []spacedGap
	// Of its neighbouring letters, so many pairs are apart, and so many touch.
	apart, touching int
}

// spacedGap is the offset of a space in the text, and the width in ems of the gap that it stands for.
type spacedGap struct {
	at    int
	width float64
}

const (
	// maxLetterSpacing is in ems. Letters that are farther apart are in the cells of a table.
	maxLetterSpacing = 0.6
	// maxSpacedGaps is more than a line has letters.
	maxSpacedGaps = 1 << 10
)

func (s *letterSpacing) addGap(at int, width float64, betweenLetters bool) {
	if width > maxLetterSpacing || len(s.gaps) == maxSpacedGaps {
		return
	}
	s.gaps = append(s.gaps, spacedGap{at, width})
	if betweenLetters {
		s.apart++
	}
}

// endLine returns the text without the spaces inside the words of its last line.
func (s *letterSpacing) endLine(text []byte) []byte {
	const minApart = 4
	gaps, isSpaced := s.gaps, s.apart >= minApart && s.apart > 3*s.touching
	*s = letterSpacing{gaps: gaps[:0]}
	if !isSpaced {
		return text
	}
	widths := make([]float64, len(gaps))
	for i, gap := range gaps {
		widths[i] = gap.width
	}
	slices.Sort(widths)
	usual := widths[len(widths)/2]
	kept, from := text[:gaps[0].at], gaps[0].at
	for _, gap := range gaps {
		if gap.width < usual+minWordGap {
			kept, from = append(kept, text[from:gap.at]...), gap.at+1
		}
	}
	return append(kept, text[from:]...)
}
