package mix

const (
	// A match of trailBytes leaves a trail, on which one of resumeBytes needs no anchor. Less of either follows denser
	// edits, and more false trails.
	trailBytes, resumeBytes = 256, 64
	// The diagonals beside a trail are tried at most trailProbes times.
	trailProbes = 4
)

// matcher lists, in order and without overlap, the exact matches that long keys lead to. These claim their bytes
// first: in a log or a table every row is like every other, and a copy would otherwise stay on the wrong one.
type matcher struct {
	cursor
	queue []segment
	head  int // the next of the queue
	floor int // the end of the matches that have left the queue
	ended bool

	trail  segment
	probes int
}

// reset readies the matcher for some long keys of y.
func (m *matcher) reset(keys anchors) {
	m.start(keys, longKeys, longKeyBytes)
	m.queue, m.head, m.floor, m.ended, m.trail, m.probes = m.queue[:0], 0, 0, len(keys.keys) == 0, segment{}, 0
}

// peek returns the next match, or an empty one at the end of y.
func (m *matcher) peek(g *grower) segment {
	if m.head == len(m.queue) && !m.ended {
		m.refill(g)
	}
	if m.head == len(m.queue) {
		return segment{start: len(g.y.data), end: len(g.y.data)}
	}
	return m.queue[m.head]
}

func (m *matcher) pop() { m.head++ }

func (m *matcher) refill(g *grower) {
	x, y, end := g.x.data, g.y.data, m.floor
	m.queue, m.head = m.queue[:0], 0
	for len(m.queue) < maxSegments {
		// A key that straddles the end leads to a better source, if there is one.
		match, found := m.next(g, max(m.floor, end-longKeyBytes+1), len(y))
		if !found {
			m.ended = true
			break
		}
		for ; found && len(m.queue) < maxSegments; match, found = m.resume(g, end) {
			match.end += commonPrefix(x[match.start+match.shift:], y[match.start:])
			m.push(g, match)
			end = match.end
		}
	}
	m.floor = end
}

// resume looks past an edit for a seed on the trail or beside it. Anchors alone would lose it in sparse or repetitive
// data, where a key stands in many places.
func (m *matcher) resume(g *grower, end int) (segment, bool) {
	diagonals := 0
	if m.probes > 0 {
		m.probes, diagonals = m.probes-1, 2*maxGap
	}
	seed, exact := g.nearby(end+maxGap, m.trail, 0, diagonals)
	return seed, exact >= resumeBytes
}

// push extends a match backwards and queues it, if it is significant. It cuts back the ones that it overlaps.
func (m *matcher) push(g *grower, match segment) {
	// Looking back only in proportion to the progress made keeps the time linear.
	low := max(m.floor, match.start-4*(match.end-match.start))
	match.start -= commonSuffix(g.x.data[:match.start+match.shift], g.y.data[low:match.start])
	if !m.isSignificantMatch(g, match) {
		return
	}
	if match.end-match.start >= trailBytes {
		m.trail, m.probes = match, trailProbes
	}
	m.queue = append(cutBack(m.queue, match.start), match)
}

// cutBack makes segments end at or before a place.
func cutBack(segments []segment, end int) []segment {
	n := len(segments)
	for n > 0 && segments[n-1].start >= end {
		n--
	}
	if n > 0 {
		segments[n-1].end = min(segments[n-1].end, end)
	}
	return segments[:n]
}

const (
	// A chain takes in a match that starts within joinBytes of its end.
	joinBytes = 2 * maxGap
	// It gets up to maxBridgedMisses wrong rather than break off for a match elsewhere in x.
	maxBridgedMisses = 5
)

// join extends the chain into the next match, on its own diagonal or across a gap, and reports whether it could.
func (g *grower) join() bool {
	last, match := &g.chain[len(g.chain)-1], g.seeds.matches.peek(g)
	if match.start == match.end || match.start-last.end > joinBytes || g.seeds.isPending {
		return false
	}
	gap := match.shift - last.shift
	if !g.bridge(last, match.end) {
		if last.reverse || max(gap, -gap) > maxGap {
			return false
		}
		if crossed, _ := g.tryGap(gap, match.start, match.end, forwards); !crossed {
			return false
		}
	}
	g.seeds.matches.pop()
	return true
}

// bridge extends a segment to a place, if that takes few misses.
func (g *grower) bridge(s *segment, end int) bool {
	if end+s.shift > len(g.source) {
		return false
	}
	sum := g.compare(s.end, end, s.shift)
	if sum.misses > maxBridgedMisses || g.score(sum) < 0 {
		return false
	}
	g.count(end-s.end, sum)
	s.end = end
	return true
}
