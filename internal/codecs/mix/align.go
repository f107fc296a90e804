package mix

// scoring steers the growth of a copy. A byte that agrees counts for it with its own cost. All is in coarse units.
type scoring struct {
	// missPenalty is what a differing byte counts against it. Less follows more distant kin, and more false trails.
	missPenalty int
	// dropOff is how far the score may fall below its best before the growth stops, as in BLAST's X-drop.
	// More carries copies across longer bad patches, and wastes more time at each end.
	dropOff int
	// Blocks with at most maxBlockMisses are passed over without weighing each word.
	maxBlockMisses int
	// A chain looks for gaps once it has gappedBytes, which chance seldom gives, or if its seed is a trial. It looks at
	// one more window for each windowPoints that it has.
	gappedBytes, windowPoints int
	// minWindowHits of a window must agree on a diagonal before a gap to it is tried.
	minWindowHits int
	// Up to maxFilled bytes between two segments are coded as a part of them, and more as literals.
	maxFilled int
}

var (
	byteScoring = scoring{
		missPenalty: 4 * coarseBit, dropOff: 25 * coarseBit, maxBlockMisses: 0,
		gappedBytes: 28, windowPoints: 192 * coarseBit, minWindowHits: 8, maxFilled: 6,
	}
	sequenceScoring = scoring{
		missPenalty: 5 * coarseBit / 2, dropOff: 12 * coarseBit, maxBlockMisses: 12,
		gappedBytes: 20, windowPoints: 24 * coarseBit, minWindowHits: 16, maxFilled: 20,
	}
)

func (s *scoring) score(t tally) int { return t.hitCost - t.misses*s.missPenalty }

// tally sums up how a stretch of y compares with x.
type tally struct {
	hitCost int // the own costs of the bytes that agree, in coarse units
	misses  int
}

func (t tally) plus(u tally) tally { return tally{t.hitCost + u.hitCost, t.misses + u.misses} }

// tallyWord compares eight bytes, given their exclusive or and their costs.
func tallyWord(diff, costs uint64) tally {
	missed := missFlags(diff)
	return tally{sumWord(costs &^ (missed * 255)), int(missed * 0x0101010101010101 >> 56)}
}

// missFlags turns each byte of a word that is not 0 into 1.
func missFlags(diff uint64) uint64 {
	const low7, ones = 0x7F7F7F7F7F7F7F7F, 0x0101010101010101
	return (diff&low7 + low7 | diff) >> 7 & ones
}

// missBits has a bit for each byte of a word that is not 0.
func missBits(diff uint64) uint8 { return uint8(missFlags(diff) * 0x0102040810204080 >> 56) }

// alignment is the part of y that faces x at one shift.
type alignment struct {
	x, y  []byte
	costs []uint8
}

// growGo compares at most room bytes, forwards from a position (direction 1) or backwards from before it (-1).
// It returns the number of bytes that scores best, with their tally.
func (a *alignment) growGo(from, room, direction int, s *scoring) (length int, best tally) {
	length, best = a.growWords(from-behind(8, direction), room, 8*direction, s)
	x, y, costs, sum := a.x, a.y[:len(a.x)], a.costs[:len(a.x)], best
	for n, last := length, min(length+7, room); n < last; n++ {
		at := from - behind(1, direction) + n*direction
		missed := differs(x[at], y[at])
		sum = sum.plus(tally{int(costs[at]) & (missed - 1), missed})
		if s.score(sum) >= s.score(best) {
			length, best = n+1, sum
		}
	}
	return length, best
}

// growWords grows in whole words of eight bytes, from the word at a position and in steps of 8 or -8.
func (a *alignment) growWords(at, room, step int, s *scoring) (length int, best tally) {
	var sum tally
	for n := 8; n <= room && s.score(sum) >= s.score(best)-s.dropOff; n, at = n+8, at+step {
		sum = sum.plus(tallyWord(load64(a.x, at)^load64(a.y, at), load64(a.costs, at)))
		if s.score(sum) >= s.score(best) {
			length, best = n, sum
		}
	}
	return length, best
}

// compareGo tallies the bytes from one place to another.
func (a *alignment) compareGo(from, to int) (sum tally) {
	x, y, costs := a.x[:to], a.y[:to], a.costs[:to]
	for ; from+8 <= to; from += 8 {
		sum = sum.plus(tallyWord(load64(x, from)^load64(y, from), load64(costs, from)))
	}
	for ; from < to; from++ {
		missed := differs(x[from], y[from])
		sum = sum.plus(tally{int(costs[from]) & (missed - 1), missed})
	}
	return sum
}

// skimBytes are judged at a time where x and y are much alike.
const skimBytes = 32

// skimGo passes over blocks that have at most maxMisses each, but for the last of them, in which a copy may best end.
func (a *alignment) skimGo(from, room, direction, maxMisses int) (length int, sum tally) {
	var held tally
	for n := 0; n+skimBytes <= room; n += skimBytes {
		at := from - behind(skimBytes, direction) + n*direction
		block := a.compareGo(at, at+skimBytes)
		if block.misses > maxMisses {
			break
		}
		length, sum, held = n, sum.plus(held), block
	}
	return length, sum
}

// sumCosts borrows the vectorised comparison: a stretch agrees with itself, so all of its costs are those of hits.
func sumCosts(costs []uint8) int {
	a := alignment{x: costs, y: costs, costs: costs}
	return a.compare(0, len(costs)).hitCost
}

// behind returns how far before an edge the n bytes start that lie next to it in a direction: 0 forwards, n backwards.
func behind(n, direction int) int { return n & (direction >> 1) }
