package mix

import "math/bits"

// Where a segment stops, an insertion or a deletion may have moved its source a little. A window of the next bytes
// is held against each nearby diagonal, and the best is tried.
const (
	maxGap      = 16
	windowBytes = 32

	// A chain looks at up to maxWindows, each windowStep further on. More cross longer bad patches.
	windowStep, maxWindows = 24, 8
	// A gap must gain its own code, segmentCost for the length before it, and fillCost for each byte that is filled
	// in beside it. Both are estimates, in coarse units.
	segmentCost, fillCost = 44, 4
	// slideBytes on either side of a gap are searched for its best place.
	slideBytes = 12
)

// diagonalBiases are added to 256 times a diagonal's hits. They favour short gaps, and have the diagonal in six bits.
var diagonalBiases = func() (biases [2*maxGap + 1]uint16) {
	for diagonal := range biases {
		gap := diagonal - maxGap
		if gap == 0 {
			gap = 1
		}
		biases[diagonal] = uint16(64-gapCost(max(gap, 0), max(-gap, 0))/bit)*64 + uint16(diagonal)
	}
	return biases
}()

// bestDiagonalGo returns the offset in x at which y ranks highest, and a bit for each byte that agrees there.
func bestDiagonalGo(x *[windowBytes + 2*maxGap]byte, y *[windowBytes]byte) (best int, bestHits uint32) {
	var bestRank uint16
	for diagonal, bias := range diagonalBiases {
		var hits uint32
		for at := 0; at < windowBytes; at += 8 {
			hits |= uint32(^missBits(load64(x[:], diagonal+at)^load64(y[:], at))) << at
		}
		if rank := uint16(bits.OnesCount32(hits))<<8 + bias; rank > bestRank {
			best, bestHits, bestRank = diagonal, hits, rank
		}
	}
	return best, bestHits
}

// window returns the best gap for the bytes of y from a place on, with a bit for each that agrees.
func (g *grower) window(at, shift int) (gap int, hits uint32) {
	const xBytes = windowBytes + 2*maxGap
	x, y, from := g.source, g.y.data, at+shift-maxGap
	if at >= 0 && at+windowBytes <= len(y) && from >= 0 && from+xBytes <= len(x) {
		gap, hits = bestDiagonal((*[xBytes]byte)(x[from:]), (*[windowBytes]byte)(y[at:]))
		return gap - maxGap, hits
	}
	var xs [xBytes]byte
	var ys [windowBytes]byte
	inX, inY := pad(xs[:], x, from, 0), pad(ys[:], y, at, 0xFF)
	gap, hits = bestDiagonal(&xs, &ys)
	return gap - maxGap, hits & uint32(inX>>gap&inY)
}

// pad copies the part of data that lies in a window from a place on, and returns a bit for each byte that does.
func pad(window, data []byte, from int, filler byte) (inside uint64) {
	for i := range window {
		window[i] = filler
	}
	low, high := max(from, 0), min(from+len(window), len(data))
	if low >= high {
		return 0
	}
	return (1<<copy(window[low-from:], data[low:high]) - 1) << (low - from)
}

// longestRun returns where the longest run of set bits starts, and its length.
func longestRun(hits uint32) (start, length int) {
	for length = 1; hits&(hits>>1) != 0; length++ {
		hits &= hits >> 1
	}
	return bits.TrailingZeros32(hits), length
}

// crossGap looks past the last segment for one that goes on with the same copy, and adds it to the chain.
// open says that the new segment may grow further.
func (g *grower) crossGap(limit, direction int) (crossed, open bool) {
	if g.bytes < min(g.gappedBytes, len(g.y.data)/4) && !g.seeds.isTrial {
		return false, false
	}
	last := &g.chain[len(g.chain)-1]
	edge := *last.edge(direction)
	room := (limit - edge) * direction
	end := min(room, min(g.points/g.windowPoints+1, maxWindows)*windowStep)
	for ahead := 0; ahead < end; ahead += windowStep {
		at := edge + direction*ahead - behind(windowBytes, direction)
		gap, hits := g.window(at, last.shift)
		if bits.OnesCount32(hits)*windowBytes < g.minWindowHits*min(room-ahead, windowBytes) {
			continue
		}
		run, runBytes := longestRun(hits)
		crossed, open = g.tryGap(gap, at+run+runBytes/2, limit, direction)
		if crossed {
			return true, open
		}
	}
	return false, false
}

// tryGap grows a segment both ways from a place behind a gap, and adds it to the chain if it pays for the gap.
func (g *grower) tryGap(gap, from, limit, direction int) (crossed, open bool) {
	last := &g.chain[len(g.chain)-1]
	edge, next := *last.edge(direction), segment{shift: last.shift + gap, reverse: last.reverse}
	// The bytes that the gap inserts belong to neither segment.
	inserted := max(-gap*direction, 0)
	nearest := edge + direction*inserted
	if (from-nearest)*direction < 0 {
		from = nearest
	}
	if (limit-from)*direction < 0 || from+next.shift < 0 || from+next.shift > len(g.source) {
		return false, false
	}
	outer, sum, open := g.growLeg(from, next.shift, limit, direction)
	inner, more, _ := g.growLeg(from, next.shift, nearest, -direction)
	*next.edge(direction), *next.edge(-direction) = from+direction*outer, from-direction*inner
	sum = sum.plus(more)

	between := (*next.edge(-direction) - nearest) * direction
	filled := between <= g.maxFilled || gap == 0 && g.isMostlyMissing(edge, between, last.shift, direction)
	literals, price := between, segmentCost
	if filled {
		literals, price = 0, segmentCost+min(between, g.maxFilled)*fillCost
	}
	price += int(gapCost(max(gap, 0)+literals, max(-gap, 0)+literals) / coarse)
	if g.score(sum) <= price {
		return false, false
	}
	g.count(outer+inner, sum)
	g.points, g.edits = g.points-price, g.edits+1
	if filled && gap == 0 {
		*last.edge(direction) = *next.edge(direction)
		return true, open
	}
	if filled {
		g.placeGap(last, &next, inserted, direction)
	}
	g.chain = append(g.chain, next)
	return true, open
}

// placeGap moves the facing edges of two segments to where the fewest bytes differ, with only inserted bytes between.
func (g *grower) placeGap(last, next *segment, inserted, direction int) {
	x, y := g.source, g.y.data
	// In repetitive data, the last segment may have gone far past the gap. Both segments keep a byte or more.
	edge, reach := *last.edge(direction), min(max(last.end-last.start-1, 0), 2*roughBytes)
	nearest, exact := edge+direction*inserted, 0
	if direction == forwards {
		exact = commonSuffix(x[:nearest+next.shift], y[nearest-reach:nearest])
	} else {
		exact = commonPrefix(x[nearest+next.shift:], y[nearest:nearest+reach])
	}
	from := edge - direction*min(max(exact, slideBytes), reach)
	steps := (*next.edge(-direction)-from)*direction - inserted + min(slideBytes, next.end-next.start-1)
	best, lead, bestLead := 0, 0, 0
	for step := range steps {
		before := from - behind(1, direction) + direction*step
		after := before + direction*inserted
		lead += differs(x[after+next.shift], y[after]) - differs(x[before+last.shift], y[before])
		if lead > bestLead {
			best, bestLead = step+1, lead
		}
	}
	*last.edge(direction) = from + direction*best
	*next.edge(-direction) = from + direction*(best+inserted)
}

func differs(a, b byte) int { return (int(a^b) + 255) >> 8 }
