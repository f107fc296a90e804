// Package mix is the default codec: a code with no window, no block and no container, shaped for NCD.
package mix

import (
	"bytes"
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// Family is the codec's row in the table.
var Family = codec.Family{
	Name:    "mix",
	Summary: "The ideal length of a code with no window or block: right at any size, and the fastest for matrices and searches.",
	Version: "0",
	New:     func(int) codec.Codec { return mixCodec{} },
}

const (
	bit      = 8       // costs count eighths of a bit
	modeCost = 2 * bit // end; y repeats x; y alone; y given x
	pollMask = 1<<18 - 1
)

func inBytes(cost int) float64 { return float64(cost) / (8 * bit) }

type mixCodec struct{}

type object struct {
	data  []byte
	costs []uint8 // of each byte under the object's own model
	alone int
}

func (o *object) Size() float64    { return inBytes(o.alone + modeCost) }
func (o *object) Data() []byte     { return o.data }
func (o *object) Footprint() int64 { return int64(len(o.costs)) + 64 }

func (mixCodec) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	costs, err := ownCosts(ctx, data)
	if err != nil {
		return nil, err
	}
	return &object{data: data, costs: costs, alone: sum(costs)}, nil
}

func (mixCodec) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	first := x.(*object)
	seeds, err := newIndex(ctx, first.data)
	if err != nil {
		return nil, err
	}
	return &row{x: first, seeds: seeds}, nil
}

func (mixCodec) Cost(xBytes, yBytes int) codec.Cost {
	n := int64(xBytes) + int64(yBytes)
	return codec.Cost{Time: time.Duration(n) * 20, ObjectBytes: n + 128, ScratchBytes: n + 4<<20}
}

type row struct {
	x     *object
	seeds index
}

func (r *row) Close() {}

func (r *row) Joint(ctx context.Context, ys []codec.Object, xy []float64) error {
	for i, other := range ys {
		y, given := other.(*object), 0
		if !bytes.Equal(r.x.data, y.data) {
			saved, err := r.seeds.savings(ctx, y)
			if err != nil {
				return err
			}
			given = y.alone - saved + modeCost
		}
		xy[i] = inBytes(r.x.alone + modeCost + given)
	}
	return ctx.Err()
}

func sum(costs []uint8) (total int) {
	for _, cost := range costs {
		total += int(cost)
	}
	return total
}
