package compute

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/audit"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Audit tries codecs against the axioms of a normal compressor.
var Audit = &Computation{
	Name:      "audit",
	Summary:   "Whether codecs keep the axioms on these files.",
	Inputs:    []Input{manyItems},
	Options:   manyMeasures(sampleOption, seedOption),
	NewResult: func() answer.Result { return new(audit.Result) },
	Plan:      planAudit,
}

const minAudited = 3 // the triangle inequality needs three

var sampleOption = options.Int{
	Name: "sample", Default: 24, Min: minAudited, Max: 100,
	Help: "Of more inputs than this, a seeded sample is audited.",
}

// codecAudit is the tiles of one codec's audit.
type codecAudit struct {
	*plan.PairTiles
	// nearCopies is the first tile of those that each put out C(x′), C(xx′) and C(x′x) for one item.
	nearCopies int
	emptyTile  int
}

func planAudit(b *plan.Builder) (plan.Finisher, error) {
	if err := b.Need(role.Items, minAudited); err != nil {
		return plan.Finisher{}, err
	}
	measures, seed, inputs := readMeasures(b), uint64(seedOption.Get(b.Options)), b.Inputs(role.Items)
	var chosen []object.Input
	for _, i := range audit.Sample(len(inputs), sampleOption.Get(b.Options), seed) {
		chosen = append(chosen, inputs[i])
	}
	items, err := b.Load(chosen)
	if err != nil {
		return plan.Finisher{}, err
	}
	audits, err := addAuditTiles(b, measures, items, seed)
	if err != nil {
		return plan.Finisher{}, err
	}
	finish := func(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
		result := &audit.Result{
			Formula: string(measures[0].Formula), Allowance: audit.AllowanceRule,
			Items: len(inputs), Names: plan.Names(items), Sampled: len(items) < len(inputs), Seed: int64(seed),
			Common: answer.Common{Warnings: plan.InputWarnings(items)},
		}
		for _, a := range audits {
			grid, subjects := a.Gather(outputs)
			result.Results = append(result.Results, a.evidence(grid, outputs).Judge())
			result.Warnings = append(result.Warnings, a.Measure.CodecWarnings(subjects)...)
		}
		return result, nil
	}
	// Each property may name every item as failing, and some again as witnesses.
	const properties, propertyBytes, failingBytes = 9, 400, 30
	nameBytes, _ := plan.NameBytes(items)
	codecBytes := properties * (propertyBytes + 2*nameBytes + failingBytes*int64(len(items)))
	return plan.Finisher{ResultBytes: nameBytes + int64(len(measures))*codecBytes, Make: finish}, nil
}

func addAuditTiles(
	b *plan.Builder, measures []*distance.Measure, items []plan.Item, seed uint64,
) ([]codecAudit, error) {
	sets := make([]*plan.AnalyzedSet, len(measures))
	for i, m := range measures {
		var err error
		if sets[i], err = b.AddAnalysisTiles(m, items); err != nil {
			return nil, err
		}
	}
	b.EndStage()
	audits := make([]codecAudit, len(measures))
	for i, s := range sets {
		pairs, err := b.AddPairTiles(s, matrix.Shape{Rows: len(items), WantsSelf: func(int) bool { return true }})
		if err != nil {
			return nil, err
		}
		audits[i] = codecAudit{PairTiles: pairs, nearCopies: b.NextTile()}
		for x := range items {
			b.Add(nearCopyTile(s, x, seed))
		}
		audits[i].emptyTile = b.Add(plan.Tile{Run: func(ctx context.Context, _ plan.Outputs) ([]float64, error) {
			empty, err := s.Measure.Analyze(ctx, nil)
			if err != nil {
				return nil, err
			}
			return []float64{empty.Size()}, nil
		}})
	}
	return audits, nil
}

func nearCopyTile(s *plan.AnalyzedSet, i int, seed uint64) plan.Tile {
	cost := s.Measure.Cost(s.Length(i), s.Length(i))
	run := func(ctx context.Context, _ plan.Outputs) ([]float64, error) {
		x, err := s.Object(ctx, i)
		if err != nil {
			return nil, err
		}
		y, err := s.Measure.Analyze(ctx, sweep.NearCopy(x.Data(), sweep.NearCopyShare, seed))
		if err != nil {
			return nil, err
		}
		xy, err := s.Measure.Joint(ctx, x, y)
		if err != nil {
			return nil, err
		}
		yx, err := s.Measure.Joint(ctx, y, x)
		return []float64{y.Size(), xy, yx}, err
	}
	return plan.Tile{
		Work: cost.Time * 5 / 2, ScratchBytes: cost.ScratchBytes + cost.ObjectBytes + int64(s.Length(i)), Run: run,
	}
}

func (a codecAudit) evidence(grid *matrix.Grid, outputs plan.Outputs) audit.Evidence {
	e := audit.Evidence{
		Measure: a.Measure, Names: plan.Names(a.Items), Empty: outputs[a.emptyTile][0], Sizes: grid.Sizes,
	}
	for x := range a.Items {
		near := outputs[a.nearCopies+x]
		e.Bytes = append(e.Bytes, a.Length(x))
		e.Edits = append(e.Edits, sweep.EditCount(a.Length(x), sweep.NearCopyShare))
		e.NearCopies = append(e.NearCopies, codec.Sizes{X: grid.Alone[x], Y: near[0], XY: near[1], YX: near[2]})
	}
	return e
}
