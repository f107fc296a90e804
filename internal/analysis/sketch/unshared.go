package sketch

import (
	"context"
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/huge"
)

// DropUnshared removes from sketches most of the anchors that only one of them has. Those are nearly all anchors, and
// of no use where the sketches are compared only with each other.
func DropUnshared(ctx context.Context, sketches []Sketch) error {
	// The first filter is crowded, to stay in the cache. The second is roomy, and takes out what slipped through.
	for _, pass := range []struct {
		keysPerWord int
		seed        uint32
	}{{8, 0x9E3779B1}, {2, 0x85EBCA77}} {
		width := bitsFor(CountAnchors(sketches) / pass.keysPerWord)
		filter := repeatFilter{words: huge.Make[uint64](1 << width), shift: uint(32 - width), seed: pass.seed}
		if err := eachLayer(ctx, sketches, filter.add); err != nil {
			return err
		}
		if err := eachLayer(ctx, sketches, filter.keepRepeated); err != nil {
			return err
		}
	}
	return nil
}

func eachLayer(ctx context.Context, sketches []Sketch, visit func(*layer)) error {
	for item, sketch := range sketches {
		if item%pollItems == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for i := range sketch.layers {
			visit(&sketch.layers[i])
		}
	}
	return nil
}

// repeatFilter tells the keys that were added more than once, and a few others. Each word is two Bloom filters of 32
// bits: the low one has the keys that were seen, and the high one those that were seen again.
type repeatFilter struct {
	words []uint64
	shift uint
	seed  uint32
}

func (f repeatFilter) place(key uint32) (word *uint64, mask uint64) {
	mixed := uint64(key) * uint64(f.seed)
	return &f.words[uint64(uint32(mixed))>>(f.shift%64)], 1<<(mixed>>32&31) | 1<<(mixed>>37&31) | 1<<(mixed>>42&31)
}

func (f repeatFilter) add(l *layer) {
	for _, anchor := range l.anchors {
		word, mask := f.place(anchor.key)
		// missing-1 has its high half set only where no bit was missing. A branch here would wait for memory.
		missing := mask &^ *word
		*word |= mask | mask<<32&(missing-1)
	}
}

// keepRepeated judges a batch before it moves any of it. A store whose place depends on a cache miss can hold up all
// the loads after it.
func (f repeatFilter) keepRepeated(l *layer) {
	anchors, kept := l.anchors, 0
	for from := 0; from < len(anchors); from += batchAnchors {
		batch := anchors[from:min(from+batchAnchors, len(anchors))]
		var repeated uint64
		for i, anchor := range batch {
			word, mask := f.place(anchor.key)
			repeated |= (mask&^(*word>>32) - 1) >> 63 << (i % batchAnchors)
		}
		for ; repeated != 0; repeated &= repeated - 1 {
			anchors[kept] = batch[bits.TrailingZeros64(repeated)]
			kept++
		}
	}
	l.anchors = anchors[:kept]
}
