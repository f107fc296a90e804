// Package arena lends a small request the memory that the one before it used. New memory costs a fault for each page,
// cache misses and a share of a collection, which together are a tenth of a pair of 100 kB.
//
// An arena holds a request's uploads, and what is made beside them. Nothing may keep either once the request ends.
package arena

import (
	"sync/atomic"
	"unsafe"
)

const (
	// Requests past the first few at a time do without.
	count      = 8
	arenaBytes = 2 << 20
	// MaxUploadBytes leaves room for all that a pair makes of its uploads, which is about three times as much again.
	MaxUploadBytes = arenaBytes / 4
	cacheLineBytes = 64
)

// Arena is safe for concurrent use. A nil one has no room.
type Arena struct {
	memory []byte
	lent   atomic.Bool
	used   atomic.Int64
}

// memory is outside the heap. Its pages take none until they are used.
var memory [count * arenaBytes / 8]uint64

var arenas = func() (arenas [count]Arena) {
	for i := range arenas {
		arenas[i].memory = unsafe.Slice((*byte)(unsafe.Pointer(&memory[i*arenaBytes/8])), arenaBytes)
	}
	return
}()

// Borrow returns the first idle arena, which is the likeliest to be in the cache, or else nil.
func Borrow() *Arena {
	for i := range arenas {
		if arenas[i].lent.CompareAndSwap(false, true) {
			return &arenas[i]
		}
	}
	return nil
}

// Return wipes the arena, and lets another request have it.
func (a *Arena) Return() {
	if a != nil {
		clear(a.memory[:a.used.Swap(0)])
		a.lent.Store(false)
	}
}

// Element is a type without pointers, which the collector would not find in an arena.
type Element interface{ ~uint8 | ~uint32 }

// Make is make([]E, length), in the arena if that has room.
func Make[E Element](a *Arena, length int) []E {
	bytes := (int64(length)*int64(unsafe.Sizeof(E(0))) + cacheLineBytes - 1) &^ (cacheLineBytes - 1)
	for a != nil && length > 0 {
		start := a.used.Load()
		if start+bytes > arenaBytes {
			break
		}
		if a.used.CompareAndSwap(start, start+bytes) {
			return unsafe.Slice((*E)(unsafe.Pointer(&a.memory[start])), length)
		}
	}
	return make([]E, length)
}

// Of returns the arena that data is in, or nil. What is made in it lasts just as long as data does.
func Of(data []byte) *Arena {
	offset := uintptr(unsafe.Pointer(unsafe.SliceData(data))) - uintptr(unsafe.Pointer(&memory))
	if len(data) == 0 || offset >= count*arenaBytes {
		return nil
	}
	return &arenas[offset/arenaBytes]
}
