package mix

// A literal has the probability (1-w) p + w q, where p is that of the own model and q that of x's trigrams. A linear
// mixture needs only the two probabilities of the byte that occurred, so the own model's part is known in advance.
//
// The weight w depends on a class, whose bits tell which of the three literals before ended a trigram that x has.
// It is next to nothing unless the latest did, which makes a shared word count far more than a shared trigram; then it
// is 1/6 to 1/3. After a byte that the own model found free, in a repeat, it is 0.
//
// Larger weights tell short texts apart better, and bring unrelated texts in one language closer together.
var weights = struct {
	own   [8]uint8 // -log2(1-w), in fine units
	other [8]uint8 // -log2(w), in coarse units
}{
	own:   [8]uint8{1, 66, 1, 131, 2, 97, 1, 97},
	other: [8]uint8{72, 21, 70, 14, 62, 17, 70, 17},
}

const (
	classLiterals = 3
	// firstMixed is the first position at which a trigram ends.
	firstMixed = 2
)

// softplus returns at most log2(1 + 2^d), in fine units: the highest of some of that curve's tangents.
func softplus(d int) int {
	far := max(d, -d)
	return max(d, 0) + max(0, 255-far>>1, 206-far>>2, 138-far>>3, 85-far>>4)
}

// mixtureGainGo returns what the mixture saves on the own costs of data[from:to], in fine units.
// from is at least firstMixed.
func mixtureGainGo(table *trigramTable, data []byte, costs []uint8, from, to int) (gain int) {
	history := 0
	for at := from; at < to; at++ {
		b, class := data[at], history&(1<<classLiterals-1)
		cost := int(table[contextSlot(data, at)+uint16(b)] ^ (uint16(b)<<8 | 255))
		known := (cost - 255) >> 31 // all ones where x has the trigram
		history = 2*history - known
		if costs[at-1] > 0 {
			own := int(weights.own[class])
			gain += softplus(own+(int(costs[at])-cost-int(weights.other[class]))*coarseToFine)&known - own
		}
	}
	return gain
}
