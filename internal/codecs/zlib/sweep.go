package zlib

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// Sweep implements codec.Sweeper. Each text is parsed once, and each of its prefixes is an object on the way.
func (l *level) Sweep(ctx context.Context, x, y []byte, lengths []int) ([]codec.Sizes, error) {
	xParser := l.newPrefixParser(x)
	defer xParser.release()
	yParser := xParser
	if !codec.SameSlice(x, y) {
		yParser = l.newPrefixParser(y)
		defer yParser.release()
	}
	sizes := make([]codec.Sizes, len(lengths))
	for i, n := range lengths {
		first, err := xParser.prefix(ctx, n)
		if err != nil {
			return nil, err
		}
		second, err := yParser.prefix(ctx, n)
		if err != nil {
			return nil, err
		}
		s := &sizes[i]
		if s.X, s.XY, err = l.aloneAndJoint(ctx, first, second); err != nil {
			return nil, err
		}
		if xParser == yParser {
			s.Y, s.YX = s.X, s.XY
		} else if s.Y, s.YX, err = l.aloneAndJoint(ctx, second, first); err != nil {
			return nil, err
		}
	}
	return sizes, nil
}

// aloneAndJoint returns C(x) and C(xy).
func (l *level) aloneAndJoint(ctx context.Context, x, y *object) (alone, joint float64, err error) {
	var sizes [2]float64
	err = codec.JointRow(ctx, l, x, []codec.Object{new(object), y}, sizes[:])
	return sizes[0], sizes[1], err
}
