package compute

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Matrix is all the distances among many inputs, or of some against others.
var Matrix = &Computation{
	Name:    "matrix",
	Summary: "All distances among many files.",
	Inputs: []Input{
		manyItems,
		{Role: role.Against, Help: "The columns of a rectangle", Corpus: "against", Splits: true},
		givenInput,
	},
	Options:   oneMeasure(condensedOption),
	NewResult: func() answer.Result { return new(matrix.Result) },
	Plan:      planMatrix,
}

var condensedOption = options.Bool{
	Name: "condensed",
	Help: "Give the upper triangle as one vector, as SciPy does, in JSON and npy.",
}

func planMatrix(b *plan.Builder) (plan.Finisher, error) {
	m, condensed := readMeasure(b), condensedOption.Get(b.Options)
	rows, columns := len(b.Inputs(role.Items)), len(b.Inputs(role.Against))
	if columns > 0 && condensed {
		return plan.Finisher{}, fault.New(fault.Invalid, "bad_option",
			"a rectangle has no condensed form; leave out condensed or against")
	}
	leastRows, cells := 2, rows*rows
	if columns > 0 {
		leastRows, cells = 1, rows*columns
	} else if condensed {
		cells /= 2
	}
	if err := b.Need(role.Items, leastRows); err != nil {
		return plan.Finisher{}, err
	}
	items, err := b.Load(b.Inputs(role.Items), b.Inputs(role.Against))
	if err != nil {
		return plan.Finisher{}, err
	}
	pairs, err := b.AddAnalysisAndPairTiles(m, items, func(set *plan.AnalyzedSet) matrix.Shape {
		wantsSelf := func(i int) bool { return i < rows || set.ReachesSelf(i) }
		return matrix.Shape{Rows: rows, Columns: columns, BothOrders: m.Formula.NeedsBothOrders(), WantsSelf: wantsSelf}
	})
	if err != nil {
		return plan.Finisher{}, err
	}
	finish := func(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
		result := gatherMatrix(pairs, outputs)
		if condensed {
			matrix.Symmetrize(result.Distances)
			result.Condensed, result.Distances = matrix.Condensed(result.Distances), nil
		}
		return result, nil
	}
	const rowBytes = 40 // a row's length, and its distance from itself in JSON
	nameBytes, _ := plan.NameBytes(items)
	return plan.Finisher{ResultBytes: nameBytes + int64(rows*rowBytes+cells*8), Make: finish}, nil
}

func gatherMatrix(pairs *plan.PairTiles, outputs plan.Outputs) *matrix.Result {
	m, rows, columns := pairs.Measure, pairs.Items[:pairs.Shape.Rows], pairs.Items[pairs.Shape.Rows:]
	grid, subjects := pairs.Gather(outputs)
	self := make([]float64, len(rows))
	for i := range self {
		self[i] = m.SelfNCD(grid.Alone[i], grid.Doubled[i])
	}
	result := &matrix.Result{
		Codec: m.Name, CodecVersion: m.Family.Version, Formula: string(m.Formula),
		Names: plan.Names(rows), Labels: plan.Labels(rows), Self: self, Distances: grid.IntoDistances(m),
		Common: answer.Common{Warnings: m.Warnings(subjects)},
	}
	if len(columns) > 0 {
		result.Columns, result.ColumnLabels = plan.Names(columns), plan.Labels(columns)
	}
	return result
}
