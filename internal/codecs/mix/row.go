package mix

import (
	"bytes"
	"context"
	"sync"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// row is an x, spread out into tables for look-up.
type row struct {
	x           *object
	short, long index
	parser      parser
	trigrams    trigramTable
}

var rows = sync.Pool{New: func() any { return new(row) }}

func newRow() *row { return rows.Get().(*row) }

// prime makes x the row's first object, in time that follows x's length and not the size of the tables.
func (r *row) prime(x *object) {
	r.unload()
	r.x = x
	r.trigrams.load(x.trigrams)
	r.short.fill(x.short, indexBits(len(x.short)))
	r.long.fill(x.long, indexBits(len(x.long)))
}

func (r *row) unload() {
	if r.x != nil {
		r.trigrams.unload(r.x.trigrams)
	}
	r.x = nil
}

func (r *row) Close() {
	r.unload()
	r.long.shed()
	r.parser = parser{matches: matcher{queue: r.parser.matches.queue}}
	rows.Put(r)
}

func (r *row) Joint(ctx context.Context, ys []codec.Object, xy []float64) error {
	for i := 0; i < len(ys) && ctx.Err() == nil; i++ {
		if i+1 < len(ys) {
			ys[i+1].(*object).prefetch()
		}
		xy[i] = r.joint(ctx, ys[i].(*object))
	}
	return ctx.Err()
}

// joint returns C(xy) in the shortest mode.
func (r *row) joint(ctx context.Context, y *object) float64 {
	if r.x.alone == y.alone && bytes.Equal(r.x.data, y.data) {
		return r.x.Size()
	}
	r.parser.start(ctx, r, y)
	return inBytes(r.x.alone + modeCost + y.alone - max(r.parser.saving(), 0) + modeCost)
}
