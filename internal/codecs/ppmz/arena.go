package ppmz

import (
	"bytes"
	"math/bits"
	"unsafe"
)

// pageShift sets how many items share a dirty flag. Larger pages are quicker to scan, and slower to restore for a tiny
// y.
const pageShift = 5

// arena is a growing array that can go back to a checkpoint, in time that follows the pages changed since.
// Whoever changes an item calls touch, unless the item was appended since the checkpoint.
type arena[T any] struct {
	items []T
	saved []T    // the items at the checkpoint
	dirty []byte // a flag per page of items' capacity
}

func (a *arena[T]) at(i uint32) *T { return &a.items[i] }

func (a *arena[T]) room() int { return cap(a.items) - len(a.items) }

func (a *arena[T]) touch(i uint32) { a.dirty[i>>pageShift] = 1 }

// neededBytes returns the size of the least capacity that holds the items.
func (a *arena[T]) neededBytes() uintptr {
	return unsafe.Sizeof(a.items[0]) << bits.Len(uint(len(a.items)))
}

// reserve makes room to append n items. Capacities are powers of two.
func (a *arena[T]) reserve(n int) {
	if n <= a.room() {
		return
	}
	capacity := max(cap(a.items), 1<<pageShift)
	for capacity < len(a.items)+n {
		capacity *= 2
	}
	a.items = append(make([]T, 0, capacity), a.items...)
	a.dirty = append(a.dirty, make([]byte, capacity>>pageShift-len(a.dirty))...)
}

// extend appends n reserved items, which may hold anything, and returns the index of the first.
func (a *arena[T]) extend(n uint32) uint32 {
	first := uint32(len(a.items))
	a.items = a.items[:first+n]
	return first
}

// empty removes every item, and keeps the checkpoint.
func (a *arena[T]) empty() {
	for page := range a.savedPages() {
		a.dirty[page] = 1
	}
	a.items = a.items[:0]
}

// reset removes every item and the checkpoint.
func (a *arena[T]) reset() { a.items, a.saved = a.items[:0], a.saved[:0] }

func (a *arena[T]) checkpoint() {
	kept := min(len(a.saved), len(a.items))
	if cap(a.saved) < len(a.items) {
		a.saved, kept = make([]T, 0, cap(a.items)), 0
	}
	a.saved = a.saved[:kept]
	a.copyDirty(a.saved, a.items)
	a.saved = append(a.saved, a.items[kept:]...)
	clear(a.dirty[:a.savedPages()])
}

func (a *arena[T]) rollBack() {
	a.items = a.items[:len(a.saved)]
	a.copyDirty(a.items, a.saved)
}

func (a *arena[T]) savedPages() int { return (len(a.saved) + 1<<pageShift - 1) >> pageShift }

// copyDirty copies the dirty pages within the checkpoint's length, and clears their flags.
func (a *arena[T]) copyDirty(to, from []T) {
	flags := a.dirty[:a.savedPages()]
	for page := 0; ; {
		clean := bytes.IndexByte(flags[page:], 1)
		if clean < 0 {
			return
		}
		first := page + clean
		for page = first; page < len(flags) && flags[page] != 0; page++ {
			flags[page] = 0
		}
		copy(to[first<<pageShift:], from[first<<pageShift:min(page<<pageShift, len(a.saved))])
	}
}
