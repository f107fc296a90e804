package render

import (
	"io"
	"iter"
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
			t.Row("(all)", s.Codec, s.Ratio, s.TestedUpTo, acceptable(s.AcceptableUpTo))
		}
	}
	t.End()
}
