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

func (r *row) Joint(ctx context.Context, ys []codec.Object, xy []float64) (err error) {
	for i, y := range ys {
		if xy[i], err = r.joint(ctx, y.(*object)); err != nil {
			return err
		}
	}
	return nil
}

// joint returns C(xy) in the shortest mode.
func (r *row) joint(ctx context.Context, y *object) (float64, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if r.x.alone == y.alone && bytes.Equal(r.x.data, y.data) {
		return r.x.Size(), nil
	}
	r.parser.start(r, y)
	saved, err := r.parser.saving(ctx)
	return inBytes(r.x.alone + modeCost + y.alone - max(saved, 0) + modeCost), err
}
