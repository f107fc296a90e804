package bzlib

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

type row struct {
	compressor
	x *object
	w *workspace
}

func (c compressor) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &row{c, x.(*object), takeWorkspace()}, nil
}

func (r *row) Close() {
	if r.w != nil {
		r.w.release()
		r.w = nil
	}
}

func (r *row) Joint(ctx context.Context, ys []codec.Object, xy []float64) (err error) {
	for i, y := range ys {
		if xy[i], err = r.joint(ctx, r.w, r.x, y.(*object)); err != nil {
			return err
		}
	}
	return nil
}

func (c compressor) JointBothWays(ctx context.Context, x codec.Object, ys []codec.Object, xy, yx []float64) error {
	if err := codec.JointRow(ctx, c, x, ys, xy); err != nil {
		return err
	}
	for i, y := range ys {
		yx[i] = xy[i]
		if !c.commute(x.(*object), y.(*object)) {
			var err error
			if yx[i], err = codec.Joint(ctx, c, y, x); err != nil {
				return err
			}
		}
	}
	return nil
}

// commute reports whether xy and yx are sure to have one size.
func (c compressor) commute(x, y *object) bool {
	oneBlock := x.lastFrom == 0 && y.lastFrom == 0 && len(x.last.text)+len(y.last.text) <= c.blockBytes
	return codec.SameSlice(x.data, y.data) || oneBlock && sameRotations(x.data, y.data)
}

// sameRotations reports whether the packed xy is a rotation of the packed yx.
func sameRotations(x, y []byte) bool { return packsApart(x, y) && packsApart(y, x) }

// joint returns C(xy).
func (c compressor) joint(ctx context.Context, w *workspace, x, y *object) (float64, error) {
	bits, head, from := x.closedBits, x.data[x.lastFrom:], 0
	for {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		b := w.pack(head, y.data[from:], c.blockBytes)
		hints := make([]stretch, 0, 2)
		if len(head) > 0 {
			hints = append(hints, stretch{source: &x.last})
		}
		if y.lastFrom == 0 {
			hints = append(hints, w.locate(window{&y.last, 0, y.data}, from+b.seamBytes, from+b.tailBytes, b.tailAt))
		}
		bits += w.blockBits(b.text, hints)
		head, from = nil, from+b.tailBytes
		if from == len(y.data) {
			return streamSize(bits), nil
		}
	}
}

// window is a part of an input whose packed form starts at source.text[at].
type window struct {
	source *sortedText
	at     int
	data   []byte
}

// locate returns the hint for a block in which the packed form of in.data[from:to] starts at the offset at.
func (w *workspace) locate(in window, from, to, at int) stretch {
	// The block and the source may have cut the first run into different pieces, but they agree from its end.
	run := 0
	if from < to {
		run = runLength(in.data[from:to], in.data[from], noLimit)
	}
	return stretch{
		source: in.source,
		from:   in.at + w.packedBytes(in.data[:from+run]),
		at:     at + w.packedBytes(in.data[from:from+run]),
	}
}
