package classify

import (
	"math"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/grade"
)

// Result holds a label for each query.
type Result struct {
	ModelVersion string `json:"model_version"`
	// Labels are those of the corpus, sorted, and TrainedOn counts its items that have one.
	Labels    []string `json:"labels"`
	TrainedOn int      `json:"trained_on"`
	// CrossValidation says that the queries are the corpus's own items, each labelled by models that had not seen it.
	CrossValidation bool    `json:"cross_validation"`
	Results         []Query `json:"results"`
	grade.Grades
	// QueriesInCorpus counts the queries whose content the models were trained on, which flatters the accuracy.
	QueriesInCorpus int `json:"queries_in_corpus"`
	answer.Common
}

// Query is one query with the labels that fit it best.
type Query struct {
	Name    string `json:"name"`
	Excerpt string `json:"excerpt,omitempty"`
	// Label is that of the first candidate, or nil where there is none. Expected is the query's own.
	Label      *string     `json:"label"`
	Expected   string      `json:"expected,omitempty"`
	Coverage   float64     `json:"coverage"`
	Candidates []Candidate `json:"candidates"`
}

// Candidate is a label, and the length of its code for a query.
type Candidate struct {
	Label string  `json:"label"`
	Bits  float64 `json:"bits"`
	// Score is 2 to the power of -Bits. Those of all the labels add up to 1, but it is not the chance of being right.
	Score float64 `json:"score"`
}

// NewCandidate rounds a code's length, and gives it as a score too.
func NewCandidate(label string, bits float64) Candidate {
	return Candidate{label, Rounded(bits), Rounded(exp2(-bits))}
}

// Rounded keeps the six decimals of a figure that the models' arithmetic can vouch for.
func Rounded(x float64) float64 { return math.Round(x*1e6) / 1e6 }

// Predicted returns the query's label, or an empty string.
func (q Query) Predicted() string {
	if q.Label == nil {
		return ""
	}
	return *q.Label
}
