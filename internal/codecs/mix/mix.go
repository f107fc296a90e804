// Package mix is the default codec: a code with no window, no block and no container, shaped for NCD.
//
// Modelling is done once per object: each byte gets a cost under a model of the object's own past (own.go). A pair
// only looks for what x saves on those costs. Shared anchors are seeds (seeds.go), which grow into copies through
// mismatches and gaps (grow.go), as in BLAST. Between copies, a mixture with x's trigrams saves a little more
// (mixture.go). Every step takes linear time. docs/mix.md describes the code.
package mix

import (
	"context"
	"time"
	"unsafe"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// Family is the codec's row in the table.
var Family = codec.Family{
	Name: "mix",
	Summary: "The ideal length of a code with no window or block: right at any size, " +
		"and the fastest for matrices and searches.",
	Version:          "2",
	KnowsEqualInputs: true,
	KnowsNucleotides: true,
	New:              func(int) codec.Codec { return mixCodec{} },
}

type mixCodec struct{}

func (mixCodec) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	o, err := analyze(ctx, data, true)
	if err != nil {
		return nil, err
	}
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
	objectBytes := func(n int) int64 { return max(footprint(n, false), footprint(n, true)) }
	return codec.Cost{
		Time:         5*time.Microsecond + 3*time.Duration(xBytes+yBytes),
		ObjectBytes:  objectBytes(xBytes) + objectBytes(yBytes),
		ScratchBytes: scratchBytes(xBytes) + scratchBytes(yBytes),
	}
}

// scratchBytes covers analyzing and priming one object. A sweep and a search do so for both of a pair.
func scratchBytes(n int) int64 {
	indexBytes := func(keys int) int64 { return 4<<indexBits(keys, n) + filterBytes(indexBits(keys, n)) }
	asBytes := indexBytes(max(shortKeyCount(n), denseSequenceBelow)) + indexBytes(longKeyCount(n))
	// A sequence needs its other strand, and block keys too where it is paired with other content.
	asSequence := indexBytes(nucleotide.MaxAnchors(n)) + int64(n) + 8*int64(shortKeyCount(n))
	const fixedBytes = unsafe.Sizeof(ownModel{}) + unsafe.Sizeof(row{}) + unsafe.Sizeof(trigramCounter{}) +
		unsafe.Sizeof(trigramTotals{}) + 8*maxSegments*unsafe.Sizeof(segment{})
	return asBytes + asSequence + int64(fixedBytes)
}
