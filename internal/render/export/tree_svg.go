package export

import (
	"fmt"
	"io"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/tree"
	"github.com/ncdserver/ncdserver/internal/render/export/svg"
)

const (
	leafHeight = 17
	treeWidth  = 480
	nameGap    = 8
	treeFooter = 46
)

// phylogram places a tree's nodes: across by their distance from the root, and down by row.
type phylogram struct {
	tree.Tree
	children   [][]int
	depth, row []float64
	// leaves are nodes, from the top down. Each node's own are leaves[first:last+1].
	leaves      []int
	first, last []int
}

// newPhylogram puts smaller clades first, which makes a tree easier to follow.
func newPhylogram(shape tree.Tree) *phylogram {
	n := len(shape.Nodes)
	p := &phylogram{
		Tree: shape, children: shape.Children(),
		depth: make([]float64, n), row: make([]float64, n), first: make([]int, n), last: make([]int, n),
	}
	descendants := make([]int, n)
	for i := n - 1; i > 0; i-- {
		descendants[shape.Nodes[i].Parent] += descendants[i] + 1
	}
	var place func(at int)
	place = func(at int) {
		children := p.children[at]
		slices.SortStableFunc(children, func(a, b int) int { return descendants[a] - descendants[b] })
		p.first[at] = len(p.leaves)
		for _, child := range children {
			p.depth[child] = p.depth[at] + shape.Nodes[child].Length
			place(child)
		}
		if len(children) == 0 {
			p.row[at], p.leaves = float64(len(p.leaves)), append(p.leaves, at)
		} else {
			p.row[at] = (p.row[children[0]] + p.row[children[len(children)-1]]) / 2
		}
		p.last[at] = len(p.leaves) - 1
	}
	place(0)
	return p
}

// dropLengths makes a cladogram: all leaves in line, and each fork a step before its nearest child.
func (p *phylogram) dropLengths() {
	heights := make([]float64, len(p.Nodes))
	for at := len(p.Nodes) - 1; at > 0; at-- {
		parent := p.Nodes[at].Parent
		heights[parent] = max(heights[parent], heights[at]+1)
	}
	for at, height := range heights {
		p.depth[at] = heights[0] - height
	}
}

// TreeSVG draws branches to scale, but for the quartet method, which seeks only a shape. Leaves, and clades of one
// label, have that label's colour.
func TreeSVG(w io.Writer, t *tree.Result) error {
	shape, names := shapeOf(t)
	p, names := newPhylogram(shape), InDrawing.Of(names)
	labels := make([]string, len(p.leaves))
	for row, leaf := range p.leaves {
		labels[row] = t.Nodes[leaf].Label
	}
	groups, caption := newBrackets(labels), treeCaption(t, len(names))
	toScale := drawnToScale(t)
	if !toScale {
		p.dropLengths()
	}
	deepest := slices.Max(p.depth)
	if deepest < 1e-9 {
		deepest = 1 // all items are equal, and have branches of no length at any scale
	}
	namesEnd, rowsEnd := treeWidth+nameGap+svg.Width(names...), float64(len(names))*leafHeight
	width := 2*margin + max(namesEnd+groups.width(), svg.Width(caption...))
	height := 2*margin + rowsEnd + treeFooter + float64(len(caption)-1)*leafHeight
	return svg.Paper(w, width, height, caption[0], func(c svg.Canvas) {
		c.At(margin, margin, func() {
			p.drawBranches(c, treeWidth/deepest, groups)
			for at, node := range t.Nodes {
				if toScale && wasNegative(node) {
					c.Dot(p.depth[at]*treeWidth/deepest, (p.row[at]+0.5)*leafHeight, 3, svg.Fill("#fff")+" "+svg.Rule)
				}
			}
			for row, leaf := range p.leaves {
				name := names[shape.Nodes[leaf].Item]
				c.Text(treeWidth+nameGap, (float64(row)+0.5)*leafHeight, name, svg.Fill(groups.color(row)))
			}
			groups.draw(c, namesEnd, leafHeight)
			if step, y := svg.RoundStep(deepest/10), rowsEnd+16; toScale {
				end := step / deepest * treeWidth
				c.Line(svg.Rule, 0, y-3, 0, y+3, 0, y, end, y, end, y-3, end, y+3)
				c.Text(end+nameGap, y, svg.TickText(step))
			} else {
				c.Text(0, y, "Branches are not to scale.", svg.Quiet)
			}
			for i, line := range caption {
				c.Text(0, rowsEnd+treeFooter-6+float64(i)*leafHeight, line, svg.Quiet)
			}
		})
	})
}

func (p *phylogram) drawBranches(c svg.Canvas, scale float64, groups brackets) {
	// runs numbers the runs of one label, so that a clade has one label where its first and last leaf share a run.
	runs := make([]int, len(p.leaves))
	for row := 1; row < len(runs); row++ {
		runs[row] = runs[row-1]
		if groups.labels[row] != groups.labels[row-1] {
			runs[row]++
		}
	}
	stroke := func(at int) string {
		if runs[p.first[at]] != runs[p.last[at]] {
			return svg.Stroke(svg.Ink)
		}
		return svg.Stroke(groups.color(p.first[at]))
	}
	y := func(at int) float64 { return (p.row[at] + 0.5) * leafHeight }
	c.Group(svg.Rule+` stroke-opacity="0.3" stroke-dasharray="1 3"`, func() {
		for _, leaf := range p.leaves {
			c.Line("", p.depth[leaf]*scale, y(leaf), treeWidth, y(leaf))
		}
	})
	c.Group(`stroke-width="1.4" stroke-linecap="square"`, func() {
		for at, children := range slices.Backward(p.children) {
			x := p.depth[at] * scale
			if at > 0 {
				c.Line(stroke(at), p.depth[p.Nodes[at].Parent]*scale, y(at), x, y(at))
			}
			if len(children) > 0 {
				c.Line(stroke(at), x, y(children[0]), x, y(children[len(children)-1]))
			}
		}
	})
}

// treeCaption returns lines, of which the first says what the tree is.
func treeCaption(t *tree.Result, items int) []string {
	method := map[string]string{"nj": "Neighbour-joining", "upgma": "UPGMA", "quartet": "Quartet"}[t.Method]
	title := fmt.Sprintf("%s tree of %d items", method, items)
	switch {
	case t.Root == tree.Midpoint:
		title += ", rooted at its midpoint"
	case t.Root != "":
		title += ", rooted by the outgroup " + Drawn(t.Root)
	case !t.Rooted:
		title += ", unrooted"
	}
	if t.Codec != "" {
		title += ". NCD under " + t.Codec
	}
	if t.Score != nil {
		title += fmt.Sprintf(". S(T) = %.4f", *t.Score)
	}
	lines := []string{title + "." + caution(t.Warnings, t.Reliable)}
	if t.Score != nil {
		lines = append(lines, tree.ScoreMeaning)
	}
	if slices.ContainsFunc(t.Nodes, wasNegative) && drawnToScale(t) {
		lines = append(lines, "A ring marks a branch that came out negative, and is drawn with length 0.")
	}
	return lines
}

func wasNegative(node tree.NamedNode) bool { return node.FittedLength < 0 }

func drawnToScale(t *tree.Result) bool { return t.Method != "quartet" }

// caution returns a sentence for the caption of an unreliable result, since a drawing travels without its headers.
func caution(warnings []answer.Warning, reliable bool) string {
	first := slices.IndexFunc(warnings, answer.Warning.SpoilsResult)
	if reliable || first < 0 {
		return ""
	}
	return fmt.Sprintf(" Unreliable: %s.", warnings[first].Code)
}
