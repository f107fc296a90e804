// Package ppmz measures the ideal code length of a model in the style of PPMZ, which has no window and no block.
//
// Sources: Cleary and Witten, "Data compression using adaptive coding and partial string matching" (1984); Cleary and
// Teahan, "Unbounded length contexts for PPM" (1997); Bloom, "Solving the problems of context modeling" (1998);
// Shkarin, "PPM: one step to practicality" (2002). The ideas are PPMZ's, but the sizes are not those of Bloom's
// program.
//
// A trie counts the symbols that followed each context of a few bytes (trie.go), and a pointer into the text follows
// one deterministic context of any length (match.go). Each byte is coded in up to three stages:
//
//  1. Local order estimation starts at the deterministic context or at the trie, whichever is the more confident.
//     The deterministic context makes a guess, and one decision says if it is right.
//  2. Otherwise each context from the longest down says that it holds the byte, or escapes.
//  3. The context that holds it codes it by its count, among the symbols that are not yet excluded.
//
// Secondary estimation (see.go) learns the odds of those decisions from how similar ones turned out. Once a
// deterministic context is long, it alone predicts (run.go), at the speed of comparing memory. Noise bypasses the trie
// (noise.go).
//
// The model sees xy as one string, and never where x ends. Time is linear in the input, and all arithmetic is on
// integers.
package ppmz

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// Family is the codec's row in the table.
var Family = codec.Family{
	Name: "ppmz",
	Summary: "The ideal code length of a PPMZ-style model with no window: " +
		"pick it to repeat the paper, or where the best compression matters more than speed.",
	Version: "2",
	New:     func(int) codec.Codec { return compressor{} },
}

// timePerByte is what text takes once its model has outgrown the processor's caches.
const timePerByte = 80 * time.Nanosecond

// objectBytes covers an object's own fields.
const objectBytes = 48

type compressor struct{}

type object struct {
	data []byte
	size float64
	// parkedID finds the model that has read data, for as long as that stays parked.
	parkedID uint64
}

func (o *object) Size() float64    { return o.size }
func (o *object) Data() []byte     { return o.data }
func (o *object) Footprint() int64 { return objectBytes }

func (compressor) Analyze(ctx context.Context, data []byte) (codec.Object, error) {
	m := emptyModel()
	size, err := m.read(ctx, text{head: data})
	if err != nil {
		release(m)
		return nil, err
	}
	return &object{data: data, size: size, parkedID: park(m)}, nil
}

func (compressor) Prime(ctx context.Context, x codec.Object) (codec.Row, error) {
	m := takeModel(x.(*object).parkedID)
	if _, err := m.read(ctx, text{head: x.Data()}); err != nil {
		release(m)
		return nil, err
	}
	m.checkpoint()
	return &row{model: m, x: x.Data()}, nil
}

func (compressor) Cost(xBytes, yBytes int) codec.Cost {
	return codec.Cost{
		Time:        time.Duration(xBytes+yBytes) * timePerByte,
		ObjectBytes: 2 * objectBytes,
		// Beside the model at work, one may be parked, which has no checkpoint.
		ScratchBytes: modelBytes(int64(xBytes+yBytes)) + min(modelBytes(int64(max(xBytes, yBytes)))/2, maxParkedBytes),
	}
}

type row struct {
	model *model
	x     []byte
}

func (r *row) Joint(ctx context.Context, ys []codec.Object, xy []float64) (err error) {
	for i, y := range ys {
		// Undoing the y before here, and not after reading it, saves the work for a row's last y.
		r.model.rollBack()
		if xy[i], err = r.model.read(ctx, text{head: r.x, tail: y.Data()}); err != nil {
			return err
		}
	}
	return nil
}

func (r *row) Close() {
	if r.model != nil {
		release(r.model)
		r.model = nil
	}
}

// Sweep reads each input once as the first of the pair, and branches off into the other at each length.
func (compressor) Sweep(ctx context.Context, x, y []byte, lengths []int) ([]codec.Sizes, error) {
	forth, err := sweepOneWay(ctx, x, y, lengths)
	back := forth
	if err == nil && !codec.SameSlice(x, y) {
		back, err = sweepOneWay(ctx, y, x, lengths)
	}
	if err != nil {
		return nil, err
	}
	for i := range forth {
		forth[i].Y, forth[i].YX = back[i].X, back[i].XY
	}
	return forth, nil
}

// sweepOneWay fills in X and XY.
func sweepOneWay(ctx context.Context, x, y []byte, lengths []int) (sizes []codec.Sizes, err error) {
	m := emptyModel()
	sizes = make([]codec.Sizes, len(lengths))
	for i, n := range lengths {
		if sizes[i].X, err = m.read(ctx, text{head: x[:n]}); err != nil {
			break
		}
		m.checkpoint()
		if sizes[i].XY, err = m.read(ctx, text{head: x[:n], tail: y[:n]}); err != nil {
			break
		}
		m.rollBack()
	}
	release(m)
	return sizes, err
}
