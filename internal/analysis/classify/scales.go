package classify

// A feature counts for more the rarer it is, and the more it tells about the label.

import "math"

// spread says how a feature is spread over the corpus.
type spread struct {
	items, labels uint32
	// evidence sums, over the labels that have the feature, their part of its divergence; see scales.of.
	evidence float32
}

const spreadBytes = 12

func (t *trainer) spreads() []spread {
	spreads := make([]spread, t.dictionary.count)
	for label, tallies := range t.tallies {
		prior := float64(t.labelTerms[label]) / float64(t.terms)
		evidence := memo(func(items uint32) float32 {
			smoothed := float64(items) + prior
			return float32(smoothed * log2(smoothed/prior))
		})
		for _, tally := range tallies {
			s := &spreads[tally.id]
			s.items += tally.items
			s.labels++
			s.evidence += evidence(tally.items)
		}
	}
	return spreads
}

// scales says how much features count, in a corpus of some number of items.
type scales struct {
	logItems float32
	// logOfNext returns log2(n+1).
	logOfNext func(n uint32) float32
}

func newScales(items int) scales {
	logOfNext := memo(func(n uint32) float32 { return float32(log2(float64(n) + 1)) })
	return scales{logOfNext(uint32(items)), logOfNext}
}

// of returns a feature's inverse document frequency, times the fourth root of the bits that it tells about the label.
// Those are the Kullback-Leibler divergence of its labels from the corpus's, after one more item is spread over them as
// the corpus is.
func (c scales) of(s spread) float32 {
	const minBits = 1e-4 // so that no item's vector is 0
	log := c.logOfNext(s.items)
	rarity := 1 + float32((c.logItems-log)*math.Ln2)
	bits := max(s.evidence/float32(s.items+1)-log, minBits)
	return rarity * float32(math.Sqrt(math.Sqrt(float64(bits))))
}

// memo remembers the values of f for small counts, which most are.
func memo(f func(uint32) float32) func(uint32) float32 {
	var values [32]float32
	return func(n uint32) float32 {
		if int(n) >= len(values) {
			return f(n)
		}
		if values[n] == 0 {
			values[n] = f(n)
		}
		return values[n]
	}
}
