package explain

import (
	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
)

// Result is a distance under a teaching model.
type Result struct {
	NCD       float64 `json:"ncd"`
	Model     string  `json:"model"`
	Formula   string  `json:"formula"`
	Window    int     `json:"window,omitzero"`
	Lookahead int     `json:"lookahead,omitzero"`
	Block     int     `json:"block,omitzero"`
	// Unit is that of every size: "bytes" or "bits".
	Unit       string              `json:"unit"`
	Compressed distance.Compressed `json:"compressed"`
	Steps      []Step              `json:"steps"`
	answer.Common
}

// Step is the compression of one string.
type Step struct {
	// Of is "x", "y", "xy" or "yx".
	Of     string        `json:"of"`
	Text   string        `json:"text"`
	Size   int           `json:"size"`
	Tokens []Token       `json:"tokens,omitempty"`
	Blocks []SortedBlock `json:"blocks,omitempty"`
}

// Token is one step of LZ77.
type Token struct {
	Position  int    `json:"position"`
	Window    string `json:"window"`
	Lookahead string `json:"lookahead"`
	// Offset is 0 for a literal.
	Offset int    `json:"offset"`
	Length int    `json:"length"`
	Text   string `json:"text"`
}

// SortedBlock is one block's way through block sorting.
type SortedBlock struct {
	Text       string   `json:"text"`
	Rotations  []string `json:"rotations"`
	Sorted     []string `json:"sorted"`
	LastColumn string   `json:"last_column"`
	// Alphabet is the move-to-front list at the start.
	Alphabet    string        `json:"alphabet"`
	MoveToFront []int         `json:"move_to_front"`
	Codes       []HuffmanCode `json:"codes"`
	Bits        int           `json:"bits"`
}

// HuffmanCode is the code of one move-to-front rank.
type HuffmanCode struct {
	Rank  int    `json:"rank"`
	Count int    `json:"count"`
	Code  string `json:"code"`
}
