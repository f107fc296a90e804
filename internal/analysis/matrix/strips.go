// Package matrix lays out the joint sizes that a matrix of distances needs, and makes the distances of them.
//
// Objects are numbered: the rows first and then, in a rectangle, the columns.
package matrix

import (
	"context"
	"iter"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// Shape says which pairs are wanted.
type Shape struct {
	// Columns is 0 for a square.
	Rows, Columns int
	// BothOrders asks for C(yx) beside C(xy). A square always has both.
	BothOrders bool
	// WantsSelf says whether an object's C(xx) is wanted.
	WantsSelf func(object int) bool
	// OnlySelves leaves out every pair of two objects.
	OnlySelves bool
}

// Strip is one object against a run of others, on one priming. An Outline stores it.
type Strip struct {
	X    int `json:"x"`
	From int `json:"from"`
	To   int `json:"to"`
	// BothWays also gets the sizes in which X comes second.
	BothWays bool `json:"both_ways,omitzero"`
}

// Cells returns the number of sizes in the strip.
func (s Strip) Cells() int {
	if s.BothWays {
		return 2 * (s.To - s.From)
	}
	return s.To - s.From
}

// Strips yields strips that hold each wanted size once.
func (shape Shape) Strips(m *distance.Measure) iter.Seq[Strip] {
	_, twoWay := distance.Shortcut[codec.TwoWay](m)
	return func(yield func(Strip) bool) {
		for x := range shape.Rows + shape.Columns {
			for _, strip := range shape.stripsOf(x, twoWay) {
				if strip.From < strip.To && !yield(strip) {
					return
				}
			}
		}
	}
}

func (shape Shape) stripsOf(x int, twoWay bool) [2]Strip {
	var self Strip
	if shape.WantsSelf(x) {
		self = Strip{X: x, From: x, To: x + 1}
	}
	rows, square := shape.Rows, shape.Columns == 0
	switch {
	case shape.OnlySelves:
		return [2]Strip{self}
	case square && twoWay:
		return [2]Strip{self, {X: x, From: x + 1, To: rows, BothWays: true}}
	case square && shape.WantsSelf(x):
		return [2]Strip{{X: x, To: rows}}
	case square:
		return [2]Strip{{X: x, To: x}, {X: x, From: x + 1, To: rows}}
	case x < rows:
		return [2]Strip{self, {X: x, From: rows, To: rows + shape.Columns, BothWays: twoWay && shape.BothOrders}}
	case shape.BothOrders && !twoWay:
		return [2]Strip{self, {X: x, To: rows}}
	}
	return [2]Strip{self}
}

// Measure fills sizes, which has room for the strip's cells.
func (s Strip) Measure(
	ctx context.Context, m *distance.Measure, x codec.Object, ys []codec.Object, sizes []float64,
) error {
	if s.BothWays {
		return m.JointBothWays(ctx, x, ys, sizes[:len(ys)], sizes[len(ys):])
	}
	return codec.JointRow(ctx, m, x, ys, sizes)
}
