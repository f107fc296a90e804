package compute

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/groups"
	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/options"
)

var searchThresholdOption = options.Number{
	Name: "threshold", Min: 0, Max: 1,
	Help: "Only neighbours at or under this distance. Up to 0.7, an index finds them in a large corpus.",
}

const (
	// maxScanWork is the estimated time up to which a search under a threshold scans the whole corpus by default.
	maxScanWork = 50 * time.Millisecond
	// searchPartBytes is the shortest query that the index is made to find inside a member, under formula=contained.
	searchPartBytes = 100
)

// usesIndex decides by a sample of the members, so that it takes no longer for a large corpus.
func (s *searchRequest) usesIndex(b *plan.Builder) (bool, error) {
	if !b.Options.Given(searchThresholdOption) {
		return false, nil
	}
	method, err := readMethod(b, s.threshold)
	if err != nil || method != groups.Auto {
		return method == groups.Indexed, err
	}
	corpus, queries := b.Inputs(role.Corpus), s.queries(b)
	isShort := func(query object.Input) bool { return query.Size < searchPartBytes }
	if !groups.Indexable(s.measure, s.threshold) || groups.FindsParts(s.measure) &&
		slices.ContainsFunc(queries, isShort) {
		return false, nil
	}
	pairWork := s.measure.Cost(meanSize(queries), meanSize(corpus)).Time
	return pairWork.Seconds()*float64(len(queries))*float64(len(corpus)) > maxScanWork.Seconds(), nil
}

// meanSize is the mean of a sample, which is what the work follows.
func meanSize(inputs []object.Input) int {
	const samples = 16
	var total int64
	for i := range samples {
		total += inputs[i*len(inputs)/samples].Size
	}
	return int(total / samples)
}

// indexedSearch is the tiles of a search that measures only the candidates of an index. For each query, its tile puts
// out the query's C(x) and distance from itself, whether it is crowded, the number of hits, and each hit's item and
// distance.
type indexedSearch struct {
	*searchRequest
	index *corpusIndex
	// items are the queries, and then the members that are candidates. places has those members' places in the corpus.
	items      []plan.Item
	queryCount int
	places     []int32
	set        *plan.SparseSet
	// partners has each query's candidates as items, and complete says whether those are all.
	partners [][]int32
	complete []bool
	patience int
	tiles    plan.Span
}

func planIndexedSearch(b *plan.Builder, request *searchRequest) (plan.Finisher, error) {
	p := &indexedSearch{searchRequest: request, queryCount: len(request.queries(b))}
	b.DependsOn("groups " + groups.Version)
	err := p.findCandidates(b)
	if err != nil {
		return plan.Finisher{}, err
	}
	if p.set, err = b.NewSparseSet(p.measure, p.items); err != nil {
		return plan.Finisher{}, err
	}
	memberBytes := meanSize(b.Inputs(role.Corpus))
	p.patience = groups.Patience(p.queryCount, p.measure.Cost(memberBytes, memberBytes).Time)
	work := func(query int) time.Duration {
		return time.Duration(1+len(p.partners[query])) * p.measure.Cost(len(p.items[query].Data()), memberBytes).Time
	}
	if p.tiles, err = b.AddSteps(p.queryCount, work, 2*p.set.ScratchBytes, p.verify); err != nil {
		return plan.Finisher{}, err
	}
	var hits int64
	for _, partners := range p.partners {
		hits += int64(min(len(partners), 2*p.k))
	}
	memory := hits*neighborBytes + int64(len(p.items))*answer.ExcerptBytes(p.excerpt)
	resultBytes := p.resultBytes(p.items[:p.queryCount], p.items[p.queryCount:], 2)
	return plan.Finisher{ResultBytes: resultBytes, Make: p.finish}, b.Reserve(memory)
}

