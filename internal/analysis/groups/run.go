package groups

import (
	"cmp"
	"context"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/sketch"
)

// minKeptEdges of a run of steps are kept in any case.
const minKeptEdges = 1 << 10

// Found is what a run of steps puts out.
type Found struct {
	Edges []Edge
	// Dropped counts the edges that were found and not kept. None of them joins what the others leave apart.
	Dropped  int64
	Measured int64
	// Faint counts the edges that the index only just found.
	Faint int64
	// Crowded are the items that had more near-copies than were measured.
	Crowded []int32
	Selves  []Self
}

// Self is an item's C(x), and its distance from itself.
type Self struct {
	Item      int32
	Size, NCD float64
}

// Run does the steps from one up to another.
func (j *Join) Run(ctx context.Context, from, to int) (Found, error) {
	found, err := j.runProbes(ctx, min(from, len(j.probes)), min(to, len(j.probes)))
	if err != nil {
		return Found{}, err
	}
	for step := max(from, len(j.probes)); step < to; step++ {
		self, err := j.verifier().Assess(ctx, j.assessed[step-len(j.probes)])
		if err != nil {
			return Found{}, err
		}
		found.Selves = append(found.Selves, self)
	}
	return found, nil
}

func (j *Join) verifier() *Verifier {
	return &Verifier{Measure: j.Measure, Threshold: j.Threshold, Analyze: j.Analyze}
}

func (j *Join) runProbes(ctx context.Context, from, to int) (Found, error) {
	verifier := j.verifier()
	var prober *sketch.Prober
	if j.finder != nil {
		prober, verifier.Patience = j.finder.index.Prober(j.finder.query), Patience(len(j.probes), j.pairWork())
	}
	var found Found
	var planned int64
	for step := from; step < to; step++ {
		if j.partners[step] == 0 {
			continue
		}
		partners, faint, complete := j.partnersOf(prober, step)
		edges, promising, err := verifier.Verify(ctx, found.Edges, j.probes[step], partners)
		if err != nil {
			return Found{}, err
		}
		for _, edge := range edges[len(found.Edges):] {
			if faint[edge.X] || faint[edge.Y] {
				found.Faint++
			}
		}
		found.Edges = edges
		if promising && !complete {
			found.Crowded = append(found.Crowded, j.probes[step])
		}
		planned += int64(len(partners))
	}
	if prober != nil {
		prober.Close()
	}
	found.Measured = verifier.Measured
	found.keepClosest(max(int(j.keptShare*float64(planned)), minKeptEdges))
	return found, nil
}

// partnersOf returns the items that a probe is measured against, those of them that are faint candidates, and whether
// they are all that might be close.
func (j *Join) partnersOf(prober *sketch.Prober, step int) (partners []int32, faint map[int32]bool, complete bool) {
	if j.finder == nil {
		return j.allPartners(step), nil, true
	}
	list := j.finder.candidates(prober, step)
	partners, faint = make([]int32, j.partners[step]), map[int32]bool{}
	for i := range partners {
		partners[i] = j.finder.indexed[list.candidates[i].Item]
		if list.candidates[i].Faint {
			faint[partners[i]] = true
		}
	}
	return partners, faint, list.complete && len(partners) == len(list.candidates)
}

// keepClosest drops the edges past the closest few, except those that join something new (Kruskal, 1956).
func (f *Found) keepClosest(few int) {
	if len(f.Edges) <= few {
		return
	}
	slices.SortFunc(f.Edges, ClosestFirst)
	kept, joined := f.Edges[:0], forest{}
	for i, edge := range f.Edges {
		if joined.join(edge.X, edge.Y) || i < few {
			kept = append(kept, edge)
		}
	}
	f.Edges, f.Dropped = kept, int64(len(f.Edges)-len(kept))
}

// ClosestFirst orders edges by distance and, where that is equal, by their items.
func ClosestFirst(a, b Edge) int {
	switch {
	case a.NCD != b.NCD:
		return cmp.Compare(a.NCD, b.NCD)
	case a.X != b.X:
		return cmp.Compare(a.X, b.X)
	}
	return cmp.Compare(a.Y, b.Y)
}

// Numbers returns f in the form in which jobs store a tile's output.
func (f *Found) Numbers() []float64 {
	numbers := make([]float64, 0, 5+3*len(f.Edges)+3*len(f.Selves)+len(f.Crowded))
	numbers = append(numbers, float64(f.Dropped), float64(f.Measured), float64(f.Faint))
	numbers = append(numbers, float64(len(f.Edges)), float64(len(f.Selves)))
	for _, edge := range f.Edges {
		numbers = append(numbers, float64(edge.X), float64(edge.Y), edge.NCD)
	}
	for _, self := range f.Selves {
		numbers = append(numbers, float64(self.Item), self.Size, self.NCD)
	}
	for _, item := range f.Crowded {
		numbers = append(numbers, float64(item))
	}
	return numbers
}

// Add adds what another run found, in the form of Numbers.
func (f *Found) Add(numbers []float64) {
	f.Dropped += int64(numbers[0])
	f.Measured += int64(numbers[1])
	f.Faint += int64(numbers[2])
	edges, selves, rest := 3*int(numbers[3]), 3*int(numbers[4]), numbers[5:]
	for edge := range slices.Chunk(rest[:edges], 3) {
		f.Edges = append(f.Edges, Edge{int32(edge[0]), int32(edge[1]), edge[2]})
	}
	for self := range slices.Chunk(rest[edges:][:selves], 3) {
		f.Selves = append(f.Selves, Self{int32(self[0]), self[1], self[2]})
	}
	for _, item := range rest[edges+selves:] {
		f.Crowded = append(f.Crowded, int32(item))
	}
}
