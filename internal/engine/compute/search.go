package compute

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/grade"
	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Search finds each query's nearest neighbours in a corpus.
var Search = &Computation{
	Name:    "search",
	Summary: "The nearest neighbours of each query, and a label by their vote.",
	Inputs: []Input{
		{Role: role.Items, Help: "The queries", Corpus: "query_corpus", Splits: true},
		{Role: role.Corpus, Help: "What is searched", Corpus: "corpus", Splits: true},
		givenInput,
		labelsInput,
	},
	Options:   oneMeasure(kOption, searchThresholdOption, exhaustiveOption, excerptOption(0)),
	NewResult: func() answer.Result { return new(search.Result) },
	Plan:      planSearch,
}

var kOption = options.Int{Name: "k", Default: 5, Min: 1, Max: 1000, Help: "How many neighbours to find."}

const (
	maxNeighbors  = 10_000_000
	neighborBytes = 240
	// Pruning works best on a whole corpus, so it is cut into runs only to give a few queries minSearchTiles between
	// them, or to keep a tile under longestSearchTile.
	minSearchTiles    = 4
	longestSearchTile = 5 * time.Second
	scannerBytes      = 128 // for each object of a run
)

// searchRequest is what both ways to search have in common.
type searchRequest struct {
	measure    *distance.Measure
	k, excerpt int
	// threshold is infinite where none was sent.
	threshold   float64
	leaveOneOut bool
}

// searchPlan is the tiles of a full scan. Its set has the corpus, and then the queries unless they are the corpus.
type searchPlan struct {
	*plan.AnalyzedSet
	*searchRequest
	corpus, firstQuery int
	// lists is 2 where only some of the corpus has labels, so that a query has voters beside its
	// neighbours. Otherwise it is 1.
	lists  int
	blocks []searchBlock
}

// searchBlock is some queries against a run of the corpus. For each query, its tile puts out the distance from itself,
// the number of hits, and each hit's index and distance.
type searchBlock struct {
	tile         int
	queries, run plan.Span
}

func planSearch(b *plan.Builder) (plan.Finisher, error) {
	request := &searchRequest{
		measure: readMeasure(b), k: kOption.Get(b.Options), excerpt: excerptOption(0).Get(b.Options),
		threshold: math.Inf(1), leaveOneOut: len(b.Inputs(role.Items)) == 0,
	}
	if b.Options.Given(searchThresholdOption) {
		request.threshold = searchThresholdOption.Get(b.Options)
	}
	if err := request.checkCounts(len(b.Inputs(role.Corpus)), len(request.queries(b))); err != nil {
		return plan.Finisher{}, err
	}
	indexed, err := request.usesIndex(b)
	if err != nil {
		return plan.Finisher{}, err
	}
	if indexed {
		return planIndexedSearch(b, request)
	}
	return planScan(b, request)
}

func (s *searchRequest) queries(b *plan.Builder) []object.Input {
	if s.leaveOneOut {
		return b.Inputs(role.Corpus)
	}
	return b.Inputs(role.Items)
}

func (s *searchRequest) checkCounts(corpus, queries int) error {
	switch {
	case corpus == 0:
		return fault.New(fault.Invalid, "missing_input",
			"there is nothing to search; send corpus=NAME, or parts named corpus_files")
	case s.leaveOneOut && corpus < 2:
		return fault.New(fault.Unprocessable, "too_few_items",
			"leave-one-out needs a corpus of at least 2 items; send queries, or a larger corpus")
	case queries*min(s.k, corpus) > maxNeighbors:
		return fault.New(fault.TooLarge, "too_many_neighbors",
			"%d queries with k=%d pass the limit of %d neighbours; send fewer or a smaller k",
			queries, s.k, maxNeighbors)
	}
	return nil
}

// resultBytes counts a neighbour's label three times, since it is in the votes and the weights too, and a query's
// twice, for the confusion table.
func (s *searchRequest) resultBytes(queries, corpus []plan.Item, lists int) int64 {
	const queryFieldBytes, neighborFieldBytes = 180, 90
	k := int64(min(s.k, len(corpus)))
	queryNames, _ := plan.NameBytes(queries)
	corpusNames, longest := plan.NameBytes(corpus)
	excerpt := answer.ExcerptBytes(s.excerpt)
	neighbors := int64(lists) * (k*(neighborFieldBytes+excerpt) + 3*min(k*longest, corpusNames))
	return 2*queryNames + int64(len(queries))*(queryFieldBytes+excerpt+2*longest+neighbors)
}

// result ranks each query's hits, which are places in corpus, and grades the votes.
func (s *searchRequest) result(queries, corpus []plan.Item, hits [][]search.Hit) *search.Result {
	m := s.measure
	result := &search.Result{
		Codec: m.Name, CodecVersion: m.Family.Version, Formula: string(m.Formula), K: s.k, LeaveOneOut: s.leaveOneOut,
	}
	ranker := newRanker(corpus, s.k, s.excerpt)
	var tally grade.Tally
	for i, found := range hits {
		query := ranker.rank(queries[i], slices.DeleteFunc(found, func(hit search.Hit) bool {
			return hit.NCD > s.threshold
		}))
		result.Results = append(result.Results, query)
		tally.Add(query.Expected, string(query.Label))
	}
	result.Grades = tally.Grades()
	return result
}

