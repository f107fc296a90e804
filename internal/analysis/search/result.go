package search

import (
	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/grade"
)

// Result holds the nearest neighbours of each query.
type Result struct {
	Codec        string `json:"codec"`
	CodecVersion string `json:"codec_version"`
	Formula      string `json:"formula"`
	K            int    `json:"k"`
	LeaveOneOut  bool   `json:"leave_one_out"`
	// Exhaustive is set under a threshold. It is false where only the candidates of an index were measured.
	Exhaustive *bool   `json:"exhaustive,omitempty"`
	Results    []Query `json:"results"`
	grade.Grades
	// QueriesInCorpus counts the queries whose content also stands in the corpus, which flatters the accuracy.
	QueriesInCorpus int `json:"queries_in_corpus"`
	answer.Common
}

// Upgrade implements answer.Upgrader. Format 1 stored the accuracy and the confusion table, and no other grade.
func (r *Result) Upgrade() {
	if r.Scored > 0 || r.Accuracy == nil {
		return
	}
	var tally grade.Tally
	for _, query := range r.Results {
		tally.Add(query.Expected, string(query.Label))
	}
	grades := tally.Grades()
	r.Scored, r.MacroF1 = grades.Scored, grades.MacroF1
}

// Query is one query with its neighbours, nearest first.
type Query struct {
	Name      string     `json:"name"`
	Excerpt   string     `json:"excerpt,omitempty"`
	Neighbors []Neighbor `json:"neighbors"`
	// Voters are the nearest items that have labels. They are given only where they are not the Neighbors.
	Voters []Neighbor `json:"voters,omitempty"`
	Outcome
	// Expected is the query's own label.
	Expected string `json:"expected,omitempty"`
}

// Neighbor is an item near a query.
type Neighbor struct {
	Name    string  `json:"name"`
	NCD     float64 `json:"ncd"`
	Label   string  `json:"label,omitempty"`
	Excerpt string  `json:"excerpt,omitempty"`
	// Description is the rest of the header of a single sequence.
	Description string `json:"description,omitempty"`
}
