package testkit

import (
	"bytes"
	"math"
	"slices"
	"strings"
)

// The letters of DNA and of protein.
const (
	Bases    = "ACGT"
	Residues = "ACDEFGHIKLMNPQRSTVWY"
)

// Letters returns n independent picks among some letters.
func Letters(seed, n int, letters string) []byte {
	random, data := source(seed), make([]byte, n)
	for i := range data {
		data[i] = letters[random.IntN(len(letters))]
	}
	return data
}

// Mutated replaces a share of a sequence's letters, and doubles or drops a tenth as many.
func Mutated(seed int, sequence []byte, rate float64, letters string) (kin []byte) {
	random := source(^seed)
	for _, b := range sequence {
		if random.Float64() < rate {
			b = letters[(strings.IndexByte(letters, b)+1+random.IntN(len(letters)-1))%len(letters)]
		}
		if gap := random.Float64(); gap > rate/10 {
			kin = append(kin, b)
		} else if gap > rate/20 {
			kin = append(kin, b, b)
		}
	}
	return kin
}

// PerfectDistance is what a perfect code gives for a random sequence and its Mutated copy: the entropy of the changes,
// over that of a letter.
func PerfectDistance(rate float64, letters string) float64 {
	entropy := func(p float64) float64 { return -p*math.Log2(p) - (1-p)*math.Log2(1-p) }
	const bitsPerGap = 1.5
	n := float64(len(letters))
	return (entropy(rate) + rate*math.Log2(n-1) + entropy(rate/10) + rate/10*bitsPerGap) / math.Log2(n)
}

// OtherStrand returns the reverse complement.
func OtherStrand(sequence []byte) []byte {
	other := bytes.Clone(sequence)
	slices.Reverse(other)
	for i, b := range other {
		if base := strings.IndexByte("ACGTacgt", b); base >= 0 {
			other[i] = "TGCAtgca"[base]
		}
	}
	return other
}

func shuffledPieces(data []byte, pieceBytes int) [][]byte {
	pieces := slices.Collect(slices.Chunk(data, pieceBytes))
	source(1).Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	return pieces
}

// Shuffled returns the pieces of data in another order.
func Shuffled(data []byte, pieceBytes int) []byte {
	return slices.Concat(shuffledPieces(data, pieceBytes)...)
}

// Assembled returns a genome as an assembler does: contigs in any order, a line each, and every other one turned round.
func Assembled(genome []byte, contigBytes int) []byte {
	contigs := shuffledPieces(genome, contigBytes)
	for i := 1; i < len(contigs); i += 2 {
		contigs[i] = OtherStrand(contigs[i])
	}
	return bytes.Join(contigs, []byte("\n"))
}
