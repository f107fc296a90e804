package report

import (
	"fmt"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/render/export/svg"
)

const swatchWidth, swatchHeight = 24, 12

// legendEntry says what one kind of mark in the panels means.
type legendEntry struct {
	Text string
	draw func(svg.Canvas)
}

func legendOf(s *sweep.Result) []legendEntry {
	line := func(stroke string) func(svg.Canvas) {
		return func(c svg.Canvas) { c.Line(stroke, 0, swatchHeight/2, swatchWidth, swatchHeight/2) }
	}
	nearCopy := func(share float64) string {
		return fmt.Sprintf("a copy with %.4g%% of its bytes changed", 100*share)
	}
	partner := map[string]string{"self": "themselves", "y": "those of y", "edits": nearCopy(s.Edits)}[s.Against]
	entries := []legendEntry{{"NCD of an input's first n bytes against " + partner, line(curveStroke(curveColor))}}
	if slices.ContainsFunc(s.Series, func(series sweep.Series) bool { return len(series.NearCopyPoints) > 0 }) {
		entries = append(entries, legendEntry{
			"The same against " + nearCopy(sweep.NearCopyShare), line(curveStroke(nearCopyColor) + nearCopyDashes),
		})
	}
	return append(entries, legendEntry{"Acceptable region: the codec still finds the input near to its copy",
		func(c svg.Canvas) {
			c.Rect(0, 0, swatchWidth, swatchHeight, acceptableFill)
		}})
}
