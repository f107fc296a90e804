package mix

import (
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/huge"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

const (
	// perByteFloor is what every byte costs beside its stored cost. It lets a stored cost be 0 and still leave room
	// for the other 255 bytes.
	perByteFloor = bit >> 10
	// breakCost is the stored cost of a byte that ends a repeat: 255 of them fit in the room that the floor leaves.
	breakCost = 149
	// repeatBytes must equal an earlier stretch before the model expects that stretch to go on.
	repeatBytes = 32
	// blockLag is the number of bytes after the start of a block at which its anchor, known by then, is used.
	blockLag = 3 * blockBytes
)

// ownModel prices each byte of an object from the bytes before it: at next to nothing inside a long repeat, and
// elsewhere by the composition of a sequence or by the guesser. No price depends on what follows, so a prefix has the
// same prices.
type ownModel struct {
	sequence bool
	done     int // bytes priced so far
	used     int // anchors looked up so far
	repeat   repeat
	earlier  index

	composition composition
	guesser     guesser
}

// repeat says where the byte at a place comes from. The zero value is no repeat.
type repeat struct {
	// The byte equals the one that lies distance earlier, or is the complement of the one at mirror less its place.
	distance, mirror int
}

// reset readies the model for an object of some length.
func (m *ownModel) reset(sequence bool, length int) {
	m.sequence, m.done, m.used, m.repeat = sequence, 0, 0, repeat{}
	if size := 1 << ownIndexBits(length); cap(m.earlier.slots) < size {
		m.earlier.slots = huge.Make[uint32](size)
	}
	m.earlier.fill(&anchors{}, 0, ownIndexBits(0))
	if sequence {
		m.composition = composition{}
	} else {
		m.guesser.reset()
	}
}

// ownIndexBits is the size of the index when the anchor at a place is looked up. It does not depend on the length.
func ownIndexBits(place int) uint { return uint(bits.Len(uint(max(place/blockBytes, batchKeys-1)))) }

// read prices the bytes of data that are new since the last call. a are its anchors, and costs starts as zeros.
func (m *ownModel) read(data []byte, a anchors, costs []uint8) {
	from := m.done
	m.follow(data, costs)
	usable := min(max(len(data)-blockLag+blockBytes, 0)/blockBytes, len(a.keys))
	if m.sequence {
		usable = a.skipTo(m.used, len(data)-nucleotide.AnchorLag+1)
	}
	var slots [batchKeys]uint32
	for m.used < usable {
		size := ownIndexBits(a.place(m.used))
		if size != m.earlier.bits {
			m.earlier.fill(&a, m.used, size)
		}
		end := min(usable, m.used+batchKeys)
		if a.place(end-1) >= blockBytes<<size {
			end = a.skipTo(m.used, blockBytes<<size)
		}
		batch := a.keys[m.used:end]
		m.earlier.swapAll(slots[:len(batch)], &a, m.used)
		m.tryAll(data, costs, &a, batch, slots[:])
		m.used = end
	}
	m.priceTo(data, costs, len(data))
	if m.sequence {
		for at := range missingPlaces(data, from, len(data)) {
			costs[at] = 0
		}
	}
}

// tryAll tries each of the next keys whose slot had the same hash.
func (m *ownModel) tryAll(data []byte, costs []uint8, a *anchors, keys, slots []uint32) {
	var held [batchKeys / 64]uint64
	for from := 0; from < len(keys); from += 64 {
		held[from/64] = m.earlier.holding(slots[from:], keys[from:min(from+64, len(keys))])
		if len(data) > cachedBytes {
			m.earlier.prefetchSources(held[from/64], slots[from:], data)
		}
	}
	for word, rest := range held {
		for ; rest != 0; rest &= rest - 1 {
			i := 64*word + bits.TrailingZeros64(rest)
			m.try(data, costs, a.place(m.used+i), m.earlier.source(slots[i]))
		}
	}
}

// try starts a repeat a little after an anchor's place, if the bytes before agree with those after its source.
func (m *ownModel) try(data []byte, costs []uint8, place, source int) {
	at := place&^(blockBytes-1) + blockLag
	if m.sequence {
		at = place + nucleotide.AnchorLag
	}
	if at < m.done || m.repeat != (repeat{}) || source >= place {
		return
	}
	latest := [repeatBytes]byte(data[at-repeatBytes:])
	var found repeat
	if from := at - (place - source) - repeatBytes; from >= 0 && [repeatBytes]byte(data[from:]) == latest {
		found.distance = place - source
	} else if mirror := place + source + nucleotide.AnchorBases - 1; m.sequence && mirror >= at {
		var other [repeatBytes]byte
		nucleotide.ReverseComplement(other[:], data[mirror-at+1:][:repeatBytes])
		if other == latest {
			found.mirror = mirror
		}
	}
	if found != (repeat{}) {
		m.priceTo(data, costs, at)
		m.repeat = found
		m.follow(data, costs)
	}
}

// priceTo prices the bytes up to a place, none of which is in a repeat.
func (m *ownModel) priceTo(data []byte, costs []uint8, to int) {
	if m.sequence {
		m.composition.read(data, costs, m.done, to)
	} else {
		m.guesser.read(data, costs, m.done, to)
	}
	m.done = to
}

// follow goes on with the repeat in progress, up to the byte that breaks it.
func (m *ownModel) follow(data []byte, costs []uint8) {
	switch mirror := m.repeat.mirror; {
	case m.repeat.distance > 0:
		m.done += commonPrefix(data[m.done:], data[m.done-m.repeat.distance:])
	case mirror > 0:
		at, end := m.done, min(len(data), mirror+1)
		for at < end && data[at] == nucleotide.Complement(data[mirror-at]) {
			at++
		}
		m.done = at
		if at > mirror { // the source has reached the start of the object
			m.repeat = repeat{}
			return
		}
	default:
		return
	}
	if m.done < len(data) {
		costs[m.done], m.repeat = breakCost, repeat{}
		m.done++
	}
}
