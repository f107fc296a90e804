package sweep

import "github.com/ncdserver/ncdserver/internal/analysis/answer"

// Result holds curves of distance against length.
type Result struct {
	Formula string `json:"formula"`
	// Against is "self", "y" or "edits".
	Against string    `json:"against"`
	Edits   float64   `json:"edits,omitzero"`
	Series  []Series  `json:"series"`
	Summary []Summary `json:"summary"`
	answer.Common
}

// Series is one input under one codec.
type Series struct {
	Name         string `json:"name"`
	Codec        string `json:"codec"`
	CodecVersion string `json:"codec_version"`
	// Ratio is the compressed size over the size, at TestedUpTo bytes.
	Ratio      float64 `json:"ratio"`
	TestedUpTo int     `json:"tested_up_to"`
	// AcceptableUpTo is in bytes. It is nil where the curve has no break, and 0 where no length is acceptable.
	AcceptableUpTo *int    `json:"acceptable_up_to"`
	Points         []Point `json:"points"`
	NearCopyPoints []Point `json:"near_copy_points,omitempty"`
}

// Point is the distance of the first N bytes.
type Point struct {
	N   int     `json:"n"`
	NCD float64 `json:"ncd"`
}

// Summary is one codec over all inputs.
type Summary struct {
	Codec      string  `json:"codec"`
	Ratio      float64 `json:"ratio"`
	TestedUpTo int     `json:"tested_up_to"`
	// AcceptableUpTo is the median of the series that break.
	AcceptableUpTo *int `json:"acceptable_up_to"`
}

// Breaks returns AcceptableUpTo for each input that breaks a codec.
func (r *Result) Breaks(codec string) (lengths []int) {
	for _, series := range r.Series {
		if series.Codec == codec && series.AcceptableUpTo != nil {
			lengths = append(lengths, *series.AcceptableUpTo)
		}
	}
	return lengths
}
