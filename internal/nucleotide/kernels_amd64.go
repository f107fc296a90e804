//go:build !purego

package nucleotide

import "golang.org/x/sys/cpu"

//go:generate go run ./asmgen -pkg nucleotide -out loops_amd64.s -stubs loops_amd64.go

func packWhole(words []word, data []byte, known *alphabet) {
	if !cpu.X86.HasAVX2 {
		packWholeGo(words, data, known)
		return
	}
	packWholeAVX2(&words[0].strong, &data[:(len(words)-1)*wordBases+64][0], &known[0], len(words))
}

// ReverseComplement writes the other strand of a sequence to a slice of the same length.
func ReverseComplement(other, sequence []byte) {
	other = other[:len(sequence)]
	if n := len(sequence) &^ 31; cpu.X86.HasAVX2 && n > 0 {
		reverseComplementAVX2(&other[len(other)-n], &sequence[0], &bases[0], n)
		other, sequence = other[:len(other)-n], sequence[n:]
	}
	reverseComplementGo(other, sequence)
}

func hashKmers(kmers []uint32) {
	if n := len(kmers) &^ 7; cpu.X86.HasAVX2 && n > 0 {
		hashKmersAVX2(&kmers[0], n)
		kmers = kmers[n:]
	}
	hashKmersGo(kmers)
}
