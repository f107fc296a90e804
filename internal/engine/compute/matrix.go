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
		{Role: role.Items, Help: "The items", Corpus: "corpus", Splits: true, KeepsRows: true},
		{Role: role.Against, Help: "The columns of a rectangle", Corpus: "against", Splits: true, KeepsRows: true},
		givenInput,
		labelsInput,
	},
	Options:    oneMeasure(condensedOption),
	NewResult:  func() answer.Result { return new(matrix.Result) },
	NewOutline: func() answer.Outline { return new(matrix.Outline) },
	Plan:       planMatrix,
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
	minRows, cells := 2, rows*rows
	if columns > 0 {
		minRows, cells = 1, rows*columns
	} else if condensed {
		cells /= 2
	}
	if err := b.Need(role.Items, minRows); err != nil {
		return plan.Finisher{}, err
	}
	items, err := b.Load(b.Inputs(role.Items), b.Inputs(role.Against))
	if err != nil {
		return plan.Finisher{}, err
	}
	set, err := b.AddAnalysisTiles(m, items)
	if err != nil {
		return plan.Finisher{}, err
	}
	b.EndStage()
	wantsSelf := func(i int) bool { return i < rows || set.ReachesSelf(i) }
	shape := matrix.Shape{Rows: rows, Columns: columns, BothOrders: m.Formula.NeedsBothOrders(), WantsSelf: wantsSelf}
	const rowBytes = 40 // a row's length, and its distance from itself in JSON
	nameBytes, _ := plan.NameBytes(items)
	headBytes := nameBytes + int64(rows*rowBytes)
	if !b.Direct && cells >= minOutlinedCells {
		return planOutline(b, set, shape, condensed, headBytes)
	}
	pairs, err := b.AddPairTiles(set, shape)
	if err != nil {
		return plan.Finisher{}, err
	}
	finish := func(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
		result, grid := gatherHead(pairs, outputs)
		result.SetDistances(grid, m, condensed)
		return result, nil
	}
	return plan.Finisher{ResultBytes: headBytes + int64(cells*8), Make: finish}, nil
}

// minOutlinedCells is the size from which a job leaves a matrix's numbers where its tiles put them.
const minOutlinedCells = 40_000

// planOutline measures each item against itself first, since that is all that the warnings need.
func planOutline(
	b *plan.Builder, set *plan.AnalyzedSet, shape matrix.Shape, condensed bool, headBytes int64,
) (plan.Finisher, error) {
	onlySelves, noSelves := shape, shape
	onlySelves.OnlySelves, noSelves.WantsSelf = true, func(int) bool { return false }
	selves, err := b.AddPairTiles(set, onlySelves)
	if err != nil {
		return plan.Finisher{}, err
	}
	pairs, err := b.AddPairTiles(set, noSelves)
	if err != nil {
		return plan.Finisher{}, err
	}
	layout := matrix.Outline{Condensed: condensed, BothOrders: shape.BothOrders, Offset: set.Measure.Offset}
	layout.FirstTile, layout.Tiles = pairs.Layout()
	finish := func(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
		result, grid := gatherHead(selves, outputs)
		outline := layout
		outline.Result, outline.Alone = *result, grid.Alone
		return &outline, nil
	}
	const itemBytes = 80 // its size in JSON, and the outputs of its analysis and of its pair with itself
	resultBytes := headBytes + int64(len(set.Items)*itemBytes) + layout.StoredBytes()
	return plan.Finisher{ResultBytes: resultBytes, Tiles: layout.FirstTile, Make: finish}, nil
}

func gatherMatrix(pairs *plan.PairTiles, outputs plan.Outputs) *matrix.Result {
	result, grid := gatherHead(pairs, outputs)
	result.SetDistances(grid, pairs.Measure, false)
	return result
}

// gatherHead returns a result without its distances, and the sizes that those are made of.
func gatherHead(pairs *plan.PairTiles, outputs plan.Outputs) (*matrix.Result, *matrix.Grid) {
	m, rows, columns := pairs.Measure, pairs.Items[:pairs.Shape.Rows], pairs.Items[pairs.Shape.Rows:]
	grid, subjects := pairs.Gather(outputs)
	self := make([]float64, len(rows))
	for i := range self {
		self[i] = m.SelfNCD(grid.Alone[i], grid.Doubled[i])
	}
	result := &matrix.Result{
		Codec: m.Name, CodecVersion: m.Family.Version, Formula: string(m.Formula),
		Names: plan.Names(rows), Labels: plan.Labels(rows), Descriptions: plan.Descriptions(rows), Self: self,
		Common: answer.Common{Warnings: m.Warnings(subjects)},
	}
	if len(columns) > 0 {
		result.Columns, result.ColumnLabels = plan.Names(columns), plan.Labels(columns)
	}
	return result, grid
}
