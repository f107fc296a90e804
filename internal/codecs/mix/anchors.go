package mix

import (
	"slices"

	"github.com/ncdserver/ncdserver/internal/arena"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// An anchor is a sampled place in an object, with a key that is a hash of the bytes that start there. Package
// nucleotide samples sequences. In other content, the anchor of each aligned block is the place whose first four bytes
// hash lowest, a kind of minimizer (Roberts et al., 2004), so equal stretches mostly get the same anchors however they
// are shifted. The place within the block is in the key's low offsetBits.
const (
	offsetBits = 4
	offsetMask = 1<<offsetBits - 1
	// blockBytes have one anchor. A larger block is faster, and overlooks more short matches.
	blockBytes = 16

	// An anchor has two keys. The short one finds phrases and distant proteins.
	shortKeyBytes = 12
	// The long one stays distinct in repetitive data, where a short key stands in many places.
	longKeyBytes = 24

	// A sentence would have too few anchors to be sure of a match, so content of under denseBelow bytes has a short
	// key in every denseBlockBytes. These include nearly all that the larger blocks would give.
	denseBelow, denseBlockBytes = 1024, 4
	// Two sequences of under denseSequenceBelow bases have more anchors for the same reason.
	denseSequenceBelow = 2048

	maxIndexBits = 32 - offsetBits
	maxAnchors   = 1<<maxIndexBits - 1
)

// anchors are keys in the order of their places.
type anchors struct {
	keys []uint32
	// places is nil where each block has one anchor.
	places []uint32
}

func sequenceAnchors(a *nucleotide.Anchors) anchors {
	n := min(len(a.Keys), maxAnchors)
	return anchors{keys: a.Keys[:n], places: a.Places[:n]}
}

// place returns where an anchor starts.
func (a *anchors) place(number int) int {
	if a.places != nil {
		return int(a.places[number])
	}
	return number*blockBytes + int(a.keys[number]&offsetMask)
}

// skipTo returns the number of the first anchor at or past a place, but no less than from.
func (a *anchors) skipTo(from, place int) int {
	if a.places == nil {
		number := max(from, place/blockBytes)
		if number < len(a.keys) && a.place(number) < place {
			number++
		}
		return min(number, len(a.keys))
	}
	// Most skips are short, so the search gallops.
	reach := 1
	for from+reach < len(a.places) && int(a.places[from+reach]) < place {
		reach *= 2
	}
	skipped, _ := slices.BinarySearch(a.places[from:min(from+reach, len(a.places))], uint32(max(place, 0)))
	return from + skipped
}

func shortKeyCount(n int) int { return min(max(n-shortKeyBytes+1, 0)/blockBytes, maxAnchors) }
func longKeyCount(n int) int  { return min(max(n-longKeyBytes+1, 0)/blockBytes, maxAnchors) }

// lowestRanksGo sets ranks[i] to the least hash of the four-byte words that start in data[4*i:4*i+4], with the word's
// offset in its low bits.
func lowestRanksGo(ranks []uint32, data []byte) {
	rank := func(word uint64, offset uint32) uint32 {
		return (uint32(word>>(8*offset))*0x9E3779B1+0x7F4A7C15)&^offsetMask | offset
	}
	for i := range ranks {
		word := load64(data, 4*i)
		ranks[i] = min(rank(word, 0), rank(word, 1), rank(word, 2), rank(word, 3))
	}
}

const firstFactor, secondFactor = 0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F

func shortKey(data []byte, offset uint32) uint32 {
	return keyOf(load64(data, 0)*firstFactor+uint64(load32(data, 8)), offset)
}

func keyOf(hash uint64, offset uint32) uint32 {
	return uint32((hash^hash>>32)*0xD6E8FEB86659FD93>>32)&^offsetMask | offset
}

// blockKeysGo sets the keys of the first blocks of data, given four ranks for each. The last may lack a long key.
func blockKeysGo(short, long, ranks []uint32, data []byte) {
	for block := range short {
		r := (*[4]uint32)(ranks[4*block:])
		short[block] = min(r[0], r[1]+4, r[2]+8, r[3]+12) & offsetMask
	}
	// A loop of its own, or the compiler would take the minimum with branches.
	for block, offset := range short {
		key := data[block*blockBytes+int(offset):]
		short[block] = shortKey(key, offset)
		if block < len(long) {
			long[block] = keyOf(load64(key, 0)*firstFactor+load64(key, 8)*secondFactor+load64(key, 16), offset)
		}
	}
}

// blockAnchors holds the keys of content that is no sequence.
type blockAnchors struct{ short, long []uint32 }

// reset empties b, and makes room for content of some length.
func (b *blockAnchors) reset(in *arena.Arena, length int) {
	if n := shortKeyCount(length); cap(b.short) < n {
		keys := arena.Make[uint32](in, 2*n)
		b.short, b.long = keys[:n:n], keys[n:]
	}
	b.short, b.long = b.short[:0], b.long[:0]
}

// extend makes b the keys of data, which starts with the data of the last call.
func (b *blockAnchors) extend(data []byte) {
	const blocks = 64
	var ranks [4 * blocks]uint32
	from := len(b.long)
	b.short, b.long = b.short[:shortKeyCount(len(data))], b.long[:longKeyCount(len(data))]
	for ; from < len(b.short); from += blocks {
		to := min(from+blocks, len(b.short))
		lowestRanks(ranks[:4*(to-from)], data[from*blockBytes:])
		blockKeys(b.short[from:to], b.long[from:min(to, len(b.long))], ranks[:], data[from*blockBytes:])
	}
}

func denseKeyCount(n int) int { return max(n-shortKeyBytes+1, 0) / denseBlockBytes }

// denseAnchors returns the short keys of content that is shorter than denseBelow.
func denseAnchors(data []byte) anchors {
	n := denseKeyCount(len(data))
	both := make([]uint32, 2*n)
	a := anchors{keys: both[:n], places: both[n:]}
	lowestRanks(a.keys, data)
	for block, rank := range a.keys {
		place := uint32(block*denseBlockBytes) + rank&offsetMask
		a.keys[block], a.places[block] = shortKey(data[place:], 0), place
	}
	return a
}
