package mix

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// prefixes is an object that can be cut off at ascending lengths. A prefix of the same kind has the same own costs
// and anchors as the whole, so only the sums move along.
type prefixes struct {
	whole, latest *object
	odd           int // bytes of the latest prefix that no sequence has
	sampled       nucleotide.Anchors
}

func newPrefixes(ctx context.Context, data []byte) (*prefixes, error) {
	whole, err := analyze(ctx, data, true)
	return &prefixes{whole: whole, latest: new(object)}, err
}

// cut returns the first n bytes as an object, which is good until the next cut.
func (p *prefixes) cut(ctx context.Context, n int) (*object, error) {
	whole, done := p.whole, len(p.latest.data)
	o := &object{data: whole.data[:n], costs: whole.costs[:n], sequence: whole.sequence, missing: p.latest.missing}
	o.alone = p.latest.alone + kindCost(n) - kindCost(done)
	o.addCosts(done, n)
	p.latest = o
	p.odd += nucleotide.CountOdd(o.data[done:])
	switch {
	case n < denseSequenceBelow || nucleotide.Allows(p.odd, n) != whole.sequence:
		return analyze(ctx, o.data, true)
	case whole.sequence:
		p.sampled.Extend(o.data)
		o.main = sequenceAnchors(&p.sampled)
	default:
		o.short, o.main = whole.short, whole.main
		o.short.keys, o.main.keys = whole.short.keys[:shortKeyCount(n)], whole.main.keys[:longKeyCount(n)]
	}
	return o, nil
}

// Sweep models x and y once. Each point then costs only its two scans, or nothing while x and y are equal.
func (mixCodec) Sweep(ctx context.Context, x, y []byte, lengths []int) ([]codec.Sizes, error) {
	if len(lengths) == 0 {
		return nil, ctx.Err()
	}
	longest := lengths[len(lengths)-1]
	x, y = x[:longest], y[:longest]
	xs, err := newPrefixes(ctx, x)
	if err != nil {
		return nil, err
	}
	ys, equalBytes := xs, commonPrefix(x, y)
	if equalBytes < longest {
		if ys, err = newPrefixes(ctx, y); err != nil {
			return nil, err
		}
	}
	r := newRow()
	defer r.Close()
	sizes := make([]codec.Sizes, len(lengths))
	for i, n := range lengths {
		first, err := xs.cut(ctx, n)
		if err != nil {
			return nil, err
		}
		sizes[i] = codec.Sizes{X: first.Size(), Y: first.Size(), XY: first.Size(), YX: first.Size()}
		if n <= equalBytes {
			continue
		}
		second, err := ys.cut(ctx, n)
		if err != nil {
			return nil, err
		}
		r.prime(first)
		sizes[i].Y, sizes[i].XY = second.Size(), r.joint(ctx, second)
		r.prime(second)
		sizes[i].YX = r.joint(ctx, first)
	}
	return sizes, ctx.Err()
}
