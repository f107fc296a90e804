package mix

// A copy would stay on a source that is merely similar, where x also has one that is the same: another strain, or the
// next unit of a tandem repeat. Listing the exact matches first would cost sequences a look-up for each mutation. So
// a copy that has gathered edits is challenged by the longest exact match nearby or from the next anchors.
const (
	// The first challenge comes after so many edits. Each later one waits as long again, up to maxChallengeInterval.
	firstChallenge, maxChallengeInterval = 6, 1024
	// One also comes at once where a leg has surpriseMisses, at surpriseFactor times the chain's rate.
	surpriseMisses, surpriseFactor = 4, 8
	// Anchors in the next challengeBytes are looked up, and matches are measured up to twice that.
	challengeBytes = 256
	// A rival must have minRivalBytes without a miss, at most half of the misses, and minAdvantage fewer.
	minRivalBytes, minAdvantage = 32, 4
)

// challenge returns the place at which the chain must give way to a better source, or else the limit.
func (g *grower) challenge(limit int) int {
	last := g.chain[len(g.chain)-1]
	rival, longest := g.nearby(last.end, last, 1, 2*maxGap)
	to := min(limit, last.end+challengeBytes)
	for at := last.end; ; {
		seed, found := g.seeds.short.next(g, at, to)
		if !found {
			break
		}
		at = seed.start + 1
		if seed.shift == last.shift && seed.reverse == last.reverse {
			continue
		}
		if n := g.exactBytes(seed); n > longest {
			rival, longest = seed, n
		}
	}
	g.seeds.short.rewind(last.end)
	if longest >= minRivalBytes && rival.start < limit && g.beats(rival, last) {
		g.seeds.pending, g.seeds.isPending, limit = rival, true, rival.start
	}
	g.nextChallenge = g.edits + min(max(g.edits, firstChallenge), maxChallengeInterval)
	return limit
}

// exactBytes returns how many bytes agree from a seed on.
func (g *grower) exactBytes(seed segment) int {
	y := g.y.data[seed.start:]
	return commonPrefix(g.strand(seed.reverse)[seed.start+seed.shift:], y[:min(len(y), 2*challengeBytes)])
}

// nearby returns the seed at a place in y that has the longest exact match, with that length. It tries the diagonals
// beside a segment's, numbered 0, -1, 1, -2 and so on, from one number to another.
func (g *grower) nearby(at int, beside segment, from, to int) (best segment, longest int) {
	x, y := g.strand(beside.reverse), g.y.data
	for i := from; i <= to && at+8 <= len(y) && longest < 2*challengeBytes; i++ {
		seed := segment{start: at, end: at, shift: beside.shift + unzigzag(i), reverse: beside.reverse}
		if source := at + seed.shift; source < 0 || source+8 > len(x) || load64(x, source) != load64(y, at) {
			continue
		}
		if n := g.exactBytes(seed); n > longest {
			best, longest = seed, n
		}
	}
	return best, longest
}

// beats reports whether a seed has clearly fewer misses than a segment would. A segment that is about to stop or to
// cross a gap has far more, and needs no challenge.
func (g *grower) beats(rival, held segment) bool {
	at := rival.start
	limit := at + g.room(at, held.shift, min(at+2*challengeBytes, len(g.y.data)), forwards)
	g.use(rival.reverse)
	length, theirs, _ := g.growLeg(at, rival.shift, limit, forwards)
	g.use(held.reverse)
	if length == 0 {
		return false
	}
	misses := g.compare(at, at+length, held.shift).misses
	return misses >= 2*theirs.misses+minAdvantage && 2*misses <= length
}
