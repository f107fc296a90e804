package compute

import (
	"context"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/classify"
	"github.com/ncdserver/ncdserver/internal/analysis/grade"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Classify labels each query by models of a labelled corpus.
var Classify = &Computation{
	Name:    "classify",
	Summary: "A label for each query, by one model for each label of a corpus.",
	Inputs: []Input{
		{Role: role.Items, Help: "The queries", Corpus: "query_corpus", Splits: true},
		{Role: role.Corpus, Help: "The labelled items to learn from", Corpus: "corpus", Splits: true},
		labelsInput,
	},
	Options:   options.List{topOption, foldsOption, seedOption, excerptOption(defaultExcerpt)},
	NewResult: func() answer.Result { return new(classify.Result) },
	Plan:      planClassify,
}

var (
	topOption = options.Int{
		Name: "top", Default: 3, Min: 1, Max: 100, Help: "How many of the best labels to give for each query.",
	}
	foldsOption = options.Int{
		Name: "folds", Default: 5, Min: 2, Max: 100, Help: "With no queries, the parts for cross-validation.",
	}
)

const defaultExcerpt = 80

// classifyPlan is the tiles of a classification. For each of its queries, a tile puts out the coverage, the number of
// codes, and each code's label and bits. The runner-up's code is there even where top is 1, to find close calls.
type classifyPlan struct {
	builder      *plan.Builder
	memory       *sharedMemory
	top, excerpt int
	corpus       *labelledCorpus
	queries      []plan.Item
	// crossValidation says that the queries are the corpus.
	crossValidation bool
	// queriesOf has the indexes of each tile's queries.
	queriesOf map[int][]int
}

func planClassify(b *plan.Builder) (plan.Finisher, error) {
	if len(b.Inputs(role.Corpus)) == 0 {
		return plan.Finisher{}, fault.New(fault.Invalid, "missing_input",
			"there is nothing to learn from; send corpus=NAME, or labelled items as parts named corpus_files")
	}
	b.DependsOn("classify " + classify.Version)
	p := &classifyPlan{
		builder: b, memory: &sharedMemory{builder: b},
		top: topOption.Get(b.Options), excerpt: excerptOption(defaultExcerpt).Get(b.Options),
		crossValidation: len(b.Inputs(role.Items)) == 0, queriesOf: map[int][]int{},
	}
	addTiles := p.addQueryTiles
	if p.crossValidation {
		addTiles = p.addFoldTiles
	}
	if err := addTiles(); err != nil {
		return plan.Finisher{}, err
	}
	const queryBytes, candidateBytes = 200, 64
	perQuery := queryBytes + answer.ExcerptBytes(p.excerpt) + int64(max(p.top, 2))*candidateBytes
	return plan.Finisher{ResultBytes: p.resultBytes(), Make: p.finish}, b.Reserve(int64(len(p.queries)) * perQuery)
}

// resultBytes counts a query's own label and the one that it is given twice, since they are in the confusion table too.
func (p *classifyPlan) resultBytes() int64 {
	const queryFieldBytes, candidateFieldBytes = 150, 70
	var allLabels, longest int64
	for _, label := range p.corpus.labels {
		allLabels += plan.TextBytes(label)
		longest = max(longest, plan.TextBytes(label))
	}
	names, _ := plan.NameBytes(p.queries)
	candidates := int64(min(p.top, len(p.corpus.labels))) * (candidateFieldBytes + longest)
	perQuery := queryFieldBytes + answer.ExcerptBytes(p.excerpt) + 2*longest + candidates
	return allLabels + 2*names + int64(len(p.queries))*perQuery
}

// addFoldTiles adds a tile for each fold, which trains on the other folds and labels its own.
func (p *classifyPlan) addFoldTiles() error {
	b := p.builder
	items, training, err := p.loadCorpus()
	if err != nil {
		return err
	}
	p.queries = items
	var folds [][]int
	err = b.Do(training.hashingWork(), func(context.Context) (err error) {
		folds, err = classify.Folds(training.examples, foldsOption.Get(b.Options), uint64(seedOption.Get(b.Options)))
		return err
	})
	if err != nil {
		return err
	}
	for _, fold := range folds {
		run := func(ctx context.Context, _ plan.Outputs) ([]float64, error) {
			model, err := training.model(ctx, classify.Train, classify.Without(training.examples, fold))
			if err != nil {
				return nil, err
			}
			defer p.memory.release(model.Footprint())
			return p.label(ctx, model, fold)
		}
		p.queriesOf[b.Add(plan.Tile{Work: training.work, Run: p.memory.aloneIfShort(run)})] = fold
		if !training.isSmall() {
			b.EndStage() // one training at a time
		}
	}
	return p.checkJobFits(training, training.largestTraining(folds))
}

// addQueryTiles cuts the queries into tiles that share one model.
func (p *classifyPlan) addQueryTiles() error {
	b := p.builder
	b.Unused(foldsOption, seedOption)
	source, err := p.planModel()
	if err != nil {
		return err
	}
	if p.queries, err = b.Load(b.Inputs(role.Items)); err != nil {
		return err
	}
	works, seconds := make([]time.Duration, len(p.queries)), 0.0
	for i, query := range p.queries {
		works[i] = classify.QueryWork(len(query.Data()), len(p.corpus.labels))
		seconds += works[i].Seconds()
	}
	// A tile may have to train first, so it gets queries worth at least that much work.
	target := max(plan.TileWork(seconds), source.work)
	var queries []int
	var tile plan.Tile
	for i := range p.queries {
		queries = append(queries, i)
		tile.Work += works[i]
		if tile.Work >= target || i == len(p.queries)-1 {
			tile.Work += source.work
			tile.Run = p.memory.aloneIfShort(p.labelling(source, queries))
			p.queriesOf[b.Add(tile)] = queries
			queries, tile = nil, plan.Tile{}
		}
	}
	if source.training == nil {
		return nil
	}
	return p.checkJobFits(source.training, source.training.examples)
}

func (p *classifyPlan) labelling(source modelSource, queries []int) tileFunc {
	return func(ctx context.Context, _ plan.Outputs) ([]float64, error) {
		model, err := source.model(ctx, nil)
		if err != nil {
			return nil, err
		}
		return p.label(ctx, model, queries)
	}
}

// label returns a tile's output.
func (p *classifyPlan) label(ctx context.Context, model *classify.Model, queries []int) ([]float64, error) {
	use := memoryUse{memory: p.memory}
	defer use.end()
	classifier := model.NewClassifier(use.take)
	var output []float64
	for _, query := range queries {
		codes, coverage, err := classifier.Classify(ctx, p.queries[query].Data(), max(p.top, 2))
		if err != nil {
			return nil, err
		}
		output = append(output, coverage, float64(len(codes)))
		for _, code := range codes {
			// The model of a fold may lack some of the corpus's labels.
			label, _ := slices.BinarySearch(p.corpus.labels, model.Labels()[code.Label])
			output = append(output, float64(label), code.Bits)
		}
	}
	return output, nil
}

func (p *classifyPlan) finish(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
	result := &classify.Result{
		ModelVersion: classify.Version, Labels: p.corpus.labels, TrainedOn: p.corpus.labelled,
		CrossValidation: p.crossValidation, Results: make([]classify.Query, len(p.queries)),
	}
	for tile, queries := range p.queriesOf {
		rest := outputs[tile]
		for _, query := range queries {
			end := 2 + 2*int(rest[1])
			result.Results[query] = p.answer(p.queries[query], rest[0], rest[2:end])
			rest = rest[end:]
		}
	}
	closeCalls := closeCallWarnings(result.Results)
	var tally grade.Tally
	for i, query := range result.Results {
		tally.Add(query.Expected, query.Predicted())
		result.Results[i].Candidates = query.Candidates[:min(len(query.Candidates), p.top)]
	}
	result.Grades, result.Warnings = tally.Grades(), slices.Clone(p.corpus.warnings)
	if !p.crossValidation {
		result.QueriesInCorpus = p.corpus.countHeld(p.queries)
		result.Warnings = append(result.Warnings, plan.InputWarnings(p.queries)...)
	}
	result.Warnings = slices.Concat(result.Warnings, p.unlearntLabels(), closeCalls)
	return result, p.memory.trim()
}

func (p *classifyPlan) answer(query plan.Item, coverage float64, codes []float64) classify.Query {
	answered := classify.Query{
		Name: query.Input.Name, Excerpt: answer.Excerpt(query.Data(), p.excerpt), Expected: query.Input.Label,
		Coverage: classify.Rounded(coverage), Candidates: make([]classify.Candidate, 0, len(codes)/2),
	}
	for code := range slices.Chunk(codes, 2) {
		answered.Candidates = append(answered.Candidates, classify.NewCandidate(p.corpus.labels[int(code[0])], code[1]))
	}
	if len(codes) > 0 {
		answered.Label = &answered.Candidates[0].Label
	}
	return answered
}
