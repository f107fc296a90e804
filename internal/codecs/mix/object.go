package mix

import (
	"context"
	"sync"
	"unsafe"

	"github.com/ncdserver/ncdserver/internal/huge"
)

// headBytes at the start of an object have short anchors. Past them, copies start from long matches alone, which
// saves time and memory. The limit is a position, so nothing changes abruptly with an object's size.
const headBytes = 1 << 20

// object is all that a pair needs to know about one of its inputs.
type object struct {
	data        []byte
	costs       []uint8  // of each byte under the own model, in coarse units and without the toll
	short, long []uint32 // the keys of the anchors
	trigrams    []trigram
	cutFrom     *prefixes // if set, it has the trigrams
	alone       int64     // the length of the code under the own model
}

func (o *object) Size() float64 { return inBytes(o.alone + modeCost) }
func (o *object) Data() []byte  { return o.data }
func (o *object) Footprint() int64 {
	return footprint(len(o.data), len(o.trigrams))
}

// footprint allows an eighth for the allocator's rounding of small sizes.
func footprint(n, trigrams int) int64 {
	exact := int64(n) + 4*int64(shortAnchorCount(n)+longAnchorCount(n)+trigrams) + int64(unsafe.Sizeof(object{}))
	return exact + min(exact/8, 32<<10) + 32
}

// analyzer is the scratch space of Analyze.
type analyzer struct {
	own     ownModel
	counter trigramCounter
}

var analyzers = sync.Pool{New: func() any { return new(analyzer) }}

// release gives the analyzer back, after its counter has read from data.
func (a *analyzer) release(data []byte) {
	a.counter.reset(data)
	a.own.anchors.shed()
	analyzers.Put(a)
}

// price returns an object that lacks only its trigrams.
func (a *analyzer) price(ctx context.Context, data []byte) (*object, error) {
	shorts := shortAnchorCount(len(data))
	keys := huge.Make[uint32](shorts + longAnchorCount(len(data)))
	o := &object{data: data, costs: huge.Make[uint8](len(data)), short: keys[:shorts], long: keys[shorts:]}
	shortAnchors(o.short, data)
	a.own.reset(len(o.long))
	// Steps that fit in the cache let each stage find there what the one before has touched.
	const stepBytes = 64 << 10
	for from := 0; ctx.Err() == nil; from += stepBytes {
		if from >= len(data) {
			return o, nil
		}
		to := min(from+stepBytes, len(data))
		known, keys := longAnchorCount(from), o.long[:longAnchorCount(to)]
		longAnchors(keys[known:], data[known*longBlockBytes:])
		a.own.read(data[:to], keys, o.costs)
		o.alone += aloneCost(o.costs[from:to])
	}
	return nil, ctx.Err()
}

// aloneCost adds up costs, as the hits of a stretch that agrees with itself.
func aloneCost(costs []uint8) int64 {
	a := alignment{costs, costs, costs}
	return int64(a.compare(0, len(costs), 0).hitCost)*coarse + int64(len(costs))*toll
}

// model returns the trigrams of data, which starts with what the analyzer has counted so far.
func (a *analyzer) model(data []byte) []trigram {
	a.counter.read(data)
	return a.counter.trigrams()
}
