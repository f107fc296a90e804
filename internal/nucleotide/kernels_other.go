//go:build !amd64 || purego

package nucleotide

func packWhole(words []word, data []byte, known *alphabet) { packWholeGo(words, data, known) }

// ReverseComplement writes the other strand of a sequence to a slice of the same length.
func ReverseComplement(other, sequence []byte) { reverseComplementGo(other, sequence) }

func hashKmers(kmers []uint32) { hashKmersGo(kmers) }
