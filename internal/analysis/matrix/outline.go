package matrix

import (
	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
)

// Outline is a result without its distances, and all that it takes to make them of the strips' sizes. It implements
// answer.Outline.
type Outline struct {
	Result Result `json:"result"`
	// Condensed asks for the condensed form.
	Condensed  bool `json:"condensed"`
	BothOrders bool `json:"both_orders"`
	// Alone is each object's C(x), and Offset is added to every size.
	Alone  []float64 `json:"alone"`
	Offset float64   `json:"offset"`
	// Tiles has the strips of each tile from FirstTile on. A tile's output is their sizes, one strip after another.
	FirstTile int       `json:"first_tile"`
	Tiles     [][]Strip `json:"tiles"`

	grid *Grid
}

// Shared implements answer.Result.
func (o *Outline) Shared() *answer.Common { return o.Result.Shared() }

func (o *Outline) shape() Shape {
	return Shape{Rows: len(o.Result.Names), Columns: len(o.Result.Columns), BothOrders: o.BothOrders}
}

func (o *Outline) count() (strips, cells int64) {
	for _, tile := range o.Tiles {
		for _, strip := range tile {
			strips++
			cells += int64(strip.Cells())
		}
	}
	return strips, cells
}

// StoredBytes bounds the size of the strips in JSON, and of their sizes in binary.
func (o *Outline) StoredBytes() int64 {
	const stripBytes = 80
	strips, cells := o.count()
	return stripBytes*strips + 8*cells
}

// MemoryBytes implements answer.Outline.
func (o *Outline) MemoryBytes() int64 {
	_, cells := o.count()
	if o.Condensed {
		cells += cells / 2
	}
	return 8 * (cells + 2*int64(len(o.Alone)))
}

// AddOutput implements answer.Outline.
func (o *Outline) AddOutput(tile int, sizes []float64) bool {
	if o.grid == nil {
		o.grid = NewGrid(o.shape(), o.Alone)
	}
	if tile < o.FirstTile {
		return true
	}
	return tile-o.FirstTile < len(o.Tiles) && o.grid.SetAll(o.Tiles[tile-o.FirstTile], sizes)
}

// Complete implements answer.Outline.
func (o *Outline) Complete() answer.Result {
	result := o.Result
	measure := &distance.Measure{Formula: distance.Formula(result.Formula), Offset: o.Offset}
	result.SetDistances(o.grid, measure, o.Condensed)
	return &result
}

// SetDistances uses up a grid to fill in the distances, or else their condensed form.
func (r *Result) SetDistances(grid *Grid, m *distance.Measure, condensed bool) {
	r.Distances = grid.IntoDistances(m)
	if condensed {
		Symmetrize(r.Distances)
		r.Condensed, r.Distances = Condensed(r.Distances), nil
	}
}

// SetAll takes in the sizes of some strips, one after another, and reports whether there are just enough.
func (g *Grid) SetAll(strips []Strip, sizes []float64) bool {
	for _, strip := range strips {
		if len(sizes) < strip.Cells() {
			return false
		}
		g.Set(strip, sizes[:strip.Cells()])
		sizes = sizes[strip.Cells():]
	}
	return len(sizes) == 0
}
