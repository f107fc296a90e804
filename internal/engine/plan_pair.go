package engine

import (
	"cmp"
	"context"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/engine/options"
)

func readPair(r *options.Reader) planner {
	m := readMeasure(r)
	return func(b *builder) error {
		if err := cmp.Or(b.need(RoleX, 1), b.need(RoleY, 1)); err != nil {
			return err
		}
		items, err := b.load(b.inputs[RoleX], b.inputs[RoleY])
		if err != nil {
			return err
		}
		pair, err := b.joinAll(m, items, squareInReach)
		b.finish = func(_ context.Context, outputs Outputs) (any, []api.Warning, error) {
			grid, subjects := pair.gather(outputs)
			sizes, warnings := grid.Sizes(0, 1), m.Warnings(subjects)
			return &api.Distance{
				NCD: m.NCD(sizes), Codec: m.Name, CodecVersion: m.Family.Version, Formula: string(m.Formula),
				X: items[0].info(), Y: items[1].info(), Compressed: compressed(m.Adjusted(sizes)),
				Reliable: distance.Reliable(warnings), Warnings: warnings,
			}, warnings, nil
		}
		return err
	}
}

func compressed(c codec.Sizes) api.Compressed {
	return api.Compressed{X: c.X, Y: c.Y, Xy: c.XY, Yx: c.YX}
}
