package mix

import (
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/huge"
)

// An object of more than cachedBytes is too large for the nearer caches.
const cachedBytes = 2 << 20

// index finds anchors by key. The top bits of a key pick a slot, which holds the other bits above the anchor's
// block number, so that one load answers a look-up. An answer is a guess: callers compare the bytes.
type index struct {
	slots   []uint32
	bits    uint
	covered int // how many keys cover has seen; 0 makes it start afresh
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
		x.slots = huge.Make[uint32](1 << size)
	} else {
		x.slots = x.slots[:1<<size]
		clear(x.slots)
	}
	x.bits = size
	slots, scale, block := x.slots, uint64(1)<<size, len(keys)
	put := func(key uint32, block int) {
		spread := uint64(key) * scale
		slots[spread>>32] = uint32(spread) | uint32(block)
	}
	for ; block >= 4; block -= 4 { // in fours, for fewer bounds checks
		four := keys[block-4 : block : block]
		a, b, c, d := four[0], four[1], four[2], four[3]
		put(d, block-1)
		put(c, block-2)
		put(b, block-3)
		put(a, block-4)
	}
	for ; block > 0; block-- {
		put(keys[block-1], block-1)
	}
}

// cover is fill for keys that start with those of the last call. It adds only the new ones while the size stays.
func (x *index) cover(keys []uint32) {
	if size := indexBits(len(keys)); x.covered == 0 || size != x.bits {
		x.fill(keys, size)
	} else {
		for block := x.covered; block < len(keys); block++ {
			spread := uint64(keys[block]) << (size & 31)
			slot := &x.slots[spread>>32]
			*slot |= (uint32(spread) | uint32(block)) & uint32((int64(*slot)-1)>>63)
		}
		x.swap(keys[0], 0) // the one anchor that can look like an empty slot
	}
	x.covered = len(keys)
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

// prefetchSources starts loading the bytes of data to which long keys lead, given their slots.
func (x *index) prefetchSources(keys, slots []uint32, data []byte) {
	for i, key := range keys {
		if x.holds(slots[i], key) {
			at := min(x.position(slots[i], longBlockBytes), len(data))
			prefetch(data[at:min(at+64, len(data))])
		}
	}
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
