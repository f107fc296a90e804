package sketch

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// sample is a k-mer whose hash is under the limit. Its key is another hash, and odd.
type sample struct{ key, position uint32 }

// sampler is the scratch space of sampling.
type sampler struct {
	samples []sample
	sparse  nucleotide.Anchors
	reverse []byte
}

// The hash that chooses k-mers is a sum of products of their 32-bit words, which vectors compute quickly.
const (
	firstFactor, secondFactor = 0x9E3779B1, 0x85EBCA77
	// hashAddend keeps a run of zeros from being chosen at every rate.
	hashAddend = 0x7F4A7C15
	// A mask has a bit for each of maskKmers.
	maskKmers = 32
	// pieceKmers are read at a time, which keeps the scratch space in the cache.
	pieceKmers = 1 << 14
)

// sample returns a share of content's k-mers, in order. Those of a lower rate are among those of a higher one.
func (s *sampler) sample(content []byte, scale *scale, rate float64) []sample {
	limit := uint32(rate / scale.maxRate() * math.MaxUint32)
	s.samples = s.samples[:0]
	for from := 0; from+scale.k <= len(content); from += pieceKmers {
		piece := content[from:min(from+pieceKmers+scale.k-1, len(content))]
		if scale.strands == oneStrand {
			s.sampleBytes(piece, from, scale.k, limit)
		} else {
			s.sampleBases(piece, from, scale, limit)
		}
	}
	return s.samples
}

func (s *sampler) sampleBytes(piece []byte, offset, k int, limit uint32) {
	var masks [64]uint32
	for from := 0; from+k <= len(piece); from += len(masks) * maskKmers {
		part := piece[from:min(from+len(masks)*maskKmers+k-1, len(piece))]
		count := choose(masks[:], part, k, limit)
		// Listing the positions before hashing them keeps one unpredictable loop from stalling the other.
		first := len(s.samples)
		s.samples = appendPositions(s.samples, masks[:count])
		for i, chosen := range s.samples[first:] {
			at := int(chosen.position)
			s.samples[first+i] = sample{keyOf(part[at : at+k]), uint32(offset+from) + chosen.position}
		}
	}
}

// appendPositions adds a sample for each bit of masks.
func appendPositions(samples []sample, masks []uint32) []sample {
	const usual = 3
	samples = slices.Grow(samples, len(masks)*maskKmers+usual)
	room, count := samples[:cap(samples)], len(samples)
	for i, mask := range masks {
		base, end := uint32(i*maskKmers), count+bits.OnesCount32(mask)
		// The first few are written whether they are there or not, which takes no branch.
		few := (*[usual]sample)(room[count:])
		few[0].position, mask = base+uint32(bits.TrailingZeros32(mask)), mask&(mask-1)
		few[1].position, mask = base+uint32(bits.TrailingZeros32(mask)), mask&(mask-1)
		few[2].position, mask = base+uint32(bits.TrailingZeros32(mask)), mask&(mask-1)
		for count += usual; mask != 0; mask &= mask - 1 {
			room[count].position = base + uint32(bits.TrailingZeros32(mask))
			count++
		}
		count = end
	}
	return room[:count]
}

// wordOffsets places four words so that they cover a k-mer of 4 to 16 bytes: at 0, near, far and near+far.
func wordOffsets(k int) (near, far int) {
	near = min(k-4, 4)
	return near, k - 4 - near
}

// chooseGo sets a bit in masks for each k-mer of data whose hash is at most limit, and returns how many masks it set.
func chooseGo(masks []uint32, data []byte, k int, limit uint32) int {
	near, far := wordOffsets(k)
	word := func(at int) uint32 { return binary.LittleEndian.Uint32(data[at : at+4]) }
	kmers := len(data) - k + 1
	masks = masks[:(kmers+maskKmers-1)/maskKmers]
	clear(masks)
	for at := range kmers {
		if (word(at)+word(at+far))*firstFactor+(word(at+near)+word(at+near+far))*secondFactor+hashAddend <= limit {
			masks[at/maskKmers] |= 1 << (at % maskKmers)
		}
	}
	return len(masks)
}

// sampleBases gives a k-mer the lesser of its keys on the two strands.
func (s *sampler) sampleBases(piece []byte, offset int, scale *scale, limit uint32) {
	k := scale.k
	s.reverse = slices.Grow(s.reverse[:0], len(piece))[:len(piece)]
	nucleotide.ReverseComplement(s.reverse, piece)
	keyAt := func(at int) uint32 {
		// The minimum of two hashes is not spread evenly, so it is mixed again.
		return remix(min(keyOf(piece[at:at+k]), keyOf(s.reverse[len(piece)-at-k:][:k])))
	}
	if scale.strands == bothStrands {
		for at := range len(piece) - k + 1 {
			if key := keyAt(at); remix(key) <= limit {
				s.samples = append(s.samples, sample{key, uint32(offset + at)})
			}
		}
		return
	}
	flank := (k - nucleotide.AnchorBases) / 2
	s.sparse.Reset(len(piece))
	s.sparse.Extend(piece[flank : len(piece)-flank])
	for i, key := range s.sparse.Keys {
		if key <= limit {
			at := int(s.sparse.Places[i])
			s.samples = append(s.samples, sample{keyAt(at), uint32(offset + at)})
		}
	}
}

// keyOf hashes 4 to 24 bytes.
func keyOf(kmer []byte) uint32 {
	var first, last uint64
	if k := len(kmer); k < 8 {
		first, last = uint64(binary.LittleEndian.Uint32(kmer)), uint64(binary.LittleEndian.Uint32(kmer[k-4:]))
	} else {
		first, last = binary.LittleEndian.Uint64(kmer), binary.LittleEndian.Uint64(kmer[k-8:])
		if k > 16 {
			first += binary.LittleEndian.Uint64(kmer[8:]) * 0xC2B2AE3D27D4EB4F
		}
	}
	high, low := bits.Mul64(first^0x9E3779B97F4A7C15, last^0xD6E8FEB86659FD93+uint64(len(kmer)))
	return uint32((high^low)*0x9E3779B97F4A7C15>>32) | 1
}

func remix(key uint32) uint32 { return uint32(uint64(key^key>>15)*0xD6E8FEB86659FD93>>32) | 1 }

// bitsFor returns the least b for which 2^b is n or more.
func bitsFor(n int) int { return bits.Len(uint(max(n, 1) - 1)) }
