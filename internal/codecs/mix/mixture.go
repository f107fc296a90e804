package mix

// A literal has the probability (1-w) p + w q, where p is that of the own model and q that of x's trigrams. A linear
// mixture needs only the two probabilities of the byte that occurred, so the own model's part is known in advance.
//
// The weight w depends on a class. Its bits 0 to 2 tell which of the three literals before ended a trigram that x has:
// w runs from 1/200 for none to 1/3 for all, which makes a shared word count far more than a shared trigram. Bit 3
// halves w where the own model found the byte before cheap. Where it found it free, in a repeat, w is 0.
//
// Larger weights tell short texts apart better, and bring unrelated texts in one language closer together.
var weights = struct {
	own   [16]uint8 // -log2(1-w), in fine units
	other [16]uint8 // -log2(w), in coarse units
}{
	own:   [16]uint8{2, 24, 5, 107, 5, 60, 12, 145, 1, 12, 3, 50, 3, 29, 6, 66},
	other: [16]uint8{61, 32, 51, 16, 51, 22, 40, 13, 69, 40, 59, 24, 59, 30, 48, 21},
}

// cheapCost is the own cost, in coarse units, below which a byte is cheap.
const cheapCost = 12

// softplus returns at most log2(1 + 2^d), in fine units: the highest of some of that curve's tangents.
func softplus(d int) int {
	far := max(d, -d)
	return max(d, 0) + max(0, 255-far>>1, 206-far>>2, 138-far>>3, 85-far>>4)
}

// mixtureGainGo returns what the mixture saves on the own costs of data[from:to], in fine units. from is at least 2.
func mixtureGainGo(table *trigramTable, data []byte, costs []uint8, from, to int) (gain int) {
	history := 0
	for at := from; at < to; at++ {
		b, before := data[at], int(costs[at-1])
		cost := int(table[contextSlot(data, at)+uint16(b)] ^ (uint16(b)<<8 | 255))
		known := (cost - 255) >> 63 // all ones where x has the trigram
		class := (history&7 | (before-cheapCost)>>63&8) & 15
		history = 2*history - known
		if before > 0 {
			own := int(weights.own[class])
			gain += softplus(own+(int(costs[at])-cost-int(weights.other[class]))*coarseToFine)&known - own
		}
	}
	return gain
}
