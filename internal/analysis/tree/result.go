package tree

import "github.com/ncdserver/ncdserver/internal/analysis/answer"

// Result is a tree with one leaf for each item.
type Result struct {
	Method       string `json:"method"`
	Codec        string `json:"codec,omitempty"`
	CodecVersion string `json:"codec_version,omitempty"`
	Formula      string `json:"formula,omitempty"`
	Newick       string `json:"newick"`
	// Score is S(T). It is nil below 4 items, and above MaxScoredItems.
	Score  *float64 `json:"score"`
	Rooted bool     `json:"rooted"`
	// Seed and Steps are those of the quartet search.
	Seed  int64       `json:"seed,omitzero"`
	Steps int         `json:"steps,omitzero"`
	Nodes []NamedNode `json:"nodes"`
	answer.Common
}

// NamedNode is a Node as a result has it: a leaf has its item's name.
type NamedNode struct {
	Parent int     `json:"parent"`
	Length float64 `json:"length"`
	Name   string  `json:"name,omitempty"`
	Label  string  `json:"label,omitempty"`
}
