package nucleotide

const (
	// A word describes 64 bytes, and the next starts wordBases later, so each anchor lies inside one word.
	wordBases  = 48
	wordMask   = 1<<wordBases - 1
	batchWords = 64
)

// word has one bit for each of 64 bytes, the first lowest. strong and keto are bits 1 and 2 of the byte, which tell
// the four bases apart: strong is set for C and G, and keto for G and T. A complement flips keto alone.
type word struct{ strong, keto, known uint64 }

// alphabet has each of its upper-case letters at the index of the letter's low four bits.
type alphabet [16]byte

// Index 0 must hold no letter whose low bits are 0.
var (
	bases   = alphabet{0: 0xFF, 'A' & 15: 'A', 'C' & 15: 'C', 'G' & 15: 'G', 'T' & 15: 'T'}
	letters = alphabet{0: 0xFF, 'A' & 15: 'A', 'C' & 15: 'C', 'G' & 15: 'G', 'T' & 15: 'T', Missing & 15: Missing}
)

// pack returns the first words of data, in a batch. Bytes past the end are not known.
func pack(batch *[batchWords]word, data []byte, known *alphabet) []word {
	if len(data) < 64 {
		var padded [64]byte
		copy(padded[:], data)
		packWhole(batch[:1], padded[:], known)
		return batch[:1]
	}
	words := batch[:min((len(data)-64)/wordBases+1, batchWords)]
	packWhole(words, data, known)
	return words
}

// packWholeGo fills words, all of which lie inside data.
func packWholeGo(words []word, data []byte, known *alphabet) {
	const lowerCase = 'a' - 'A'
	for i := range words {
		var w word
		for at, b := range data[i*wordBases:][:64] {
			w.strong |= uint64(b>>1&1) << at
			w.keto |= uint64(b>>2&1) << at
			if known[b&15] == b&^lowerCase {
				w.known |= 1 << at
			}
		}
		words[i] = w
	}
}
