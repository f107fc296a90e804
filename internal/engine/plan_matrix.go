package engine

import (
	"context"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/fault"
)

func readMatrix(r *options.Reader) planner {
	m, condensed := readMeasure(r), r.Bool("condensed", false)
	return func(b *builder) error {
		rows, columns := len(b.inputs[RoleItems]), len(b.inputs[RoleAgainst])
		if columns > 0 && condensed {
			return fault.New(fault.Invalid, "bad_option", "a rectangle has no condensed form; leave out condensed or against")
		}
		if err := b.need(RoleItems, 2-min(columns, 1)); err != nil {
			return err
		}
		items, err := b.load(b.inputs[RoleItems], b.inputs[RoleAgainst])
		if err != nil {
			return err
		}
		pairs, err := b.joinAll(m, items, func(s *shelf) matrix.Shape {
			wantsSelf := func(i int) bool { return i < rows || s.reachesSelf(i) }
			return matrix.Shape{Rows: rows, Columns: columns, BothOrders: m.Formula.NeedsBothOrders(), WantsSelf: wantsSelf}
		})
		b.finish = func(_ context.Context, outputs Outputs) (any, []api.Warning, error) {
			result := pairs.matrix(outputs)
			if condensed {
				matrix.Symmetrize(result.Distances)
				result.Condensed, result.Distances = matrix.Condensed(result.Distances), nil
			}
			return result, result.Warnings, nil
		}
		return err
	}
}

func (j *joints) matrix(outputs Outputs) *api.Matrix {
	m, rows, columns := j.measure, j.items[:j.shape.Rows], j.items[j.shape.Rows:]
	grid, subjects := j.gather(outputs)
	self, warnings := make([]float64, len(rows)), m.Warnings(subjects)
	for i := range self {
		self[i] = m.SelfNCD(grid.Alone[i], grid.Doubled[i])
	}
	result := &api.Matrix{
		Codec: m.Name, CodecVersion: m.Family.Version, Formula: string(m.Formula),
		Names: namesOf(rows), Labels: labelsOf(rows), Self: self, Distances: grid.IntoDistances(m),
		Reliable: distance.Reliable(warnings), Warnings: warnings,
	}
	if len(columns) > 0 {
		result.Columns, result.ColumnLabels = namesOf(columns), labelsOf(columns)
	}
	return result
}
