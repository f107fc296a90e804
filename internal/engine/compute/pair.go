package compute

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// Pair is the distance between two inputs.
var Pair = &Computation{
	Name:      "ncd",
	Summary:   "The distance between two files.",
	Inputs:    []Input{{Role: role.X, Help: "The first input"}, {Role: role.Y, Help: "The second input"}, givenInput},
	Options:   oneMeasure(),
	NewResult: func() answer.Result { return new(distance.Result) },
	Plan:      planPair,
}

// loadPair returns x and y.
func loadPair(b *plan.Builder) ([]plan.Item, error) {
	for _, r := range []role.Role{role.X, role.Y} {
		if err := b.Need(r, 1); err != nil {
			return nil, err
		}
	}
	return b.Load(b.Inputs(role.X), b.Inputs(role.Y))
}

func planPair(b *plan.Builder) (plan.Finisher, error) {
	items, err := loadPair(b)
	if err != nil {
		return plan.Finisher{}, err
	}
	m := readMeasure(b)
	pair, err := b.AddAnalysisAndPairTiles(m, items, plan.SquareInReach)
	if err != nil {
		return plan.Finisher{}, err
	}
	finish := func(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
		grid, subjects := pair.Gather(outputs)
		sizes := grid.Sizes(0, 1)
		return &distance.Result{
			NCD: m.NCD(sizes), Codec: m.Name, CodecVersion: m.Family.Version, Formula: string(m.Formula),
			X: items[0].Info(), Y: items[1].Info(), Compressed: distance.Compressed(m.Adjusted(sizes)),
			Common: answer.Common{Warnings: m.Warnings(subjects)},
		}, nil
	}
	nameBytes, _ := plan.NameBytes(items)
	return plan.Finisher{ResultBytes: nameBytes, Make: finish}, nil
}
