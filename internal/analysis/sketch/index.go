package sketch

import (
	"context"
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/ncdserver/ncdserver/internal/huge"
	"github.com/ncdserver/ncdserver/internal/prefetch"
)

// Index lists, for each anchor, the items that have it. It is safe for concurrent use.
//
// Inside it, an item is known by its rank in the order of size. So the items of a range of sizes are adjacent in
// every list.
type Index struct {
	sketches []Sketch  // by rank
	items    []int32   // by rank
	sizes    []float32 // by rank
	// postings has a key above a rank in each word, in ascending order. Those whose keys start with the bits b begin at
	// starts[b].
	postings []uint64
	starts   []uint32
	shift    int
	probers  sync.Pool
}

const (
	// pollItems are handled between two looks at the context.
	pollItems = 1 << 10
	// batchAnchors go through each step of a loop together, so that their cache misses overlap.
	batchAnchors = 64
)

// NewIndex returns the index of sketches.
func NewIndex(ctx context.Context, sketches []Sketch) (*Index, error) {
	x := new(Index)
	x.rankBySize(sketches)
	anchors := x.copyAnchors()
	width := bitsFor(len(anchors) / 2)
	x.shift = 32 - width
	x.postings, x.starts = huge.Make[uint64](len(anchors)), huge.Make[uint32](1<<width+1)

	// A counting sort: starts first holds each bucket's end, and moves down as the bucket fills.
	var room [batchAnchors]uint32
	for batch := range slices.Chunk(anchors, batchAnchors) {
		buckets := room[:len(batch)]
		for i, anchor := range batch {
			buckets[i] = anchor.key >> x.shift
		}
		prefetch.Each(x.starts, buckets)
		for _, bucket := range buckets {
			x.starts[bucket]++
		}
	}
	for bucket := 1; bucket < len(x.starts); bucket++ {
		x.starts[bucket] += x.starts[bucket-1]
	}
	batch := make([]uint64, 0, batchAnchors)
	for rank, sketch := range slices.Backward(x.sketches) {
		if rank%pollItems == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for _, layer := range sketch.layers {
			for _, anchor := range layer.anchors {
				batch = append(batch, uint64(anchor.key)<<32|uint64(rank))
				if len(batch) == batchAnchors {
					x.place(batch)
					batch = batch[:0]
				}
			}
		}
	}
	x.place(batch)
	for bucket := range len(x.starts) - 1 {
		if postings := x.postings[x.starts[bucket]:x.starts[bucket+1]]; len(postings) > 1 {
			slices.Sort(postings)
		}
	}
	return x, ctx.Err()
}

// place puts a batch of postings in their buckets.
func (x *Index) place(batch []uint64) {
	var room [batchAnchors]uint32
	places := room[:len(batch)]
	for i, posting := range batch {
		places[i] = uint32(posting >> 32 >> x.shift)
	}
	prefetch.Each(x.starts, places)
	for i, bucket := range places {
		x.starts[bucket]--
		places[i] = x.starts[bucket]
	}
	prefetch.Each(x.postings, places)
	for i, posting := range batch {
		x.postings[places[i]] = posting
	}
}

// rankBySize copies the sketches in their new order, so that later passes read memory from start to end.
func (x *Index) rankBySize(sketches []Sketch) {
	order, layerCount := make([]uint64, len(sketches)), 0
	for item, sketch := range sketches {
		// Positive floats are in the order of their bits.
		order[item] = uint64(math.Float32bits(sketch.Size))<<32 | uint64(item)
		layerCount += len(sketch.layers)
	}
	slices.Sort(order)
	x.sketches, x.items, x.sizes = make([]Sketch, len(order)), make([]int32, len(order)), make([]float32, len(order))
	for rank, word := range order {
		x.sketches[rank] = sketches[int32(word)]
		x.items[rank], x.sizes[rank] = int32(word), x.sketches[rank].Size
	}
	layers := make([]layer, 0, layerCount)
	for rank := range x.sketches {
		sketch, start := &x.sketches[rank], len(layers)
		layers = append(layers, sketch.layers...)
		sketch.layers = layers[start:]
	}
}

// copyAnchors moves the anchors of the ranked sketches to one list, and returns it.
func (x *Index) copyAnchors() []anchor {
	anchors := make([]anchor, 0, CountAnchors(x.sketches))
	for _, sketch := range x.sketches {
		for i := range sketch.layers {
			layer, start := &sketch.layers[i], len(anchors)
			anchors = append(anchors, layer.anchors...)
			layer.anchors = anchors[start:]
		}
	}
	return anchors
}

// Len returns the number of items.
func (x *Index) Len() int { return len(x.items) }

// Item returns the item of a rank, as its place among the sketches.
func (x *Index) Item(rank int) int { return int(x.items[rank]) }

// IndexBytes returns the most memory that the index of sketches takes, with a few probers.
func IndexBytes(sketches []Sketch) int64 {
	const bytesPerAnchor, bytesPerItem = anchorBytes + 8 + 4, 64 + sketchBytes + 2*layerBytes
	return bytesPerAnchor*int64(CountAnchors(sketches)) + bytesPerItem*int64(len(sketches))
}

// posted is an anchor with its postings.
type posted struct {
	anchor
	postings []uint64
}

// lookUp appends each anchor of a batch with its postings.
func (x *Index) lookUp(found []posted, batch []anchor) []posted {
	var room [batchAnchors]uint32
	buckets, first := room[:len(batch)], len(found)
	for i, anchor := range batch {
		buckets[i] = anchor.key >> x.shift
	}
	prefetch.Each(x.starts, buckets)
	for i, bucket := range buckets {
		postings := x.postings[x.starts[bucket]:x.starts[bucket+1]]
		prefetch.Start(postings[:min(len(postings), rareItems)])
		found = append(found, posted{batch[i], postings})
	}
	for i := range found[first:] {
		found[first+i].postings = withKey(found[first+i].postings, found[first+i].key)
	}
	return found
}

// withKey returns the postings of a bucket that have a key.
func withKey(postings []uint64, key uint32) []uint64 {
	// A bucket has few postings beside those of a common key, so its ends are trimmed by hand before any search.
	for range 4 {
		switch last := len(postings) - 1; {
		case last < 0:
			return nil
		case uint32(postings[0]>>32) != key:
			postings = postings[1:]
		case uint32(postings[last]>>32) != key:
			postings = postings[:last]
		default:
			return postings
		}
	}
	from, _ := slices.BinarySearch(postings, uint64(key)<<32)
	count, _ := slices.BinarySearch(postings[from:], uint64(key)<<32|math.MaxUint32)
	return postings[from : from+count]
}

// rankOf returns the first rank whose size is at least size.
func (x *Index) rankOf(size float32) int {
	if len(x.sizes) == 0 || x.sizes[0] >= size {
		return 0
	}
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
