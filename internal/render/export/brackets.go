package export

import (
	"math"

	"github.com/ncdserver/ncdserver/internal/render/export/svg"
)

const (
	margin       = 20
	bracketWidth = 4
	bracketGap   = 8
	// A long run repeats its label, so that one is always on the screen.
	labelEvery = 700
)

// brackets names each run of rows with one label, beside a bar in its colour. Colour alone would not do in print, nor
// for more labels than there are colours.
type brackets struct {
	labels []string // by row, as drawn
	colors svg.Palette
}

func newBrackets(labels []string) brackets {
	var b brackets
	for _, label := range labels {
		b.labels = append(b.labels, Drawn(label))
	}
	b.colors = svg.NewPalette(b.labels)
	return b
}

func (b brackets) color(row int) string {
	if row >= len(b.labels) {
		return svg.Ink
	}
	return b.colors.Of(b.labels[row])
}

func (b brackets) width() float64 {
	if len(b.colors) == 0 {
		return 0
	}
	return 2*bracketGap + bracketWidth + svg.Width(b.labels...)
}

// draw lists each label once, in the order of the rows, where a row is too low for a line of text.
func (b brackets) draw(c svg.Canvas, left, rowHeight float64) {
	textLeft, listed := left+2*bracketGap+bracketWidth, map[string]bool{}
	for from, to := 0, 0; from < len(b.labels); from = to {
		for to < len(b.labels) && b.labels[to] == b.labels[from] {
			to++
		}
		if b.labels[from] == "" {
			continue
		}
		top, height, fill := float64(from)*rowHeight, float64(to-from)*rowHeight, svg.Fill(b.color(from))
		inset := min(1.5, height/10)
		c.Rect(left+bracketGap, top+inset, bracketWidth, height-2*inset, fill)
		if label, line := b.labels[from], (float64(len(listed))+0.5)*leafHeight; rowHeight >= svg.FontSize {
			repeats := math.Ceil(height / labelEvery)
			for i := range int(repeats) {
				c.Text(textLeft, top+(float64(i)+0.5)*height/repeats, label, fill)
			}
		} else if !listed[label] && line < float64(len(b.labels))*rowHeight {
			listed[label] = true
			c.Text(textLeft, line, label, fill)
		}
	}
}
