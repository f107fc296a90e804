package compute

import (
	"context"
	"hash/maphash"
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
	builder  *plan.Builder
	examples []classify.Example
	bytes    int64
	work     time.Duration
	// scratchBytes is the part of the memory that a tile waits for. The rest is known only as training goes.
	scratchBytes int64
}

func (t *training) hashingWork() time.Duration { return time.Duration(t.bytes / 4) }

// loadCorpus reads the corpus, and sets p.corpus.
func (p *classifyPlan) loadCorpus() ([]plan.Item, *training, error) {
	b, inputs := p.builder, p.builder.Inputs(role.Corpus)
	t := &training{builder: b, examples: make([]classify.Example, len(inputs))}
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
	longest := 0
	for i, it := range items {
		t.examples[i].Data = it.Data()
		t.bytes += int64(len(it.Data()))
		t.work += classify.TrainingWork(len(it.Data()), len(labels))
		longest = max(longest, len(it.Data()))
	}
	const usualPerByte, maxUsualBytes = 8, 64 << 20
	t.scratchBytes = max(classify.ScratchBytes(longest), min(usualPerByte*t.bytes, maxUsualBytes))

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

// train runs in a tile that has t.scratchBytes. The model's memory stays reserved until release.
func (t *training) train(ctx context.Context, examples []classify.Example) (*classify.Model, error) {
	var reserved int64
	spare := t.scratchBytes
	reserve := func(bytes int64) error {
		covered := min(bytes, spare)
		spare -= covered
		err := t.builder.TryReserve(bytes - covered)
		if err == nil {
			reserved += bytes - covered
		}
		return err
	}
	model, err := classify.Train(ctx, examples, reserve)
	if err == nil {
		err = t.builder.TryReserve(model.Footprint() - reserved)
	}
	if err != nil {
		t.giveBack(reserved)
		return nil, err
	}
	return model, nil
}

func (t *training) release(model *classify.Model) { t.giveBack(model.Footprint()) }

func (t *training) giveBack(bytes int64) {
	_ = t.builder.TryReserve(-bytes) // which cannot fail
}

// modelSource gives tiles the model of the whole corpus. A tile that asks must allow for the work and the memory.
type modelSource struct {
	model        func(context.Context, plan.Outputs) (*classify.Model, error)
	work         time.Duration
	scratchBytes int64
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
			return cached.model, b.TryReserve(cached.footprint())
		}
		model, err := t.train(ctx, t.examples)
		if err == nil {
			trained := cachedModel{model, p.corpus}
			cache.Put(trained, trained.footprint())
		}
		return model, err
	})
	if !b.Direct {
		return modelSource{model, t.work, t.scratchBytes}, nil
	}
	run := func(ctx context.Context, _ plan.Outputs) ([]float64, error) {
		_, err := model(ctx, nil)
		return []float64{}, err
	}
	b.Add(plan.Tile{Work: t.work, ScratchBytes: t.scratchBytes, Run: run})
	b.EndStage()
	return modelSource{model: model}, nil
}
