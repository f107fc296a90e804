package zlib

import (
	"encoding/binary"
	"math"
)

const (
	// ringBytes lets a position's low 16 bits be its place in every ring, with no bounds to check.
	ringBytes = 1 << 16
	hashBits  = 15
	// longestGram is the most bytes that a position's hashes depend on.
	longestGram = 12
)

// The chains link each position to the last one that starts with the same gram, or with one of the same hash. The first
// is zlib's own. The others are shortcuts through it, for a search that already holds a match nearly that long.
const (
	chain3 = iota
	chain4
	chain6
	chain12
	chains
)

var gramBytes = [chains]int{3, 4, 6, longestGram}

// window holds the part of the stream xy around the parser, and its index.
type window struct {
	x, y []byte
	// end is the length of the stream.
	end int
	// The text is in the ring up to loaded, and in the chains from start up to indexed.
	start, loaded, indexed int
	// The heads hold origin + position. Each stream gets an origin past all that they hold, so they need no clearing.
	origin, latest uint32

	// text repeats its first bytes at its end, so that a word can be read anywhere.
	text  [ringBytes + 8]byte
	heads [chains][1 << hashBits]uint32
	// links are distances, cut off at the most that they can hold.
	links [chains][ringBytes]uint16
	// ranks count along chain3: the difference of two is the number of steps from one to the other.
	ranks [ringBytes]uint16
	// inChain marks the positions that a greedy level has indexed.
	inChain [ringBytes]bool
}

// open starts on the stream xy, of which the text before start will not be needed.
func (w *window) open(x, y []byte, start int) {
	if w.latest > math.MaxInt32 {
		w.heads, w.latest = [chains][1 << hashBits]uint32{}, 0
	}
	w.latest += ringBytes
	w.origin = w.latest - uint32(start)
	w.x, w.y, w.end = x, y, len(x)+len(y)
	w.start, w.loaded, w.indexed = start, start, start
}

func (w *window) word(position int) uint64 {
	at := int(uint16(position))
	return binary.LittleEndian.Uint64(w.text[at : at+8])
}

// load copies the text into the ring, up to a position.
func (w *window) load(to int) {
	to = min(to, w.end)
	for w.loaded < to {
		var source []byte
		if w.loaded < len(w.x) {
			source = w.x[w.loaded:min(to, len(w.x))]
		} else {
			source = w.y[w.loaded-len(w.x) : to-len(w.x)]
		}
		at := uint16(w.loaded)
		copied := copy(w.text[at:ringBytes], source)
		clear(w.inChain[at:][:copied])
		w.loaded += copied
	}
	copy(w.text[ringBytes:], w.text[:8])
	w.latest = max(w.latest, w.origin+uint32(w.loaded))
}

// hash3 is zlib's hash of a word's first three bytes. Its collisions use up a search's chain, so they shape the output.
func hash3(word uint64) uint32 {
	return (uint32(word)<<10 ^ uint32(word)>>3&(0xff<<5) ^ uint32(word)>>16&0xff) & (1<<hashBits - 1)
}

// A multiplier that ends in zero bits makes a hash blind to as many of the word's top bits.
const (
	hashMultiplier    = 0x9e3779b97f4a7c15
	sixByteMultiplier = hashMultiplier << 16 & math.MaxUint64
	laterMultiplier   = 0x51afd7ed558d << 16
)

func hash4(word uint64) uint32 { return uint32(word) * (hashMultiplier >> 32) >> (32 - hashBits) }
func hash6(word uint64) uint32 { return uint32(word * sixByteMultiplier >> (64 - hashBits)) }

// hash12 takes the word at a position, and the one six bytes on.
func hash12(word, later uint64) uint32 {
	return uint32((word*sixByteMultiplier + later*laterMultiplier) >> (64 - hashBits))
}

func link(now, head uint32) uint16 { return uint16(min(now-head, math.MaxUint16)) }

// linkToFollow is link where the result goes into an address, for which the compiler would turn min into a branch.
func linkToFollow(now, head uint32) uint16 {
	distance := uint64(now - head)
	return uint16(distance | (math.MaxUint16-distance)>>32)
}

// headDistance returns the link that a position would get if it were indexed next.
func (w *window) headDistance(position int, chain uint8) uint16 {
	word := w.word(position)
	hashes := [chains]uint32{hash3(word), hash4(word), hash6(word), hash12(word, w.word(position+6))}
	return linkToFollow(w.origin+uint32(position), w.heads[chain%chains][hashes[chain%chains]%(1<<hashBits)])
}

// index puts each position before to in every chain, as the lazy levels need.
func (w *window) index(to int) {
	to = min(to, w.end)
	w.load(to + longestGram - 1)
	now := w.origin + uint32(w.indexed)
	for position := w.indexed; position < to; position++ {
		at, word := uint16(position), w.word(position)
		head := &w.heads[chain3][hash3(word)]
		back := linkToFollow(now, *head)
		w.links[chain3][at], *head = back, now
		w.ranks[at] = w.ranks[at-back] + 1
		head = &w.heads[chain4][hash4(word)]
		w.links[chain4][at], *head = link(now, *head), now
		head = &w.heads[chain6][hash6(word)]
		w.links[chain6][at], *head = link(now, *head), now
		head = &w.heads[chain12][hash12(word, w.word(position+6))]
		w.links[chain12][at], *head = link(now, *head), now
		now++
		if back == 1 {
			run := w.indexRun(position, to)
			position, now = position+run, now+uint32(run)
		}
	}
	w.indexed = max(w.indexed, to)
}

// unindex undoes index, back to a position.
func (w *window) unindex(to int) {
	for position := w.indexed - 1; position >= to; position-- {
		at := uint16(position)
		// Inside a run, the position before sets the same heads.
		if w.links[chain3][at]|w.links[chain4][at]|w.links[chain6][at]|w.links[chain12][at] == 1 && position > to {
			continue
		}
		now, word := w.origin+uint32(position), w.word(position)
		w.heads[chain3][hash3(word)] = now - uint32(w.links[chain3][at])
		w.heads[chain4][hash4(word)] = now - uint32(w.links[chain4][at])
		w.heads[chain6][hash6(word)] = now - uint32(w.links[chain6][at])
		w.heads[chain12][hash12(word, w.word(position+6))] = now - uint32(w.links[chain12][at])
	}
	w.indexed = to
}

// insert puts one position in chain3, as the greedy levels need.
func (w *window) insert(position int) {
	head, now := &w.heads[chain3][hash3(w.word(position))], w.origin+uint32(position)
	w.links[chain3][uint16(position)], *head = link(now, *head), now
	w.inChain[uint16(position)] = true
}

// uninsert undoes insert, back to a position.
func (w *window) uninsert(to int) {
	for position := w.indexed - 1; position >= to; position-- {
		if at := uint16(position); w.inChain[at] {
			w.heads[chain3][hash3(w.word(position))] = w.origin + uint32(position) - uint32(w.links[chain3][at])
			w.inChain[at] = false
		}
	}
	w.indexed = to
}

// earlySlide returns the position at which zlib slides its buffer one byte early in a stream of the given length, or
// that length if it does not. That happens only within lookahead of the end, and hides a match at exactly maxDistance.
func earlySlide(length int) int {
	const first = windowBytes + maxDistance
	if past := (length - first) % windowBytes; length > first && past < lookahead {
		return length - past
	}
	return length
}

// stableEnd returns the position up to which the steps of a text of the given length stay the same, whatever follows
// it.
func stableEnd(length int) int {
	return max(min(length-minMatch, earlySlide(length)), 0)
}
