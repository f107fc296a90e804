package overlap

import "slices"

const (
	// maxOpenChains may wait for a copy that goes on with them, while copies from elsewhere come between.
	maxOpenChains = 8
	// A copy may start up to maxBackBytes before its chain's end in the source, as behind a short duplication.
	maxBackBytes = 32
)

// rules say which copies join, and which chains are passages.
type rules struct {
	// A chain crosses a stretch that does not agree if that has at most maxGapBytes, and at most gapFactor times the
	// bytes of the shorter side. The two inputs' parts of it differ in length by at most maxShiftBytes.
	maxGapBytes, gapFactor, maxShiftBytes int
	// A passage saves minBits, or has enoughBytes.
	minBits     float64
	enoughBytes int
}

var (
	// byteRules bridge some ten words that were rewritten. Their bits are those of about nine words of English.
	byteRules = rules{maxGapBytes: 64, gapFactor: 2, maxShiftBytes: 64, minBits: 170}
	// sequenceRules bridge the patches in which a gene has changed most. Their bits are far above what chance gives.
	sequenceRules = rules{maxGapBytes: 256, gapFactor: 2, maxShiftBytes: 48, minBits: 60}
)

// rulesFor takes minBytes, unless that is 0, in place of the test for stock phrases.
func rulesFor(sequences bool, shorterBytes, minBytes int) rules {
	r := byteRules
	if sequences {
		r = sequenceRules
	}
	// Half of an input is no stock phrase, however short or plain it is.
	r.enoughBytes = max((shorterBytes+1)/2, 1)
	if minBytes > 0 {
		r.minBits, r.enoughBytes = unreachableBits, minBytes
	}
	return r
}

const unreachableBits = 1 << 62

func (r *rules) accepts(bytes int, bits float64) bool {
	return bits >= r.minBits || bytes >= r.enoughBytes
}

// piece is so many bytes of the source and the target that face each other. Its place in the source counts along the
// strand that is copied, so both places rise along a chain.
type piece struct{ source, target, bytes int }

// without returns a piece less its first n bytes. A negative n adds bytes.
func (p piece) without(n int) piece { return piece{p.source + n, p.target + n, p.bytes - n} }

// chain is collinear pieces, which overlap in neither input.
type chain struct {
	pieces  []piece
	reverse bool
	// bytes are those of the pieces, and bits what their copies save.
	bytes int
	bits  float64
}

// ends returns where the last piece ends.
func (c *chain) ends() (source, target int) {
	last := c.pieces[len(c.pieces)-1]
	return last.source + last.bytes, last.target + last.bytes
}

// goesOnWith reports whether the next chain in the target is a continuation.
func (c *chain) goesOnWith(next *chain, r *rules) bool {
	source, target := c.ends()
	first := next.pieces[0]
	inSource, inTarget := first.source-source, first.target-target
	return c.reverse == next.reverse && -inSource < min(maxBackBytes, first.bytes) &&
		max(inSource, inTarget) <= min(r.maxGapBytes, r.gapFactor*min(c.bytes, next.bytes)) &&
		max(inSource-inTarget, inTarget-inSource) <= r.maxShiftBytes
}

func (c *chain) join(next *chain) {
	source, _ := c.ends()
	first := &next.pieces[0]
	back := max(source-first.source, 0)
	*first = first.without(back)
	c.pieces, c.bytes, c.bits = append(c.pieces, next.pieces...), c.bytes+next.bytes-back, c.bits+next.bits
}

// chainer joins copies, which come in the target's order.
type chainer struct {
	rules
	open  []chain
	yield func(*chain)
}

func (ch *chainer) add(next *chain) {
	for i := range ch.open {
		if ch.open[i].goesOnWith(next, &ch.rules) {
			ch.open[i].join(next)
			return
		}
	}
	ch.closeBefore(next.pieces[0].target - ch.maxGapBytes)
	if len(ch.open) == maxOpenChains {
		ch.yield(&ch.open[0])
		ch.open = slices.Delete(ch.open, 0, 1)
	}
	ch.open = append(ch.open, chain{slices.Clone(next.pieces), next.reverse, next.bytes, next.bits})
}

// closeBefore yields the chains that end before a place in the target.
func (ch *chainer) closeBefore(place int) {
	kept := ch.open[:0]
	for i := range ch.open {
		if _, end := ch.open[i].ends(); end < place {
			ch.yield(&ch.open[i])
		} else {
			kept = append(kept, ch.open[i])
		}
	}
	ch.open = kept
}
