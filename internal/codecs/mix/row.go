package mix

import (
	"bytes"
	"context"
	"sync"
	"unsafe"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
	"github.com/ncdserver/ncdserver/internal/prefetch"
)

// anchorKind names one of a row's indexes.
type anchorKind int

const (
	sequenceKeys anchorKind = iota
	denseSequenceKeys
	longKeys
	shortKeys
	anchorKinds
)

// row is an x, spread out into tables for look-up. Each waits for its first use: a near-copy needs hardly any.
type row struct {
	x *object

	indexes [anchorKinds]index
	indexed [anchorKinds]bool
	// xKeys and yKeys hold the block keys of a sequence that is paired with other content.
	xKeys, yKeys blockAnchors
	other        []byte // the other strand; empty until it is needed

	hasTrigrams bool
	parser      parser
	trigrams    loadedTrigrams
}

var rows = sync.Pool{New: func() any { return new(row) }}

func newRow() *row { return rows.Get().(*row) }

// prime makes x the row's first object, in time that does not depend on the size of the tables.
func (r *row) prime(x *object) {
	r.x, r.indexed, r.other, r.hasTrigrams = x, [anchorKinds]bool{}, r.other[:0], false
}

func (r *row) index(kind anchorKind) *index {
	x := &r.indexes[kind]
	if !r.indexed[kind] {
		var a anchors
		switch kind {
		case sequenceKeys:
			a = r.x.main
		case denseSequenceKeys:
			a = r.x.short
		case longKeys:
			_, a = blockKeysOf(r.x, &r.xKeys)
		default:
			a, _ = blockKeysOf(r.x, &r.xKeys)
		}
		x.fill(&a, len(a.keys), indexBits(len(a.keys), len(r.x.data)))
		x.filter.reset(a.keys, x.bits)
		r.indexed[kind] = true
	}
	return x
}

// blockKeysOf returns an object's short and long keys. A sequence keeps none, so they are made in scratch space:
// content that is just short of being a sequence must still find its copies in one.
func blockKeysOf(o *object, scratch *blockAnchors) (short, long anchors) {
	if !o.sequence {
		return o.short, o.main
	}
	scratch.reset(nil, len(o.data))
	scratch.extend(o.data)
	return anchors{keys: scratch.short}, anchors{keys: scratch.long}
}

func (r *row) otherStrand() []byte {
	if len(r.other) == 0 {
		if cap(r.other) < len(r.x.data) {
			r.other = make([]byte, len(r.x.data))
		}
		r.other = r.other[:len(r.x.data)]
		nucleotide.ReverseComplement(r.other, r.x.data)
	}
	return r.other
}

func (r *row) table(ctx context.Context) *trigramTable {
	if !r.hasTrigrams {
		trigrams := r.x.model(ctx)
		r.hasTrigrams = trigrams != nil
		r.trigrams.load(trigrams)
	}
	return &r.trigrams.table
}

func (r *row) Close() {
	r.prime(nil)
	for kind := range r.indexes {
		r.indexes[kind].forget()
	}
	r.xKeys, r.yKeys = blockAnchors{}, blockAnchors{}
	if cap(r.other) > pooledBytes {
		r.other = nil
	}
	r.parser.forget()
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
	x, ofX, ofY := first.(*object), newRow(), newRow()
	ofX.prime(x)
	for i := 0; i < len(ys) && ctx.Err() == nil; i++ {
		prefetchAhead(ys[i:], x.alone)
		if y := ys[i].(*object); y.alone >= x.alone {
			xy[i], yx[i] = ofX.joint(ctx, y), y.Size()
		} else {
			ofY.prime(y)
			xy[i], yx[i] = x.Size(), ofY.joint(ctx, x)
		}
	}
	ofX.Close()
	ofY.Close()
	return ctx.Err()
}

// prefetchAhead hides the wait for the objects after the first, which would take much of the time for short ones.
// One that is smaller than primedBelow is going to be primed, and any other to be scanned.
func prefetchAhead(ys []codec.Object, primedBelow int64) {
	if len(ys) < 3 {
		return
	}
	prefetch.Start(unsafe.Slice(ys[2].(*object), 1))
	next := ys[1].(*object)
	prefetch.Start(next.data)
	prefetch.Start(next.short.keys)
	prefetch.Start(next.main.keys)
	if next.alone >= primedBelow {
		prefetch.Start(next.costs)
	} else if next.counted.Load() {
		prefetch.Start(next.trigrams)
	}
}

// joint returns C(xy) in the shortest mode.
func (r *row) joint(ctx context.Context, y *object) float64 {
	if r.x.alone == y.alone && bytes.Equal(r.x.data, y.data) {
		return r.x.Size()
	}
	r.parser.start(ctx, r, y)
	saving, hidden := r.parser.saving()
	return inBytes(r.x.alone + modeCost + y.alone - imputed(max(saving, 0), hidden, y.alone) + modeCost)
}
