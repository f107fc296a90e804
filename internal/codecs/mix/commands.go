package mix

import (
	"math"
	"math/bits"
)

// The sizes of what the code says beside the bytes themselves. docs/mix.md has the format.
const (
	modeCost = 2 * bit // end; y repeats x; y alone; y given x
	flagCost = bit

	// Bytes of a copy differ from their source with a probability of 2^(-rarity/raritySteps).
	rarityBits, raritySteps, minRarity = 6, 4, 4
	// The lengths of a copy's segments are in Rice's code, whose parameter takes riceBits.
	riceBits = 4
	// A copy between sequences names one of transitionShares.
	shareBits = 3

	// maxCopyCost is above what it costs to say where any copy lies.
	maxCopyCost = 128 * bit
)

// transitionShares are the shares of transitions among misses. The first is that of chance.
var transitionShares = [1 << shareBits]float64{1.0 / 3, 0.42, 0.5, 0.57, 0.64, 0.72, 0.82, 0.92}

// oddShare is the share of the misses between sequences that are neither transitions nor transversions.
const oddShare = 1.0 / 256

// costOf is at least -log2(p). Machines differ only in the last bits of the logarithm, which the rounding drops.
func costOf(p float64) int64 { return int64(-math.Log2(p)*bit+0.001) + 1 }

// numberCosts go by a number's width.
var numberCosts = func() (costs [bits.UintSize + 1]int64) {
	for n := range costs {
		costs[n] = int64(n+2*width(n)-2) * bit
	}
	return costs
}()

// hitFlagCosts go by a rarity.
var hitFlagCosts = func() (costs [minRarity + 1<<rarityBits]int64) {
	for rarity := minRarity; rarity < len(costs); rarity++ {
		costs[rarity] = costOf(1 - math.Exp2(-float64(rarity)/raritySteps))
	}
	return costs
}()

// substitutionCosts go by a share of transitions and by the kind of a miss.
var substitutionCosts = func() (costs [1 << shareBits][oddMiss + 1]int64) {
	for i, share := range transitionShares {
		costs[i][transition] = costOf(share * (1 - oddShare))
		costs[i][transversion] = costOf((1 - share) / 2 * (1 - oddShare))
		costs[i][oddMiss] = costOf(oddShare)
	}
	return costs
}()

// kindCost is that of the flag which says whether an object of some length is a sequence.
func kindCost(length int) int64 {
	if length == 0 {
		return 0
	}
	return flagCost
}

// numberCost is the length of n+1 in Elias's delta code.
func numberCost(n int) int64 { return numberCosts[width(n+1)] }

func width(n int) int { return bits.Len(uint(n)) }

// zigzag numbers the integers 0, -1, 1, -2 and so on.
func zigzag(n int) int { return n<<1 ^ n>>(bits.UintSize-1) }

func unzigzag(n int) int { return n>>1 ^ -(n & 1) }

// placeCost is the length of a place among n, in plain binary.
func placeCost(n int) int64 { return int64(width(n)) * bit }

// gapCost is that of skipping bytes of x and inserting literals of y. One byte of either is by far the commonest gap.
func gapCost(skipped, inserted int) int64 {
	if skipped+inserted == 1 {
		return 2 * flagCost
	}
	return 2*flagCost + numberCost(max(skipped-inserted, inserted-skipped)) + numberCost(min(skipped, inserted))
}

// gapBetween returns the bytes of x that are skipped between two linked segments, and the literals of y.
func gapBetween(s, next *segment) (skipped, inserted int) {
	inserted = next.start - s.end
	return inserted + next.shift - s.shift, inserted
}

// copyCommand is linked segments, with the parameters under which they are coded.
type copyCommand struct {
	segments []segment
	// rarity is 0 for a copy without misses.
	rarity, share, rice int
	hits, misses        int
	// saving is by how much the copy shortens the code. hidden is the own cost of the bases that it leaves out.
	saving, hidden int64
}

