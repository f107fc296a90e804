package render

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/tree"
	"github.com/ncdserver/ncdserver/internal/render/export"
	"github.com/ncdserver/ncdserver/internal/render/terminal"
)

var treeFormats = []Format{
	asJSON,
	spelled("newick", export.TreeNewick, export.InQuotes, leafNames),
	spelled("dot", export.TreeDOT, export.InQuotes, leafNames),
	spelled("nexus", export.TreeNexus, export.InNexus, leafNames),
	spelled("svg", export.TreeSVG, export.InDrawing, leafNames),
	asText(describeTree),
}

func leafNames(r *tree.Result) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, node := range r.Nodes {
			if node.Name != "" && !yield(node.Name) {
				return
			}
		}
	}
}

func describeTree(w io.Writer, r *tree.Result) {
	children := make([][]int, len(r.Nodes))
	for i, node := range r.Nodes[1:] {
		children[node.Parent] = append(children[node.Parent], i+1)
	}
	// A fork shares its line with its first child, so each line is one leaf.
	var draw func(node int, first, rest string)
	draw = func(node int, first, rest string) {
		if leaf := r.Nodes[node]; len(children[node]) == 0 {
			fmt.Fprintln(w, first, terminal.Plain(strings.TrimSuffix(leaf.Name+" ["+leaf.Label+"]", " []")))
		}
		for i, child := range children[node] {
			switch i {
			case 0:
				draw(child, first+"┬─", rest+"│ ")
			case len(children[node]) - 1:
				draw(child, rest+"└─", rest+"  ")
			default:
				draw(child, rest+"├─", rest+"│ ")
			}
		}
	}
	draw(0, "", "")
	if r.Score != nil {
		fmt.Fprintln(w, "\nS(T)", terminal.FourPlaces(*r.Score))
		fmt.Fprintln(w, tree.ScoreMeaning)
	}
}
