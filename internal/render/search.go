package render

import (
	"io"
	"iter"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var searchFormats = []Format{
	asJSON,
	spelled("csv", export.SearchCSV, export.InSheet, searchNames),
	spelled("labels", export.SearchLabelsCSV, export.InSheet, searchNames),
	asText(describeSearch),
}

func searchNames(r *search.Result) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, query := range r.Results {
			if !yield(query.Name) || !yield(query.Expected) || !yield(string(query.Label)) {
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
	header := []any{"NCD", "QUERY", "NEIGHBOUR", "ITS LABEL", "VOTE"}
	if slices.ContainsFunc(r.Results, func(query search.Query) bool { return query.Excerpt != "" }) {
		header = append(header, "QUERY'S TEXT", "NEIGHBOUR'S TEXT")
	}
	t := terminal.NewTable(w, header...)
	for _, query := range r.Results {
		vote, excerpt := string(query.Label), query.Excerpt
		for _, neighbor := range query.Neighbors {
			t.Row(neighbor.NCD, query.Name, neighbor.Name, neighbor.Label, vote, excerpt, neighbor.Excerpt)
			vote, excerpt = "", ""
		}
	}
	t.End()
	describeGrades(w, r.Grades, inCorpusNote(r.QueriesInCorpus))
}
