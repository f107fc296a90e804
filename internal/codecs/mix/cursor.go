package mix

import (
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
	"github.com/ncdserver/ncdserver/internal/prefetch"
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
	nextTrial int // a place in y
	// hits[taken:found] are what is left of the latest batch.
	taken, found int
	hits         [batchKeys]hit
	sifted       keyList
	turned       [64]byte
}

// hit is a place in y and one in x that have the same key.
type hit struct {
	at, source int
	// isTrial says that it is tried however cheap it is.
	isTrial bool
}

func (c *cursor) start(a anchors, kind anchorKind, keyBytes int) {
	c.anchors, c.kind, c.keyBytes, c.checksFlanks = a, kind, keyBytes, false
	c.looked, c.batchSize, c.nextTrial, c.taken, c.found = 0, 4*firstBatchKeys, 0, 0, 0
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
		if c.looked == len(c.keys) || c.place(c.looked) >= to || g.cancelled {
			return segment{}, false
		}
		c.lookUp(g)
	}
}

// lookUp fills the hits from the next batch.
func (c *cursor) lookUp(g *grower) {
	keys := c.keys[c.looked:min(c.looked+c.batchSize, len(c.keys))]
	c.findHits(g.row.index(c.kind), keys)
	if !g.sequences {
		c.dropCheapHits(g)
	}
	c.looked, c.batchSize = c.looked+len(keys), min(2*c.batchSize, batchKeys)
	if len(g.x.data)+len(g.y.data) > cachedBytes {
		c.prefetch(g)
	}
	g.pass(len(keys) * blockBytes)
}

// findHits lists the keys of a batch that an index holds.
func (c *cursor) findHits(x *index, batch []uint32) {
	keys, filtered := batch, x.filter.isWorthUsing(len(batch))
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
			c.hits[found] = hit{at: c.place(c.looked + i), source: x.source(x.slot(batch[i]))}
			found++
		}
	}
	c.taken, c.found = 0, found
}

// prefetch starts loading the next batch of keys, and the bytes around each hit.
func (c *cursor) prefetch(g *grower) {
	prefetch.Start(c.keys[c.looked:min(c.looked+c.batchSize, len(c.keys))])
	x, y := g.x.data, g.y.data
	around := func(data []byte, at int) {
		prefetch.Start(data[min(max(at-flankBytes, 0), len(data)):min(at+c.keyBytes+flankBytes, len(data))])
	}
	for _, m := range c.hits[:c.found] {
		around(x, m.source)
		if g.sequences {
			around(y, m.at)
		}
	}
}

// verify returns the seed for a hit, if its bytes agree and are worth copying.
func (c *cursor) verify(g *grower, h hit) (seed segment, found bool) {
	x, y := g.x.data, g.y.data
	if h.source+c.keyBytes > len(x) {
		return seed, false
	}
	seed = segment{start: h.at, end: h.at, shift: h.source - h.at}
	found = c.agrees(x, y, h)
	if !found && g.sequences {
		// Most hits are by chance. Turning a few bytes of y round spares a cache miss in the other strand of x.
		from := max(h.at-flankBytes, 0)
		to := min(from+len(c.turned), len(y))
		turned := c.turned[:to-from]
		nucleotide.ReverseComplement(turned, y[from:to])
		found = c.agrees(x, turned, hit{at: to - h.at - c.keyBytes, source: h.source})
		seed.shift, seed.reverse = len(x)-h.source-c.keyBytes-h.at, true
	}
	return seed, found && c.keyCost(g.y, h) > 0 && c.isSignificant(g, h)
}

// hasFlanks reports whether a hit's flanks are to be checked. Near an end, they are taken to agree.
func (c *cursor) hasFlanks(x, y []byte, h hit) bool {
	reach := c.keyBytes + flankBytes
	return c.checksFlanks && min(h.source, h.at) >= flankBytes && h.source+reach <= len(x) && h.at+reach <= len(y)
}

// agrees reports whether the ends of a hit's key agree, and enough of its flanks.
func (c *cursor) agrees(x, y []byte, h hit) bool {
	last := c.keyBytes - 8
	if load64(x, h.source) != load64(y, h.at) || load64(x, h.source+last) != load64(y, h.at+last) {
		return false
	}
	if !c.hasFlanks(x, y, h) {
		return true
	}
	span, source, at := c.keyBytes+2*flankBytes, h.source-flankBytes, h.at-flankBytes
	xs, ys, hits := x[source:][:span], y[at:][:span], 2*flankBytes
	for _, word := range [...]int{0, 8, span - 16, span - 8} {
		hits -= bits.OnesCount64(missFlags(load64(xs, word) ^ load64(ys, word)))
	}
	return hits >= minFlankHits
}

// rewind goes back to the first anchor at or past a place that lies a little way behind.
func (c *cursor) rewind(place int) {
	for c.looked > 0 && c.place(c.looked-1) >= place {
		c.looked--
	}
	c.taken, c.found, c.batchSize = 0, 0, firstBatchKeys
}
