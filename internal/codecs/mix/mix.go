// Package mix is the default codec: a code with no window, no block and no container, shaped for NCD.
//
// Modelling is done once per object: each byte gets a cost under a model of the object's own past (own.go). A pair
// only looks for what x saves on those costs, with copies that may hold mismatches (parse.go) and, between them, a
// mixture with x's trigrams (mixture.go). Both steps take linear time. docs/mix.md describes the code.
package mix

import (
	"context"
	"time"
	"unsafe"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// Family is the codec's row in the table.
var Family = codec.Family{
	Name:    "mix",
	Summary: "The ideal length of a code with no window or block: right at any size, and the fastest for matrices and searches.",
	Version: "1",
	New:     func(int) codec.Codec { return mixCodec{} },
}

type mixCodec struct{}

func (mixCodec) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	a := analyzers.Get().(*analyzer)
	o, err := a.price(ctx, data)
	if err != nil {
		return nil, err
	}
	o.trigrams = a.model(data)
	a.release(data)
	return o, nil
}

func (mixCodec) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r := newRow()
	r.prime(x.(*object))
	return r, nil
}

func (mixCodec) Cost(xBytes, yBytes int) codec.Cost {
	return codec.Cost{
		Time:         5*time.Microsecond + 3*time.Duration(xBytes+yBytes),
		ObjectBytes:  footprint(xBytes, min(xBytes, sampleBytes)) + footprint(yBytes, min(yBytes, sampleBytes)),
		ScratchBytes: scratchBytes(xBytes) + scratchBytes(yBytes),
	}
}

// scratchBytes covers analyzing and priming one object. A sweep and a search do so for both of a pair.
func scratchBytes(n int) int64 {
	indexes := int64(4)<<indexBits(shortAnchorCount(n)) + int64(4)<<indexBits(longAnchorCount(n))
	return indexes + int64(unsafe.Sizeof(analyzer{})+unsafe.Sizeof(row{})) + 2*queuedMatches*int64(unsafe.Sizeof(span{}))
}
