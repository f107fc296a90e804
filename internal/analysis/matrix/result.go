package matrix

import "github.com/ncdserver/ncdserver/internal/analysis/answer"

// Result holds distances, with a row for each x.
type Result struct {
	Codec        string   `json:"codec"`
	CodecVersion string   `json:"codec_version"`
	Formula      string   `json:"formula"`
	Names        []string `json:"names"`
	// Labels stand beside Names, where any item has one.
	Labels []string `json:"labels,omitempty"`
	// Descriptions do so too. Each is the rest of the header of a single sequence.
	Descriptions []string `json:"descriptions,omitempty"`
	// Columns and ColumnLabels are set for a rectangle.
	Columns      []string `json:"columns,omitempty"`
	ColumnLabels []string `json:"column_labels,omitempty"`
	// Self is each row's measured NCD(x,x). In a square, Distances has a zero diagonal.
	Self      []float64   `json:"self"`
	Distances [][]float64 `json:"distances,omitempty"`
	// Condensed is the upper triangle, which takes the place of Distances where it was asked for.
	Condensed []float64 `json:"condensed,omitempty"`
	answer.Common
}

// Extent returns the number of rows, and that of a rectangle's columns.
func (r *Result) Extent() (rows, columns int) { return len(r.Names), len(r.Columns) }

// SplitRows implements answer.Numeric. The first row is the condensed form.
func (r *Result) SplitRows() (answer.Result, [][]float64) {
	rest := *r
	rest.Condensed, rest.Distances = nil, nil
	return &rest, append([][]float64{r.Condensed}, r.Distances...)
}

// JoinRows implements answer.Numeric.
func (r *Result) JoinRows(rows [][]float64) {
	if len(rows) == 1 {
		r.Condensed = rows[0]
	} else if len(rows) > 1 {
		r.Distances = rows[1:]
	}
}
