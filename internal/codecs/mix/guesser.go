package mix

const (
	contextBytes = 4
	// historyMask keeps the outcomes on which the odds of a guess depend: the last three, and the present one.
	historyMask = 1<<4 - 1
	// countWeight is what an occurrence counts, against 1 for a byte that has not occurred.
	countWeight = 16
	// maxInterval is the most bytes between two refreshes of the costs. Less follows changes sooner, and is slower.
	maxInterval = 1 << 12
	// maxCounted is the number of bytes at which counts are halved. It keeps every cost within a uint8.
	maxCounted = 1 << 13
)

// guesser prices the bytes of an object that are no part of a long repeat. It guesses that a byte is the one that last
// followed the same four bytes, as in Bloom's LZP (1996). A flag says whether the guess was right; if not, the byte is
// coded by its frequency among the others. Counts become costs only at growing intervals.
type guesser struct {
	history   uint32 // one bit for each recent byte, set where the guess was wrong
	counted   uint32
	untilNext int // bytes before the next refresh
	guessTables
}

// guessTables has the layout that asmgen assumes.
type guessTables struct {
	flagCounts [historyMask + 1]uint32
	flagCosts  [historyMask + 1]int32 // for a wrong guess, with the logarithm of the total count
	byteCounts [256]uint32
	byteLogs   [256]int32 // the logarithm of each count
	reliefs    [256]int32 // what ruling a byte out saves on the others
	guesses    [1 << 16]byte
}

// guessFor returns the guess for the byte at a position. The first four share one.
func (t *guessTables) guessFor(data []byte, at int) *byte {
	if at < contextBytes {
		return &t.guesses[0]
	}
	return &t.guesses[load32(data, at-contextBytes)*0x9E3779B1>>16]
}

// price returns the cost of b, and the history after it.
func (t *guessTables) price(history uint32, guess, b byte) (uint8, uint32) {
	wrong := (uint32(guess^b) + 255) >> 8
	history = (history*2 + wrong) & historyMask
	return roundUp(t.flagCosts[history] - (t.byteLogs[b]+t.reliefs[guess])&-int32(wrong)), history
}

// guessRunGo sets the costs of data[from:to] and counts those bytes. It returns the history after them.
func guessRunGo(t *guessTables, data []byte, costs []uint8, from, to int, history uint32) uint32 {
	for at := from; at < to; at++ {
		guess, b := t.guessFor(data, at), data[at]
		costs[at], history = t.price(history, *guess, b)
		*guess = b
		t.flagCounts[history&historyMask]++
		t.byteCounts[b]++
	}
	return history
}

// read sets the costs of data[from:to], and learns from those bytes.
func (g *guesser) read(data []byte, costs []uint8, from, to int) {
	for from < to {
		n := min(to-from, g.untilNext)
		g.history = guessRun(&g.guessTables, data, costs, from, from+n, g.history)
		from += n
		g.counted += uint32(n)
		if g.untilNext -= n; g.untilNext == 0 {
			g.refresh()
		}
	}
}

func (g *guesser) reset() {
	*g = guesser{history: historyMask}
	g.refresh()
}

func (g *guesser) refresh() {
	if g.counted >= maxCounted {
		halve(g.flagCounts[:])
		g.counted = halve(g.byteCounts[:])
	}
	g.untilNext = maxInterval
	if g.counted < maxInterval {
		g.untilNext = max(int(g.counted)/2, 8)
	}

	total := g.counted*countWeight + 256
	logTotal := log2(total)
	for b, count := range &g.byteCounts {
		if weight := count*countWeight + 1; count > 0 || g.byteLogs[b] > 0 {
			g.byteLogs[b], g.reliefs[b] = log2(weight), logTotal-log2(total-weight+1)
		}
	}
	for right := 0; right < len(g.flagCounts); right += 2 {
		// A guess after a wrong one starts out as unlikely: it mostly comes from a context that is new.
		rights, wrongs := g.flagCounts[right]+1, g.flagCounts[right+1]+1+uint32(right&2)*32
		g.flagCosts[right] = shareCost(rights, rights+wrongs)
		g.flagCosts[right+1] = shareCost(wrongs, rights+wrongs) + logTotal + logSlack
	}
}

// halve halves each count, and returns the new sum.
func halve(counts []uint32) (sum uint32) {
	for i := range counts {
		counts[i] /= 2
		sum += counts[i]
	}
	return sum
}
