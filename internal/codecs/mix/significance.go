package mix

import "math/bits"

// What y's own model predicts well agrees with x in many places, as the fixed fields of a log do. So, like a hit in
// BLAST, a seed between other content than sequences is judged by its bits and not by its length.
const (
	// A seed needs significantBits or, where y is too plain for that, the bits of significantBytes average bytes.
	// More of either is faster, and loses distant proteins.
	significantBits, significantBytes = 88, 28
	// In a part of y that is plainer than the rest, every seed is cheap. So one in trialBytes is tried anyway. Such a
	// trial also looks for gaps however short it is, which follows a table of short rows that has gained a column.
	trialBytes = 512
)

// significantWorth returns what a seed must be worth in y, in coarse units.
func significantWorth(y *object) int {
	return min(significantBits*coarseBit, int(significantBytes*y.alone/coarse/int64(len(y.data)+1)))
}

// dropCheapHits keeps the trials, the long keys, and the short keys that are half significant by themselves. Most
// others are there by chance, and each would cost a cache miss in x.
func (c *cursor) dropCheapHits(g *grower) {
	kept, least := 0, 1
	if c.kind == shortKeys {
		least = g.significant / 2
	}
	for _, h := range c.hits[:c.found] {
		cost := c.keyCost(g.y, h)
		if h.at >= c.nextTrial && cost > 0 {
			h.isTrial, c.nextTrial, cost = true, h.at+trialBytes, least
		}
		c.hits[uint8(kept)] = h
		kept += int(uint(least-1-cost) >> (bits.UintSize - 1)) // a branch would often be mispredicted
	}
	c.found = kept
}

// tookTrial reports whether the seed that next returned last is a trial.
func (c *cursor) tookTrial() bool { return c.hits[c.taken-1].isTrial }

// keyCost returns the own costs of the first eight and the last eight bytes of a hit's key.
func (c *cursor) keyCost(y *object, h hit) int {
	return sumWord(load64(y.costs, h.at)) + sumWord(load64(y.costs, h.at+c.keyBytes-8))
}

// isSignificant judges a hit by the own costs of the bytes that agree in its key and its flanks.
func (c *cursor) isSignificant(g *grower, h hit) bool {
	if g.sequences || h.isTrial || !c.hasFlanks(g.x.data, g.y.data, h) {
		return true
	}
	span, source, at := c.keyBytes+2*flankBytes, h.source-flankBytes, h.at-flankBytes
	a := alignment{x: g.x.data[source:][:span], y: g.y.data[at:][:span], costs: g.y.costs[at:][:span]}
	return a.compare(0, span).hitCost >= g.significant
}

// isSignificantMatch judges the exact match that the latest hit led to. One that could resume a trail always counts.
func (m *matcher) isSignificantMatch(g *grower, match segment) bool {
	return match.end-match.start >= resumeBytes || m.tookTrial() ||
		sumCosts(g.y.costs[match.start:match.end]) >= g.significant
}
