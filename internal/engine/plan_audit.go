package engine

import (
	"context"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/audit"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/options"
)

const (
	leastAudited   = 3 // the triangle inequality needs three
	defaultAudited = 24
	mostAudited    = 100
)

// codecAudit is the tiles of one codec's audit.
type codecAudit struct {
	*joints
	// nearCopies is the first tile of those that each put out C(x′), C(xx′) and C(x′x) for one item.
	nearCopies int
	emptyTile  int
}

func readAudit(r *options.Reader) planner {
	measures, sample, seed := readMeasures(r), r.Int("sample", defaultAudited, leastAudited, mostAudited), readSeed(r)
	return func(b *builder) error {
		if err := b.need(RoleItems, leastAudited); err != nil {
			return err
		}
		given := b.inputs[RoleItems]
		var chosen []object.Input
		for _, i := range audit.Sample(len(given), sample, seed) {
			chosen = append(chosen, given[i])
		}
		items, err := b.load(chosen)
		if err != nil {
			return err
		}
		audits, err := b.auditAll(measures, items, seed)
		b.finish = func(_ context.Context, outputs Outputs) (any, []api.Warning, error) {
			result := &api.Audit{
				Formula: string(measures[0].Formula), Allowance: audit.AllowanceRule,
				Items: len(given), Names: namesOf(items), Sampled: len(items) < len(given), Seed: int64(seed),
				Warnings: inputWarnings(items),
			}
			for _, a := range audits {
				grid, subjects := a.gather(outputs)
				result.Results = append(result.Results, a.evidence(grid, outputs).Judge())
				result.Warnings = append(result.Warnings, a.measure.CodecWarnings(subjects)...)
			}
			result.Reliable = distance.Reliable(result.Warnings)
			return result, result.Warnings, nil
		}
		return err
	}
}

func (b *builder) auditAll(measures []*distance.Measure, items []item, seed uint64) ([]codecAudit, error) {
	shelves := make([]*shelf, len(measures))
	for i, m := range measures {
		var err error
		if shelves[i], err = b.shelve(m, items); err != nil {
			return nil, err
		}
	}
	b.endStage()
	audits := make([]codecAudit, len(measures))
	for i, s := range shelves {
		pairs, err := b.join(s, matrix.Shape{Rows: len(items), WantsSelf: func(int) bool { return true }})
		if err != nil {
			return nil, err
		}
		audits[i] = codecAudit{joints: pairs, nearCopies: len(b.tiles)}
		for x := range items {
			b.add(s.nearCopyTile(x, seed))
		}
		audits[i].emptyTile = b.add(tile{run: func(ctx context.Context, _ Outputs) ([]float64, error) {
			empty, err := s.measure.Analyze(ctx, nil)
			if err != nil {
				return nil, err
			}
			return []float64{empty.Size()}, nil
		}})
	}
	return audits, nil
}

func (s *shelf) nearCopyTile(i int, seed uint64) tile {
	cost := s.measure.Cost(s.length(i), s.length(i))
	run := func(ctx context.Context, _ Outputs) ([]float64, error) {
		x, err := s.one(ctx, i)
		if err != nil {
			return nil, err
		}
		y, err := s.measure.Analyze(ctx, sweep.NearCopy(x.Data(), sweep.NearCopyShare, seed))
		if err != nil {
			return nil, err
		}
		xy, err := s.measure.Joint(ctx, x, y)
		if err != nil {
			return nil, err
		}
		yx, err := s.measure.Joint(ctx, y, x)
		return []float64{y.Size(), xy, yx}, err
	}
	return tile{work: cost.Time * 5 / 2, scratchBytes: cost.ScratchBytes + cost.ObjectBytes + int64(s.length(i)), run: run}
}

func (a codecAudit) evidence(grid *matrix.Grid, outputs Outputs) audit.Evidence {
	e := audit.Evidence{Measure: a.measure, Names: namesOf(a.items), Empty: outputs[a.emptyTile][0], Sizes: grid.Sizes}
	for x := range a.items {
		near := outputs[a.nearCopies+x]
		e.Bytes = append(e.Bytes, a.length(x))
		e.Edits = append(e.Edits, sweep.EditCount(a.length(x), sweep.NearCopyShare))
		e.NearCopies = append(e.NearCopies, codec.Sizes{X: grid.Alone[x], Y: near[0], XY: near[1], YX: near[2]})
	}
	return e
}
