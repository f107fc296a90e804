package mix

import (
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// Short keys are not looked up where a long one lies within nearBytes: growing back from that gets there too.
const nearBytes = 2 * blockBytes

// seeder lists the places where x and y have the same anchor, in y's order, as empty segments.
type seeder struct {
	main, short cursor
	// pending comes before any other seed.
	pending   segment
	isPending bool
	// upcoming is the next seed of the main anchors, if it is known.
	upcoming   segment
	isUpcoming bool
	starts     int // how many strands are still to be tried from their start
}

// start readies the seeder for a pair.
func (s *seeder) start(g *grower) {
	s.isPending, s.isUpcoming, s.starts = false, false, 1
	s.short.start(anchors{}, shortKeys, shortKeyBytes)
	switch {
	case g.sequences:
		s.starts = 2
		s.main.start(g.y.main, sequenceKeys, nucleotide.AnchorBases)
		s.main.checksFlanks = true
	case g.x.sequence || g.y.sequence:
		s.main.start(g.row.longAnchors(g.y, &g.row.yKeys), longKeys, longKeyBytes)
	case max(len(g.x.data), len(g.y.data)) < denseBelow: // long keys would add nothing
		s.main.start(g.y.short, shortKeys, shortKeyBytes)
	default:
		s.main.start(g.y.main, longKeys, longKeyBytes)
		s.short.anchors, s.short.checksFlanks = g.y.short, min(len(g.x.data), len(g.y.data)) >= denseBelow
	}
}

// next returns the first seed from which a chain could grow past a place.
func (s *seeder) next(g *grower, from int) (segment, bool) {
	end := len(g.y.data)
	if s.isPending {
		s.isPending = false
		return s.pending, true
	}
	// Objects that are alike often start alike, however short they are.
	for s.starts > 0 && from < nearBytes {
		s.starts--
		if reverse := g.sequences && s.starts == 0; startAlike(g.strand(reverse), g.y.data) {
			return segment{reverse: reverse}, true
		}
	}
	// A key that straddles the place leads to a source that goes on, if there is one.
	straddling := from - s.main.keyBytes + 1
	if !s.isUpcoming || s.upcoming.start < straddling {
		var found bool
		if s.upcoming, found = s.main.next(g, straddling, end); !found {
			s.upcoming = segment{start: end, end: end}
		}
		s.isUpcoming = true
	}
	if s.upcoming.start-from > nearBytes || s.upcoming.start == end {
		if seed, found := s.short.next(g, from, s.upcoming.start); found {
			return seed, true
		}
	}
	s.isUpcoming = false
	return s.upcoming, s.upcoming.start < end
}

// startAlike reports whether three of the first eight bytes agree, or there are not that many.
func startAlike(x, y []byte) bool {
	return min(len(x), len(y)) < 8 || bits.OnesCount64(missFlags(load64(x, 0)^load64(y, 0))) <= 5
}
