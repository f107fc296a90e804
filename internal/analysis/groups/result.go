package groups

import "github.com/ncdserver/ncdserver/internal/analysis/answer"

// Result is the pairs within a threshold, and the groups that they join.
type Result struct {
	Codec        string  `json:"codec"`
	CodecVersion string  `json:"codec_version"`
	Formula      string  `json:"formula"`
	Threshold    float64 `json:"threshold"`
	// Items counts the inputs of both sides.
	Items int `json:"items"`
	// Exhaustive says that every pair was measured, and not only the candidates of the index.
	Exhaustive    bool  `json:"exhaustive"`
	PairsMeasured int64 `json:"pairs_measured"`
	// PairsFound is above the length of Pairs where that list was cut short.
	PairsFound int64   `json:"pairs_found"`
	Pairs      []Pair  `json:"pairs"`
	Groups     []Group `json:"groups"`
	answer.Common
}

// Pair is two items within the threshold.
type Pair struct {
	X   string  `json:"x"`
	Y   string  `json:"y"`
	NCD float64 `json:"ncd"`
	// Group is the place of their group in Groups, from 0.
	Group int `json:"group"`
	// XInY, YInX and Identity are those of an overlap, where that was asked for.
	XInY     *float64 `json:"x_in_y,omitempty"`
	YInX     *float64 `json:"y_in_x,omitempty"`
	Identity *float64 `json:"identity,omitempty"`
}

// Group is items that a chain of pairs joins. Two of them can be farther apart than the threshold.
type Group struct {
	Names []string `json:"names"`
	// Labels stand beside Names, where any member has one.
	Labels []string `json:"labels,omitempty"`
	// Excerpts stand beside Names too, where they were asked for.
	Excerpts []string `json:"excerpts,omitempty"`
	// Representative is the member that is in the most pairs. Of several, it is the longest, and then the first.
	Representative string `json:"representative"`
}

// HasOverlaps reports whether the pairs have the figures of their overlaps.
func (r *Result) HasOverlaps() bool { return len(r.Pairs) > 0 && r.Pairs[0].XInY != nil }

// Overlap returns XInY, YInX and Identity, or nothing.
func (p Pair) Overlap() []float64 {
	if p.XInY == nil {
		return nil
	}
	return []float64{*p.XInY, *p.YInX, *p.Identity}
}
