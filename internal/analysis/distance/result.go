package distance

import "github.com/ncdserver/ncdserver/internal/analysis/answer"

// Result is the distance of a pair.
type Result struct {
	// NCD is the formula applied to Compressed. It is never clamped.
	NCD          float64    `json:"ncd"`
	Codec        string     `json:"codec"`
	CodecVersion string     `json:"codec_version"`
	Formula      string     `json:"formula"`
	X            InputInfo  `json:"x"`
	Y            InputInfo  `json:"y"`
	Compressed   Compressed `json:"compressed"`
	answer.Common
}

// InputInfo is an input as it was compared.
type InputInfo struct {
	Name string `json:"name"`
	// Bytes is the size after preparation, and SHA256 is of the bytes as they were sent.
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
	// Prepared lists the steps of preparation that changed something.
	Prepared []string `json:"prepared"`
	// Description is the rest of the header of a single sequence.
	Description string `json:"description,omitempty"`
}

// Compressed is C(x), C(y), C(xy) and C(yx).
type Compressed struct {
	X  float64 `json:"x"`
	Y  float64 `json:"y"`
	XY float64 `json:"xy"`
	YX float64 `json:"yx"`
}
