package mix

const (
	// missPenalty is what a differing byte counts against a copy while it grows, in coarse units.
	missPenalty = minRarity * coarseBit
	// dropOff is how far the score may fall below its best before the growth stops, as in BLAST's X-drop.
	// More carries copies across longer bad patches, and wastes more time at each end.
	dropOff = 50 * coarseBit
	// maxOvershoot is how many bytes the growth goes on without a new best. It keeps the time linear.
	maxOvershoot = 256
)

// tally sums up how a stretch of y compares with x.
type tally struct {
	hitCost int // the own costs of the bytes that agree, in coarse units
	misses  int
}

func (t tally) plus(u tally) tally { return tally{t.hitCost + u.hitCost, t.misses + u.misses} }
func (t tally) score() int         { return t.hitCost - t.misses*missPenalty }

// tallyWord compares eight bytes, given their exclusive or and their costs.
func tallyWord(diff, costs uint64) tally {
	const low7, ones = 0x7F7F7F7F7F7F7F7F, 0x0101010101010101
	missed := (diff&low7 + low7 | diff) >> 7 & ones
	return tally{sumWord(costs &^ (missed * 255)), int(missed * ones >> 56)}
}

// alignment is the part of y that faces x at one shift.
type alignment struct {
	x, y  []byte
	costs []uint8
}

// growGo compares at most room bytes, forwards from a position (direction 1) or backwards from before it (-1).
// It returns the number of bytes that scores best, with their tally.
func (a *alignment) growGo(from, room, direction int) (length int, best tally) {
	back := direction >> 1 // -1 backwards, else 0
	length, best = a.growWords(from+8*back, room, 8*direction)
	x, y, costs, sum := a.x, a.y[:len(a.x)], a.costs[:len(a.x)], best
	for n, last, at := length, min(length+7, room), from+back+length*direction; n < last; n, at = n+1, at+direction {
		missed := (int(x[at]^y[at]) + 255) >> 8
		if sum = sum.plus(tally{int(costs[at]) & (missed - 1), missed}); sum.score() >= best.score() {
			length, best = n+1, sum
		}
	}
	return length, best
}

// growWords grows in whole words of eight bytes, from the word at a position and in steps of 8 or -8.
func (a *alignment) growWords(at, room, step int) (length int, best tally) {
	var sum tally
	for n := 8; n <= room && n-length <= maxOvershoot && sum.score() >= best.score()-dropOff; n, at = n+8, at+step {
		if sum = sum.plus(tallyWord(load64(a.x, at)^load64(a.y, at), load64(a.costs, at))); sum.score() >= best.score() {
			length, best = n, sum
		}
	}
	return length, best
}

// compareGo tallies the bytes from one position to another. Where more than maxMisses differ, that is all it tells.
func (a *alignment) compareGo(from, to, maxMisses int) (sum tally) {
	x, y, costs := a.x[:to], a.y[:to], a.costs[:to]
	for ; from+8 <= to && sum.misses <= maxMisses; from += 8 {
		sum = sum.plus(tallyWord(load64(x, from)^load64(y, from), load64(costs, from)))
	}
	for ; from < to && sum.misses <= maxMisses; from++ {
		sum = sum.plus(tallyWord(uint64(x[from]^y[from]), uint64(costs[from])))
	}
	return sum
}
