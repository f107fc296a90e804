package mix

import "math/bits"

// The sizes of what the code says beside the bytes themselves. docs/mix.md has the format.
const (
	modeCost = 2 * bit // end; y repeats x; y alone; y given x
	flagCost = bit

	// Bytes of a copy differ from their source with a probability of 2^-rarity, which takes rarityBits to state.
	rarityBits = 4
	// minRarity makes a miss dear enough that genomes are compared by their conserved parts, where mutations have not
	// yet overwritten each other. Less lets copies run through more distant kin.
	minRarity = 6
)

// clone is a copy command: a span, with how well x matches it.
type clone struct {
	span
	tally
}

// numberCost is the length of n+1 in Elias's delta code.
func numberCost(n int) int64 { return numberCosts[width(n+1)] }

// numberCosts go by a number's width, and hitFlagCosts by a rarity.
var numberCosts, hitFlagCosts = func() (numbers, hitFlags [bits.UintSize + 1]int64) {
	for n := range numbers {
		numbers[n] = int64(n+2*width(n)-2) * bit
	}
	for rarity := minRarity; rarity < minRarity+1<<rarityBits; rarity++ {
		hitFlags[rarity] = hitFlagCost(rarity)
	}
	return numbers, hitFlags
}()

func width(n int) int { return bits.Len(uint(n)) }

// zigzag numbers the integers 0, -1, 1, -2 and so on.
func zigzag(n int) int { return n<<1 ^ n>>(bits.UintSize-1) }

func unzigzag(n int) int { return n>>1 ^ -(n & 1) }

// placeCost is the length of a position among n, in plain binary.
func placeCost(n int) int64 { return int64(width(n)) * bit }

// rarity returns the one that suits a copy with misses best.
func (c *clone) rarity() int {
	length, misses := 3*(c.end-c.start), 2*c.misses
	if length < misses<<(minRarity+1) { // as for most copies, which spares a division
		return minRarity
	}
	return min(width(length/misses)-1, minRarity+1<<rarityBits-1)
}

// hitFlagCost is at least -log2(1 - 2^-rarity), which is below log2(e) / (2^rarity - 1/2 - a little).
func hitFlagCost(rarity int) int64 { return 94549*16/(16<<rarity-9) + 1 }

// saving returns how much shorter the code gets when c follows the copy before, in an x and a y of given lengths.
func (c *clone) saving(before span, xBytes, yBytes int) int64 {
	hits := int64(c.end - c.start - c.misses)
	cost := flagCost + // a copy follows
		flagCost + min(numberCost(c.start-before.end), placeCost(yBytes-before.end)) +
		flagCost + min(numberCost(zigzag(c.shift-before.shift)), placeCost(xBytes)) +
		flagCost + // it runs to the end of x or y
		flagCost // it is exact
	if c.end < min(yBytes, xBytes-c.shift) {
		cost += numberCost(max(c.end-c.start-1, 0))
	}
	if c.misses > 0 {
		rarity := c.rarity()
		cost += rarityBits*bit + hits*hitFlagCosts[rarity] + int64(c.misses)*int64(rarity)*bit
	}
	return int64(c.hitCost)*coarse + hits*toll - cost
}
