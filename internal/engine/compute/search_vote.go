package compute

import (
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
)

// ranker makes each query's part of a search's result.
type ranker struct {
	corpus     []plan.Item
	k, excerpt int
	// excerpts has those of the items that have been neighbours, which all their queries share.
	excerpts map[int]string
}

func newRanker(corpus []plan.Item, k, excerpt int) *ranker {
	return &ranker{corpus: corpus, k: k, excerpt: excerpt, excerpts: map[int]string{}}
}

// rank takes hits in any order, among which are the k nearest items and the k nearest that have labels.
func (r *ranker) rank(query plan.Item, hits []search.Hit) search.Query {
	slices.SortFunc(hits, search.Compare)
	ranked := search.Query{
		Name: query.Input.Name, Excerpt: answer.Excerpt(query.Data(), r.excerpt), Expected: query.Input.Label,
		Neighbors: r.neighbors(hits[:min(len(hits), r.k)]),
	}
	labelled := slices.DeleteFunc(hits, func(hit search.Hit) bool { return r.corpus[hit.Index].Input.Label == "" })
	labelled = labelled[:min(len(labelled), r.k)]
	if slices.ContainsFunc(ranked.Neighbors, func(n search.Neighbor) bool { return n.Label == "" }) {
		ranked.Voters = r.neighbors(labelled)
	}
	voters := make([]search.Voter, len(labelled))
	for i, hit := range labelled {
		found := r.corpus[hit.Index]
		voters[i] = search.Voter{Label: found.Input.Label, NCD: hit.NCD, Data: found.Data()}
	}
	ranked.Outcome = search.Vote(query.Data(), voters)
	return ranked
}

func (r *ranker) neighbors(hits []search.Hit) []search.Neighbor {
	neighbors := make([]search.Neighbor, len(hits))
	for i, hit := range hits {
		found := r.corpus[hit.Index]
		if _, made := r.excerpts[hit.Index]; !made && r.excerpt > 0 {
			r.excerpts[hit.Index] = answer.Excerpt(found.Data(), r.excerpt)
		}
		neighbors[i] = search.Neighbor{
			Name: found.Input.Name, Label: found.Input.Label, NCD: hit.NCD, Excerpt: r.excerpts[hit.Index],
			Description: found.Description(),
		}
	}
	return neighbors
}
