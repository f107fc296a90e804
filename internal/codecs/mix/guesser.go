package mix

const (
	// contextBytes decide a guess. Four compress better, but two tell kin apart better: what is typical of y stays
	// dear in y, and so counts for more where x has it too.
	contextBytes = 2
	// historyMask keeps the outcomes on which the odds of a guess depend: the last three, and the present one.
	historyMask = 1<<4 - 1
	// maxRun bytes are priced at a time.
	maxRun = 1 << 12
	// maxInterval is the most bytes between two refreshes of the costs. Less follows changes sooner, and is slower.
	maxInterval = 1 << 13
	// maxCounted is the number of bytes at which counts are halved. It keeps every cost within a uint8.
	maxCounted = 1 << 14
)

// strides go by the eighths of maxCounted that have been counted: the more, the fewer further bytes are. They are
// prime, so as not to keep step with the fields of a record.
var strides = [...]int{1, 1, 3, 5, 13}

// guesser prices the bytes of an object that are no part of a long repeat. It guesses that a byte is the one that last
// followed the same context, as in Bloom's LZP (1996). A flag says whether the guess was right; if not, the byte is
// coded by its frequency among the others. Counts become costs only at growing intervals.
type guesser struct {
	guessTables
	guessCounts
}

type guessCounts struct {
	history    uint8 // one bit for each recent byte, set where the guess was wrong
	flagCounts [historyMask + 1]uint32
	byteCounts [256]uint32
	counted    uint32
	stride     int
	untilCount int // bytes before the next one that is counted
	untilNext  int // bytes before the next refresh
}

// guessTables has the layout that asmgen assumes.
type guessTables struct {
	// flagCosts go by the outcome and by the three before it. A wrong guess's has the logarithm of the total count.
	flagCosts [2][8]int16
	// The low halves are the logarithm of each count, and what ruling a byte out saves on the others. The high halves
	// are the byte and its negative, so that one sum also tells whether a guess was right.
	byteLogs, exclusionGains [256]int32
	// These are about each byte of the latest run. Only assembly uses sums and costs.
	sums             [maxRun]int32
	costs, histories [maxRun]uint8
	guesses          [1 << 16]byte
}

// guessFor returns the guess for the byte at a position. The first two share one.
func (t *guessTables) guessFor(data []byte, at int) *byte {
	if at < contextBytes {
		return &t.guesses[0]
	}
	return &t.guesses[uint16(data[at-2])|uint16(data[at-1])<<8]
}

// price returns the cost of b, and the history after it.
func (t *guessTables) price(history uint8, guess, b byte) (uint8, uint8) {
	sum := t.byteLogs[b] + t.exclusionGains[guess]
	wrong := (uint32(sum)>>16 + 0xFFFF) >> 16
	cost := int32(t.flagCosts[wrong&1][history&7]) - sum&0xFFFF&-int32(wrong)
	return roundUp(cost), (history*2 + uint8(wrong)) & historyMask
}

// guessRunGo sets the costs and the histories of data[from:to], which has at most maxRun bytes.
func guessRunGo(t *guessTables, data []byte, costs []uint8, from, to int, history uint8) {
	for at := from; at < to; at++ {
		guess, b := t.guessFor(data, at), data[at]
		costs[at], history = t.price(history, *guess, b)
		*guess, t.histories[at-from] = b, history
	}
}

// read sets the costs of data[from:to], and learns from those bytes.
func (g *guesser) read(data []byte, costs []uint8, from, to int) {
	for from < to {
		n := min(to-from, g.untilNext, maxRun)
		guessRun(&g.guessTables, data, costs, from, from+n, g.history)
		g.history = g.histories[n-1]
		g.count(data[from : from+n])
		from += n
		g.untilNext -= n
		if g.untilNext == 0 {
			g.refresh()
		}
	}
}

// count learns from the latest run. Inside the run's loop, these stores would hold up each guess that follows.
func (g *guesser) count(run []byte) {
	at, stride, counted, histories := g.untilCount, g.stride, g.counted, g.histories[:len(run)]
	for ; uint(at) < uint(len(run)); at += stride {
		g.flagCounts[histories[at]&historyMask]++
		g.byteCounts[run[at]]++
		counted++
	}
	g.untilCount, g.counted = at-len(run), counted
}

func (g *guesser) reset() {
	g.guessCounts = guessCounts{history: historyMask, stride: 1}
	clear(g.guesses[:])
	for b := range int32(256) {
		g.byteLogs[b], g.exclusionGains[b] = b<<16, -b<<16
	}
	g.refresh()
}

func (g *guesser) refresh() {
	if g.counted >= maxCounted {
		halve(g.flagCounts[:])
		g.counted = halve(g.byteCounts[:])
	}
	g.stride = max(g.stride, strides[min(int(g.counted)/(maxCounted/8), len(strides)-1)])
	g.untilNext = min(max(int(g.counted)/2, 8)*g.stride, maxInterval)

	// Each byte starts with half a count, as in the estimator of Krichevsky and Trofimov.
	total := 2*int64(g.counted) + 256
	logTotal := log2(total)
	for b := range g.byteCounts {
		count := int64(g.byteCounts[b])
		if count > 0 || int16(g.byteLogs[b]) > 0 {
			g.byteLogs[b] = int32(b)<<16 + log2(2*count+1)
			g.exclusionGains[b] = int32(-b)<<16 + logTotal - log2(total-2*count)
		}
	}
	for right := 0; right < len(g.flagCounts); right += 2 {
		// A guess after a wrong one starts out as unlikely: it mostly comes from a context that is new.
		rights, wrongs := int64(g.flagCounts[right])+1, int64(g.flagCounts[right+1])+1+int64(right&2)*32
		g.flagCosts[0][right/2] = int16(shareCost(rights, rights+wrongs))
		g.flagCosts[1][right/2] = int16(shareCost(wrongs, rights+wrongs) + logTotal + logSlack)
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
