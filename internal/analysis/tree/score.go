package tree

import (
	"context"
	"math"
)

// MaxScoredItems is the most items for which S(T) is found. Its bounds take all n⁴/24 quartets.
const MaxScoredItems = 256

// Score returns S(T) of Cilibrasi and Vitányi: 1 where the tree pairs every four items in their cheapest way, and 0
// where in their dearest. ok is false below 4 items and above MaxScoredItems.
func Score(ctx context.Context, distances [][]float64, t Tree) (score float64, ok bool, err error) {
	if len(distances) < 4 || len(distances) > MaxScoredItems {
		return 0, false, nil
	}
	costs := newCoster(distances)
	var best, worst int64
	for a, fromA := range costs.d {
		if err := ctx.Err(); err != nil {
			return 0, false, err
		}
		for b, fromB := range costs.d[:a] {
			for c, fromC := range costs.d[:b] {
				ab, ac, bc := fromA[b], fromA[c], fromB[c]
				for e, ce := range fromC[:c] {
					first, second, third := ab+ce, ac+fromB[e], bc+fromA[e]
					best, worst = best+min(first, second, third), worst+max(first, second, third)
				}
			}
		}
	}
	if worst == best {
		return 1, true, nil
	}
	return float64(worst-costs.of(topologyOf(t))) / float64(worst-best), true, nil
}

// coster sums d(a,b) + d(c,e) over all quartets ab|ce of a tree, in O(n²).
//
// The path from a to b passes a fork whose third side holds both c and e, and only one such. So each fork adds, for
// each of its sides, the pairs within that side times the distances between the other two. Distances are whole numbers
// here, so that sums are exact.
type coster struct {
	d       [][]int64
	rowSums []int64
	t       topology
	order   []int
	total   int64
}

func newCoster(distances [][]float64) *coster {
	// With MaxScoredItems, the dearest tree stays under 2⁶³.
	const scale = 1 << 33
	largest := math.SmallestNonzeroFloat64
	for _, row := range distances {
		for _, distance := range row {
			largest = max(largest, math.Abs(distance))
		}
	}
	c := &coster{d: make([][]int64, len(distances)), rowSums: make([]int64, len(distances))}
	for i, row := range distances {
		for _, distance := range row {
			whole := int64(math.Round(distance / largest * scale))
			c.d[i], c.rowSums[i] = append(c.d[i], whole), c.rowSums[i]+whole
		}
	}
	return c
}

func (c *coster) of(t topology) int64 {
	c.t, c.order, c.total = t, c.order[:0], 0
	c.visit(t[0][0], 0)
	return c.total
}

// visit appends a subtree's leaves to the order, and returns the sum of the distances from them to all the others.
func (c *coster) visit(node, from int) int64 {
	if node < len(c.d) {
		c.order = append(c.order, node)
		return c.rowSums[node]
	}
	a, b := c.t.beyond(node, from)
	start := len(c.order)
	fromA := c.visit(a, node)
	middle := len(c.order)
	fromB := c.visit(b, node)
	few, many := c.order[start:middle], c.order[middle:]
	pairs := func(n int) int64 { return int64(n * (n - 1) / 2) }
	withinA, withinB, outside := pairs(len(few)), pairs(len(many)), pairs(len(c.d)-len(few)-len(many))
	if len(few) > len(many) {
		few, many = many, few
	}
	var between int64
	for _, i := range few {
		row := c.d[i]
		for _, j := range many {
			between += row[j]
		}
	}
	c.total += outside*between + withinA*(fromB-between) + withinB*(fromA-between)
	return fromA + fromB - 2*between
}

// ScoreMeaning goes wherever people are shown a score, since they take it for a support value.
const ScoreMeaning = "S(T) is how well the whole tree fits the distances, from 0 to 1. " +
	"It is no measure of support for a branch."
