package export

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/tree"
	"github.com/ncdserver/ncdserver/internal/render/export/svg"
)

// shapeOf numbers the leaves in the order of the nodes, and returns their names.
func shapeOf(t *tree.Result) (shape tree.Tree, names []string) {
	shape = tree.Tree{Rooted: t.Rooted, Nodes: make([]tree.Node, len(t.Nodes))}
	for i, node := range t.Nodes {
		shape.Nodes[i] = (tree.Node{Parent: node.Parent, Length: node.Length, Item: -1})
		if node.Name != "" {
			shape.Nodes[i].Item, names = len(names), append(names, node.Name)
		}
	}
	return shape, names
}

// TreeNewick writes the tree on one line.
func TreeNewick(w io.Writer, t *tree.Result) error {
	shape, names := shapeOf(t)
	_, err := fmt.Fprintln(w, shape.Newick(InQuotes.Of(names)))
	return err
}

// TreeNexus writes the taxa, and the tree with numbers for them: many readers stumble on quoted names inside a tree.
func TreeNexus(w io.Writer, t *tree.Result) error {
	shape, names := shapeOf(t)
	head, pairs := nexusTaxa(names)
	numbers, rooting := make([]string, len(names)), "U"
	for i := range names {
		numbers[i] = strconv.Itoa(i + 1)
		pairs[i] = numbers[i] + " " + pairs[i]
	}
	if t.Rooted {
		rooting = "R"
	}
	_, err := fmt.Fprintf(w, "%sBEGIN TREES;\n  TRANSLATE\n    %s\n  ;\n  TREE %s = [&%s] %s\nEND;\n",
		head, strings.Join(pairs, ",\n    "), t.Method, rooting, shape.Newick(numbers))
	return err
}

// TreeDOT writes a graph for Graphviz. An edge's length is its branch's, and has no bearing on the layout.
func TreeDOT(w io.Writer, t *tree.Result) error {
	shape, names := shapeOf(t)
	names = InQuotes.Of(names)
	// Graphviz reads backslashes and HTML's entities in a label.
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `&`, `&amp;`)
	labels := make([]string, len(t.Nodes))
	for i, node := range t.Nodes {
		labels[i] = node.Label
	}
	colors := svg.NewPalette(labels)
	const head = "graph tree {\n  rankdir=LR;\n  overlap=false;\n" +
		"  node [shape=plain, fontname=Helvetica];\n  edge [color=gray40];\n"
	return stream(w, head, len(t.Nodes), func(text []byte, i int) []byte {
		node := shape.Nodes[i]
		if node.Item < 0 {
			text = fmt.Appendf(text, "  n%d [shape=point];\n", i)
		} else {
			text = fmt.Appendf(text, "  n%d [label=\"%s\", fontcolor=\"%s\"];\n", i, escape.Replace(names[node.Item]),
				colors.Of(t.Nodes[i].Label))
		}
		if i > 0 {
			text = fmt.Appendf(text, "  n%d -- n%d [length=%.8f];\n", node.Parent, i, node.Length)
		}
		return text
	}, "}\n")
}
