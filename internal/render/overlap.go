package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/overlap"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/report"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var overlapFormats = []Format{
	as("json", func(w io.Writer, r *overlap.Result) error { return answer.WriteJSON(w, r.AsAsked()) }),
	as("csv", export.PassagesCSV),
	as("html", report.OverlapHTML),
	as("svg", report.OverlapSVG),
	asText(describeOverlap),
}

func describeOverlap(w io.Writer, r *overlap.Result) {
	const shownPassages, shownCharacters = 20, 40
	fmt.Fprintln(w, terminal.Plain(report.OverlapSummary(r)))
	if len(r.Passages) == 0 {
		return
	}
	longest := slices.SortedStableFunc(slices.Values(r.Passages), func(a, b overlap.Passage) int {
		return cmp.Compare(b.XEnd-b.XStart, a.XEnd-a.XStart)
	})
	fmt.Fprintln(w)
	last := "START"
	if r.Sequences {
		last = "STRAND"
	}
	t := terminal.NewTable(w, "BYTES", "IDENTITY", "IN X", "IN Y", last)
	for _, p := range longest[:min(len(longest), shownPassages)] {
		inX, inY := report.Places(&p)
		last = answer.Excerpt([]byte(p.Excerpt), shownCharacters)
		if r.Sequences {
			last = map[bool]string{false: "same", true: "opposite"}[p.Reverse]
		}
		t.Row(p.XEnd-p.XStart, p.Identity, inX, inY, last)
	}
	t.End()
	if len(longest) > shownPassages {
		fmt.Fprintf(w, "These are the longest %d; --format csv lists more.\n", shownPassages)
	}
}
