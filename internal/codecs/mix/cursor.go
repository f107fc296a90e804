package mix

import (
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

const (
	// firstBatchKeys are looked up after a copy, since the next may be near. Each further batch is twice as large.
	firstBatchKeys = 16
	// Two genomes share many anchors by chance, and two long texts many stock phrases. So around a short key,
	// minFlankHits of the flankBytes on either side must agree too.
	flankBytes, minFlankHits = 16, 11
)

// cursor walks along one kind of y's anchors, and looks them up in x a batch at a time.
type cursor struct {
	anchors
	kind         anchorKind
	keyBytes     int
	checksFlanks bool

	looked    int // anchors that have been looked up or skipped
	batchSize int
	// hits[taken:found] are what is left of the latest batch.
	taken, found int
	hits         [batchKeys]hit
	sifted       keyList
}

// hit is a place in y and one in x that have the same key.
type hit struct{ at, source int }

func (c *cursor) start(a anchors, kind anchorKind, keyBytes int) {
	c.anchors, c.kind, c.keyBytes, c.checksFlanks = a, kind, keyBytes, false
	c.looked, c.batchSize, c.taken, c.found = 0, 4*firstBatchKeys, 0, 0
}

// next returns the next seed that starts in y[from:to], and moves past it.
func (c *cursor) next(g *grower, from, to int) (segment, bool) {
	seed, found := c.peek(g, from, to)
	if found {
		c.taken++
	}
	return seed, found
}

func (c *cursor) peek(g *grower, from, to int) (segment, bool) {
	for {
		for ; c.taken < c.found; c.taken++ {
			m := c.hits[c.taken]
			if m.at >= to {
				return segment{}, false
			}
			if m.at < from {
				continue
			}
			if seed, found := c.verify(g, m); found {
				return seed, true
			}
		}
		if first := c.skipTo(c.looked, from); first > c.looked {
			c.looked, c.batchSize = first, firstBatchKeys
		}
		if c.looked == len(c.keys) || c.place(c.looked, c.keys[c.looked]) >= to || g.cancelled {
			return segment{}, false
		}
		c.lookUp(g)
	}
}

// lookUp fills the hits from the next batch, and starts loading their bytes.
func (c *cursor) lookUp(g *grower) {
	keys := c.keys[c.looked:min(c.looked+c.batchSize, len(c.keys))]
	c.taken, c.found = 0, 0
	if x := g.row.index(c.kind); len(x.keys) > 0 {
		c.findHits(x, keys)
	}
	if c.found > 0 && len(g.x.data)+len(g.y.data) > cachedBytes {
		c.prefetch(g)
	}
	c.looked, c.batchSize = c.looked+len(keys), min(2*c.batchSize, batchKeys)
	g.pass(len(keys) * blockBytes)
}

// findHits lists the keys of a batch that an index holds.
func (c *cursor) findHits(x *index, batch []uint32) {
	keys, filtered := batch, len(x.filter.words) > 0
	if filtered {
		x.filter.sift(&c.sifted, batch)
		keys = c.sifted.keys[:c.sifted.count]
	}
	var held [batchKeys / 64]uint64
	for from := 0; from < len(keys); from += 64 {
		held[from/64] = x.find(keys[from:min(from+64, len(keys))])
	}
	found := 0
	for word, rest := range held {
		for ; rest != 0; rest &= rest - 1 {
			i := 64*word + bits.TrailingZeros64(rest)
			if filtered {
				i = int(c.sifted.numbers[i])
			}
			c.hits[found] = hit{c.place(c.looked+i, batch[i]), x.source(x.slot(batch[i]))}
			found++
		}
	}
	c.found = found
}

func (c *cursor) prefetch(g *grower) {
	x, y := g.x.data, g.y.data
	around := func(data []byte, at int) {
		prefetch(data[min(max(at-flankBytes, 0), len(data)):min(at+c.keyBytes+flankBytes, len(data))])
	}
	for _, m := range c.hits[:c.found] {
		around(x, m.source)
		if g.sequences {
			around(y, m.at)
			around(g.row.otherStrand(), len(x)-m.source-c.keyBytes)
		}
	}
}

// verify returns the seed for a hit, if its bytes agree and those of y cost anything.
func (c *cursor) verify(g *grower, m hit) (seed segment, found bool) {
	x, y, last := g.x.data, g.y.data, c.keyBytes-8
	if m.source+c.keyBytes > len(x) {
		return seed, false
	}
	agrees := func() bool {
		return load64(x, m.source) == load64(y, m.at) && load64(x, m.source+last) == load64(y, m.at+last)
	}
	found = agrees()
	if !found && g.sequences {
		x, m.source, seed.reverse = g.row.otherStrand(), len(x)-m.source-nucleotide.AnchorBases, true
		found = agrees()
	}
	if !found || c.checksFlanks && !c.flanksAgree(x, y, m) {
		return seed, false
	}
	seed.start, seed.end, seed.shift = m.at, m.at, m.source-m.at
	return seed, load64(g.y.costs, m.at)|load64(g.y.costs, m.at+last) != 0
}

// flanksAgree reports whether enough of the bases beside a hit agree. Near an end, it takes that they do.
func (c *cursor) flanksAgree(x, y []byte, m hit) bool {
	span := c.keyBytes + 2*flankBytes
	source, at := m.source-flankBytes, m.at-flankBytes
	if min(source, at) < 0 || source+span > len(x) || at+span > len(y) {
		return true
	}
	xs, ys, hits := x[source:][:span], y[at:][:span], 2*flankBytes
	for _, word := range [...]int{0, 8, span - 16, span - 8} {
		hits -= bits.OnesCount64(missFlags(load64(xs, word) ^ load64(ys, word)))
	}
	return hits >= minFlankHits
}

// rewind goes back to the first anchor at or past a place that lies a little way behind.
func (c *cursor) rewind(place int) {
	for c.looked > 0 && c.place(c.looked-1, c.keys[c.looked-1]) >= place {
		c.looked--
	}
	c.taken, c.found, c.batchSize = 0, 0, firstBatchKeys
}
