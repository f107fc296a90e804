package tree

import (
	"math/rand/v2"
	"slices"
)

// topology is an unrooted binary tree of three or more items, as each node's neighbours. Leaves come first, by item,
// and have one neighbour.
type topology [][3]int

func (t topology) items() int { return len(t)/2 + 1 }

func topologyOf(tree Tree) topology {
	children, items := tree.Children(), 0
	for _, node := range tree.Nodes {
		items = max(items, node.Item+1)
	}
	t := make(topology, items, 2*items-2)
	// add returns the node for a subtree, whose last neighbour is left for its parent.
	var add func(at int) int
	link := func(a, side, b int) {
		t[a][side], t[b][2] = b, a
		if b < items {
			t[b] = [3]int{a, a, a}
		}
	}
	add = func(at int) int {
		if item := tree.Nodes[at].Item; item >= 0 {
			return item
		}
		node := len(t)
		t = append(t, [3]int{})
		for side, child := range children[at] {
			link(node, side, add(child))
		}
		return node
	}
	if top := children[0]; len(top) == 2 { // a root is no node of an unrooted tree
		a, b := add(top[0]), add(top[1])
		link(a, 2, b)
		link(b, 2, a)
	} else {
		add(0)
	}
	return t
}

// beyond returns a fork's neighbours other than from.
func (t topology) beyond(node, from int) (int, int) {
	switch next := &t[node]; from {
	case next[0]:
		return next[1], next[2]
	case next[1]:
		return next[0], next[2]
	default:
		return next[0], next[1]
	}
}

func (t topology) relink(node, from, to int) {
	for side, neighbor := range t[node] {
		if neighbor == from {
			t[node][side] = to
		}
	}
}

// regraft cuts off a random subtree, and grafts it on a branch that is mostly near.
func (t topology) regraft(random *rand.Rand) {
	items := t.items()
	var joint, subtree, from, to int
	for to < items {
		joint = items + random.IntN(items-2)
		side, turn := random.IntN(3), 1+random.IntN(2)
		subtree, from, to = t[joint][side], t[joint][(side+turn)%3], t[joint][(side+2*turn)%3]
	}
	t.relink(from, joint, to)
	t.relink(to, joint, from)
	for onward := true; onward && to >= items; onward = random.IntN(3) > 0 {
		next, other := t.beyond(to, from)
		if random.IntN(2) == 0 {
			next = other
		}
		from, to = to, next
	}
	t.relink(from, to, joint)
	t.relink(to, from, joint)
	t[joint] = [3]int{subtree, from, to}
}

func (t topology) leavesBeyond(node, from int) []int {
	if node < t.items() {
		return []int{node}
	}
	a, b := t.beyond(node, from)
	return slices.Concat(t.leavesBeyond(a, node), t.leavesBeyond(b, node))
}

// fitted returns the tree with the branch lengths that fit d best by least squares, in the closed form of Vach (1989).
func (t topology) fitted(d [][]float64) Tree {
	items := t.items()
	mean := func(these, those []int) (sum float64) {
		for _, i := range these {
			for _, j := range those {
				sum += d[i][j]
			}
		}
		return sum / float64(len(these)*len(those))
	}
	sides := func(node, from int) ([]int, []int) {
		if node < items {
			return []int{node}, []int{node}
		}
		a, b := t.beyond(node, from)
		return t.leavesBeyond(a, node), t.leavesBeyond(b, node)
	}
	var grow func(node, from int) *clade
	grow = func(node, from int) *clade {
		grown := &clade{item: node}
		if node >= items {
			left, right := t.beyond(node, from)
			grown = fork(grow(left, node), grow(right, node))
		}
		a, b := sides(node, from)
		c, e := sides(from, node)
		weight := float64(len(a)*len(e)+len(b)*len(c)) / float64((len(a)+len(b))*(len(c)+len(e)))
		across := float64(weight*(mean(a, c)+mean(b, e))) + float64((1-weight)*(mean(a, e)+mean(b, c)))
		grown.length = (across - mean(a, b) - mean(c, e)) / 2
		return grown
	}
	root := t.center()
	return fork(grow(t[root][0], root), grow(t[root][1], root), grow(t[root][2], root)).tree(false)
}

// center returns a fork that has at most half of the leaves on each side, which makes for a balanced drawing.
func (t topology) center() int {
	for node := t.items(); ; node++ {
		hasMost := func(next int) bool { return 2*len(t.leavesBeyond(next, node)) > t.items() }
		if !slices.ContainsFunc(t[node][:], hasMost) {
			return node
		}
	}
}
