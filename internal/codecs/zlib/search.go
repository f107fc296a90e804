package zlib

import "math/bits"

// zlib's search walks chain3 from the nearest position back, and keeps each match that is longer than all before it.
// The search here keeps the same ones, but skips positions that cannot win: one that beats a match of n bytes shares
// each gram of the first n+1 bytes, and so lies on the chain of any of them. The ranks tell whether zlib would have got that far.

// A match packs a length above a distance. One without a distance is only a length to beat.
type match uint32

const noMatch = match(minMatch-1) << 16

func newMatch(length, distance int) match { return match(length<<16 | distance) }
func (m match) length() int               { return int(m >> 16) }
func (m match) distance() int             { return int(uint16(m)) }

// patience is how many positions a search tries before it looks for a shorter chain.
const patience = 24

// chainToBeat gives, for a length, the chain of the longest gram that any longer match must share.
var chainToBeat = [longestGram]uint8{chain3, chain3, chain3, chain4, chain4, chain6, chain6, chain6, chain6, chain6, chain6, chain12}

// commonLength returns how many bytes agree at two positions, up to most.
func (w *window) commonLength(a, b, most int) int {
	for n := 0; n < most; n += 8 {
		if differ := w.word(a+n) ^ w.word(b+n); differ != 0 {
			return min(n+bits.TrailingZeros64(differ)>>3, most)
		}
	}
	return most
}

// atEdge reports whether zlib takes a match at exactly maxDistance, which it does only as the first of its chain.
func (p *parser) atEdge(position, steps int) bool {
	return steps == 1 && position != earlySlide(p.end)
}

// improve returns the match that a lazy level finds at position within maxSteps of chain3, or best if none is longer.
func (p *parser) improve(position int, best match, maxSteps int) match {
	most := min(p.end-position, maxMatch)
	nice := min(p.level.nice, most)
	oldest := max(position-maxDistance, 1)
	tries := patience
	for length := best.length(); length < nice; {
		chain := chainToBeat[min(length, longestGram-1)] % chains
		links := &p.links[chain]
		// The walk follows the gram that lies offset bytes into the match.
		offset, candidate, left := 0, position, tries
		for {
			candidate -= int(links[uint16(candidate+offset)])
			if candidate < oldest {
				return best
			}
			// Only the lowest byte of this probe can lie before the match.
			if probe := length - 3; uint32(p.word(candidate+probe)^p.word(position+probe)) < 1<<8 {
				if found := p.commonLength(candidate, position, most); found > length {
					steps, distance := p.stepsBetween(position, candidate), position-candidate
					if steps > maxSteps || distance == maxDistance && !p.atEdge(position, steps) {
						return best
					}
					length = found
					if found > minMatch || distance <= maxShortDistance {
						best = newMatch(found, distance)
					}
					if found >= nice || chainToBeat[min(found, longestGram-1)] != chain {
						break
					}
					continue
				}
			}
			if left--; left > 0 {
				continue
			}
			if p.pastChain(position, candidate, maxSteps) {
				return best
			}
			tries *= 2
			left = tries
			if rarest := p.rarestGram(position, length+1, chain); rarest != offset {
				offset, candidate = rarest, position
			}
		}
	}
	return best
}

// stepsBetween returns how far along the chain3 of position a candidate lies.
func (w *window) stepsBetween(position, candidate int) int {
	return int(w.ranks[uint16(position)] - w.ranks[uint16(candidate)])
}

// pastChain reports whether a candidate is known to lie more than maxSteps along the chain3 of position.
func (w *window) pastChain(position, candidate, maxSteps int) bool {
	return hash3(w.word(position)) == hash3(w.word(candidate)) && w.stepsBetween(position, candidate) > maxSteps
}

// rarestGram returns the offset of the gram, among the span bytes at position, that was last seen longest ago.
// It keeps runs cheap: their own chain is endless, but the gram at a run's end is rare.
func (w *window) rarestGram(position, span int, chain uint8) int {
	if position+span > w.indexed {
		return 0
	}
	links := &w.links[chain]
	rarest, farthest := 0, links[uint16(position)]
	for offset := 1; offset <= span-gramBytes[chain]; offset++ {
		if back := links[uint16(position+offset)]; back > farthest {
			rarest, farthest = offset, back
		}
	}
	return rarest
}

// greedyMatch returns the match that a greedy level finds at a position that is not in the chain yet.
func (p *parser) greedyMatch(position int) match {
	most := min(p.end-position, maxMatch)
	word := p.word(position)
	distance := int(link(p.origin+uint32(position), p.heads[chain3][hash3(word)]))
	farthest := min(maxDistance-1, position-1)
	if distance == maxDistance && position > maxDistance && p.atEdge(position, 1) {
		farthest = maxDistance
	}
	nice := min(p.level.nice, most)
	// With the distance inverted, the greater of two is the longer, and then the nearer.
	best := noMatch | 0xffff
	for left := p.level.chain; distance <= farthest && left > 0; left-- {
		length := bits.TrailingZeros64(word^p.word(position-distance)) >> 3
		if length == 8 {
			length = p.commonLength(position-distance, position, most)
		}
		length = min(length, most)
		best = max(best, newMatch(length, distance^0xffff))
		if length >= nice {
			break
		}
		distance += int(p.links[chain3][uint16(position-distance)])
	}
	return best ^ 0xffff
}
