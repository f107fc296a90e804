package mix

import "math/bits"

// An anchor is the one position in each aligned block whose first four bytes hash lowest, a kind of minimizer
// (Roberts et al., 2004). Equal stretches of two objects mostly get the same anchors however they are shifted, and
// the number of anchors depends on the length alone. Its key is a hash of the bytes that start there, with the
// position in the block in the low offsetBits.
const (
	offsetBits = 4
	offsetMask = 1<<offsetBits - 1

	// Short keys find shared phrases and distant genes. Shorter ones would hit by chance all over a genome.
	shortKeyBytes, shortBlockBytes = 12, 4
	// Long keys stay distinct in the largest objects, even over two letters. A larger block saves memory, and
	// overlooks more short matches.
	longKeyBytes, longBlockBytes = 24, 16

	maxIndexBits = 32 - offsetBits
)

func shortAnchorCount(n int) int { return max(min(n, headBytes)-shortKeyBytes+1, 0) / shortBlockBytes }
func longAnchorCount(n int) int {
	return min(max(n-longKeyBytes+1, 0)/longBlockBytes, 1<<maxIndexBits-1)
}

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

func keyOf(hash uint64, offset uint32) uint32 {
	return uint32((hash^hash>>32)*0xD6E8FEB86659FD93>>32)&^offsetMask | offset
}

// shortAnchors sets keys to those of the first blocks of data.
func shortAnchors(keys []uint32, data []byte) {
	lowestRanks(keys, data)
	for block, rank := range keys {
		offset := rank & offsetMask
		key := (*[shortKeyBytes]byte)(data[block*shortBlockBytes+int(offset):])[:]
		keys[block] = keyOf(load64(key, 0)*0x9E3779B97F4A7C15+uint64(load32(key, 8)), offset)
	}
}

// longAnchors sets keys to those of the first blocks of data.
func longAnchors(keys []uint32, data []byte) {
	const blocks = 64
	var ranks [4 * blocks]uint32
	for len(keys) > 0 {
		n := min(len(keys), blocks)
		lowestRanks(ranks[:4*n], data)
		for block := range keys[:n] {
			r := (*[4]uint32)(ranks[4*block:])
			keys[block] = min(r[0], r[1]+4, r[2]+8, r[3]+12) & offsetMask
		}
		// A loop of its own, or the compiler would take the minimum with branches.
		for block, offset := range keys[:n] {
			key := (*[longKeyBytes]byte)(data[block*longBlockBytes+int(offset):])[:]
			keys[block] = keyOf(load64(key, 0)*0x9E3779B97F4A7C15+load64(key, 8)*0xC2B2AE3D27D4EB4F+load64(key, 16), offset)
		}
		keys, data = keys[n:], data[n*longBlockBytes:]
	}
}

// index finds anchors by key. The top bits of a key pick a slot, which holds the other bits above the anchor's
// block number, so that one load answers a look-up. An answer is a guess: callers compare the bytes.
type index struct {
	slots []uint32
	bits  uint
}

// indexBits leaves small indexes mostly empty, so that few anchors push each other out.
func indexBits(anchors int) uint {
	need := bits.Len(uint(anchors))
	return uint(max(need, min(need+2, 18)))
}

// fill makes the index hold keys, in 2^size slots. The earliest anchor wins a slot: in a run or a periodic
// stretch, it is the one that matches longest.
func (x *index) fill(keys []uint32, size uint) {
	if cap(x.slots) < 1<<size {
		x.slots = make([]uint32, 1<<size)
	} else {
		x.slots = x.slots[:1<<size]
		clear(x.slots)
	}
	x.bits = size
	slots := x.slots
	for block := len(keys) - 1; block >= 0; block-- {
		spread := uint64(keys[block]) << (size & 31)
		slots[spread>>32] = uint32(spread) | uint32(block)
	}
}

// swap puts the anchor of a block in its slot, and returns what was there.
func (x *index) swap(key uint32, block int) uint32 {
	spread := uint64(key) << (x.bits & 31)
	slot := &x.slots[spread>>32]
	old := *slot
	*slot = uint32(spread) | uint32(block)
	return old
}

// holds reports whether what was in key's slot has the same hash.
func (x *index) holds(slot, key uint32) bool {
	return (slot>>(x.bits&31)^key)<<(x.bits&31)>>(x.bits&31) <= offsetMask
}

// position returns where the anchor in a slot starts.
func (x *index) position(slot uint32, blockBytes int) int {
	return int(slot&(1<<(x.bits&31)-1))*blockBytes + int(slot>>(x.bits&31)&offsetMask)
}

// find returns the first block, from a given one on, whose key the index holds, with that key's slot.
// Where there is none, it returns len(keys).
func (x *index) find(keys []uint32, block int) (int, uint32) {
	slots, size := x.slots, x.bits&31
	same := uint32(uint64(1)<<(size+offsetBits) - 1)
	for ; uint(block) < uint(len(keys)); block++ {
		spread := uint64(keys[block]) << size
		if slot := slots[spread>>32]; slot^uint32(spread) <= same {
			return block, slot
		}
	}
	return len(keys), 0
}

// shed lets go of a large table, so that pooled scratch space stays small.
func (x *index) shed() {
	if cap(x.slots) > 1<<18 {
		x.slots = nil
	}
}
