// Package tree makes trees of distance matrices.
//
// A matrix here is symmetric, has a zero diagonal and at least two rows, and is never changed. Products are wrapped in
// float64(), which forbids fusing them with a sum, so that every machine makes the same tree.
package tree

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Node is a leaf or a fork.
type Node struct {
	// Parent comes before the node, and is -1 for the root.
	Parent int
	// Length is never negative.
	Length float64
	// FittedLength is the negative length that the method found, where Length was set to 0 instead. It is otherwise 0.
	FittedLength float64
	// Item is the leaf's row in the matrix, and -1 for a fork.
	Item int
}

// Tree lists its nodes depth first, so that the leaves are in the order in which they are drawn.
type Tree struct {
	Nodes []Node
	// Rooted is false where the root is only a place to start from. It then has three children, if there are three
	// items.
	Rooted bool
}

// Work estimates the time of a method on one core, with scoring.
func Work(method string, items, steps int) time.Duration {
	n := time.Duration(items)
	work := 100 * n * n
	if method == "quartet" {
		work += time.Duration(steps) * (n*n/2 + 20*n)
	}
	if items <= MaxScoredItems {
		work += n * n * n * n / 12
	}
	return work
}

// clade is a subtree under construction.
type clade struct {
	item   int
	length float64
	// fitted is the FittedLength of a branch that has already been set to 0.
	fitted   float64
	children []*clade
}

func leaves(n int) []*clade {
	clades := make([]*clade, n)
	for i := range clades {
		clades[i] = &clade{item: i}
	}
	return clades
}

func fork(children ...*clade) *clade { return &clade{item: -1, children: children} }

// A branch that is negative by less than roundingLength is so only by rounding.
const roundingLength = 1e-9

func (root *clade) tree(rooted bool) Tree {
	t := Tree{Rooted: rooted}
	var add func(c *clade, parent int)
	add = func(c *clade, parent int) {
		at := len(t.Nodes)
		node := Node{Parent: parent, Length: max(c.length, 0), FittedLength: c.fitted, Item: c.item}
		if c.length < -roundingLength {
			node.FittedLength = c.length
		}
		t.Nodes = append(t.Nodes, node)
		for _, child := range c.children {
			add(child, at)
		}
	}
	add(root, -1)
	return t
}

// workingCopy returns a copy of d in which no row is nearest to itself.
func workingCopy(d [][]float64) [][]float64 {
	rows := make([][]float64, len(d))
	for i := range rows {
		rows[i] = slices.Clone(d[i])
		rows[i][i] = math.Inf(1)
	}
	return rows
}

// NegativeBranches counts the branches that were set to 0.
func (t Tree) NegativeBranches() (count int) {
	for _, node := range t.Nodes {
		if node.FittedLength < 0 {
			count++
		}
	}
	return count
}

// Children lists each node's children.
func (t Tree) Children() [][]int {
	children := make([][]int, len(t.Nodes))
	for i, node := range t.Nodes[1:] {
		children[node.Parent] = append(children[node.Parent], i+1)
	}
	return children
}

// Newick writes the tree with a name for each item.
func (t Tree) Newick(names []string) string {
	var text []byte
	children := t.Children()
	var write func(at int)
	write = func(at int) {
		node, separator := t.Nodes[at], byte('(')
		for _, child := range children[at] {
			text, separator = append(text, separator), ','
			write(child)
		}
		if node.Item >= 0 {
			text = append(text, Quoted(names[node.Item])...)
		} else {
			text = append(text, ')')
		}
		if at > 0 {
			text = strconv.AppendFloat(append(text, ':'), node.Length, 'f', 8, 64)
		}
	}
	write(0)
	return string(text) + ";"
}

// Quoted returns a name as Newick spells it, in quotes only where it needs them: R's ape keeps them in the name. An
// underscore goes bare, as other programs write it, though a strict reader makes a space of it.
func Quoted(name string) string {
	needsQuotes := func(c rune) bool {
		return unicode.IsSpace(c) || unicode.IsControl(c) || strings.ContainsRune(`()[]{}:;,='"\`, c)
	}
	if name != "" && !strings.ContainsFunc(name, needsQuotes) {
		return name
	}
	return "'" + strings.ReplaceAll(name, "'", "''") + "'"
}
