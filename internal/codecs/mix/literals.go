package mix

// The mixture starts once one byte in literalShare of y has been a literal. Before that it could change a distance by
// next to nothing, and near-copies are spared the trigrams.
const literalShare = 256

// A copy that is shorter than phraseBytes, and a small part of y, must beat the mixture by phraseMargin.
// Stock phrases then weigh no more than their words do.
const phraseBytes, phraseMargin = 64, 8 * bit

// noiseBytes or more of literals that cost eight bits each under the own model are not mixed: trigrams cannot help.
const noiseBytes = 4096

// mayMix reports whether the code has a flag for mixing a stretch of literals, and where the mixture would start.
func (p *parser) mayMix(from, to int) (int, bool) {
	from = max(from, firstMixed)
	return from, from < to && !p.y.sequence
}

// literalSaving is what the mixture saves on a stretch of literals, less the flag that turns it on or off.
func (p *parser) literalSaving(from, to int) int64 {
	from, may := p.mayMix(from, to)
	if !may {
		return 0
	}
	p.literals += to - from
	if p.literals < len(p.y.data)/literalShare {
		return -flagCost
	}
	return p.mixtureSaving(from, to) - flagCost
}

func (p *parser) isStockPhrase(c *copyCommand) bool {
	start, end := c.segments[0].start, c.segments[len(c.segments)-1].end
	from, may := p.mayMix(start, end)
	if !may || end-start >= min(phraseBytes, len(p.y.data)/4) {
		return false
	}
	if c.saving <= phraseMargin {
		return true
	}
	mixing := p.literals+start-p.last.end >= len(p.y.data)/literalShare
	return mixing && c.saving <= p.mixtureSaving(from, end)+phraseMargin
}

func (p *parser) mixtureSaving(from, to int) int64 {
	data, costs := p.y.data, p.y.costs
	if to-from >= noiseBytes && p.y.alone >= int64(len(data))*8*bit {
		return 0
	}
	table := p.row.table(p.ctx)
	gain := int64(mixtureGain(table, data, costs, from, min(from+pollBytes, to)))
	for at := from + pollBytes; at < to && p.ctx.Err() == nil; at += pollBytes {
		// A step starts early, to see the literals on which its first weights depend.
		early := at - classLiterals
		gain += int64(mixtureGain(table, data, costs, early, min(at+pollBytes, to)))
		gain -= int64(mixtureGain(table, data, costs, early, at))
	}
	return max(gain, 0) * fine
}
