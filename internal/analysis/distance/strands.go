package distance

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

const (
	// A sample is an anchor with flankBases on each side. Anchors alone would often meet by chance in a large set.
	flankBases  = 3
	sampleBases = nucleotide.AnchorBases + 2*flankBases
	// A set is thinned to about maxSamples, which bounds the memory and the time of sorting them.
	maxSamples, basesPerAnchor = 1 << 19, 16
	// A sequence is turned where another has minTurned of its samples, and one in turnedShare, on the other strand
	// only. A whole sequence passes that up to about 13% of changes, and an equal one with a twentieth inverted.
	minTurned, turnedShare = 2, 20

	// A sample is one word: its hash, the number of its subject, and a bit for its strand.
	subjectBits = 25
	hashShift   = subjectBits + 1
)

// markTurned sets turned for the sequences that share much with others on the opposite strand. Of those that hold a
// sample, it counts against the ones on the rarer strand, which are the ones to turn round.
func markTurned(subjects []Subject) {
	samples, counts := sampleStrands(subjects)
	slices.Sort(samples)
	turned := make([]int, len(counts))
	var holders [2][]int
	for i := 0; i < len(samples); i++ {
		sample := samples[i]
		if i+1 < len(samples) && samples[i+1] == sample+1 && sample&1 == 0 {
			i++ // the sequence has it on both strands, so any codec finds it
		} else {
			holders[sample&1] = append(holders[sample&1], int(sample>>1&(1<<subjectBits-1)))
		}
		if i+1 < len(samples) && samples[i+1]>>hashShift == sample>>hashShift {
			continue
		}
		for strand, these := range holders {
			for _, subject := range these {
				if len(these) <= len(holders[1-strand]) {
					turned[subject]++
				}
			}
		}
		holders[0], holders[1] = holders[0][:0], holders[1][:0]
	}
	for i, count := range counts {
		subjects[i].turned = turned[i] >= max(minTurned, count/turnedShare)
	}
}

// sampleStrands returns the distinct samples of each sequence, and how many each has.
func sampleStrands(subjects []Subject) (samples []uint64, counts []int) {
	subjects = subjects[:min(len(subjects), 1<<subjectBits)]
	var sequences []int
	bases := 0
	for i := range subjects {
		if nucleotide.Is(subjects[i].Data) {
			sequences, bases = append(sequences, i), bases+len(subjects[i].Data)
		}
	}
	if len(sequences) < 2 {
		return nil, nil
	}
	counts = make([]int, len(subjects))
	highestKey := uint32(min(maxSamples*basesPerAnchor/float64(bases), 1) * math.MaxUint32)
	var anchors nucleotide.Anchors
	for _, i := range sequences {
		// Pieces bound the anchors' memory, and lose only the few samples that span two.
		const pieceBases = 1 << 16
		first := len(samples)
		for piece := range slices.Chunk(subjects[i].Data, pieceBases) {
			anchors.Reset(len(piece))
			anchors.Extend(piece)
			for number, key := range anchors.Keys {
				from := int(anchors.Places[number]) - flankBases
				if key <= highestKey && from >= 0 && from+sampleBases <= len(piece) && len(samples) < 2*maxSamples {
					samples = append(samples, sampleOf(piece[from:from+sampleBases], key, i))
				}
			}
		}
		slices.Sort(samples[first:])
		counts[i] = len(slices.Compact(samples[first:]))
		samples = samples[:first+counts[i]]
	}
	return samples, counts
}

// sampleOf hashes an anchor's key with its flanks, as they read on the strand whose middle base is A or C.
func sampleOf(bases []byte, key uint32, subject int) uint64 {
	var strand uint64
	var other [sampleBases]byte
	if middle := bases[sampleBases/2]; middle > nucleotide.Complement(middle) {
		nucleotide.ReverseComplement(other[:], bases)
		bases, strand = other[:], 1
	}
	flanks := uint64(binary.LittleEndian.Uint32(bases))<<32 | uint64(binary.LittleEndian.Uint32(bases[sampleBases-4:]))
	const multiplier = 0x9E3779B97F4A7C15
	hash := (flanks*multiplier + uint64(key)) * multiplier
	return hash>>hashShift<<hashShift | uint64(subject)<<1 | strand
}