// findCandidates loads the queries, and those members that the index gives for them.
func (p *indexedSearch) findCandidates(b *plan.Builder) error {
	corpus := &searchedCorpus{builder: b, members: b.Inputs(role.Corpus), loaded: map[int32]plan.Item{}}
	queries, err := b.Load(p.queries(b))
	if err != nil {
		return err
	}
	if p.leaveOneOut {
		for place, query := range queries {
			corpus.loaded[int32(place)] = query
		}
	}
	if err := b.ApplyTemplate(p.measure); err != nil {
		return err
	}
	settings, err := groups.Settings(b, p.measure, searchPartBytes)
	if err != nil {
		return err
	}
	if p.index, err = corpus.index(settings, p.measure.Template); err != nil {
		return err
	}
	lookUp := groups.LookUp{
		Index: p.index.Index, Settings: settings, Threshold: p.threshold, K: p.k, SkipsOwn: p.leaveOneOut,
	}
	if p.partners, p.complete, err = lookUp.Candidates(b, contentsOf(queries)); err != nil {
		return err
	}
	p.places = distinct(p.partners)
	members, err := corpus.load(p.places)
	if err != nil {
		return err
	}
	p.items = slices.Concat(queries, members)
	for _, partners := range p.partners {
		for i, place := range partners {
			at, _ := slices.BinarySearch(p.places, place)
			partners[i] = int32(p.queryCount + at)
		}
	}
	return nil
}

func (p *indexedSearch) verify(ctx context.Context, queries plan.Span) ([]float64, error) {
	verifier := groups.Verifier{Measure: p.measure, Threshold: p.threshold, Analyze: p.set.Object, Patience: p.patience}
	var output []float64
	for query := queries.From; query < queries.To; query++ {
		self, err := verifier.Assess(ctx, int32(query))
		if err != nil {
			return nil, err
		}
		edges, promising, err := verifier.Verify(ctx, nil, int32(query), p.partners[query])
		if err != nil {
			return nil, err
		}
		crowded := 0.0
		if promising && !p.complete[query] {
			crowded = 1
		}
		edges = p.nearest(edges)
		output = append(output, self.Size, self.NCD, crowded, float64(len(edges)))
		for _, edge := range edges {
			output = append(output, float64(edge.Y), edge.NCD)
		}
	}
	return output, nil
}

// nearest keeps the k nearest hits, and the k nearest that have labels.
func (p *indexedSearch) nearest(edges []groups.Edge) []groups.Edge {
	slices.SortFunc(edges, groups.ClosestFirst)
	kept, labelled := edges[:0], 0
	for rank, edge := range edges {
		hasLabel := p.items[edge.Y].Input.Label != ""
		if rank < p.k || hasLabel && labelled < p.k {
			kept = append(kept, edge)
		}
		if hasLabel {
			labelled++
		}
	}
	return kept
}

func (p *indexedSearch) finish(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
	queries, members := p.items[:p.queryCount], p.items[p.queryCount:]
	rest := slices.Concat(outputs[p.tiles.From:p.tiles.To]...)
	hits, subjects := make([][]search.Hit, len(queries)), make([]distance.Subject, len(queries))
	var crowded []int32
	inCorpus := 0
	for i, query := range queries {
		subjects[i] = groups.Self{Size: rest[0], NCD: rest[1]}.Onto(query.Subject(0), p.measure)
		if rest[2] != 0 {
			crowded = append(crowded, int32(i))
		}
		end := 4 + 2*int(rest[3])
		for hit := range slices.Chunk(rest[4:end], 2) {
			hits[i] = append(hits[i], search.Hit{Index: int(hit[0]) - len(queries), NCD: hit[1]})
		}
		rest = rest[end:]
		if slices.ContainsFunc(hits[i], func(hit search.Hit) bool {
			return bytes.Equal(members[hit.Index].Data(), query.Data())
		}) {
			inCorpus++
		}
	}
	result := p.result(queries, members, hits)
	result.Exhaustive, result.QueriesInCorpus, result.Warnings = new(false), inCorpus, p.warnings(subjects)
	if len(crowded) > 0 {
		name := func(query int32) string { return queries[query].Input.Name }
		result.Warnings = append(result.Warnings, groups.CrowdedWarning(crowded, name))
	}
	return result, nil
}

func (p *indexedSearch) warnings(queries []distance.Subject) []answer.Warning {
	if p.leaveOneOut {
		distance.PairAmong(queries)
		return p.measure.Warnings(queries)
	}
	var members []distance.Subject
	for _, place := range slices.Sorted(maps.Keys(p.index.doubtful)) {
		members = append(members, groups.Unmeasured(p.index.doubtful[place]))
	}
	for i, place := range p.places {
		if _, listed := p.index.doubtful[place]; !listed {
			members = append(members, groups.Unmeasured(p.items[p.queryCount+i].Subject(0)))
		}
	}
	distance.PairAcross(queries, members)
	return p.measure.Warnings(slices.Concat(members, queries))
}
