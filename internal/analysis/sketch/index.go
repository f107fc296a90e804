package sketch

import (
	"context"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/ncdserver/ncdserver/internal/huge"
)

// Index lists, for each anchor, the items that have it. It is safe for concurrent use.
//
// Inside it, an item is known by its rank in the order of size. So the items of a range of sizes are adjacent in
// every list.
type Index struct {
	sketches []Sketch
	items    []int32   // by rank
	sizes    []float32 // by rank
	// postings has a key above a rank in each word, in ascending order. Those whose keys start with the bits b begin at
	// starts[b].
	postings []uint64
	starts   []uint32
	shift    int
	probers  sync.Pool
}

// pollItems are handled between two looks at the context.
const pollItems = 1 << 10

// NewIndex returns the index of sketches, which it keeps.
func NewIndex(ctx context.Context, sketches []Sketch) (*Index, error) {
	x := &Index{sketches: sketches}
	x.rankBySize()
	count := CountAnchors(sketches)
	width := bitsFor(count / 2)
	x.shift = 32 - width
	x.postings, x.starts = huge.Make[uint64](count), huge.Make[uint32](1<<width+1)

	// A counting sort: starts first holds each bucket's end, and moves down as the bucket fills.
	err := x.eachAnchor(ctx, func(anchors []anchor, _ int) {
		for _, anchor := range anchors {
			x.starts[anchor.key>>x.shift]++
		}
	})
	if err != nil {
		return nil, err
	}
	for bucket := 1; bucket < len(x.starts); bucket++ {
		x.starts[bucket] += x.starts[bucket-1]
	}
	err = x.eachAnchor(ctx, func(anchors []anchor, rank int) {
		for _, anchor := range anchors {
			start := &x.starts[anchor.key>>x.shift]
			*start--
			x.postings[*start] = uint64(anchor.key)<<32 | uint64(rank)
		}
	})
	if err != nil {
		return nil, err
	}
	for bucket := range len(x.starts) - 1 {
		if postings := x.postings[x.starts[bucket]:x.starts[bucket+1]]; len(postings) > 1 {
			slices.Sort(postings)
		}
	}
	return x, ctx.Err()
}

func (x *Index) rankBySize() {
	order := make([]uint64, len(x.sketches))
	for item, sketch := range x.sketches {
		// Positive floats are in the order of their bits.
		order[item] = uint64(math.Float32bits(sketch.Size))<<32 | uint64(item)
	}
	slices.Sort(order)
	x.items, x.sizes = make([]int32, len(order)), make([]float32, len(order))
	for rank, word := range order {
		x.items[rank], x.sizes[rank] = int32(word), math.Float32frombits(uint32(word>>32))
	}
}

// eachAnchor visits the anchors of each layer, from the last rank to the first.
func (x *Index) eachAnchor(ctx context.Context, visit func(anchors []anchor, rank int)) error {
	for rank, item := range slices.Backward(x.items) {
		if rank%pollItems == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for _, layer := range x.sketches[item].layers {
			visit(layer.anchors, rank)
		}
	}
	return nil
}

// Len returns the number of items.
func (x *Index) Len() int { return len(x.items) }

// Item returns the item of a rank, as its place among the sketches.
func (x *Index) Item(rank int) int { return int(x.items[rank]) }

// IndexBytes returns the most memory that the index of sketches takes beside them, with a few probers.
func IndexBytes(sketches []Sketch) int64 {
	const bytesPerAnchor, bytesPerItem = 8 + 4, 48
	return bytesPerAnchor*int64(CountAnchors(sketches)) + bytesPerItem*int64(len(sketches))
}

// lookUp returns the postings of a key.
func (x *Index) lookUp(key uint32) []uint64 {
	bucket := key >> x.shift
	postings := x.postings[x.starts[bucket]:x.starts[bucket+1]]
	from, _ := slices.BinarySearch(postings, uint64(key)<<32)
	count, _ := slices.BinarySearch(postings[from:], uint64(key)<<32|math.MaxUint32)
	return postings[from : from+count]
}

// rankOf returns the first rank whose size is at least size.
func (x *Index) rankOf(size float32) int {
	return sort.Search(len(x.sizes), func(rank int) bool { return x.sizes[rank] >= size })
}

// CountAnchors returns the number of anchors in sketches.
func CountAnchors(sketches []Sketch) int {
	count := 0
	for _, sketch := range sketches {
		count += sketch.anchorCount()
	}
	return count
}

// DropUnshared removes from sketches most of the anchors that only one of them has. Those are nearly all anchors, and
// of no use where the sketches are compared only with each other.
func DropUnshared(ctx context.Context, sketches []Sketch) error {
	// Each word is two Bloom filters of 32 bits: the low one has the keys seen once, and the high one those seen again.
	width := bitsFor(CountAnchors(sketches) / 4)
	filters := huge.Make[uint64](1 << width)
	place := func(key uint32) (*uint64, uint64) {
		mixed := key * 0x9E3779B1
		return &filters[key>>(32-width)], 1<<(mixed>>27) | 1<<(mixed>>22&31)
	}
	for item, sketch := range sketches {
		if item%pollItems == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for _, layer := range sketch.layers {
			for _, anchor := range layer.anchors {
				word, mask := place(anchor.key)
				again := mask << 32
				if *word&mask != mask {
					again = 0
				}
				*word |= mask | again
			}
		}
	}
	for _, sketch := range sketches {
		for i := range sketch.layers {
			anchors, kept := sketch.layers[i].anchors, 0
			for _, anchor := range anchors {
				word, mask := place(anchor.key)
				anchors[kept] = anchor
				if *word>>32&mask == mask {
					kept++
				}
			}
			sketch.layers[i].anchors = anchors[:kept]
		}
	}
	return ctx.Err()
}
