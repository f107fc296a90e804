package tree

// Midpoint asks for RootedAtMidpoint, where an outgroup could be named.
const Midpoint = "midpoint"

// RootedAtMidpoint returns the tree with its root halfway along the longest path between two leaves.
func (t Tree) RootedAtMidpoint() Tree {
	// heights has the longest way down from each node, and deepest the child that it goes through.
	heights, deepest := make([]float64, len(t.Nodes)), make([]int, len(t.Nodes))
	longest, top := -1.0, 0
	for at := len(t.Nodes) - 1; at > 0; at-- {
		parent, way := t.Nodes[at].Parent, heights[at]+t.Nodes[at].Length
		if deepest[parent] != 0 && heights[parent]+way >= longest {
			longest, top = heights[parent]+way, parent
		}
		if deepest[parent] == 0 || way >= heights[parent] {
			heights[parent], deepest[parent] = way, at
		}
	}
	at := deepest[top]
	for heights[at] > longest/2 {
		at = deepest[at]
	}
	return t.rootedAbove(at, min(longest/2-heights[at], t.Nodes[at].Length))
}

// RootedByOutgroup returns the tree with its root on the branch that parts the outgroup from the other items. It
// returns false where no branch does. outgroup says of each item whether it belongs.
func (t Tree) RootedByOutgroup(outgroup []bool) (Tree, bool) {
	// Under each node: how many leaves belong, and how many do not.
	type leafCounts struct{ members, others int }
	under := make([]leafCounts, len(t.Nodes))
	for at := len(t.Nodes) - 1; at > 0; at-- {
		node := t.Nodes[at]
		if node.Item >= 0 && outgroup[node.Item] {
			under[at].members = 1
		} else if node.Item >= 0 {
			under[at].others = 1
		}
		under[node.Parent].members += under[at].members
		under[node.Parent].others += under[at].others
	}
	for at := 1; at < len(t.Nodes); at++ {
		if under[at] != (leafCounts{members: under[0].members}) && under[at] != (leafCounts{others: under[0].others}) {
			continue
		}
		if t.Rooted && t.Nodes[at].Parent == 0 {
			return t, true
		}
		return t.rootedAbove(at, t.Nodes[at].Length/2), true
	}
	return t, false
}

// rootedAbove puts the root on the branch above a node, at a distance from the node.
func (t Tree) rootedAbove(node int, distance float64) Tree {
	children := t.Children()
	var grow func(at, from int) *clade
	grow = func(at, from int) *clade {
		branch := t.Nodes[max(at, from)] // a branch is kept with its lower end, which comes later
		grown := &clade{item: t.Nodes[at].Item, length: branch.Length, fitted: branch.FittedLength}
		for _, next := range append(children[at], t.Nodes[at].Parent) {
			if next != from && next >= 0 {
				grown.children = append(grown.children, grow(next, at))
			}
		}
		if len(grown.children) == 1 { // the old root, whose two branches become one
			grown.children[0].length += grown.length
			return grown.children[0]
		}
		return grown
	}
	parent := t.Nodes[node].Parent
	below, above := grow(node, parent), grow(parent, node)
	below.length, above.length = distance, above.length-distance
	above.fitted = 0 // the branch is told of once
	return fork(below, above).tree(true)
}
