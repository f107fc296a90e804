package mix

import (
	"math/bits"
	"slices"

	"github.com/ncdserver/ncdserver/internal/huge"
	"github.com/ncdserver/ncdserver/internal/prefetch"
)

const (
	// An object of more than cachedBytes is too large for the nearer caches.
	cachedBytes = 2 << 20
	// batchKeys are looked up together, so that their cache misses overlap.
	batchKeys = 256
	// pooledBytes is the largest table that scratch space keeps between uses: enough for a bacterial genome.
	pooledBytes = 8 << 20
)

// index finds anchors by key. The top bits of a key pick a slot, which holds the other bits above the anchor's place,
// so that one load answers a look-up. An answer is a guess: callers compare the bytes.
type index struct {
	slots  []uint32
	bits   uint
	filter filter
}

// indexBits leaves over half of the slots empty, so that few anchors push each other out. A slot has as many bits for
// the number of an anchor's block.
func indexBits(keys, length int) uint {
	return uint(min(max(bits.Len(uint(keys))+1, bits.Len(uint(length/blockBytes))), maxIndexBits))
}

// fill makes the index hold the first anchors, in 2^size slots. The earliest anchor wins a slot: in a run or a
// periodic stretch, it is the one that matches longest.
func (x *index) fill(a *anchors, count int, size uint) {
	if cap(x.slots) < 1<<size {
		x.slots = huge.Make[uint32](1 << size)
	} else {
		x.slots = x.slots[:1<<size]
		clear(x.slots)
	}
	x.bits = size
	keys, slots, scale := a.keys[:count], x.slots, uint64(1)<<size
	put := func(key uint32, block int) {
		spread := uint64(key) * scale
		slots[spread>>32] = uint32(spread) | uint32(block)
	}
	if a.places != nil {
		for i, place := range slices.Backward(a.places[:count]) {
			put(inBlock(keys[i], place))
		}
		return
	}
	for ; count >= 4; count -= 4 { // in fours, for fewer bounds checks
		four := keys[count-4 : count : count]
		a, b, c, d := four[0], four[1], four[2], four[3]
		put(d, count-1)
		put(c, count-2)
		put(b, count-3)
		put(a, count-4)
	}
	for ; count > 0; count-- {
		put(keys[count-1], count-1)
	}
}

// inBlock returns a key with the offset of a place in its low bits, and the number of the place's block.
func inBlock(key, place uint32) (uint32, int) {
	return key&^offsetMask | place&offsetMask, int(place / blockBytes)
}

// swapAll puts anchors in their slots, from the one with some number on, and sets old to what was there.
func (x *index) swapAll(old []uint32, a *anchors, from int) {
	keys := a.keys[from:][:len(old)]
	if a.places == nil {
		for i, key := range keys {
			old[i] = x.swap(key, from+i)
		}
		return
	}
	for i, place := range a.places[from:][:len(old)] {
		old[i] = x.swap(inBlock(keys[i], place))
	}
}

func (x *index) swap(key uint32, block int) uint32 {
	spread := uint64(key) << (x.bits & 31)
	slot := &x.slots[spread>>32]
	old := *slot
	*slot = uint32(spread) | uint32(block)
	return old
}

// holding returns a bit for each of at most 64 keys whose slot had the same hash. It takes no branch, which would often
// be mispredicted.
func (x *index) holding(slots, keys []uint32) (held uint64) {
	shift := x.bits & 31
	for i, key := range keys {
		held |= (uint64(slots[i]^key<<shift) - 1<<offsetBits<<shift) >> 63 << (i & 63)
	}
	return held
}

// source returns where the anchor in a slot starts.
func (x *index) source(slot uint32) int {
	return int(slot&(1<<(x.bits&31)-1))*blockBytes + int(slot>>(x.bits&31)&offsetMask)
}

// prefetchSources starts loading the bytes of data to which the held slots lead.
func (x *index) prefetchSources(held uint64, slots []uint32, data []byte) {
	for ; held != 0; held &= held - 1 {
		at := min(x.source(slots[bits.TrailingZeros64(held)]), len(data))
		prefetch.Start(data[at:min(at+64, len(data))])
	}
}

// slot returns what is in a key's slot.
func (x *index) slot(key uint32) uint32 { return x.slots[uint64(key)<<(x.bits&31)>>32] }

// findGo returns a bit for each of at most 64 keys that the index holds. It takes no branch, so its cache misses
// overlap.
func (x *index) findGo(keys []uint32) (held uint64) {
	same := uint64(1) << (x.bits&31 + offsetBits)
	for i, key := range keys {
		held |= (uint64(x.slot(key)^key<<(x.bits&31)) - same) >> 63 << i
	}
	return held
}

// forget lets go of a large table, so that pooled scratch space stays small.
func (x *index) forget() {
	x.filter.keys = nil
	if cap(x.slots) > pooledBytes/4 {
		x.slots, x.filter = nil, filter{}
	}
}
