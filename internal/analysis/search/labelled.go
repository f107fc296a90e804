package search

import (
	"context"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// VoteScanner finds a query's neighbours, and its voters too: the nearest objects that have labels.
type VoteScanner struct {
	all, labelled *Scanner
	// indexes has the place in the corpus of each object that has a label.
	indexes []int
}

// NewVoteScanner returns a scanner of corpus.
func NewVoteScanner(m *distance.Measure, corpus []codec.Object, hasLabel func(index int) bool) *VoteScanner {
	s := &VoteScanner{all: NewScanner(m, corpus)}
	var labelled []codec.Object
	for i, object := range corpus {
		if hasLabel(i) {
			s.indexes, labelled = append(s.indexes, i), append(labelled, object)
		}
	}
	if len(labelled) > 0 && len(labelled) < len(corpus) {
		s.labelled = NewScanner(m, labelled)
	}
	return s
}

// Nearest returns the k objects nearest to x and the k nearest that have labels, each once and in order, without the
// one at index skip.
func (s *VoteScanner) Nearest(ctx context.Context, x codec.Object, k, skip int) ([]Hit, error) {
	hits, err := s.all.Nearest(ctx, x, k, skip)
	if err != nil || s.labelled == nil ||
		!slices.ContainsFunc(hits, func(hit Hit) bool { return s.place(hit.Index) < 0 }) {
		return hits, err
	}
	voters, err := s.labelled.Nearest(ctx, x, k, s.place(skip))
	for _, voter := range voters {
		hits = append(hits, Hit{s.indexes[voter.Index], voter.NCD})
	}
	slices.SortFunc(hits, Compare)
	return slices.Compact(hits), err
}

// place returns where an object stands among those that have labels, or -1.
func (s *VoteScanner) place(index int) int {
	if place, found := slices.BinarySearch(s.indexes, index); found {
		return place
	}
	return -1
}
