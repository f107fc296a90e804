// Package search finds the exact nearest neighbours of a query, and labels it by their vote.
//
// It first gets a cheap floor on each distance, and then finishes candidates from the lowest floor up, until no floor
// is left that could still win. So it skips work, but the result is that of the full scan.
package search

import (
	"cmp"
	"container/heap"
	"context"
	"math"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// A codec that takes caps gets the corpus in batches, which double in length.
const firstBatch, longestBatch = 8, 128

// Hit is an object of the corpus and its distance from a query.
type Hit struct {
	Index int
	NCD   float64
}

// Compare orders hits by distance and, where that is equal, as they stand in the corpus.
func Compare(a, b Hit) int { return cmp.Or(cmp.Compare(a.NCD, b.NCD), a.Index-b.Index) }

// Scanner searches one run of a corpus for one query after another.
type Scanner struct {
	measure     *distance.Measure
	corpus      []codec.Object
	alone       []float64
	corpusBytes int

	// The joint sizes with the present query, or floors on them.
	xy, yx           []float64
	xyExact, yxExact bool
	floors           lowestFirst
	// caps are the sizes of xy past which the objects of a batch cannot win.
	caps [longestBatch]float64
}

// NewScanner returns a scanner of corpus.
func NewScanner(m *distance.Measure, corpus []codec.Object) *Scanner {
	n := len(corpus)
	s := &Scanner{measure: m, corpus: corpus, alone: make([]float64, n), xy: make([]float64, n), yx: make([]float64, n)}
	for i, y := range corpus {
		s.alone[i] = y.Size()
		s.corpusBytes += len(y.Data())
	}
	return s
}

// Nearest returns the k objects nearest to x, in order, without the one at index skip.
func (s *Scanner) Nearest(ctx context.Context, x codec.Object, k, skip int) ([]Hit, error) {
	row, err := s.measure.Prime(ctx, x)
	if err != nil {
		return nil, err
	}
	hits, err := s.nearest(ctx, x, row, k, skip)
	row.Close()
	return hits, err
}

func (s *Scanner) nearest(ctx context.Context, x codec.Object, row codec.Row, k, skip int) (best []Hit, err error) {
	capped, ok := row.(codec.CappedRow)
	if !ok {
		if err := s.bound(ctx, x, row); err != nil {
			return nil, err
		}
		return s.finish(ctx, x, row, ranking{k: k, skip: skip}, 0, len(s.corpus))
	}
	// Each batch is capped by the best of those before it.
	s.xyExact, s.yxExact = true, !s.measure.Formula.NeedsBothOrders()
	for from, to := 0, 0; from < len(s.corpus) && err == nil; from = to {
		to = min(from+min(max(from, firstBatch), longestBatch), len(s.corpus))
		for i := from; i < to; i++ {
			s.caps[i-from], s.yx[i] = math.Inf(1), math.Inf(-1)
			if len(best) == k {
				s.caps[i-from] = s.measure.MaxXY(x.Size(), s.alone[i], best[k-1].NCD)
			}
		}
		if err = capped.JointUpTo(ctx, s.corpus[from:to], s.caps[:to-from], s.xy[from:to]); err == nil {
			best, err = s.finish(ctx, x, row, ranking{best, k, skip}, from, to)
		}
	}
	return best, err
}

// ranking is the best hits so far, of the k that are wanted. The object at skip is no candidate.
type ranking struct {
	best    []Hit
	k, skip int
}

// finish ranks a part of the corpus whose floors are known.
func (s *Scanner) finish(ctx context.Context, x codec.Object, row codec.Row, r ranking, from, to int) ([]Hit, error) {
	best, k := r.best, r.k
	canWin := func(hit Hit) bool { return len(best) < k || Compare(hit, best[k-1]) < 0 }
	alone := x.Size()
	hitAt := func(i int) Hit {
		return Hit{i, s.measure.NCD(codec.Sizes{X: alone, Y: s.alone[i], XY: s.xy[i], YX: s.yx[i]})}
	}
	s.floors = s.floors[:0]
	for i := from; i < to; i++ {
		if hit := hitAt(i); i != r.skip && canWin(hit) {
			s.floors = append(s.floors, hit)
		}
	}
	heap.Init(&s.floors)

	for len(s.floors) > 0 && canWin(s.floors[0]) {
		i := s.floors[0].Index
		heap.Pop(&s.floors)
		if !s.xyExact {
			if err := row.Joint(ctx, s.corpus[i:i+1], s.xy[i:i+1]); err != nil {
				return nil, err
			}
		}
		if !s.yxExact && canWin(hitAt(i)) {
			var err error
			if s.yx[i], err = s.measure.Joint(ctx, s.corpus[i], x); err != nil {
				return nil, err
			}
		}
		if hit := hitAt(i); canWin(hit) {
			at, _ := slices.BinarySearchFunc(best, hit, Compare)
			best = slices.Insert(best, at, hit)
			best = best[:min(len(best), k)]
		}
	}
	return best, nil
}

// bound fills xy and yx in the cheapest way that the codec offers. A codec's floors may be close in either order
// alone, so they serve only the formula that takes the larger of the two.
func (s *Scanner) bound(ctx context.Context, x codec.Object, row codec.Row) error {
	s.xyExact, s.yxExact = true, !s.measure.Formula.NeedsBothOrders()
	if bounder, ok := distance.Shortcut[codec.Bounder](s.measure); ok && s.measure.Formula == distance.Max {
		s.xyExact = false
		return s.observeFloors(ctx, bounder, x)
	}
	if _, ok := distance.Shortcut[codec.TwoWay](s.measure); ok && !s.yxExact {
		s.yxExact = true
		return s.measure.JointBothWays(ctx, x, s.corpus, s.xy, s.yx)
	}
	for i := range s.yx {
		s.yx[i] = math.Inf(-1)
	}
	return row.Joint(ctx, s.corpus, s.xy)
}

// observeFloors counts each pair as one compression, of the size of its higher floor.
func (s *Scanner) observeFloors(ctx context.Context, bounder codec.Bounder, x codec.Object) error {
	start := time.Now()
	err := bounder.Floors(ctx, x, s.corpus, s.xy, s.yx)
	if observe := s.measure.Observe; observe != nil && err == nil {
		outputBytes := 0.0
		for i, xy := range s.xy {
			outputBytes += max(xy, s.yx[i])
		}
		observe(len(s.corpus)*len(x.Data())+s.corpusBytes, outputBytes, time.Since(start))
	}
	return err
}

type lowestFirst []Hit

func (h lowestFirst) Len() int           { return len(h) }
func (h lowestFirst) Less(i, j int) bool { return Compare(h[i], h[j]) < 0 }
func (h lowestFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *lowestFirst) Push(hit any)      { *h = append(*h, hit.(Hit)) }

// Pop returns nothing, which saves an allocation: callers read the top first.
func (h *lowestFirst) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}
