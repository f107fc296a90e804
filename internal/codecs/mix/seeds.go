package mix

import (
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// Short keys are not looked up where a long match lies within nearBytes: growing back from that gets there too.
const nearBytes = 2 * blockBytes

// seeder lists the places from which a chain may grow, in y's order, as empty segments.
type seeder struct {
	// short has the anchors of a sequence, or the short keys of other content. Sequences seldom need matches.
	short   cursor
	matches matcher
	// pending comes before any other seed.
	pending   segment
	isPending bool
	// starts is how many strands are still to be tried from their start. A repetitive y can fit both,
	// and then the one that agrees for longer goes first.
	starts       int
	reverseFirst bool
	// isTrial says that the latest seed is a trial (significance.go).
	isTrial bool
}

// start readies the seeder for a pair.
func (s *seeder) start(g *grower, matchSequences bool) {
	s.isPending, s.starts = false, 1
	shortest, longest := min(len(g.x.data), len(g.y.data)), max(len(g.x.data), len(g.y.data))
	if g.sequences {
		s.starts = 2
		s.reverseFirst = g.y.isRepetitive() && commonPrefix(g.strand(true), g.y.data) > commonPrefix(g.x.data, g.y.data)
		var long anchors
		if matchSequences {
			_, long = blockKeysOf(g.y, &g.row.yKeys)
		}
		s.matches.reset(long)
		if longest < denseSequenceBelow {
			s.short.start(g.y.short, denseSequenceKeys, nucleotide.AnchorBases)
		} else {
			s.short.start(g.y.main, sequenceKeys, nucleotide.AnchorBases)
		}
		s.short.checksFlanks = true
		return
	}
	short, long := blockKeysOf(g.y, &g.row.yKeys)
	s.short.start(short, shortKeys, shortKeyBytes)
	s.short.checksFlanks = shortest >= denseBelow
	// Most pairs of short texts have no seed at all, and so are spared the long keys.
	if longest < denseBelow {
		if _, found := s.short.peek(g, 0, len(g.y.data)); !found {
			long = anchors{}
		}
	}
	s.matches.reset(long)
}

// next returns the first seed from which a chain could grow past a place.
func (s *seeder) next(g *grower, from int) (segment, bool) {
	s.isTrial = false
	if s.isPending {
		s.isPending = false
		return s.pending, true
	}
	// Objects that are alike often start alike, however short they are.
	for s.starts > 0 && from < nearBytes {
		s.starts--
		if reverse := g.sequences && (s.starts == 1) == s.reverseFirst; startAlike(g.strand(reverse), g.y.data) {
			return segment{reverse: reverse}, true
		}
	}
	match := s.matches.peek(g)
	if match.start-from > nearBytes || match.start == match.end {
		if seed, found := s.short.next(g, from, match.start); found {
			s.isTrial = s.short.tookTrial()
			return seed, true
		}
	}
	if match.start == match.end {
		return segment{}, false
	}
	s.matches.pop()
	match.end = match.start
	return match, true
}

// startAlike reports whether three of the first eight bytes agree, or there are not that many.
func startAlike(x, y []byte) bool {
	return min(len(x), len(y)) < 8 || bits.OnesCount64(missFlags(load64(x, 0)^load64(y, 0))) <= 5
}
