package mix

import (
	"bytes"
	"iter"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// The places of N in a sequence are side information, like its length. An N costs nothing, a copy runs through it in
// either sequence, and a base of y that faces one is left out of the code.

// missingReach is how far past its edge a segment looks for N.
const missingReach = 16

func countMissing(data []byte) int { return bytes.Count(data, []byte{nucleotide.Missing}) }

// missingPlaces lists the places of N in data[from:to].
func missingPlaces(data []byte, from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := from; at < to; at++ {
			if data[at] != nucleotide.Missing {
				skipped := bytes.IndexByte(data[at:to], nucleotide.Missing)
				if skipped < 0 {
					return
				}
				at += skipped
			}
			if !yield(at) {
				return
			}
		}
	}
}

func (g *grower) hasMissing() bool { return g.sequences && g.x.missing+g.y.missing > 0 }

// isMissing reports whether either sequence has N at some distance from an edge.
func (g *grower) isMissing(edge, distance, shift, direction int) bool {
	at := edge + direction*distance - behind(1, direction)
	return g.y.data[at] == nucleotide.Missing || g.source[at+shift] == nucleotide.Missing
}

// isMostlyMissing reports whether half or more of so many bytes from an edge are missing.
func (g *grower) isMostlyMissing(edge, length, shift, direction int) bool {
	missing := 0
	for distance := 0; g.hasMissing() && distance < length; distance++ {
		if g.isMissing(edge, distance, shift, direction) {
			missing++
		}
	}
	return 2*missing >= length
}

// missingHits counts the N of a segment that face an N.
func (g *grower) missingHits(s *segment) (hits int) {
	for at := range missingPlaces(g.y.data, s.start, s.end) {
		hits += 1 - differs(g.source[at+s.shift], nucleotide.Missing)
	}
	return hits
}

// coverMissing grows a segment through the runs of N beside it, and through what agrees between them. Only bytes that
// no other copy wants lie within the limit, so a run hides nothing that x has elsewhere.
func (g *grower) coverMissing(s *segment, limit, direction int) {
	g.use(s.reverse)
	for edge := s.edge(direction); !g.cancelled; {
		room, n := g.room(*edge, s.shift, limit, direction), 0
		for n < min(room, missingReach) && !g.isMissing(*edge, n, s.shift, direction) {
			n++
		}
		if n >= min(room, missingReach) {
			return
		}
		for n < min(room, pollBytes) && g.isMissing(*edge, n, s.shift, direction) {
			n++
		}
		*edge += direction * n
		g.pass(n)
		for open := true; open && !g.cancelled; {
			open = g.advance(s, limit, direction)
		}
	}
}

// imputed returns what x would save of y, had it no N: the bases that face them are taken to be like the rest.
// No more are imputed than were seen, so a sequence that is mostly N is close to nothing.
func imputed(saving, hidden, alone int64) int64 {
	if hidden == 0 {
		return saving
	}
	return int64(float64(saving) * float64(alone) / float64(alone-min(hidden, alone-hidden)))
}
