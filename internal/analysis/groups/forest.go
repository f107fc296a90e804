package groups

// forest is a disjoint-set forest of items. It has each item's parent, and nothing for a root. The root of a set is
// its lowest item.
type forest map[int32]int32

func (f forest) root(item int32) int32 {
	for {
		parent, found := f[item]
		if !found {
			return item
		}
		// Halving the path keeps the trees shallow.
		if grandparent, found := f[parent]; found {
			f[item], parent = grandparent, grandparent
		}
		item = parent
	}
}

// join merges the sets of two items, and reports whether they were apart.
func (f forest) join(a, b int32) bool {
	a, b = f.root(a), f.root(b)
	if a != b {
		f[max(a, b)] = min(a, b)
	}
	return a != b
}
