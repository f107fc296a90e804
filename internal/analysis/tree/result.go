package tree

import (
	"fmt"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
)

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
	// Root is where the root was asked for: "midpoint", or the outgroup.
	Root string `json:"root,omitempty"`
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
	// FittedLength is the negative length that the method found, where Length was set to 0 instead.
	FittedLength float64 `json:"fitted_length,omitzero"`
	Name         string  `json:"name,omitempty"`
	Label        string  `json:"label,omitempty"`
}

// Named returns the nodes as a result has them. labels may be empty.
func (t Tree) Named(names, labels []string) []NamedNode {
	nodes := make([]NamedNode, len(t.Nodes))
	for i, node := range t.Nodes {
		nodes[i] = NamedNode{Parent: node.Parent, Length: node.Length, FittedLength: node.FittedLength}
		if node.Item >= 0 {
			nodes[i].Name = names[node.Item]
		}
		if node.Item >= 0 && len(labels) > 0 {
			nodes[i].Label = labels[node.Item]
		}
	}
	return nodes
}

// Warnings says where a negative branch was set to 0. A branch is known by the first leaf below it.
func (t Tree) Warnings(names []string) []answer.Warning {
	warning, lowest := answer.Warning{Code: answer.NegativeBranches}, 0.0
	for at, node := range t.Nodes {
		if node.FittedLength == 0 {
			continue
		}
		warning.Count++
		lowest = min(lowest, node.FittedLength)
		if warning.Count <= answer.MaxNamedItems {
			for t.Nodes[at].Item < 0 {
				at++
			}
			warning.Items = append(warning.Items, names[t.Nodes[at].Item])
		}
	}
	if warning.Count == 0 {
		return nil
	}
	warning.Message = fmt.Sprintf("%d of the %d branches came out negative, down to %.2g, and were set to 0, since no "+
		"tree fits the distances there; the first lies above %q, and each node in JSON has its fitted_length",
		warning.Count, len(t.Nodes)-1, lowest, warning.Items[0])
	return []answer.Warning{warning}
}
