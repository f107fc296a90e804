package tree

import (
	"context"
	"slices"
)

// UPGMA is average linkage. It follows chains of nearest neighbours until two are each other's, which takes O(n²).
func UPGMA(ctx context.Context, distances [][]float64) (Tree, error) {
	n := len(distances)
	d, clades := workingCopy(distances), leaves(n)
	sizes, heights := slices.Repeat([]float64{1}, n), make([]float64, n)
	active := make([]int, n)
	for i := range active {
		active[i] = i
	}
	var chain []int
	for len(active) > 1 {
		if err := ctx.Err(); err != nil {
			return Tree{}, err
		}
		if len(chain) == 0 {
			chain = append(chain, active[0])
		}
		// A tie goes to the link before, so that the chain cannot loop.
		tip, before := chain[len(chain)-1], chain[max(len(chain)-2, 0)]
		nearest := before
		for _, k := range active {
			if d[tip][k] < d[tip][nearest] {
				nearest = k
			}
		}
		if nearest != before {
			chain = append(chain, nearest)
			continue
		}

		a, b := min(tip, nearest), max(tip, nearest)
		height := max(d[a][b]/2, heights[a], heights[b])
		clades[a].length, clades[b].length = height-heights[a], height-heights[b]
		chain, active = chain[:len(chain)-2], slices.DeleteFunc(active, func(k int) bool { return k == b })
		for _, k := range active {
			if k != a {
				d[a][k] = (float64(sizes[a]*d[a][k]) + float64(sizes[b]*d[b][k])) / (sizes[a] + sizes[b])
				d[k][a] = d[a][k]
			}
		}
		clades[a], heights[a], sizes[a] = fork(clades[a], clades[b]), height, sizes[a]+sizes[b]
	}
	return clades[0].tree(true), nil
}
