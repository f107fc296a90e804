package mix

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// prefixes is an object that can be cut off at ascending lengths. A prefix has the same own costs and anchors as the
// whole, so only the sum and the trigram counts move along.
type prefixes struct {
	whole    *object
	analyzer *analyzer
	latest   object
}

func newPrefixes(ctx context.Context, data []byte) (*prefixes, error) {
	a := analyzers.Get().(*analyzer)
	whole, err := a.price(ctx, data)
	a.own.anchors.shed()
	return &prefixes{whole: whole, analyzer: a}, err
}

// cut returns the first n bytes as an object, which is good until the next cut.
func (p *prefixes) cut(n int) *object {
	o := p.latest
	o.alone += aloneCost(p.whole.costs[len(o.data):n])
	o.data, o.costs, o.cutFrom = p.whole.data[:n], p.whole.costs[:n], p
	o.short, o.long = p.whole.short[:shortAnchorCount(n)], p.whole.long[:longAnchorCount(n)]
	p.latest = o
	return &o
}

// model returns the trigrams of the latest cut.
func (p *prefixes) model() []trigram {
	o := &p.latest
	if p.analyzer.counter.done < min(len(o.data), sampleBytes) {
		o.trigrams = p.analyzer.model(o.data)
	}
	return o.trigrams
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
	forwards, backwards := newRow(), newRow()
	defer forwards.Close()
	defer backwards.Close()
	sizes := make([]codec.Sizes, len(lengths))
	for i, n := range lengths {
		first, second := xs.cut(n), ys.cut(n)
		s := codec.Sizes{X: first.Size(), Y: second.Size(), XY: first.Size(), YX: second.Size()}
		if n > equalBytes {
			forwards.lengthen(first)
			backwards.lengthen(second)
			s.XY, s.YX = forwards.joint(ctx, second), backwards.joint(ctx, first)
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		sizes[i] = s
	}
	xs.analyzer.release(x)
	if ys != xs {
		ys.analyzer.release(y)
	}
	return sizes, nil
}
