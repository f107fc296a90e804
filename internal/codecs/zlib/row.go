package zlib

import (
	"context"
	"math"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// row is a parser that holds the last window of x, and returns to it after each y.
type row struct {
	*parser
	first *object
	// x alone fills the chains from primedStart to primedEnd.
	primedStart, primedEnd             int
	isPrimed, hasFilter, hasSavedHeads bool
	// yBytes is how much text the row has been given within reach of x.
	yBytes int64
	// firstFloor is the floor that x alone puts on the size, or 0 until it is needed.
	firstFloor float64
}

// Prime implements codec.Codec.
func (l *level) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &row{parser: l.newParser(), first: x.(*object)}, nil
}

func (r *row) Close() { r.release() }

func (r *row) Joint(ctx context.Context, ys []codec.Object, xy []float64) error {
	return r.JointUpTo(ctx, ys, nil, xy)
}

// JointUpTo implements codec.CappedRow. Without caps it is Joint.
func (r *row) JointUpTo(ctx context.Context, ys []codec.Object, caps, xy []float64) error {
	for i := 0; i < len(ys) && !r.paysForFilter(); i++ {
		r.yBytes += int64(min(len(ys[i].Data()), maxDistance))
	}
	for i, y := range ys {
		sizeCap := math.Inf(1)
		if caps != nil {
			sizeCap = caps[i]
		}
		var err error
		if xy[i], err = r.joint(ctx, y.(*object), sizeCap); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// paysForFilter reports whether own matches save this row more than it costs to fill the filter.
func (r *row) paysForFilter() bool {
	return r.yBytes > int64(min(len(r.first.data), maxDistance))
}

func (r *row) joint(ctx context.Context, y *object, sizeCap float64) (size float64, err error) {
	var own *ownMatches
	if r.paysForFilter() {
		if own, err = y.ownMatches(ctx, r.level); err != nil {
			return 0, err
		}
	}
	r.rewind()
	r.y, r.end, r.tally, r.own = y.data, len(r.x)+len(y.data), r.first.resume, nil
	// Own matches know nothing of a stream's first position, which zlib never matches, nor of an early slide.
	if own != nil && len(r.x) > 0 && earlySlide(r.end) >= len(r.x)+len(own.full) {
		r.useOwn(own)
	}
	if r.end < blockSymbols && !math.IsInf(sizeCap, 1) {
		if floor, err := r.parseUpTo(ctx, y, sizeCap); err != nil || floor > sizeCap {
			return floor, err
		}
	}
	if y.stepLog.start > 0 {
		if err := r.parseUntilLogged(ctx, &y.stepLog); err != nil {
			return 0, err
		}
	}
	if err := r.parseY(ctx, r.end); err != nil {
		return 0, err
	}
	return r.finish(r.level, &r.huffman), nil
}

// rewind leaves the window with x alone: by undoing the last y if the rings still hold x, and otherwise from nothing.
func (r *row) rewind() {
	x := r.first.data
	if r.isPrimed && r.start == r.primedStart && r.loaded-r.start < ringBytes-longestGram {
		if r.level.greedy {
			r.restoreHeads()
		} else {
			r.unindex(r.primedEnd)
		}
		r.loaded = len(x)
		return
	}
	start := max(r.first.resume.position-maxDistance, 0)
	r.open(x, nil, start)
	r.load(len(x))
	if r.level.greedy {
		for i, inChain := range r.first.inChain {
			if inChain {
				r.insert(start + i)
			}
		}
		r.indexed = r.first.resume.position
	} else {
		// The grams of the last positions reach into y.
		r.index(len(x) - longestGram + 1)
	}
	r.primedStart, r.primedEnd, r.isPrimed, r.hasSavedHeads = start, r.indexed, true, false
}

// restoreHeads undoes a greedy level's last y. After a long one it copies all the heads back from a saved copy. That
// is kept in the heads of chain4, which a greedy level does not use.
func (r *row) restoreHeads() {
	const maxUndoneBytes = 2000 // undoing more takes longer than the copy
	isLong := r.indexed-r.primedEnd > maxUndoneBytes
	if isLong && r.hasSavedHeads {
		copy(r.heads[chain3][:], r.heads[chain4][:])
		for position := r.primedEnd; position < len(r.x); position++ {
			r.inChain[uint16(position)] = false
		}
		r.indexed = r.primedEnd
		return
	}
	r.uninsert(r.primedEnd)
	if isLong {
		copy(r.heads[chain4][:], r.heads[chain3][:])
		r.hasSavedHeads = true
	}
}

// useOwn makes the parser search x alone, and take y's matches with itself from own.
func (r *row) useOwn(own *ownMatches) {
	if !r.hasFilter {
		r.filter.fill(&r.window)
		r.hasFilter = true
	}
	r.index(len(r.x))
	r.filter.addSeam(&r.window)
	r.own = own
}
