package render

import (
	"fmt"
	"io"
	"iter"

	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var searchFormats = []Format{
	asJSON,
	spelled("csv", export.SearchCSV, export.InSheet, searchNames),
	asText(describeSearch),
}

func searchNames(r *search.Result) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, query := range r.Results {
			if !yield(query.Name) || !yield(query.Expected) {
				return
			}
			for _, neighbor := range query.Neighbors {
				if !yield(neighbor.Name) || !yield(neighbor.Label) {
					return
				}
			}
		}
	}
}

func describeSearch(w io.Writer, r *search.Result) {
	t := terminal.NewTable(w, "NCD", "QUERY", "NEIGHBOUR", "ITS LABEL", "VOTE")
	for _, result := range r.Results {
		vote := result.Label
		for _, neighbor := range result.Neighbors {
			t.Row(neighbor.NCD, result.Name, neighbor.Name, neighbor.Label, vote)
			vote = ""
		}
	}
	t.End()
	if r.Accuracy != nil {
		fmt.Fprintf(w, "\nAccuracy %s. %d of the queries also stand in the corpus.\n", terminal.FourPlaces(*r.Accuracy), r.QueriesInCorpus)
	}
}
