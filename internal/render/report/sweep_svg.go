package report

import (
	"io"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/render/export/svg"
)

const (
	margin     = 16
	legendLine = 18
)

// byInput returns each input's series, one for each codec. The result lists them by codec.
func byInput(result *sweep.Result) [][]sweep.Series {
	inputs := make([][]sweep.Series, len(result.Series)/len(result.Summary))
	for i, series := range result.Series {
		inputs[i%len(inputs)] = append(inputs[i%len(inputs)], series)
	}
	return inputs
}

// layOut returns the panels in reading order, and how many make a row: an input's codecs, where they fit.
func layOut(result *sweep.Result) (panels []panel, columns int) {
	const maxColumns, usualColumns = 6, 3
	if len(result.Series) == 1 {
		return []panel{{result.Series[0], 2 * panelWidth, 1.6 * panelHeight}}, 1
	}
	for _, series := range slices.Concat(byInput(result)...) {
		panels = append(panels, panel{series, panelWidth, panelHeight})
	}
	switch codecs := len(result.Summary); {
	case codecs > 1 && codecs <= maxColumns:
		return panels, codecs
	case len(panels) == 4:
		return panels, 2
	}
	return panels, min(len(panels), usualColumns)
}

// SweepSVG draws a panel for each input and codec.
func SweepSVG(w io.Writer, result *sweep.Result) error {
	panels, columns := layOut(result)
	key, rows := legendOf(result), (len(panels)+columns-1)/columns
	top := margin + float64(len(key))*legendLine + 10
	width, height := float64(columns)*panels[0].width, float64(rows)*panels[0].height
	return svg.Paper(w, width+2*margin, top+height+margin, "NCD against length", func(c svg.Canvas) {
		for i, entry := range key {
			c.At(margin+plotLeft, margin+float64(i)*legendLine, func() {
				entry.draw(c)
				c.Text(swatchWidth+8, swatchHeight/2, entry.Text)
			})
		}
		for i, p := range panels {
			c.At(margin+float64(i%columns)*p.width, top+float64(i/columns)*p.height, func() {
				c.Title(p.title())
				p.draw(c)
			})
		}
	})
}
