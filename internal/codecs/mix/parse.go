package mix

import "context"

// parser splits y into copies from x and literals, greedily and in one pass. Each seed grows into a chain, which is
// queued if it is likely to pay. A chain can take bytes back from those in the queue, so copies are priced only as
// they leave it.
type parser struct {
	grower
	queue []segment
	taken int // segments that have left the queue
	ready int // segments that no later chain can change
	tried int // the end of the last chain, queued or not
	ended bool

	copy copyCommand // the latest
	last segment     // its last segment
	// literals counts the bytes outside copies so far.
	literals int
}

// start readies the parser for a y. What it finds is of no use once ctx is done.
func (p *parser) start(ctx context.Context, r *row, y *object) {
	p.ctx, p.row, p.x, p.y = ctx, r, r.x, y
	p.sequences, p.scoring, p.unpolled, p.cancelled = r.x.sequence && y.sequence, &byteScoring, 0, false
	p.significant = significantWorth(y)
	if p.sequences {
		p.scoring, p.significant = &sequenceScoring, 0
	}
	// In repetitive sequences an anchor stands in many places. Long matches tell those apart, but know only one strand.
	// So both ways are tried.
	matchSequences := false
	if p.sequences && r.x.isRepetitive() && y.isRepetitive() {
		p.rewind(false)
		without, _ := p.saving()
		p.rewind(true)
		with, _ := p.saving()
		matchSequences = with > without
	}
	p.rewind(matchSequences)
}

// rewind goes back to the start of y.
func (p *parser) rewind(matchSequences bool) {
	p.queue, p.taken, p.ready, p.tried, p.ended, p.last, p.literals = p.queue[:0], 0, 0, 0, false, segment{}, 0
	p.seeds.start(&p.grower, matchSequences)
}

// forget lets go of the pair, so that pooled scratch space keeps no object alive.
func (p *parser) forget() {
	p.ctx, p.x, p.y, p.source = nil, nil, nil, nil
	p.seeds.short.anchors, p.seeds.matches.anchors = anchors{}, anchors{}
}

// saving returns by how much "y given x" is shorter than "y alone", which may be negative, and the own cost of the
// bases that it leaves out.
func (p *parser) saving() (saving, hidden int64) {
	saving = -flagCost // no further copy follows
	for {
		literals := p.last.end
		if !p.next() {
			return saving + p.literalSaving(literals, len(p.y.data)), hidden
		}
		saving += p.literalSaving(literals, p.copy.segments[0].start) + p.copy.saving
		hidden += p.copy.hidden
	}
}

// next moves on to the next copy that pays, and reports whether there is one.
func (p *parser) next() bool {
	for {
		if p.taken == p.ready {
			if p.ended {
				return false
			}
			p.refill()
			continue
		}
		first := p.taken
		for p.taken++; p.taken < p.ready && p.queue[p.taken].linked; {
			p.taken++
		}
		p.copy.segments = p.queue[first:p.taken]
		p.price(&p.copy, &p.last)
		if p.copy.saving > 0 && !p.isStockPhrase(&p.copy) {
			p.last = p.queue[p.taken-1]
			return true
		}
	}
}

// refill queues chains until the queue is full or y ends.
func (p *parser) refill() {
	p.queue, p.taken = append(p.queue[:0], p.queue[p.taken:]...), 0
	for len(p.queue) < maxSegments {
		seed, found := p.seeds.next(&p.grower, p.tried)
		if !found || p.cancelled {
			if n := len(p.queue); n > 0 && p.hasMissing() {
				p.coverMissing(&p.queue[n-1], len(p.y.data), forwards)
			}
			p.ready, p.ended = len(p.queue), true
			return
		}
		var before segment
		if n := len(p.queue); n > 0 {
			before = p.queue[n-1]
		}
		if seed.start < before.end {
			seed.start, seed.end = before.end, before.end
		}
		if seed.start+seed.shift > len(p.x.data) { // a seed at the start has been moved past the end of x
			continue
		}
		p.grow(seed, before.end)
		first, last := &p.chain[0], &p.chain[len(p.chain)-1]
		p.tried = max(p.tried, last.end)
		if int64(p.points)*coarse > p.placingCost(&before, first, last) {
			p.push()
		}
	}
	// The last segment stays, since the next chain may join it.
	p.ready = len(p.queue) - 1
}

// push queues the chain.
func (p *parser) push() {
	first := &p.chain[0]
	p.displace(first)
	n := len(p.queue)
	if p.hasMissing() {
		floor := 0
		if n > 0 {
			p.coverMissing(&p.queue[n-1], first.start, forwards)
			floor = p.queue[n-1].end
		}
		p.coverMissing(first, floor, backwards)
	}
	if before := p.queue[max(n-1, 0):]; n > 0 && before[0].shift == first.shift && before[0].reverse == first.reverse &&
		first.start-before[0].end <= p.maxFilled {
		before[0].end = first.end
	} else {
		p.queue = append(p.queue, *first)
	}
	for _, s := range p.chain[1:] {
		s.linked = true
		p.queue = append(p.queue, s)
	}
}

// displace extends a chain's first segment back over the queue, as far as it agrees exactly, and cuts the queue back.
func (p *parser) displace(first *segment) {
	n := len(p.queue)
	if n == 0 || first.start > p.queue[n-1].end {
		return
	}
	// Looking back only in proportion to the progress made keeps the time linear.
	low := max(p.queue[0].start, first.start-4*p.bytes)
	first.start -= commonSuffix(p.source[:first.start+first.shift], p.y.data[low:first.start])
	p.queue = cutBack(p.queue, first.start)
}
