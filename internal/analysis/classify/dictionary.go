package classify

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/ncdserver/ncdserver/internal/huge"
	"github.com/ncdserver/ncdserver/internal/prefetch"
)

// dictionary numbers features from 0, in the order in which they are first met. It is a hash table with linear probing.
type dictionary struct {
	slots []slot
	count int
}

// slot is empty where its key is 0, which no feature has.
type slot struct{ key, id uint32 }

const slotBytes = 8

// slotsFor returns the size of a table that holds count keys and is at most half full.
func slotsFor(count int) int { return 2 << bits.Len(uint(count)) }

func (d *dictionary) footprint() int64 { return int64(len(d.slots)) * slotBytes }

// scatter differs between processes, so that no input can crowd its keys into one part of a table. No id depends on it.
var scatter = rand.Uint64() | 1

// home returns where the search for a key starts, before it is cut to the table's size.
func home(key uint32) uint32 { return uint32(uint64(key) * scatter >> 32) }

// probe returns the slot that holds key, or else the empty one where it belongs.
func (d *dictionary) probe(key uint32) *slot {
	mask := uint32(len(d.slots) - 1)
	for at := home(key); ; at++ {
		// One test for both spares a branch on which it is, which cannot be predicted.
		if s := &d.slots[at&mask]; uint64(s.key^key)*uint64(s.key) == 0 {
			return s
		}
	}
}

func (d *dictionary) find(key uint32) (id uint32, ok bool) {
	s := d.probe(key)
	return s.id, s.key != 0
}

// enter returns the id of key, which it adds if need be. The table must have room.
func (d *dictionary) enter(key uint32) uint32 {
	s := d.probe(key)
	isNew := int((int64(s.key) - 1) >> 63) // all ones or 0, with no branch. An empty slot's id is 0.
	id := s.id | uint32(d.count&isNew)
	*s, d.count = slot{key, id}, d.count-isNew
	return id
}

// prefetch asks for the slots of some keys.
func (d *dictionary) prefetch(keys []uint32) {
	var homes [64]uint32
	mask := uint32(len(d.slots) - 1)
	for batch := range slices.Chunk(keys, len(homes)) {
		for i, key := range batch {
			homes[i] = home(key) & mask
		}
		prefetch.Each(d.slots, homes[:len(batch)])
	}
}

func (d *dictionary) hasRoom(more int) bool { return 2*(d.count+more) < len(d.slots) }

// resize moves the keys to a table of the given size, which is a power of two.
func (d *dictionary) resize(size int) {
	old := d.slots
	d.slots = huge.Make[slot](size)
	for _, s := range old {
		if s.key != 0 {
			*d.probe(s.key) = s
		}
	}
}
