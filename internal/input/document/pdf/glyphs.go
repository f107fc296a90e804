package pdf

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

// glyphList is the Adobe Glyph List, under the licence at its top.
//
//go:embed glyphlist.txt
var glyphList string

// glyphCodes gives the code points of each name, in hexadecimal.
var glyphCodes = sync.OnceValue(func() map[string]string {
	codes := make(map[string]string, 4400)
	for line := range strings.Lines(glyphList) {
		if glyph, points, found := strings.Cut(line, ";"); found && line[0] != '#' {
			codes[glyph] = points
		}
	}
	return codes
})

// glyphText returns what a glyph's name stands for, such as "f_f_i.alt" or "uni0416", or nothing.
func glyphText(glyph string) string {
	glyph, _, _ = strings.Cut(glyph[:min(len(glyph), maxGlyphBytes)], ".")
	var text []rune
	for part := range strings.SplitSeq(glyph, "_") {
		points := strings.Fields(glyphCodes()[part])
		if digits, found := strings.CutPrefix(part, "uni"); found && len(points) == 0 {
			for ; len(digits) >= 4; digits = digits[4:] {
				points = append(points, digits[:4])
			}
		} else if len(part) >= 5 && part[0] == 'u' && len(points) == 0 {
			points = []string{part[1:]}
		}
		for _, point := range points {
			if c, err := strconv.ParseUint(point, 16, 21); err == nil {
				text = append(text, rune(c))
			}
		}
	}
	return string(text)
}
