// Package nucleotide knows what is special about DNA: a sequence can be read from either of two strands, and N stands
// for a base that is not known.
package nucleotide

import "math/bits"

// Missing is the letter for a base that is not known.
const Missing = 'N'

const (
	// minLetters keeps words such as "cat" from being sequences.
	minLetters = 16
	// At most one byte in maxOddShare may be something else: a line break, a code for two bases, a short header.
	maxOddShare = 16
)

// Is reports whether data is a sequence: nearly all A, C, G, T and N, in either case.
func Is(data []byte) bool {
	const stepBytes = wordBases * batchWords
	odd := 0
	for from := 0; from < len(data) && Allows(odd, len(data)); from += stepBytes {
		odd += CountOdd(data[from:min(from+stepBytes, len(data))])
	}
	return Allows(odd, len(data))
}

// Allows reports whether a sequence of some length may have that many odd bytes.
func Allows(odd, length int) bool { return length >= minLetters && odd <= MaxOdd(length) }

// MaxOdd returns the most odd bytes that a sequence of some length has.
func MaxOdd(length int) int { return length / maxOddShare }

// CountOdd returns the number of bytes that are none of A, C, G, T and N.
func CountOdd(data []byte) int {
	odd := len(data)
	var batch [batchWords]word
	for len(data) > 0 {
		words := pack(&batch, data, &letters)
		for _, w := range words {
			odd -= bits.OnesCount64(w.known & wordMask)
		}
		data = data[min(len(words)*wordBases, len(data)):]
	}
	return odd
}

// Complement returns the base that pairs with b, in the same case. Any other byte is its own complement.
func Complement(b byte) byte { return complements[b] }

var complements = func() (table [256]byte) {
	for b := range table {
		table[b] = byte(b)
	}
	for _, pair := range []string{"AT", "CG", "at", "cg"} {
		table[pair[0]], table[pair[1]] = pair[1], pair[0]
	}
	return table
}()

// reverseComplementGo writes the other strand of a sequence to a slice of the same length.
func reverseComplementGo(other, sequence []byte) {
	for i, b := range sequence {
		other[len(sequence)-1-i] = complements[b]
	}
}
