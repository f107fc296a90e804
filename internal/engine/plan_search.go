package engine

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	mostK         = 1000
	mostNeighbors = 10_000_000
	neighborBytes = 160
	// Pruning works best on a whole corpus, so it is cut into runs only to give a few queries leastSearchTiles between
	// them, or to keep a tile under longestSearchTile.
	leastSearchTiles  = 4
	longestSearchTile = 5 * time.Second
	scannerBytes      = 40 // for each object of a run
)

// searchPlan is the tiles of a search. Its shelf has the corpus, and then the queries unless they are the corpus.
type searchPlan struct {
	*shelf
	k                  int
	corpus, firstQuery int
	blocks             []searchBlock
}

// searchBlock is some queries against a run of the corpus. For each query, its tile puts out the distance from itself,
// the number of hits, and each hit's index and distance.
type searchBlock struct {
	tile         int
	queries, run Span
}

func readSearch(r *options.Reader) planner {
	m, k := readMeasure(r), r.Int("k", 5, 1, mostK)
	return func(b *builder) error {
		corpus, queries := b.inputs[RoleCorpus], b.inputs[RoleItems]
		p := &searchPlan{k: k, corpus: len(corpus), firstQuery: len(corpus)}
		if len(queries) == 0 {
			p.firstQuery = 0
		}
		queryCount := len(corpus) + len(queries) - p.firstQuery
		switch {
		case len(corpus) == 0:
			return fault.New(fault.Invalid, "missing_input", "there is nothing to search; send corpus=NAME, or parts named corpus_files")
		case len(corpus)+len(queries) < 2:
			return fault.New(fault.Unprocessable, "too_few_items", "leave-one-out needs a corpus of at least 2 items; send queries, or a larger corpus")
		case queryCount*min(k, len(corpus)) > mostNeighbors:
			return fault.New(fault.TooLarge, "too_many_neighbors", "%d queries with k=%d pass the limit of %d neighbours; send fewer or a smaller k", queryCount, k, mostNeighbors)
		}
		items, err := b.load(corpus, queries)
		if err != nil {
			return err
		}
		if p.shelf, err = b.shelve(m, items); err != nil {
			return err
		}
		b.endStage()
		b.finish = p.finish
		return p.addTiles(b)
	}
}

func (p *searchPlan) addTiles(b *builder) error {
	queryCount := len(p.items) - p.firstQuery
	queryWork := func(query int, run Span) float64 {
		return float64(p.pairWork(query, run.From, run.To).Seconds() * float64(run.To-run.From))
	}
	seconds := 0.0
	for query := p.firstQuery; query < len(p.items); query++ {
		seconds += queryWork(query, Span{0, p.corpus})
	}
	if err := b.admit(seconds); err != nil {
		return err
	}
	target := tileWork(seconds)
	runs := int(math.Ceil(seconds / float64(queryCount) / max(longestSearchTile, target).Seconds()))
	if seconds > leastSearchTiles*target.Seconds() {
		runs = max(runs, leastSearchTiles/queryCount)
	}
	runs = min(max(runs, 1), p.corpus)
	for piece := range runs {
		var block searchBlock
		block.run.From, block.run.To = cut(0, p.corpus, piece, runs)
		block.queries.From = p.firstQuery
		scratchBytes, work := p.scratchBytes()*2+int64(block.run.To-block.run.From)*scannerBytes, time.Duration(0)
		for query := p.firstQuery; query < len(p.items); query++ {
			if work += duration(queryWork(query, block.run)); work >= target || query == len(p.items)-1 {
				block.queries.To = query + 1
				block.tile = b.add(tile{work: work, scratchBytes: scratchBytes, run: p.scanning(block)})
				p.blocks = append(p.blocks, block)
				block.queries.From, work = query+1, 0
			}
		}
	}
	return b.reserve(int64(queryCount*min(p.k*runs, p.corpus)) * neighborBytes)
}

func (p *searchPlan) scanning(block searchBlock) func(context.Context, Outputs) ([]float64, error) {
	return func(ctx context.Context, _ Outputs) ([]float64, error) {
		corpus, err := p.run(ctx, block.run.From, block.run.To)
		if err != nil {
			return nil, err
		}
		queries, err := p.run(ctx, block.queries.From, block.queries.To)
		if err != nil {
			return nil, err
		}
		scanner := search.NewScanner(p.measure, corpus)
		var output []float64
		for i, x := range queries {
			query, self := block.queries.From+i, 0.0
			if block.run.From == 0 && p.reachesSelf(query) {
				xx, err := p.measure.Joint(ctx, x, x)
				if err != nil {
					return nil, err
				}
				self = p.measure.SelfNCD(x.Size(), xx)
			}
			// A query that is not of the corpus has an index past its end, so nothing is left out for it.
			hits, err := scanner.Nearest(ctx, x, p.k, query-block.run.From)
			if err != nil {
				return nil, err
			}
			output = append(output, self, float64(len(hits)))
			for _, hit := range hits {
				output = append(output, float64(block.run.From+hit.Index), hit.NCD)
			}
		}
		return output, nil
	}
}

func (p *searchPlan) finish(_ context.Context, outputs Outputs) (any, []api.Warning, error) {
	m, leaveOneOut := p.measure, p.firstQuery == 0
	subjects, hits := p.subjects(p.sizes(outputs)), make([][]search.Hit, len(p.items)-p.firstQuery)
	for _, block := range p.blocks {
		rest := outputs[block.tile]
		for query := block.queries.From; query < block.queries.To; query++ {
			subjects[query].SelfNCD = max(subjects[query].SelfNCD, rest[0])
			end := 2 + 2*int(rest[1])
			for hit := range slices.Chunk(rest[2:end], 2) {
				hits[query-p.firstQuery] = append(hits[query-p.firstQuery], search.Hit{Index: int(hit[0]), NCD: hit[1]})
			}
			rest = rest[end:]
		}
	}
	result := &api.Search{Codec: m.Name, CodecVersion: m.Family.Version, Formula: string(m.Formula), K: p.k, LeaveOneOut: leaveOneOut}
	for i, found := range hits {
		result.Results = append(result.Results, p.answer(p.items[p.firstQuery+i], found))
	}
	result.Accuracy, result.Confusion = search.Grade(result.Results)

	contents := make([][]byte, len(p.items))
	for i, it := range p.items {
		contents[i] = it.data()
	}
	if leaveOneOut {
		result.QueriesInCorpus = search.CountShared(contents, contents, 2)
		distance.PairAmong(subjects)
	} else {
		result.QueriesInCorpus = search.CountShared(contents[p.corpus:], contents[:p.corpus], 1)
		distance.PairAcross(subjects[p.corpus:], subjects[:p.corpus])
	}
	result.Warnings = m.Warnings(subjects)
	result.Reliable = distance.Reliable(result.Warnings)
	return result, result.Warnings, nil
}

func (p *searchPlan) answer(query item, hits []search.Hit) api.SearchResult {
	slices.SortFunc(hits, search.Compare)
	answer := api.SearchResult{Name: query.input.Name, Expected: query.input.Label, Neighbors: make([]api.Neighbor, min(len(hits), p.k))}
	for i := range answer.Neighbors {
		found := p.items[hits[i].Index].input
		answer.Neighbors[i] = api.Neighbor{Name: found.Name, Label: found.Label, NCD: hits[i].NCD}
	}
	answer.Label, answer.Votes = search.Vote(answer.Neighbors)
	return answer
}
