package ncd

import (
	"context"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/role"
)

// MatrixResult holds Distances, with a row for each of Names. Its columns are the same items or, with Against, Columns.
// Self is each row's measured distance from itself.
type MatrixResult = matrix.Result

// Matrix returns the distances among items, which is much faster than a Distance for each pair.
func Matrix(ctx context.Context, items []Item, opts ...Option) (*MatrixResult, error) {
	return run[*MatrixResult](ctx, compute.Matrix, inputs{role.Items: items}, opts)
}

// Against compares the items with these, and not with each other.
func Against(columns []Item) Option {
	return func(c *call) { c.add(role.Against, columns) }
}
