package render

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/report"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var sweepFormats = []Format{
	asJSON,
	spelled("csv", export.SweepCSV, export.InSheet, sweepNames),
	spelled("svg", report.SweepSVG, export.InDrawing, sweepNames),
	spelled("html", report.SweepHTML, export.InDrawing, sweepNames),
	asText(describeSweep),
}

func sweepNames(r *sweep.Result) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, series := range r.Series {
			if !yield(series.Name) {
				return
			}
		}
	}
}

func describeSweep(w io.Writer, r *sweep.Result) {
	t := terminal.NewTable(w, "FILE", "CODEC", "RATIO", "TESTED UP TO", "ACCEPTABLE UP TO", "LAST NCD")
	acceptable := func(bytes *int) string {
		switch {
		case bytes == nil:
			return "no break"
		case *bytes == 0:
			return "nowhere"
		}
		return strconv.Itoa(*bytes)
	}
	for _, s := range r.Series {
		t.Row(s.Name, s.Codec, s.Ratio, s.TestedUpTo, acceptable(s.AcceptableUpTo), s.Points[len(s.Points)-1].NCD)
	}
	if len(r.Series) > len(r.Summary) {
		for _, s := range r.Summary {
			verdict, inputs := acceptable(s.AcceptableUpTo), len(r.Series)/len(r.Summary)
			if breaks := len(r.Breaks(s.Codec)); breaks > 0 && breaks < inputs {
				verdict += fmt.Sprintf(", for %d of %d", breaks, inputs)
			}
			t.Row("(all)", s.Codec, s.Ratio, s.TestedUpTo, verdict)
		}
	}
	t.End()
	describeNearCopies(w, r)
	fmt.Fprintf(w, "\n%s\n", report.SweepAdvice(r))
}

// describeNearCopies shows the curves on which a codec that special-cases C(xx) is judged.
func describeNearCopies(w io.Writer, r *sweep.Result) {
	if !slices.ContainsFunc(r.Series, func(s sweep.Series) bool { return len(s.NearCopyPoints) > 0 }) {
		return
	}
	fmt.Fprintf(w, "\nNCD from a copy with %g%% of its bytes changed, by the share of the file:\n",
		100*sweep.NearCopyShare)
	t := terminal.NewTable(w, "FILE", "CODEC", "1/16", "1/8", "1/4", "1/2", "ALL")
	for _, s := range r.Series {
		if len(s.NearCopyPoints) == 0 {
			continue
		}
		cells := []any{s.Name, s.Codec}
		for parts := 16; parts >= 1; parts /= 2 {
			at := slices.IndexFunc(s.NearCopyPoints, func(p sweep.Point) bool { return p.N >= s.TestedUpTo/parts })
			if point := s.NearCopyPoints[at]; parts == 1 || point.N < 2*s.TestedUpTo/parts {
				cells = append(cells, point.NCD)
			} else {
				cells = append(cells, "-") // no length near that share was asked for
			}
		}
		t.Row(cells...)
	}
	t.End()
}
