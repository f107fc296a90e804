package mix

import (
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/huge"
)

const (
	// toll is what every byte costs beside its stored cost. It lets a stored cost be 0 and still leave room for the
	// other 255 bytes.
	toll = bit >> 10
	// breakCost is the stored cost of a byte that ends a repeat: 255 of them fit in the room that the toll leaves.
	breakCost = 149
	// repeatBytes must equal an earlier stretch before the model expects that stretch to go on.
	repeatBytes = 32
	// repeatLag is the number of bytes after the start of a block at which its anchor, known by then, is used.
	repeatLag = 3 * longBlockBytes
	// batchBlocks are looked up together, so that their cache misses overlap.
	batchBlocks = 256
)

// ownModel prices each byte of an object from the bytes before it: at next to nothing inside a long repeat, and by
// the guesser elsewhere. No price depends on what follows, not even on the length, so a prefix has the same prices.
type ownModel struct {
	done     int // bytes priced so far
	blocks   int // anchors looked up so far
	distance int // how far back the repeat in progress lies; 0 outside one
	anchors  index
	guesser  guesser
}

func (m *ownModel) reset(anchors int) {
	m.done, m.blocks, m.distance = 0, 0, 0
	if size := 1 << ownIndexBits(anchors); cap(m.anchors.slots) < size {
		m.anchors.slots = huge.Make[uint32](size)
	}
	m.anchors.fill(nil, ownIndexBits(0))
	m.guesser.reset()
}

// ownIndexBits is the size of the index when a block is looked up. It grows with the position, not with the length.
func ownIndexBits(block int) uint { return uint(bits.Len(uint(max(block, batchBlocks-1)))) }

// read prices the bytes of data that are new since the last call. keys are its long anchors, and costs starts as zeros.
func (m *ownModel) read(data []byte, keys []uint32, costs []uint8) {
	m.follow(data, costs)
	usable := min(max(len(data)-repeatLag+longBlockBytes, 0)/longBlockBytes, len(keys))
	var earlier [batchBlocks]uint32
	for m.blocks < usable {
		if size := ownIndexBits(m.blocks); size != m.anchors.bits {
			m.anchors.fill(keys[:m.blocks], size)
		}
		batch := keys[m.blocks:min(usable, (m.blocks/batchBlocks+1)*batchBlocks)]
		for i, key := range batch {
			earlier[i] = m.anchors.swap(key, m.blocks+i)
		}
		if len(data) > cachedBytes {
			m.anchors.prefetchSources(batch, earlier[:], data)
		}
		for i, key := range batch {
			start := (m.blocks + i) * longBlockBytes
			if at := start + repeatLag; at >= m.done && m.anchors.holds(earlier[i], key) {
				m.try(data, costs, at, start+int(key&offsetMask)-m.anchors.position(earlier[i], longBlockBytes))
			}
		}
		m.blocks += len(batch)
	}
	m.guess(data, costs, len(data))
}

// try starts a repeat at a position, if the bytes before it also stand a distance earlier.
func (m *ownModel) try(data []byte, costs []uint8, at, distance int) {
	from := at - distance - repeatBytes
	if m.distance > 0 || distance <= 0 || from < 0 || [repeatBytes]byte(data[from:]) != [repeatBytes]byte(data[at-repeatBytes:]) {
		return
	}
	m.guess(data, costs, at)
	m.distance = distance
	m.follow(data, costs)
}

func (m *ownModel) guess(data []byte, costs []uint8, to int) {
	m.guesser.read(data, costs, m.done, to)
	m.done = to
}

// follow goes on with the repeat in progress, up to the byte that breaks it.
func (m *ownModel) follow(data []byte, costs []uint8) {
	if m.distance == 0 {
		return
	}
	m.done += commonPrefix(data[m.done:], data[m.done-m.distance:])
	if m.done < len(data) {
		costs[m.done], m.distance = breakCost, 0
		m.done++
	}
}
