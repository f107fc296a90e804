package render

import (
	"fmt"
	"io"
	"iter"

	"github.com/ncdserver/ncdserver/internal/analysis/classify"
	"github.com/ncdserver/ncdserver/internal/analysis/grade"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var classifyFormats = []Format{
	asJSON,
	spelled("csv", export.ClassifyCSV, export.InSheet, classifyNames),
	asText(describeClassification),
}

func classifyNames(r *classify.Result) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, query := range r.Results {
			if !yield(query.Name) || !yield(query.Expected) {
				return
			}
			for _, candidate := range query.Candidates[:min(len(query.Candidates), 2)] {
				if !yield(candidate.Label) {
					return
				}
			}
		}
	}
}

func describeClassification(w io.Writer, r *classify.Result) {
	t := terminal.NewTable(w, "QUERY", "LABEL", "SCORE", "EXPECTED", "TEXT")
	for _, query := range r.Results {
		if len(query.Candidates) == 0 {
			t.Row(query.Name, "(none)", "", query.Expected, query.Excerpt)
			continue
		}
		t.Row(query.Name, query.Predicted(), query.Candidates[0].Score, query.Expected, query.Excerpt)
	}
	t.End()
	if r.CrossValidation {
		describeGrades(w, r.Grades, "Each was labelled by models that had not seen it.")
	} else {
		describeGrades(w, r.Grades, inCorpusNote(r.QueriesInCorpus))
	}
}

// describeGrades writes nothing where no query has a label of its own.
func describeGrades(w io.Writer, g grade.Grades, note string) {
	if g.Scored > 0 {
		fmt.Fprintf(w, "\nAccuracy %s and macro F1 %s, on %d labelled queries. %s\n",
			terminal.FourPlaces(*g.Accuracy), terminal.FourPlaces(*g.MacroF1), g.Scored, note)
	}
}

func inCorpusNote(queries int) string {
	return fmt.Sprintf("%d of the queries also stand in the corpus.", queries)
}