// placingCost is that of saying that a copy follows another, where it lies, and where its last segment ends.
func (g *grower) placingCost(before, first, last *segment) int64 {
	xBytes, yBytes := len(g.x.data), len(g.y.data)
	cost := flagCost + // a copy follows
		flagCost + min(numberCost(first.start-before.end), placeCost(yBytes-before.end)) +
		flagCost + min(numberCost(zigzag(first.shift-before.shift)), placeCost(xBytes)) +
		2*flagCost + // it has gaps; it has misses
		flagCost // it runs to the end of x or y
	if g.sequences {
		cost += flagCost // the strand
	}
	if last.end < min(yBytes, xBytes-last.shift) {
		cost += numberCost(max(last.end-last.start-1, 0))
	}
	return cost
}

// price chooses the parameters of a copy that follows a segment, and sets what it saves.
func (g *grower) price(c *copyCommand, before *segment) {
	segments := c.segments
	*c = copyCommand{segments: segments, saving: -g.placingCost(before, &segments[0], &segments[len(segments)-1])}
	g.use(segments[0].reverse)
	if g.sequences {
		g.priceBases(c)
	} else {
		g.priceBytes(c)
	}
	if g.y.floorless {
		c.saving -= int64(c.hits) * perByteFloor
	}
	if c.misses > 0 {
		steps := (raritySteps*(log2(int64(c.hits+c.misses))-log2(int64(c.misses))) + fineBit/2) / fineBit
		c.rarity = min(max(int(steps), minRarity), len(hitFlagCosts)-1)
		c.saving -= rarityBits*bit + int64(c.hits)*hitFlagCosts[c.rarity] + int64(c.misses)*missFlagCost(c.rarity)
	}
	if len(segments) > 1 {
		c.priceGaps()
	}
}

func missFlagCost(rarity int) int64 { return int64(rarity) * bit / raritySteps }

// ownCost is that of so many bytes, given the sum of their stored costs.
func ownCost(bytes, stored int) int64 { return int64(stored)*coarse + int64(bytes)*perByteFloor }

// priceBytes spares the own costs of the hits. The own model codes the misses.
func (g *grower) priceBytes(c *copyCommand) {
	for _, s := range c.segments {
		sum := g.compare(s.start, s.end, s.shift)
		hits := s.end - s.start - sum.misses
		c.hits, c.misses, c.saving = c.hits+hits, c.misses+sum.misses, c.saving+ownCost(hits, sum.hitCost)
		if g.y.missing > 0 && !g.y.floorless {
			c.saving -= ownCost(g.missingHits(&s), 0) // an N has no floor to spare
		}
	}
}

// priceBases codes each miss by its kind, and leaves out the columns that have N.
func (g *grower) priceBases(c *copyCommand) {
	var t baseTally
	var a alignment
	for _, s := range c.segments {
		low := g.diagonal(&a, s.shift)
		t.add(&a, s.start-low, s.end-low)
	}
	swaps := t.counts[transition] + t.counts[transversion]
	c.hits, c.misses = t.counts[sameBase], swaps+t.counts[oddMiss]
	c.saving += ownCost(c.hits+swaps, t.costs[sameBase])
	c.hidden = ownCost(t.counts[hiddenBase], t.costs[hiddenBase])
	if c.misses == 0 {
		return
	}
	least := int64(math.MaxInt64)
	for share, costs := range substitutionCosts {
		var cost int64
		for kind, each := range costs {
			cost += int64(t.counts[kind]) * each
		}
		if cost < least {
			c.share, least = share, cost
		}
	}
	c.saving -= shareBits*bit + least
}

// priceGaps pays for the number of gaps, for each, and for the length of the segment before it.
func (c *copyCommand) priceGaps() {
	gaps := len(c.segments) - 1
	// Rice's code is shortest where its parameter is a little under the logarithm of the mean.
	mean := (c.segments[gaps].start - c.segments[0].start) / gaps
	c.rice = min(max(width(mean)-1, 0), 1<<riceBits-1)
	c.saving -= numberCost(gaps-1) + riceBits*bit
	for i := range gaps {
		s := &c.segments[i]
		c.saving -= int64((s.end-s.start)>>c.rice+1+c.rice)*bit + gapCost(gapBetween(s, &c.segments[i+1]))
	}
}
