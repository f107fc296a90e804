package mix

import "context"

const (
	// maxBridgedMisses is how many bytes a copy gets wrong rather than break off for a match elsewhere in x.
	maxBridgedMisses = 5
	// A copy that is shorter than phraseBytes, and a small part of y, must beat the mixture by phraseMargin.
	// Stock phrases then weigh no more than their words do.
	phraseBytes  = 64
	phraseMargin = 8 * bit
	// pollBytes are mixed between two looks at the context.
	pollBytes = 1 << 16
)

// parser splits y into copies from x and literals, greedily and in one pass. Long exact matches claim their bytes
// first, so that no copy stays on a source that is merely similar; short anchors seed copies between them.
type parser struct {
	row     *row
	x, y    *object
	matches matcher
	last    clone // the latest copy
	tried   int   // no copy starts before this
	block   int   // the next short anchor to look up; -1 before the start
}

// start readies the parser for a y. What it finds is of no use once ctx is done.
func (p *parser) start(ctx context.Context, r *row, y *object) {
	*p = parser{row: r, x: r.x, y: y, block: -1, matches: matcher{
		ctx: ctx, x: r.x.data, y: y.data, anchors: &r.long, keys: y.long, polled: pollBlocks, queue: p.matches.queue[:0],
	}}
}

// saving returns by how much "y given x" is shorter than "y alone". It may be negative.
func (p *parser) saving() int64 {
	saved := int64(-flagCost) // no further copy follows
	for {
		literals := p.last.end
		saving := p.next()
		if saving == 0 {
			return saved + p.literalSaving(literals, len(p.y.data))
		}
		saved += p.literalSaving(literals, p.last.start) + saving
	}
}

// next moves last on to the next copy, and returns what it saves. That is 0 where there is none.
func (p *parser) next() int64 {
	var c clone
	for seed, found := p.seed(); found; seed, found = p.seed() {
		c.span, c.tally = p.grow(seed)
		p.tried = c.end
		if saving := c.saving(p.last.span, len(p.x.data), len(p.y.data)); saving > 0 && !p.isStockPhrase(&c, saving) {
			p.last = c
			return saving
		}
	}
	return 0
}

func (p *parser) isStockPhrase(c *clone, saving int64) bool {
	from := max(c.start, firstMixed)
	short := c.end-c.start < min(phraseBytes, len(p.y.data)/4) && from < c.end
	return short && (saving <= phraseMargin || saving <= p.mixtureSaving(from, c.end)+phraseMargin)
}

// literalSaving is what the mixture saves on a stretch of literals, less the flag that turns it on or off.
func (p *parser) literalSaving(from, to int) int64 {
	if from = max(from, firstMixed); from >= to {
		return 0
	}
	return p.mixtureSaving(from, to) - flagCost
}

func (p *parser) mixtureSaving(from, to int) int64 {
	table, data, costs := p.row.table(), p.y.data, p.y.costs
	if to-from >= probedBytes && p.y.alone >= int64(len(data))*8*bit && table.isStranger(data[from-2:to]) {
		return 0
	}
	gain := int64(mixtureGain(table, data, costs, from, min(from+pollBytes, to)))
	for at := from + pollBytes; at < to && p.matches.ctx.Err() == nil; at += pollBytes {
		// A step starts early, to see the literals on which its first weights depend.
		early := at - classLiterals
		gain += int64(mixtureGain(table, data, costs, early, min(at+pollBytes, to)) - mixtureGain(table, data, costs, early, at))
	}
	return max(gain, 0) * fine
}

// seed returns the next exact match from which a copy may grow.
func (p *parser) seed() (span, bool) {
	x, y := p.x.data, p.y.data
	if p.block < 0 {
		p.block = 0
		return span{}, true // objects that are alike often start alike, however short they are
	}
	match := p.matches.peek()
	keys := p.y.short[:min(len(p.y.short), match.start/shortBlockBytes)]
	for p.block = max(p.block, (p.tried+shortBlockBytes-1)/shortBlockBytes); p.block < len(keys); {
		block, slot := p.row.shortIndex().find(keys, p.block)
		if p.block = block + 1; block == len(keys) {
			break
		}
		at := block*shortBlockBytes + int(keys[block]&offsetMask)
		from := p.row.short.position(slot, shortBlockBytes)
		if from+shortKeyBytes <= len(x) && load64(x, from) == load64(y, at) {
			return span{start: at, end: at, shift: from - at}, true
		}
	}
	if match.start == len(y) {
		return span{}, false
	}
	p.matches.pop()
	return match, true
}

// grow extends a seed both ways through mismatches, and on through the long matches that its source covers too.
func (p *parser) grow(seed span) (span, tally) {
	low, high := max(p.tried, -seed.shift), min(len(p.y.data), len(p.x.data)-seed.shift)
	var a alignment // set field by field, which spares a slow copy
	a.x, a.y, a.costs = p.x.data[low+seed.shift:high+seed.shift], p.y.data[low:high], p.y.costs[low:high]
	behind, sum := a.grow(seed.start-low, seed.start-low, -1)
	if seed.start < seed.end {
		sum = sum.plus(a.compare(seed.start-low, seed.end-low, 0))
	}
	end := seed.end
	for {
		match := p.matches.peek()
		ahead, more := a.grow(end-low, min(match.start, high)-end, 1)
		end, sum = end+ahead, sum.plus(more)
		if match.start == match.end || match.end > high || match.start-end > longBlockBytes {
			break
		}
		bridge := a.compare(end-low, match.end-low, maxBridgedMisses)
		if bridge.misses > maxBridgedMisses || bridge.score() < 0 {
			break
		}
		end, sum = match.end, sum.plus(bridge)
		p.matches.pop()
	}
	return span{start: seed.start - behind, end: end, shift: seed.shift}, sum
}
