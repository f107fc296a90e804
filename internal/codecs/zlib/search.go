package zlib

import "math/bits"

// zlib's search walks chain3 from the nearest position back, and keeps each match that is longer than all before it.
// The search here keeps the same ones, but skips positions that cannot win: one that beats a match of n bytes shares
// each gram of the first n+1 bytes, and so lies on the chain of any of them. window.ranks tells whether zlib's search
// would have got that far.

// A match packs a length above a distance. One without a distance is only a length to beat.
type match uint32

const noMatch = match(minMatch-1) << 16

func newMatch(length, distance int) match { return match(length<<16 | distance) }
func (m match) length() int               { return int(m >> 16) }
func (m match) distance() int             { return int(uint16(m)) }

const (
	// triesPerChain is how many positions a search tries before it looks for a gram with a shorter chain.
	triesPerChain = 24
	// noiseLiterals is how many literals in a row make the text look like noise.
	noiseLiterals = 32
)

// chainToBeat returns the chain of the longest gram that any match longer than length must share.
func chainToBeat(length int) uint8 {
	reaches := func(gram int) uint8 { return uint8(uint(gram-2-length) >> (bits.UintSize - 1)) }
	return (reaches(4) + reaches(6) + reaches(longestGram)) % chains
}

// commonLength returns how many bytes agree at two positions, up to maxLength.
func (w *window) commonLength(a, b, maxLength int) int {
	for n := 0; n < maxLength; n += 8 {
		if differ := w.word(a+n) ^ w.word(b+n); differ != 0 {
			return min(n+bits.TrailingZeros64(differ)>>3, maxLength)
		}
	}
	return maxLength
}

// takesMaxDistance reports whether zlib takes a match at exactly maxDistance, which it does only as the first of its
// chain.
func (p *parser) takesMaxDistance(position, steps int) bool {
	return steps == 1 && position != earlySlide(p.end)
}

// improve returns the match that a lazy level finds at position within maxSteps of chain3, or best if none is longer.
// At a position that is not indexed, it searches x alone.
func (p *parser) improve(position int, best match, maxSteps int) match {
	maxLength := min(p.end-position, maxMatch)
	nice := min(p.level.nice, maxLength)
	oldest := max(position-maxDistance, 1)
	tries := triesPerChain
	for length := best.length(); length < nice; {
		chain := chainToBeat(length)
		links := &p.links[chain]
		if position >= p.indexed {
			links[uint16(position)] = p.headDistance(position, chain)
		}
		floor := oldest
		if chain == chain3 {
			floor = max(oldest, position-maxShortDistance)
		}
		// The walk follows the gram that lies offset bytes into the match.
		offset, candidate, left := 0, position, tries
		for {
			candidate -= int(links[uint16(candidate+offset)])
			if candidate < floor {
				if candidate < oldest {
					return best
				}
				// From here on a match of minMatch bytes would be dropped.
				length = minMatch
				break
			}
			// Most candidates differ in the last three bytes that a longer match needs.
			if probe := length - 2; (p.word(candidate+probe)^p.word(position+probe))<<40 == 0 {
				if found := p.commonLength(candidate, position, maxLength); found > length {
					distance := position - candidate
					// Early in a stream, no chain is long enough to matter.
					if position > maxSteps {
						steps := p.stepsBetween(position, candidate)
						if steps > maxSteps || distance == maxDistance && !p.takesMaxDistance(position, steps) {
							return best
						}
					}
					length, best = found, newMatch(found, distance)
					if position >= p.indexed && !p.filter.mayHold(p.word(position), found+1) {
						return best
					}
					if found >= nice || chainToBeat(found) != chain {
						break
					}
					continue
				}
			}
			left--
			if left > 0 {
				continue
			}
			// This chain is long. Stop if zlib would have, and otherwise start over on a rarer gram.
			if hash3(p.word(position)) == hash3(p.word(candidate)) && p.stepsBetween(position, candidate) > maxSteps {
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
func (p *parser) stepsBetween(position, candidate int) int {
	if position < p.indexed {
		return int(p.ranks[uint16(position)] - p.ranks[uint16(candidate)])
	}
	return p.stepsIntoX(position, candidate)
}

func (p *parser) stepsIntoX(position, candidate int) int {
	head := uint16(p.heads[chain3][hash3(p.word(position))] - p.origin)
	return int(p.own.steps[position-len(p.x)]) + 1 + int(p.ranks[head]-p.ranks[uint16(candidate)])
}

// hasNoMatch reports whether a chain3 that starts at the given distance ends soon, and holds no match. It has no branch
// to mispredict, which makes it much faster on noise than a search.
func (w *window) hasNoMatch(position, distance int) bool {
	word, matches := w.word(position), 0
	// The chains grow as the window fills.
	for range min(1+position>>13, 4) {
		// The sign bits say that the three bytes are the same, and that they are within reach.
		same := int((word^w.word(position-distance))<<40>>40) - 1
		matches |= same & (distance - maxDistance - 1)
		distance += int(w.links[chain3][uint16(position-distance)])
	}
	return matches|(distance-maxDistance-1) >= 0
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
	maxLength := min(p.end-position, maxMatch)
	word := p.word(position)
	distance := int(linkToFollow(p.origin+uint32(position), p.heads[chain3][hash3(word)]))
	if position-p.matchEnd > noiseLiterals && p.hasNoMatch(position, distance) {
		return noMatch
	}
	farthest := min(maxDistance-1, position-1)
	if distance == maxDistance && position > maxDistance && p.takesMaxDistance(position, 1) {
		farthest = maxDistance
	}
	nice := min(p.level.nice, maxLength)
	// With the distance inverted, the greater of two is the longer, and then the nearer.
	best := noMatch | 0xffff
	for left := p.level.chain; distance <= farthest && left > 0; left-- {
		length := bits.TrailingZeros64(word^p.word(position-distance)) >> 3
		if length == 8 {
			length = p.commonLength(position-distance, position, maxLength)
		}
		length = min(length, maxLength)
		best = max(best, newMatch(length, distance^0xffff))
		if length >= nice {
			break
		}
		distance += int(p.links[chain3][uint16(position-distance)])
	}
	return best ^ 0xffff
}
