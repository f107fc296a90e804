package classify

// Training reads the items label by label and counts who has each feature. From the counts it scales the features
// (scales.go) and lays out their rows, and then solver.go fits the weights.

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/huge"
	"github.com/ncdserver/ncdserver/internal/prefetch"
)

// MaxLabels is the most labels that a corpus may have.
const MaxLabels = 1 << 16

// maxTerms keeps the start of every row within 31 bits.
const maxTerms = 1 << 30

// Example is an item of a corpus. One without a label teaches nothing, and is left out.
type Example struct {
	Label string
	Data  []byte
}

// LabelsOf returns the distinct labels of examples in sorted order, or an error if no model can be made of so many.
func LabelsOf(examples []Example) ([]string, error) {
	labels := slices.Sorted(maps.Keys(groupByLabel(examples)))
	switch {
	case len(labels) == 0:
		return nil, fault.New(fault.Unprocessable, "no_labels",
			"no item of the corpus has a label; give labels in a table's label column, as folders, or in labels_file")
	case len(labels) == 1:
		return nil, fault.New(fault.Unprocessable, "one_label",
			"the corpus has only the label %.200q, so there is nothing to choose between; add items of another label, "+
				"or use search to see how near each query is", labels[0])
	case len(labels) > MaxLabels:
		return nil, fault.New(fault.TooLarge, "too_many_labels",
			"the corpus has %d labels, and the limit is %d; use search, which takes any number", len(labels), MaxLabels)
	}
	return labels, nil
}

// groupByLabel returns the indexes of each label's examples.
func groupByLabel(examples []Example) map[string][]int {
	groups := map[string][]int{}
	for i, example := range examples {
		if example.Label != "" {
			groups[example.Label] = append(groups[example.Label], i)
		}
	}
	return groups
}

// QueryWork estimates the time on one core to classify an item of the given length.
func QueryWork(length, labels int) time.Duration {
	return time.Duration(2000 + 10*length + labels*(20+min(length, 2000)/50))
}

// TrainingWork estimates what an item of the given length adds to the time of training.
func TrainingWork(length, labels int) time.Duration { return 3 * QueryWork(length, labels) }

// MaxBytes bounds the memory that an item of the given length takes, in training or as a query. It allows for five new
// features a byte, and tables that have just doubled. Prose takes a hundredth of it.
func MaxBytes(length int) int64 { return 1000 * int64(length+1) }

// trainer makes one model.
type trainer struct {
	*Model
	reserve func(bytes int64) error

	items []item
	// tallies has, for each label, how many of its items have each of its features.
	tallies [][]tally
	// labelTerms is the number of terms in each label's items, and terms their sum.
	labelTerms []int
	terms      int
	// free is what is left of the last slab of terms.
	free []term
}

// item is an example as the solver sees it.
type item struct {
	vector
	label int
}

type tally struct{ id, items uint32 }

// Train makes a model for each label. It calls reserve before it takes memory, and stops at its first error.
func Train(ctx context.Context, examples []Example, reserve func(bytes int64) error) (*Model, error) {
	t, err := newTrainer(ctx, examples, reserve)
	if err != nil {
		return nil, err
	}
	for i := range t.items {
		prefetch.Each(t.features, t.items[min(i+1, len(t.items)-1)].terms)
		t.items[i].vector = t.vectorOf(t.items[i].terms)
	}
	if err := fit(ctx, &t.weights, t.items, len(t.labels)); err != nil {
		return nil, err
	}
	return t.Model, nil
}

// Untrained reserves exactly what Train does, and returns a model of the same size whose weights are all 0. Its time
// does not grow with the labels.
func Untrained(ctx context.Context, examples []Example, reserve func(bytes int64) error) (*Model, error) {
	t, err := newTrainer(ctx, examples, reserve)
	if err != nil {
		return nil, err
	}
	return t.Model, nil
}

func newTrainer(ctx context.Context, examples []Example, reserve func(bytes int64) error) (*trainer, error) {
	groups := groupByLabel(examples)
	t := &trainer{Model: &Model{labels: slices.Sorted(maps.Keys(groups))}, reserve: reserve}
	if len(groups) == 0 || len(groups) > MaxLabels {
		_, err := LabelsOf(examples)
		return nil, err
	}
	if err := t.read(ctx, examples, groups); err != nil {
		return nil, err
	}
	return t, t.layOut()
}

