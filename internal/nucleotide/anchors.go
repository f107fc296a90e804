package nucleotide

import (
	"math/bits"
)

const (
	// AnchorBases is the length of an anchor. Shorter ones find more distant kin, and hit more often by chance.
	AnchorBases = 15
	// AnchorLag is how many bytes, from its start, decide whether there is an anchor.
	AnchorLag = 64

	anchorMask = 1<<AnchorBases - 1
	// A tandem repeat can pass the test for anchors everywhere or nowhere. So there is at most one anchor in
	// minSpacing bases on average, and one is forced after maxEmptyWords without any.
	minSpacing, spareAnchors = 12, 64
	maxEmptyWords            = 3
)

// Anchors is a sample of about one in 16 of a sequence's k-mers. Each is chosen by its own bases, by a rule that reads
// the same on both strands, so two sequences that share a k-mer on either strand both have it or both lack it.
// The zero value is empty.
type Anchors struct {
	// Keys are hashes, equal for a k-mer and its reverse complement. Places are where they start, in ascending order.
	Keys, Places []uint32

	// Of the words that lay wholly inside the data: their number, their anchors, and how many of the last had none.
	words, settled, emptyWords int
}

// MaxAnchors returns the most anchors that a sequence of some length has.
func MaxAnchors(length int) int { return min(length, length/minSpacing+spareAnchors) }

// Reset empties a, and makes room for a sequence of some length.
func (a *Anchors) Reset(length int) {
	keys, places := a.Keys, a.Places
	if most := MaxAnchors(length); cap(keys) < most {
		both := make([]uint32, 2*most)
		keys, places = both[:most:most], both[most:]
	}
	*a = Anchors{Keys: keys[:0], Places: places[:0]}
}

// Extend makes a the anchors of data, which starts with the data of the last call and is shorter than 4 GiB.
func (a *Anchors) Extend(data []byte) {
	a.Keys, a.Places = a.Keys[:a.settled], a.Places[:a.settled]
	hashed := a.settled
	var batch [batchWords]word
	for len(data)-a.words*wordBases >= 64 {
		for _, w := range pack(&batch, data[a.words*wordBases:], &bases) {
			picks := w.picks()
			a.emptyWords++
			if picks == 0 && a.emptyWords > maxEmptyWords {
				picks = w.lowest()
			}
			if picks != 0 {
				a.emptyWords = 0
				a.add(w, picks, a.words*wordBases)
			}
			a.words++
		}
	}
	a.settled = len(a.Keys)
	for start := a.words * wordBases; start+AnchorBases <= len(data); start += wordBases {
		w := pack(&batch, data[start:], &bases)[0]
		a.add(w, w.picks(), start)
	}
	hashKmers(a.Keys[hashed:])
}

// add appends k-mers, which have yet to be hashed.
func (a *Anchors) add(w word, picks uint64, start int) {
	keys, places := a.Keys, a.Places
	for most := start/minSpacing + spareAnchors; picks != 0 && len(keys) < most; picks &= picks - 1 {
		at := bits.TrailingZeros64(picks)
		keys, places = append(keys, w.kmer(at)), append(places, uint32(start+at))
	}
	a.Keys, a.Places = keys, places
}

// whole has a bit for each place at which a k-mer of known bases starts.
func (w word) whole() uint64 {
	known := w.known & (w.known >> 1)
	known &= known >> 2
	known &= known >> 4
	return known & (known >> (AnchorBases - 8)) & wordMask
}

// parity has a bit for each k-mer that passes a check. The check takes bases in mirrored pairs, and so comes out the
// same on the other strand.
func (w word) parity(keto, strong uint) uint64 {
	const last = AnchorBases - 1
	return w.keto>>keto ^ w.keto>>(last-keto) ^ w.strong>>strong ^ w.strong>>(last-strong)
}

// picks has a bit for each k-mer that passes four checks.
func (w word) picks() uint64 {
	return w.parity(0, 3) & w.parity(2, 6) & w.parity(5, 1) & w.parity(6, 4) & w.whole()
}

// MaxDenseAnchors returns the most anchors that DenseAnchors gives for a sequence of some length.
func MaxDenseAnchors(length int) int { return 5 * length / 8 }

// DenseAnchors returns the keys and the places of about half of a sequence's k-mers, chosen alike on both strands.
func DenseAnchors(data []byte) (keys, places []uint32) {
	most := MaxDenseAnchors(len(data))
	both := make([]uint32, 2*most)
	keys, places = both[:0:most], both[most:most]
	var batch [batchWords]word
	for start := 0; start+AnchorBases <= len(data); {
		for _, w := range pack(&batch, data[start:], &bases) {
			for picks := w.parity(0, 3) & w.whole(); picks != 0 && len(keys) < most; picks &= picks - 1 {
				at := bits.TrailingZeros64(picks)
				keys, places = append(keys, w.kmer(at)), append(places, uint32(start+at))
			}
			start += wordBases
		}
	}
	hashKmers(keys)
	return keys, places
}

// lowest has a bit for the k-mer with the lowest key, if there is any.
func (w word) lowest() (pick uint64) {
	least := uint64(1) << 32
	for rest := w.whole(); rest != 0; rest &= rest - 1 {
		if key := uint64(keyOf(w.kmer(bits.TrailingZeros64(rest)))); key < least {
			least, pick = key, rest&-rest
		}
	}
	return pick
}

// kmer returns the strong bits of the k-mer at a place, with its keto bits 16 higher.
func (w word) kmer(at int) uint32 {
	return uint32(w.strong>>(at&63))&anchorMask | uint32(w.keto>>(at&63))&anchorMask<<16
}

// keyOf hashes the lesser of a k-mer and its reverse complement.
func keyOf(kmer uint32) uint32 {
	reverse := bits.RotateLeft32(bits.Reverse32(kmer), AnchorBases) ^ anchorMask<<16
	hash := min(kmer, reverse) * 0x9E3779B1
	return (hash ^ hash>>15) * 0x85EBCA77
}

func hashKmersGo(kmers []uint32) {
	for i, kmer := range kmers {
		kmers[i] = keyOf(kmer)
	}
}