func planScan(b *plan.Builder, request *searchRequest) (plan.Finisher, error) {
	corpus := b.Inputs(role.Corpus)
	p := &searchPlan{searchRequest: request, corpus: len(corpus), firstQuery: len(corpus), lists: 1}
	if slices.ContainsFunc(corpus, func(in object.Input) bool { return (in.Label == "") != (corpus[0].Label == "") }) {
		p.lists = 2
	}
	if p.leaveOneOut {
		p.firstQuery = 0
	}
	items, err := b.Load(corpus, b.Inputs(role.Items))
	if err != nil {
		return plan.Finisher{}, err
	}
	if p.AnalyzedSet, err = b.AddAnalysisTiles(p.measure, items); err != nil {
		return plan.Finisher{}, err
	}
	b.EndStage()
	resultBytes := p.resultBytes(items[p.firstQuery:], items[:p.corpus], p.lists)
	return plan.Finisher{ResultBytes: resultBytes, Make: p.finish}, p.addTiles(b)
}

func (p *searchPlan) addTiles(b *plan.Builder) error {
	queryCount := len(p.Items) - p.firstQuery
	queryWork := func(query int, run plan.Span) float64 {
		return float64(p.PairWork(query, run.From, run.To).Seconds() * float64(run.Len()*p.lists))
	}
	seconds := 0.0
	for query := p.firstQuery; query < len(p.Items); query++ {
		seconds += queryWork(query, plan.Span{To: p.corpus})
	}
	if err := b.Admit(seconds); err != nil {
		return err
	}
	target := plan.TileWork(seconds)
	runs := int(math.Ceil(seconds / float64(queryCount) / max(longestSearchTile, target).Seconds()))
	if seconds > minSearchTiles*target.Seconds() {
		runs = max(runs, minSearchTiles/queryCount)
	}
	runs = min(max(runs, 1), p.corpus)
	for piece := range runs {
		var block searchBlock
		block.run = plan.Span{To: p.corpus}.Piece(piece, runs)
		block.queries.From = p.firstQuery
		scratchBytes, work := p.ScratchBytes()*2+int64(block.run.To-block.run.From)*scannerBytes, time.Duration(0)
		for query := p.firstQuery; query < len(p.Items); query++ {
			work += plan.Duration(queryWork(query, block.run))
			if work >= target || query == len(p.Items)-1 {
				block.queries.To = query + 1
				block.tile = b.Add(plan.Tile{Work: work, ScratchBytes: scratchBytes, Run: p.scanning(block)})
				p.blocks = append(p.blocks, block)
				block.queries.From, work = query+1, 0
			}
		}
	}
	hits := int64(queryCount * min(p.k*p.lists*runs, p.corpus))
	return b.Reserve(hits*neighborBytes + int64(len(p.Items))*answer.ExcerptBytes(p.excerpt))
}

func (p *searchPlan) scanning(block searchBlock) func(context.Context, plan.Outputs) ([]float64, error) {
	return func(ctx context.Context, _ plan.Outputs) ([]float64, error) {
		corpus, err := p.Objects(ctx, block.run.From, block.run.To)
		if err != nil {
			return nil, err
		}
		queries, err := p.Objects(ctx, block.queries.From, block.queries.To)
		if err != nil {
			return nil, err
		}
		hasLabel := func(i int) bool { return p.Items[block.run.From+i].Input.Label != "" }
		scanner := search.NewVoteScanner(p.Measure, corpus, hasLabel)
		var output []float64
		for i, x := range queries {
			query, self := block.queries.From+i, 0.0
			if block.run.From == 0 && p.ReachesSelf(query) {
				xx, err := p.Measure.Joint(ctx, x, x)
				if err != nil {
					return nil, err
				}
				self = p.Measure.SelfNCD(x.Size(), xx)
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

func (p *searchPlan) finish(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
	subjects, hits := p.Subjects(p.Sizes(outputs)), make([][]search.Hit, len(p.Items)-p.firstQuery)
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
	result := p.result(p.Items[p.firstQuery:], p.Items[:p.corpus], hits)
	if !math.IsInf(p.threshold, 1) {
		result.Exhaustive = new(true)
	}
	contents := contentsOf(p.Items)
	if p.leaveOneOut {
		result.QueriesInCorpus = search.CountShared(contents, contents, 2)
		distance.PairAmong(subjects)
	} else {
		result.QueriesInCorpus = search.CountShared(contents[p.corpus:], contents[:p.corpus], 1)
		distance.PairAcross(subjects[p.corpus:], subjects[:p.corpus])
	}
	result.Warnings = p.Measure.Warnings(subjects)
	return result, nil
}
