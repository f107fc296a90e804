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

// cut returns the first n bytes as an object. Its trigrams are left out unless they are wanted.
func (p *prefixes) cut(n int, modelled bool) *object {
	o := p.latest
	o.alone += aloneCost(p.whole.costs[len(o.data):n])
	o.data, o.costs = p.whole.data[:n], p.whole.costs[:n]
	o.short, o.long = p.whole.short[:shortAnchorCount(n)], p.whole.long[:longAnchorCount(n)]
	if modelled && p.analyzer.counter.done < min(n, sampleBytes) {
		o.trigrams = p.analyzer.model(o.data)
	}
	p.latest = o
	return &o
}

// Sweep models x and y once. Each point then costs only its two scans, or nothing while x and y are equal.
func (c mixCodec) Sweep(ctx context.Context, x, y []byte, lengths []int) ([]codec.Sizes, error) {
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
	sizes := make([]codec.Sizes, len(lengths))
	for i, n := range lengths {
		differ := n > equalBytes
		first, second := xs.cut(n, differ), ys.cut(n, differ)
		s := codec.Sizes{X: first.Size(), Y: second.Size(), XY: first.Size(), YX: second.Size()}
		if differ {
			if s.XY, err = codec.Joint(ctx, c, first, second); err != nil {
				return nil, err
			}
			if s.YX, err = codec.Joint(ctx, c, second, first); err != nil {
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
