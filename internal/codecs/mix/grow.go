package mix

import (
	"context"
	"slices"
)

const (
	forwards, backwards = 1, -1

	// A segment grows in stages, called legs. Each passes quickly over at most legBytes that are much alike, and then
	// weighs at most roughBytes word by word. Between legs, a copy looks at the context and at other sources.
	legBytes, roughBytes = 2048, 256
	// pollBytes of y are passed between two looks at the context.
	pollBytes = 1 << 16
	// maxSegments bounds the memory of a parse. Past it, a copy ends, and the next goes on from there.
	maxSegments = 1 << 10
)

// segment is a stretch of y, each byte of which is held against the byte that lies shift further on in a strand of x.
type segment struct {
	start, end, shift int
	reverse           bool
	// linked says that only a gap lies between the segment before and this one. Linked segments make one copy.
	linked bool
}

// edge returns the start or the end, whichever faces a direction.
func (s *segment) edge(direction int) *int {
	if direction == forwards {
		return &s.end
	}
	return &s.start
}

// grower turns a seed into a chain of segments, both ways and through mismatches and gaps.
type grower struct {
	ctx  context.Context
	row  *row
	x, y *object
	// sequences says that both are nucleotides.
	sequences bool
	*scoring
	seeds seeder
	// significant is the least worth, in coarse units, of a seed.
	significant int

	source []byte // the strand of x that is being copied
	chain  []segment
	// Of the chain: its score, its bytes, and its misses and gaps.
	points, bytes, edits int
	nextChallenge        int // in edits
	unpolled             int
	cancelled            bool
}

// strand returns x as it was given, or its reverse complement.
func (g *grower) strand(reverse bool) []byte {
	if reverse {
		return g.row.otherStrand()
	}
	return g.x.data
}

// use makes a strand of x the source.
func (g *grower) use(reverse bool) { g.source = g.strand(reverse) }

// grow sets the chain to what grows from an empty segment, no further back than floor.
func (g *grower) grow(seed segment, floor int) {
	g.use(seed.reverse)
	g.chain = append(g.chain[:0], seed)
	g.points, g.bytes, g.edits, g.nextChallenge = 0, 0, 0, firstChallenge
	open := g.advance(&g.chain[0], g.seeds.matches.peek(g).start, forwards)
	g.extendBack(floor)
	slices.Reverse(g.chain)
	g.extendOn(open)
}

// step grows the last segment by a leg if it is open, and otherwise adds one behind a gap. It reports whether it could,
// and whether the last segment is open after that.
func (g *grower) step(limit, direction int, open bool) (grew, stillOpen bool) {
	if open {
		return true, g.advance(&g.chain[len(g.chain)-1], limit, direction)
	}
	return g.crossGap(limit, direction)
}

func (g *grower) extendBack(floor int) {
	for grew, open := true, true; grew && len(g.chain) < maxSegments && !g.cancelled; {
		grew, open = g.step(floor, backwards, open)
		// A chain that is going to be dropped must not go far back, or many such would take quadratic time.
		if open && g.points < maxCopyCost/coarse {
			return
		}
	}
}

// extendOn grows the chain forwards, up to a better source.
func (g *grower) extendOn(open bool) {
	limit := g.seeds.matches.peek(g).start
	for len(g.chain) < 2*maxSegments && !g.cancelled {
		if !open && g.join() {
			limit, open = g.seeds.matches.peek(g).start, true
			continue
		}
		var grew bool
		grew, open = g.step(limit, forwards, open)
		if !grew {
			return
		}
		if g.sequences && g.edits >= g.nextChallenge {
			limit = g.challenge(limit)
		}
	}
}

// advance grows a segment by one leg, and reports whether it may have stopped only because the leg ended.
func (g *grower) advance(s *segment, limit, direction int) (open bool) {
	edge := s.edge(direction)
	length, sum, open := g.growLeg(*edge, s.shift, limit, direction)
	*edge += direction * length
	g.count(length, sum)
	return open
}

func (g *grower) count(length int, sum tally) {
	g.points += g.score(sum)
	g.bytes += length
	g.edits += sum.misses
	g.pass(length)
}

// pass notes that so many bytes were worked on, and now and then looks at the context.
func (g *grower) pass(bytes int) {
	g.unpolled += bytes
	if g.unpolled >= pollBytes {
		g.unpolled, g.cancelled = 0, g.ctx.Err() != nil
	}
}

// diagonal returns what faces each other at a shift, and where in y that starts.
func (g *grower) diagonal(a *alignment, shift int) (low int) {
	low, high := max(0, -shift), min(len(g.y.data), len(g.source)-shift)
	a.x, a.y, a.costs = g.source[low+shift:high+shift], g.y.data[low:high], g.y.costs[low:high]
	return low
}

// room returns the number of bytes that face each other at a shift, from a place in y to a limit.
func (g *grower) room(at, shift, limit, direction int) int {
	if direction == forwards {
		return min(limit, len(g.source)-shift) - at
	}
	return at - max(limit, -shift)
}

// growLeg returns the number of bytes from a place that score best at a shift, at most a leg's, with their tally.
func (g *grower) growLeg(at, shift, limit, direction int) (length int, sum tally, open bool) {
	room := g.room(at, shift, limit, direction)
	if room <= 0 {
		return 0, tally{}, false
	}
	var a alignment
	low := g.diagonal(&a, shift)
	leg := min(room, legBytes, 2*roughBytes+g.bytes) // a young chain is challenged soon
	length, sum = a.skim(at-low, leg, direction, g.maxBlockMisses)
	if g.score(sum) < 0 {
		length, sum = 0, tally{}
	}
	rough := min(leg-length, roughBytes)
	more, rest := a.grow(at-low+direction*length, rough, direction, g.scoring)
	if rest.misses >= surpriseMisses && rest.misses*g.bytes >= surpriseFactor*g.edits*more {
		g.nextChallenge = 0
	}
	return length + more, sum.plus(rest), room > length+rough && 4*more >= rough
}

// compare tallies y[from:to] at a shift.
func (g *grower) compare(from, to, shift int) tally {
	var a alignment
	low := g.diagonal(&a, shift)
	return a.compare(from-low, to-low)
}
