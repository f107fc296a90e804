package tree

import (
	"context"
	"math"
)

// NeighborJoining is the method of Saitou and Nei (1987): it joins the pair with the least d(i,j) − u(i) − u(j), where
// u is a row's sum over m − 2. A negative branch length becomes 0.
//
// Each row keeps a floor on its least d(i,j) − u(j), which a join lowers by no more than any u rose. Only rows whose
// floor could still win are scanned, which is O(n³) at worst and near O(n²) in practice.
func NeighborJoining(ctx context.Context, distances [][]float64) (Tree, error) {
	n := len(distances)
	j := &joiner{
		d: workingCopy(distances), clades: leaves(n),
		sums: make([]float64, n), u: make([]float64, n), floors: make([]float64, n),
	}
	if n == 2 {
		j.clades[0].length, j.clades[1].length = distances[0][1]/2, distances[0][1]/2
		return fork(j.clades...).tree(false), nil
	}
	for i, row := range distances {
		for _, distance := range row {
			j.sums[i] += distance
		}
		j.u[i], j.floors[i] = j.sums[i]/float64(n-2), math.Inf(-1)
	}
	for len(j.clades) > 3 {
		if err := ctx.Err(); err != nil {
			return Tree{}, err
		}
		j.join(j.neighbors())
	}
	for a, c := range j.clades {
		b, other := (a+1)%3, (a+2)%3
		c.length = (j.d[a][b] + j.d[a][other] - j.d[b][other]) / 2
	}
	return fork(j.clades...).tree(false), nil
}

// A row that could win by less than roundingShare is taken for a tie. Otherwise rounding would have every row of equal
// distances scanned for every join.
const roundingShare = 1e-12

// joiner keeps the m clades that are left in its first m places.
type joiner struct {
	clades          []*clade
	d               [][]float64
	sums, u, floors []float64
}

func (j *joiner) neighbors() (a, b int) {
	u, best := j.u[:len(j.clades)], math.Inf(1)
	scan := func(i int) {
		least, at := math.Inf(1), 0
		for k, distance := range j.d[i][:len(u)] {
			if value := distance - u[k]; value < least {
				least, at = value, k
			}
		}
		j.floors[i] = least
		if least-u[i] < best {
			best, a, b = least-u[i], min(i, at), max(i, at)
		}
	}
	likeliest := 0
	for i := range u {
		if j.floors[i]-u[i] < j.floors[likeliest]-u[likeliest] {
			likeliest = i
		}
	}
	scan(likeliest)
	for i := range u {
		if j.floors[i]-u[i] < best-float64(roundingShare*math.Abs(best)) {
			scan(i)
		}
	}
	return a, b
}

// join puts the parent of a and b in a's place, and the last clade in b's.
func (j *joiner) join(a, b int) {
	d, last := j.d, len(j.clades)-1
	between := d[a][b]
	j.clades[a].length = (between + j.u[a] - j.u[b]) / 2
	j.clades[b].length = between - j.clades[a].length
	j.clades[a], j.sums[a] = fork(j.clades[a], j.clades[b]), 0

	rise := math.Inf(-1)
	for k := range j.clades {
		if k != a && k != b {
			joined := float64((d[a][k] + d[b][k] - between) / 2)
			j.sums[k] += joined - d[a][k] - d[b][k]
			j.sums[a] += joined
			d[a][k] = joined
			u := j.sums[k] / float64(last-2)
			rise, j.u[k] = max(rise, u-j.u[k]), u
		}
	}
	j.u[a], j.floors[a] = j.sums[a]/float64(last-2), math.Inf(-1)

	j.clades[b], d[b], j.sums[b], j.u[b], j.floors[b] = j.clades[last], d[last], j.sums[last], j.u[last], j.floors[last]
	j.clades = j.clades[:last]
	d[a][b] = d[a][last]
	for k, row := range d[:last] {
		row[b], row[a] = row[last], d[a][k]
		j.floors[k] = min(j.floors[k]-rise, row[a]-j.u[a])
	}
}
