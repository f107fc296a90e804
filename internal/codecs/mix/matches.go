package mix

import "context"

// span is a stretch of y, each byte of which is held against the byte of x that lies shift further on.
type span struct{ start, end, shift int }

const (
	// queuedMatches are found at a time. A match can displace those before it only while they are queued.
	queuedMatches = 1 << 10
	// pollBlocks are looked up between two looks at the context.
	pollBlocks = 1 << 16
	// denseHits in a batch of keys make prefetching the next one pay.
	denseHits = 12

	// A match of mainBytes sets the main shift, on which one of resumeBytes needs no anchor. Less of either follows
	// denser edits, and more false trails.
	mainBytes, resumeBytes = 256, 64
	// nearShifts is the longest insertion or deletion that is stepped over, at most nearProbes times after a main match.
	nearShifts, nearProbes = 16, 4
)

// matcher lists, in order and without overlap, the exact matches that long anchors lead to.
// Once its context is done, it finds no more.
type matcher struct {
	ctx     context.Context
	x, y    []byte
	anchors *index   // of x
	keys    []uint32 // of y
	block   int      // the next to look up
	polled  int      // the block at which to look at the context again
	floor   int      // the end of the matches that have left the queue
	queue   []span
	taken   int

	batchEnd int // the block after the present batch
	hits     int // in that batch

	mainShift int
	probes    int // how many more times to look beside the main shift
}

// peek returns the next match, or an empty one at the end of y.
func (m *matcher) peek() span {
	if m.taken == len(m.queue) && m.block < len(m.keys) {
		m.refill()
	}
	if m.taken == len(m.queue) {
		return span{start: len(m.y), end: len(m.y)}
	}
	return m.queue[m.taken]
}

func (m *matcher) pop() { m.taken++ }

func (m *matcher) refill() {
	m.queue, m.taken = m.queue[:0], 0
	end := m.floor
	for ; len(m.queue) < queuedMatches; m.block++ {
		slot, found := m.find()
		if !found {
			break
		}
		at := m.block*longBlockBytes + int(m.keys[m.block]&offsetMask)
		from := m.anchors.position(slot, longBlockBytes)
		if at+longKeyBytes <= end || at < m.floor || from >= len(m.x) {
			continue
		}
		ahead := commonPrefix(m.x[from:], m.y[at:])
		if ahead < longKeyBytes {
			continue
		}
		end = m.follow(span{start: at, end: at + ahead, shift: from - at})
		// Keys that straddle the end come next: they lead to a better source, if there is one.
		m.block = max(m.block, (end-longKeyBytes)/longBlockBytes-1)
	}
	m.floor = end
}

// find moves on to the next block whose key x has too.
func (m *matcher) find() (slot uint32, found bool) {
	for m.block < len(m.keys) {
		if m.block >= m.polled {
			if m.polled = m.block + pollBlocks; m.ctx.Err() != nil {
				break
			}
		}
		if m.block >= m.batchEnd {
			m.startBatch()
		}
		keys := m.keys[:m.batchEnd]
		if m.block, slot = m.anchors.find(keys, m.block); m.block < len(keys) {
			m.hits++
			return slot, true
		}
	}
	m.block = len(m.keys)
	return 0, false
}

// startBatch overlaps the cache misses of the next keys, where the last batch shows that there will be many.
func (m *matcher) startBatch() {
	m.batchEnd = min(m.block+batchBlocks, len(m.keys))
	if m.hits >= denseHits && len(m.x) > cachedBytes {
		var slots [batchBlocks]uint32
		keys := m.keys[m.block:m.batchEnd]
		for i, key := range keys {
			slots[i] = m.anchors.slots[uint64(key)<<(m.anchors.bits&31)>>32]
		}
		m.anchors.prefetchSources(keys, slots[:], m.x)
	}
	m.hits = 0
}

// follow queues a match and those that resume it, and returns where the last one ends.
func (m *matcher) follow(match span) (end int) {
	for ; match.start < match.end && len(m.queue) < queuedMatches; match = m.resume(end) {
		m.push(match)
		end = match.end
	}
	return end
}

// resume looks past an edit for a match on the main shift or beside it, and returns an empty one where there is none.
// Anchors alone would lose the trail in sparse or repetitive data, where a key stands in many places.
func (m *matcher) resume(end int) span {
	at, shifts := end+nearShifts, 1
	if m.probes > 0 {
		m.probes, shifts = m.probes-1, 2*nearShifts+1
	}
	if at+resumeBytes > len(m.y) {
		return span{}
	}
	ahead, longest, from := m.y[at:min(at+2*mainBytes, len(m.y))], 0, 0
	for i := 0; i < shifts && longest < len(ahead); i++ {
		if near := at + m.mainShift + unzigzag(i); near >= 0 && near+8 <= len(m.x) && load64(m.x, near) == load64(ahead, 0) {
			if n := commonPrefix(m.x[near:], ahead); n > longest {
				longest, from = n, near
			}
		}
	}
	if longest < resumeBytes {
		return span{}
	}
	return span{start: at, end: at + longest + commonPrefix(m.x[from+longest:], m.y[at+longest:]), shift: from - at}
}

// push extends a match backwards and queues it. It cuts back the ones that it overlaps.
func (m *matcher) push(match span) {
	// Looking back only in proportion to the progress made keeps the time linear.
	low := max(m.floor, match.start-4*(match.end-match.start))
	match.start -= commonSuffix(m.x[:match.start+match.shift], m.y[low:match.start])
	if match.end-match.start >= mainBytes {
		m.mainShift, m.probes = match.shift, nearProbes
	}
	n := len(m.queue)
	for n > 0 && m.queue[n-1].start >= match.start {
		n--
	}
	if n > 0 {
		m.queue[n-1].end = min(m.queue[n-1].end, match.start)
	}
	m.queue = append(m.queue[:n], match)
}