// read fills the dictionary, the items and the tallies.
func (t *trainer) read(ctx context.Context, examples []Example, groups map[string][]int) error {
	count, totalBytes := 0, 0
	for _, example := range examples {
		if example.Label != "" {
			count++
			totalBytes += len(example.Data)
		}
	}
	t.extent = extentFor(count, totalBytes)
	if err := t.reserve(int64(count) * solverBytes(len(t.labels))); err != nil {
		return err
	}
	t.items = make([]item, 0, count)
	t.tallies, t.labelTerms = make([][]tally, len(t.labels)), make([]int, len(t.labels))

	e := extractor{counter: counter{reserve: t.reserve, known: &t.dictionary}}
	var holders []uint32 // by feature, how many items of the present label have it
	var met []uint32     // the features that they have
	for label, name := range t.labels {
		for _, i := range groups[name] {
			occurrences, err := e.extract(ctx, examples[i].Data, t.extent)
			if err != nil {
				return err
			}
			terms, err := t.makeRoom(len(occurrences), totalBytes)
			if err != nil {
				return err
			}
			if most := len(t.dictionary.slots) / 2; len(holders) < most {
				holders = append(make([]uint32, 0, most), holders...)[:most]
			}
			for j, o := range occurrences {
				terms[j] = term{t.dictionary.enter(o.key), o.value()}
			}
			prefetch.Each(holders, terms)
			met = hold(terms, holders, met)
			t.items = append(t.items, item{vector{terms: terms}, label})
			t.labelTerms[label] += len(terms)
		}
		if err := t.reserve(int64(len(met)) * termBytes); err != nil {
			return err
		}
		t.tallies[label] = make([]tally, len(met))
		for j, id := range met {
			t.tallies[label][j], holders[id] = tally{id, holders[id]}, 0
		}
		met = met[:0]
	}
	return nil
}

// hold counts an item among the holders of its features, and appends to met those that had none.
func hold(terms []term, holders, met []uint32) []uint32 {
	count := len(met)
	met = slices.Grow(met, len(terms))[:count+len(terms)]
	for _, t := range terms {
		met[count] = t.at
		holders[t.at]++
		if holders[t.at] == 1 {
			count++
		}
	}
	return met[:count]
}

// makeRoom returns space for the terms of an item, and lets the dictionary take as many new features.
func (t *trainer) makeRoom(count, corpusBytes int) ([]term, error) {
	t.terms += count
	if t.terms > maxTerms {
		return nil, fault.New(fault.TooLarge, "corpus_too_large",
			"the corpus has over %d features, which is the limit; train on a part of it", maxTerms)
	}
	if !t.dictionary.hasRoom(count) {
		// Prose has a new feature about every 16 bytes. Starting near that saves moving the table.
		size := slotsFor(max(t.dictionary.count+count, min(corpusBytes/16, 500_000)))
		const perSlot = slotBytes + 4 // with the counts by feature
		if err := t.reserve(int64(size-len(t.dictionary.slots)) * perSlot); err != nil {
			return nil, err
		}
		t.dictionary.resize(size)
	}
	if count > len(t.free) {
		size := max(count, min(corpusBytes/2, 1<<20))
		if err := t.reserve(int64(size) * termBytes); err != nil {
			return nil, err
		}
		t.free = huge.Make[term](size)
	}
	terms := t.free[:count:count]
	t.free = t.free[count:]
	return terms, nil
}

// layOut gives each feature its scale and its row.
func (t *trainer) layOut() error {
	if err := t.reserve(int64(t.dictionary.count) * (spreadBytes + featureBytes)); err != nil {
		return err
	}
	spreads := t.spreads()
	t.features = make([]feature, len(spreads))
	w := &t.weights
	w.blocksPerRow = (len(t.labels) + blockLabels - 1) / blockLabels
	scales := newScales(len(t.items))
	blocks, entries := 0, 0
	for id, s := range spreads {
		t.features[id].scale = scales.of(s)
		// A dense row has at most one block for each label that has the feature.
		if s.items > 1 && int(s.labels) >= w.blocksPerRow {
			t.features[id].row = denseRow(blocks)
			blocks += w.blocksPerRow
		} else {
			t.features[id].row = sparseRow(entries)
			entries += int(s.labels)
		}
	}
	if err := t.reserve(int64(blocks)*blockBytes + int64(entries)*entryBytes); err != nil {
		return err
	}
	w.dense, w.sparse = huge.Make[block](blocks), huge.Make[entry](entries)

	// Each sparse row is filled from its end, while its spread counts down.
	for label, tallies := range t.tallies {
		for _, tally := range tallies {
			if row, s := t.features[tally.id].row, &spreads[tally.id]; row.denseCount() == 0 {
				s.labels--
				w.sparse[row.start()+s.labels] = entry{label: uint16(label), last: s.items > 0}
				s.items = 0
			}
		}
	}
	return nil
}
