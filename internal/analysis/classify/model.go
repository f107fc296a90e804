// Package classify gives an item the label whose code for it is shortest.
//
// Each label has a model: a weight for each feature (features.go), learnt so as to tell the label's items from the
// others (train.go). The models' scores for an item give each label a share, by a softmax, and so make a code in which
// naming that label takes -log2(share) bits. The code is conditional: it spends nothing on what all labels share, and
// its lengths are not compressed sizes of the item. The shares are not calibrated as probabilities.
//
// Results are the same on every machine. To keep them so, a product that is then added is wrapped in a conversion,
// which forbids the compiler to fuse the two, and logarithms come from logs.go.
package classify

import (
	"context"
	"math"
	"slices"

	"github.com/ncdserver/ncdserver/internal/prefetch"
)

// Version changes whenever a model's code lengths do.
const Version = "1"

// MinCoverage is the share of an item that the corpus must know for any label to fit. Texts in different scripts share
// less, through their digits and punctuation.
const MinCoverage = 0.1

// Model holds the models of all the labels of a corpus. It is safe for concurrent use.
type Model struct {
	labels     []string
	extent     extent
	dictionary dictionary
	features   []feature
	weights    weights
}

// feature says how much a feature counts, and where its weights are.
type feature struct {
	scale float32
	row   row
}

// Labels returns the labels in sorted order. The caller must not change them.
func (m *Model) Labels() []string { return m.labels }

// Footprint returns the bytes of memory that the model holds.
func (m *Model) Footprint() int64 {
	return m.dictionary.footprint() + int64(len(m.features))*featureBytes + m.weights.footprint()
}

// Code is the length of the code that names one label, given an item.
type Code struct {
	// Label is an index into the model's Labels.
	Label int
	Bits  float64
}

// Classifier labels one item after another. It is not safe for concurrent use.
type Classifier struct {
	model     *Model
	extractor extractor
	scores    []float32
	vector    vector
}

// NewClassifier returns a classifier with scratch space of its own. It calls reserve before that grows.
func (m *Model) NewClassifier(reserve func(bytes int64) error) *Classifier {
	c := &Classifier{model: m, scores: make([]float32, m.weights.width())}
	c.extractor.reserve, c.extractor.known = reserve, &m.dictionary
	return c
}

// Classify returns the count shortest codes for data, shortest first, and its coverage: the share of its features that
// occur in the corpus. Where that is under MinCoverage, there are no codes.
func (c *Classifier) Classify(ctx context.Context, data []byte, count int) (codes []Code, coverage float64, err error) {
	m := c.model
	occurrences, err := c.extractor.extract(ctx, data, m.extent)
	if err != nil {
		return nil, 0, err
	}
	var all, known float64
	terms := c.vector.terms[:0]
	for _, o := range occurrences {
		mass := float64(o.weight * float32(o.count))
		all += mass
		if id, ok := m.dictionary.find(o.key); ok {
			known += mass
			terms = append(terms, term{id, o.value()})
		}
	}
	if known == 0 {
		return nil, 0, nil
	}
	coverage = known / all
	if coverage < MinCoverage {
		return nil, coverage, nil
	}
	prefetch.Each(m.features, terms)
	c.vector = m.vectorOf(terms)
	m.weights.prefetch(c.vector)
	m.weights.score(c.vector, c.scores)
	return shortestCodes(c.scores[:len(m.labels)], count), coverage, nil
}

// vectorOf turns terms that hold features' ids, in place, into a vector of length 1.
func (m *Model) vectorOf(terms []term) vector {
	var squares float32
	dense := 0
	for i, t := range terms {
		f := m.features[t.at]
		value := t.value * f.scale
		squares += float32(value * value)
		// A swap for every term is quicker than a branch that cannot be predicted.
		terms[i] = terms[dense]
		terms[dense] = term{f.row.start(), value}
		dense += f.row.denseCount()
	}
	scale := float32(1 / math.Sqrt(float64(squares)))
	for i := range terms {
		terms[i].value *= scale
	}
	return vector{terms, dense}
}

// bitsPerScore turns a lead in score into a lead in bits, and changes no label. Leads shrink as labels grow in number.
func bitsPerScore(labels int) float64 { return 3 + float64(2.5*log2(float64(labels))) }

// shortestCodes returns the codes of the labels that score highest. Of equal ones, the first label comes first.
func shortestCodes(scores []float32, count int) []Code {
	best, scale := float64(slices.Max(scores)), bitsPerScore(len(scores))
	codes := make([]Code, 0, min(count, len(scores))+1)
	total := 0.0
	for label, score := range scores {
		behind := float64((best - float64(score)) * scale)
		total += exp2(-behind)
		at := len(codes)
		for at > 0 && behind < codes[at-1].Bits {
			at--
		}
		if at < count {
			codes = slices.Insert(codes, at, Code{label, behind})
			codes = codes[:min(len(codes), count)]
		}
	}
	for i := range codes {
		codes[i].Bits += log2(total)
	}
	return codes
}
