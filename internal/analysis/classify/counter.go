package classify

import (
	"math"
	"slices"
)

// occurrence is a feature of one item.
type occurrence struct {
	key   uint32
	count uint32
	// weight is what the feature counts where it first stands.
	weight float32
}

// value grows with the logarithm of the count, since an item that has said a thing once is likely to say it again.
func (o occurrence) value() float32 {
	if int(o.count) < len(repeatFactors) {
		return o.weight * repeatFactors[o.count]
	}
	return o.weight * repeatFactor(o.count)
}

func repeatFactor(count uint32) float32 { return float32(1 + float64(log2(float64(count))*math.Ln2)) }

var repeatFactors = func() (factors [64]float32) {
	for count := 1; count < len(factors); count++ {
		factors[count] = repeatFactor(uint32(count))
	}
	return factors
}()

// counter counts the features of one item after another.
type counter struct {
	// reserve is called before the counter grows, and err is its error.
	reserve func(bytes int64) error
	err     error
	// known is where the features will be looked up. Their slots there are fetched while they are counted.
	known *dictionary

	// keys are the features met since the last flush, with their repeats.
	keys    [1024]uint32
	weights [1024]float32
	pending int

	// seen has each feature's index in found.
	seen  dictionary
	found []occurrence
}

// reset starts an item that is expected to have so many features.
func (c *counter) reset(expected int) {
	c.found, c.pending, c.err = c.found[:0], 0, nil
	c.makeRoom(expected + len(c.keys))
}

// makeRoom lets the counter hold so many features, or else sets err.
func (c *counter) makeRoom(features int) {
	const perSlot = slotBytes + 16 // with the occurrence and the term that every other slot may stand for
	slots, size := c.seen.slots, slotsFor(features)
	if size > cap(slots) {
		if c.err = c.reserve(int64(size-cap(slots)) * perSlot); c.err != nil {
			return
		}
		slots = make([]slot, size)
	}
	c.seen = dictionary{slots: slots[:size]}
	clear(c.seen.slots)
	for _, o := range c.found {
		c.seen.enter(o.key)
	}
}

// add notes a feature, unless its key is above limit.
func (c *counter) add(hash uint64, weight float32, limit uint32) {
	key := max(uint32(hash*multiplier>>32), 1)
	c.keys[c.pending], c.weights[c.pending] = key, weight
	c.pending += int((uint64(key) - uint64(limit) - 1) >> 63) // 1 if key <= limit, with no branch
	if c.pending == len(c.keys) {
		c.flush()
	}
}

// flush counts the pending features.
func (c *counter) flush() {
	keys := c.keys[:c.pending]
	c.pending = 0
	if c.err == nil && !c.seen.hasRoom(len(keys)) {
		c.makeRoom(len(c.found) + len(keys))
	}
	if c.err != nil {
		return
	}
	c.known.prefetch(keys)
	seen, found := c.seen, slices.Grow(c.found, len(keys))[:len(c.found)+len(keys)]
	for i, key := range keys {
		// Written in case the feature is new, which spares a branch.
		found[seen.count] = occurrence{key, 0, c.weights[i]}
		found[seen.enter(key)].count++
	}
	c.seen, c.found = seen, found[:seen.count]
}
