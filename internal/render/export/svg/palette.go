package svg

import "slices"

// Ink is the colour of text and lines on paper.
const Ink = "#1c2128"

// hues are dark enough for text on white, and ordered so that neighbours differ most.
var hues = [...]string{
	"#1764ab", "#c4500a", "#1a7f45", "#a3308f", "#86690a", "#0b7c8a", "#c22a3a",
	"#5b48c2", "#5a7a12", "#8a4b2d", "#3d5a80", "#c2356f", "#00664f", "#6b3d8f",
}

// Palette has a colour for each label.
type Palette map[string]string

// NewPalette gives out the colours in the labels' sorted order, so that a label has the same one in every drawing of
// the same items. Past its colours it starts again.
func NewPalette(labels []string) Palette {
	p := Palette{}
	for _, label := range slices.Sorted(slices.Values(labels)) {
		if label != "" && p[label] == "" {
			p[label] = hues[len(p)%len(hues)]
		}
	}
	return p
}

// Of returns a label's colour, and Ink for no label.
func (p Palette) Of(label string) string {
	if color, ok := p[label]; ok {
		return color
	}
	return Ink
}
