package mix

import (
	"bytes"
	"context"
	"sync"
	"unsafe"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// row is an x, spread out into tables for look-up. A near-copy needs only the long anchors, so the other tables wait
// for their first use.
type row struct {
	x           *object
	short, long index
	hasTrigrams bool
	loaded      []trigram
	parser      parser
	trigrams    trigramTable
}

var rows = sync.Pool{New: func() any { return new(row) }}

func newRow() *row { return rows.Get().(*row) }

// prime makes x the row's first object, in time that follows x's length and not the size of the tables.
func (r *row) prime(x *object) {
	r.forget()
	r.lengthen(x)
}

// lengthen is prime for an x of which the row has a prefix, or nothing.
func (r *row) lengthen(x *object) {
	if r.x != nil && len(r.x.data) < sampleBytes {
		r.unload()
	}
	r.x = x
	r.long.cover(x.long)
}

func (r *row) shortIndex() *index {
	if r.short.covered == 0 || r.short.covered < len(r.x.short) {
		r.short.cover(r.x.short)
	}
	return &r.short
}

func (r *row) table() *trigramTable {
	if !r.hasTrigrams {
		r.load()
	}
	return &r.trigrams
}

func (r *row) load() {
	r.loaded, r.hasTrigrams = r.x.trigrams, true
	if r.x.cutFrom != nil {
		r.loaded = r.x.cutFrom.model()
	}
	r.trigrams.load(r.loaded)
}

func (r *row) unload() {
	r.trigrams.unload(r.loaded)
	r.loaded, r.hasTrigrams = nil, false
}

func (r *row) forget() {
	r.unload()
	r.x, r.short.covered, r.long.covered = nil, 0, 0
}

func (r *row) Close() {
	r.forget()
	r.long.shed()
	r.parser = parser{matches: matcher{queue: r.parser.matches.queue}}
	rows.Put(r)
}

func (r *row) Joint(ctx context.Context, ys []codec.Object, xy []float64) error {
	for i := 0; i < len(ys) && ctx.Err() == nil; i++ {
		prefetchAhead(ys[i:], 0)
		xy[i] = r.joint(ctx, ys[i].(*object))
	}
	return ctx.Err()
}

// Floors is exact where the larger object of a pair comes second: that order nearly always decides the distance.
// The floor of the other order is the size of its first object.
func (mixCodec) Floors(ctx context.Context, first codec.Object, ys []codec.Object, xy, yx []float64) error {
	x, forwards, backwards := first.(*object), newRow(), newRow()
	forwards.prime(x)
	for i := 0; i < len(ys) && ctx.Err() == nil; i++ {
		prefetchAhead(ys[i:], x.alone)
		if y := ys[i].(*object); y.alone >= x.alone {
			xy[i], yx[i] = forwards.joint(ctx, y), y.Size()
		} else {
			backwards.prime(y)
			xy[i], yx[i] = x.Size(), backwards.joint(ctx, x)
		}
	}
	forwards.Close()
	backwards.Close()
	return ctx.Err()
}

// prefetchAhead hides the wait for the objects after the first, which would take much of the time for short ones.
// One that is smaller than primedBelow is going to be primed, and any other to be scanned.
func prefetchAhead(ys []codec.Object, primedBelow int64) {
	if len(ys) < 3 {
		return
	}
	prefetch(unsafe.Slice(ys[2].(*object), 1))
	next := ys[1].(*object)
	prefetch(next.data)
	prefetch(next.short)
	prefetch(next.long)
	if next.alone < primedBelow {
		prefetch(next.trigrams)
	} else {
		prefetch(next.costs)
	}
}

// joint returns C(xy) in the shortest mode.
func (r *row) joint(ctx context.Context, y *object) float64 {
	if r.x.alone == y.alone && bytes.Equal(r.x.data, y.data) {
		return r.x.Size()
	}
	r.parser.start(ctx, r, y)
	return inBytes(r.x.alone + modeCost + y.alone - max(r.parser.saving(), 0) + modeCost)
}
