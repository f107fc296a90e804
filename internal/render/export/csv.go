package export

import (
	"io"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/sheet"
)

// appendRecord writes texts as CSV cells. Unlike encoding/csv it quotes semicolons and tabs too: where a spreadsheet
// parts cells by those, what follows one could start a formula.
func appendRecord(text []byte, cells ...string) []byte {
	for i, cell := range cells {
		if i > 0 {
			text = append(text, ',')
		}
		cell = sheet.Text(cell)
		if strings.ContainsAny(cell, "\",;\t\r\n") || strings.TrimSpace(cell) != cell {
			cell = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
		}
		text = append(text, cell...)
	}
	return text
}

// SearchCSV writes a line for each neighbour of each query.
func SearchCSV(w io.Writer, search *search.Result) error {
	return stream(w, "query,expected,predicted,rank,neighbor,label,ncd\n", len(search.Results),
		func(text []byte, i int) []byte {
			query := search.Results[i]
			for rank, neighbor := range query.Neighbors {
				text = appendRecord(text, query.Name, query.Expected, string(query.Label), strconv.Itoa(rank+1),
					neighbor.Name, neighbor.Label, "")
				text = append(appendCells(text, []float64{neighbor.NCD}, ','), '\n')
			}
			return text
		}, "")
}

// SweepCSV writes a line for each point of each series.
func SweepCSV(w io.Writer, sweep *sweep.Result) error {
	return stream(w, "name,codec,acceptable_up_to,n,ncd,near_copy_ncd\n", len(sweep.Series),
		func(text []byte, i int) []byte {
			series, acceptable := sweep.Series[i], ""
			if series.AcceptableUpTo != nil {
				acceptable = strconv.Itoa(*series.AcceptableUpTo)
			}
			for at, point := range series.Points {
				text = appendRecord(text, series.Name, series.Codec, acceptable, strconv.Itoa(point.N), "")
				text = append(appendCells(text, []float64{point.NCD}, ','), ',')
				if at < len(series.NearCopyPoints) {
					text = appendCells(text, []float64{series.NearCopyPoints[at].NCD}, ',')
				}
				text = append(text, '\n')
			}
			return text
		}, "")
}
