package report

import (
	"fmt"
	"html/template"
	"io"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/ncdserver/ncdserver/internal/analysis/overlap"
)

const (
	// A page's table has at most shownPassages. The texts have them all.
	shownPassages = 1000
	// markColors is the number of the style sheet's classes for passages.
	markColors = 5
)

// pane is one input's text. Side and Other are "x" and "y", and start the names of the anchors.
type pane struct {
	Side, Other, Name string
	Percent           string
	Stretches         []shownStretch
}

type shownStretch struct {
	overlap.Stretch
	// Numbers are those of its passages, from 1, and Color is that of the first.
	Numbers []int
	Color   int
}

type shownPassage struct {
	overlap.Passage
	Number, Color     int
	InX, InY, Percent string
}

// OverlapHTML writes the figures, the two texts side by side with their passages marked, a dot plot and a table.
func OverlapHTML(w io.Writer, r *overlap.Result) error {
	plot, err := inline(dotPlotWidth, dotPlotHeight, dotPlotTitle, dotPlot{r}.draw)
	if err != nil {
		return err
	}
	page := struct {
		*overlap.Result
		Summary string
		Plot    template.HTML
		Panes   []pane
		Shown   []shownPassage
	}{Result: r, Summary: OverlapSummary(r), Plot: plot}
	if len(r.XText) > 0 && len(r.YText) > 0 {
		page.Panes = []pane{
			{"x", "y", r.X.Name, percent(r.XInY), numbered(r.XText)},
			{"y", "x", r.Y.Name, percent(r.YInX), numbered(r.YText)},
		}
	}
	for i, p := range r.Passages[:min(len(r.Passages), shownPassages)] {
		inX, inY := Places(&p)
		page.Shown = append(page.Shown, shownPassage{p, i + 1, i % markColors, inX, inY, percent(p.Identity)})
	}
	return templates().ExecuteTemplate(w, "overlap.html", page)
}

func numbered(stretches []overlap.Stretch) []shownStretch {
	shown := make([]shownStretch, len(stretches))
	for i, s := range stretches {
		shown[i].Stretch = s
		for _, index := range s.Passages {
			shown[i].Numbers, shown[i].Color = append(shown[i].Numbers, index+1), s.Passages[0]%markColors
		}
	}
	return shown
}

// Places says where a passage lies in each input: within its record, where there are several.
func Places(p *overlap.Passage) (inX, inY string) {
	place := func(start, end int, record string, offset *int) string {
		if offset == nil {
			return fmt.Sprintf("%d-%d", start, end)
		}
		return fmt.Sprintf("%s:%d-%d", record, *offset, *offset+end-start)
	}
	return place(p.XStart, p.XEnd, p.XRecord, p.XOffset), place(p.YStart, p.YEnd, p.YRecord, p.YOffset)
}

// OverlapSummary says in a sentence or two how much is shared.
func OverlapSummary(r *overlap.Result) string {
	summary := fmt.Sprintf("%s and %s share no passage.", r.X.Name, r.Y.Name)
	if r.PassagesFound > 0 {
		summary = fmt.Sprintf("%s of %s and %s of %s are shared, in %s %s at %s identity.",
			percent(r.XInY), r.X.Name, percent(r.YInX), r.Y.Name,
			humanize.Comma(int64(r.PassagesFound)), english.PluralWord(r.PassagesFound, "passage", ""),
			percent(r.Identity))
	}
	if r.XTemplateBytes+r.YTemplateBytes > 0 {
		summary += " The template counts in neither."
	}
	return summary
}

// percent shows as 0 and 100 only what is exactly that.
func percent(share float64) string {
	switch {
	case share == 0 || share == 1:
		return fmt.Sprintf("%.0f%%", 100*share)
	case share < 0.01 || share > 0.9:
		return fmt.Sprintf("%.2f%%", min(max(100*share, 0.01), 99.99))
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}
