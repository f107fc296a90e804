package compute

import (
	"context"
	"hash/maphash"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/classify"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// labelledCorpus is what a classification's result needs to know of the corpus. It is cached with the model, so that a
// query against that need not read the corpus.
type labelledCorpus struct {
	labels []string
	// itemsOf counts each label's items, and labelled all of those.
	itemsOf  map[string]int
	labelled int
	// contents has a hash of each labelled item.
	contents map[uint64]struct{}
	warnings []answer.Warning
}

var contentSeed = maphash.MakeSeed()

func (c *labelledCorpus) footprint() int64 {
	const labelBytes, itemBytes = 100, 24
	return int64(len(c.labels)*labelBytes + c.labelled*itemBytes)
}

// countHeld returns how many of queries have the content of a labelled item.
func (c *labelledCorpus) countHeld(queries []plan.Item) (count int) {
	for _, query := range queries {
		if _, held := c.contents[maphash.Bytes(contentSeed, query.Data())]; held {
			count++
		}
	}
	return count
}

// training makes models of a corpus, inside the plan's memory.
type training struct {
	memory   *sharedMemory
	examples []classify.Example
	bytes    int64
	work     time.Duration
}

// What training needs is known only as it goes, when it cannot wait for memory. So a plan first waits for what prose
// needs, up to a bound.
const proseMemoryPerByte, maxAwaitedBytes = 8, 64 << 20

// isSmall reports whether several trainings at once are unlikely to run out of memory.
func (t *training) isSmall() bool { return proseMemoryPerByte*t.bytes <= maxAwaitedBytes }

func (t *training) hashingWork() time.Duration { return time.Duration(t.bytes / 4) }

// loadCorpus reads the corpus, and sets p.corpus.
func (p *classifyPlan) loadCorpus() ([]plan.Item, *training, error) {
	b, inputs := p.builder, p.builder.Inputs(role.Corpus)
	t := &training{memory: p.memory, examples: make([]classify.Example, len(inputs))}
	for i := range inputs {
		t.examples[i].Label = inputs[i].Label
	}
	labels, err := classify.LabelsOf(t.examples)
	if err != nil {
		return nil, nil, err
	}
	items, err := b.Load(inputs)
	if err != nil {
		return nil, nil, err
	}
	for i, it := range items {
		t.examples[i].Data = it.Data()
		t.bytes += int64(len(it.Data()))
		t.work += classify.TrainingWork(len(it.Data()), len(labels))
	}
	if err := p.memory.await(min(proseMemoryPerByte*t.bytes, maxAwaitedBytes)); err != nil {
		return nil, nil, err
	}

	p.corpus = &labelledCorpus{
		labels: labels, itemsOf: map[string]int{}, contents: make(map[uint64]struct{}, len(items)),
		warnings: plan.InputWarnings(items),
	}
	return items, t, b.Do(t.hashingWork(), func(context.Context) error {
		for _, example := range t.examples {
			if example.Label != "" {
				p.corpus.itemsOf[example.Label]++
				p.corpus.labelled++
				p.corpus.contents[maphash.Bytes(contentSeed, example.Data)] = struct{}{}
			}
		}
		return nil
	})
}

// modelMaker is classify.Train or classify.Untrained.
type modelMaker func(context.Context, []classify.Example, func(bytes int64) error) (*classify.Model, error)

// model returns one whose memory stays in use until it is released.
func (t *training) model(ctx context.Context, maker modelMaker, examples []classify.Example) (*classify.Model, error) {
	use := memoryUse{memory: t.memory}
	defer use.end()
	model, err := maker(ctx, examples, use.take)
	if err == nil {
		use.bytes -= model.Footprint()
	}
	return model, err
}

// checkJobFits refuses a job that would fail for memory after it was accepted. Only the corpus's features tell, so
// where there is any doubt it makes a model of examples without fitting the weights, and labels the longest query.
func (p *classifyPlan) checkJobFits(t *training, examples []classify.Example) error {
	if p.builder.Direct {
		return nil
	}
	longest := 0
	for i, query := range p.queries {
		if len(query.Data()) > len(p.queries[longest].Data()) {
			longest = i
		}
	}
	const fixedBytes = 1 << 20
	maxBytes, work := fixedBytes+classify.MaxBytes(len(p.queries[longest].Data())), time.Duration(0)
	for _, example := range examples {
		maxBytes += classify.MaxBytes(len(example.Data))
		work += classify.QueryWork(len(example.Data), 0)
	}
	if p.builder.Fits(maxBytes + p.resultBytes()) {
		return nil
	}
	return p.builder.Do(work, func(ctx context.Context) error {
		model, err := t.model(ctx, classify.Untrained, examples)
		if err != nil {
			return err
		}
		defer p.memory.release(model.Footprint())
		_, err = p.label(ctx, model, []int{longest})
		return err
	})
}

// largestTraining returns the examples without the fold that takes the fewest labelled bytes from them.
func (t *training) largestTraining(folds [][]int) []classify.Example {
	hiddenBytes := make([]int, len(folds))
	for at, fold := range folds {
		for _, i := range fold {
			if t.examples[i].Label != "" {
				hiddenBytes[at] += len(t.examples[i].Data)
			}
		}
	}
	return classify.Without(t.examples, folds[slices.Index(hiddenBytes, slices.Min(hiddenBytes))])
}

// modelSource gives tiles the model of the whole corpus. A tile that asks must allow for the work.
type modelSource struct {
	model func(context.Context, plan.Outputs) (*classify.Model, error)
	work  time.Duration
	// training is set for a job.
	training *training
}

type cachedModel struct {
	model  *classify.Model
	corpus *labelledCorpus
}

func (c cachedModel) footprint() int64 { return c.model.Footprint() + c.corpus.footprint() }

// planModel sets p.corpus. A direct call takes the model from the cache, or else trains in a stage of its own. A job's
// cut must not depend on the cache, and each of its tiles may be the first on its worker.
func (p *classifyPlan) planModel() (modelSource, error) {
	b := p.builder
	cache := plan.CacheFor[cachedModel](b, role.Corpus, "classify "+classify.Version)
	if cached, found := cache.Get(); found && b.Direct {
		p.corpus = cached.corpus
		model := func(context.Context, plan.Outputs) (*classify.Model, error) { return cached.model, nil }
		return modelSource{model: model}, b.Reserve(cached.footprint())
	}
	_, t, err := p.loadCorpus()
	if err != nil {
		return modelSource{}, err
	}
	model := plan.Once(func(ctx context.Context, _ plan.Outputs) (*classify.Model, error) {
		if cached, found := cache.Get(); found {
			return cached.model, p.memory.take(cached.footprint())
		}
		model, err := t.model(ctx, classify.Train, t.examples)
		if err == nil {
			trained := cachedModel{model, p.corpus}
			cache.Put(trained, trained.footprint())
		}
		return model, err
	})
	if !b.Direct {
		return modelSource{model, t.work, t}, nil
	}
	run := func(ctx context.Context, _ plan.Outputs) ([]float64, error) {
		_, err := model(ctx, nil)
		return []float64{}, err
	}
	b.Add(plan.Tile{Work: t.work, Run: run})
	b.EndStage()
	return modelSource{model: model}, nil
}
