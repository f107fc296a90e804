package classify

import (
	"math/bits"
	"math/rand/v2"

	"github.com/ncdserver/ncdserver/internal/huge"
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
		if s := &d.slots[at&mask]; s.key == key || s.key == 0 {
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
	if s.key == 0 {
		*s = slot{key, uint32(d.count)}
		d.count++
	}
	return s.id
}

// preload reads the slots of many keys with no branch between them, so that their cache misses overlap. Its result
// means nothing, but keeps the reads from being compiled away.
//
//go:noinline
func (d *dictionary) preload(occurrences []occurrence) (sum uint32) {
	mask := uint32(len(d.slots) - 1)
	for _, o := range occurrences {
		sum += d.slots[home(o.key)&mask].key
	}
	return sum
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
