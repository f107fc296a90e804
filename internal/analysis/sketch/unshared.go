package sketch

import (
	"context"
	"math/bits"
	"slices"

	"github.com/ncdserver/ncdserver/internal/huge"
	"github.com/ncdserver/ncdserver/internal/prefetch"
)

// DropUnshared removes from sketches most of the anchors that only one of them has. Those are nearly all anchors, and
// of no use where the sketches are compared only with each other.
func DropUnshared(ctx context.Context, sketches []Sketch) error {
	// The first filter is crowded, to stay in the cache. The second is roomy, and takes out what slipped through.
	for _, pass := range []struct {
		keysPerWord int
		seed        uint32
	}{{8, 0x9E3779B1}, {2, 0x85EBCA77}} {
		width := max(bitsFor(CountAnchors(sketches)/pass.keysPerWord), 1)
		filter := repeatFilter{words: huge.Make[uint64](1 << width), shift: uint(32 - width), seed: pass.seed}
		if err := filter.eachBatch(ctx, sketches, filter.add); err != nil {
			return err
		}
		if err := filter.eachBatch(ctx, sketches, filter.keepRepeated); err != nil {
			return err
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

func (f *repeatFilter) place(key uint32) (word uint32, mask uint64) {
	mixed := uint64(key) * uint64(f.seed)
	return uint32(mixed) >> (f.shift % 32), 1<<(mixed>>32&31) | 1<<(mixed>>37&31) | 1<<(mixed>>42&31)
}

// eachBatch visits all anchors in order. It stays one batch behind, so that the words of each have time to be fetched.
func (f *repeatFilter) eachBatch(ctx context.Context, sketches []Sketch, visit func(*layer, []anchor)) error {
	const itemsAhead = 8
	var words [batchAnchors]uint32
	var waiting []anchor
	var owner *layer
	for item, sketch := range sketches {
		if item%pollItems == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for _, later := range sketches[min(item+itemsAhead, len(sketches)-1)].layers {
			prefetch.Start(later.anchors)
		}
		for i := range sketch.layers {
			for batch := range slices.Chunk(sketch.layers[i].anchors, batchAnchors) {
				for at, anchor := range batch {
					words[at], _ = f.place(anchor.key)
				}
				prefetch.Each(f.words, words[:len(batch)])
				if owner != nil {
					visit(owner, waiting)
				}
				owner, waiting = &sketch.layers[i], batch
			}
		}
	}
	if owner != nil {
		visit(owner, waiting)
	}
	return nil
}

func (f *repeatFilter) add(_ *layer, batch []anchor) {
	for _, anchor := range batch {
		word, mask := f.place(anchor.key)
		// missing-1 has its high half set only where no bit was missing. A branch here could not be predicted.
		missing := mask &^ f.words[word]
		f.words[word] |= mask | mask<<32&(missing-1)
	}
}

// keepRepeated fills a layer anew, from its first batch on.
func (f *repeatFilter) keepRepeated(l *layer, batch []anchor) {
	var repeated uint64
	for i, anchor := range batch {
		word, mask := f.place(anchor.key)
		repeated |= (mask&^(f.words[word]>>32) - 1) >> 63 << (i % batchAnchors)
	}
	if len(l.anchors) > 0 && &l.anchors[0] == &batch[0] {
		l.anchors = l.anchors[:0]
	}
	for ; repeated != 0; repeated &= repeated - 1 {
		l.anchors = append(l.anchors, batch[bits.TrailingZeros64(repeated)])
	}
}
