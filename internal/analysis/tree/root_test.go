package tree

import (
	"math"
	"slices"
	"testing"
)

// sides returns, for each of the root's children, its items and the depth of its deepest leaf.
func sides(t Tree) (items [][]int, depths []float64) {
	depth := make([]float64, len(t.Nodes))
	for at := 1; at < len(t.Nodes); at++ {
		node := t.Nodes[at]
		if node.Parent == 0 {
			items, depths = append(items, nil), append(depths, 0)
		}
		depth[at] = depth[node.Parent] + node.Length
		if side := len(items) - 1; node.Item >= 0 {
			items[side], depths[side] = append(items[side], node.Item), max(depths[side], depth[at])
		}
	}
	return items, depths
}

func checkSameTree(t *testing.T, before, after Tree) {
	t.Helper()
	want, got := slices.Concat(paths(before, length)...), slices.Concat(paths(after, length)...)
	if !slices.EqualFunc(want, got, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Fatalf("rooting changed the paths of %v: %v", before, after)
	}
	for _, children := range after.Children() {
		if !after.Rooted || len(children) != 0 && len(children) != 2 {
			t.Fatalf("%v is not a rooted binary tree", after)
		}
	}
	if before.NegativeBranches() != after.NegativeBranches() {
		t.Fatalf("%d negative branches became %d", before.NegativeBranches(), after.NegativeBranches())
	}
}

func TestRootingMovesOnlyTheRoot(t *testing.T) {
	for n := 2; n < 14; n++ {
		for method := range methods {
			for _, d := range [][][]float64{randomSquare(n, n), square(n, func(int, int) float64 { return 0 })} {
				grown := grow(t, method, d)
				rooted := grown.RootedAtMidpoint()
				checkSameTree(t, grown, rooted)
				if _, depths := sides(rooted); math.Abs(depths[0]-depths[1]) > 1e-9 {
					t.Errorf("%s of %d: the sides of the midpoint are %v deep", method, n, depths)
				}
				for item := range n {
					outgroup := make([]bool, n)
					outgroup[item] = true
					rooted, ok := grown.RootedByOutgroup(outgroup)
					checkSameTree(t, grown, rooted)
					items, _ := sides(rooted)
					if !ok || !slices.Equal(items[0], []int{item}) && !slices.Equal(items[1], []int{item}) {
						t.Errorf("%s of %d: the outgroup %d gives the sides %v", method, n, item, items)
					}
				}
			}
		}
	}
}

func TestAnOutgroupOfSeveralMustBeAClade(t *testing.T) {
	grown := grow(t, "nj", square(6, func(i, j int) float64 { return 0.2 + 0.1*float64(i/2-j/2) }))
	for _, outgroup := range [][]bool{
		{true, true, false, false, false, false}, {true, true, true, true, false, false},
	} {
		rooted, ok := grown.RootedByOutgroup(outgroup)
		checkSameTree(t, grown, rooted)
		if items, _ := sides(rooted); !ok || min(len(items[0]), len(items[1])) != 2 {
			t.Errorf("%v gives the sides %v", outgroup, items)
		}
	}
	if _, ok := grown.RootedByOutgroup([]bool{true, false, false, false, true, false}); ok {
		t.Error("two items from opposite ends were taken for a clade")
	}
}

func TestANegativeBranchIsSetTo0AndKeepsItsFit(t *testing.T) {
	// b lies nearer to a and c than a path between them allows.
	grown := grow(t, "nj", [][]float64{{0, 0.25, 1}, {0.25, 0, 0.25}, {1, 0.25, 0}})
	for _, tree := range []Tree{grown, grown.RootedAtMidpoint()} {
		b := tree.Nodes[slices.IndexFunc(tree.Nodes, func(node Node) bool { return node.Item == 1 })]
		if b.Length != 0 || b.FittedLength != -0.25 || tree.NegativeBranches() != 1 {
			t.Error(tree)
		}
	}
}
