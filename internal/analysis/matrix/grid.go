package matrix

import (
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// Walking a matrix and its transpose together in squares of this side keeps both in the processor's cache.
const blockSide = 64

// Grid gathers the sizes of a shape.
type Grid struct {
	shape Shape
	// Alone and Doubled are each object's C(x) and, where it was wanted, C(xx).
	Alone, Doubled []float64
	// xy has a row for each x and yx one for each y. In a square they are the same.
	xy, yx [][]float64
}

// NewGrid returns a grid that knows each object's C(x).
func NewGrid(shape Shape, alone []float64) *Grid {
	g := &Grid{shape: shape, Alone: alone, Doubled: make([]float64, len(alone))}
	if shape.OnlySelves {
		return g
	}
	if shape.Columns == 0 {
		g.xy = newRows(shape.Rows, shape.Rows)
		g.yx = g.xy
		return g
	}
	g.xy = newRows(shape.Rows, shape.Columns)
	if shape.BothOrders {
		g.yx = newRows(shape.Columns, shape.Rows)
	}
	return g
}

func newRows(count, width int) [][]float64 {
	cells, rows := make([]float64, count*width), make([][]float64, count)
	for i := range rows {
		rows[i] = cells[i*width : (i+1)*width : (i+1)*width]
	}
	return rows
}

// Set takes in a strip's sizes.
func (g *Grid) Set(strip Strip, sizes []float64) {
	for y := strip.From; y < strip.To; y++ {
		*g.cell(strip.X, y) = sizes[y-strip.From]
		if strip.BothWays {
			*g.cell(y, strip.X) = sizes[len(sizes)/2+y-strip.From]
		}
	}
}

// Joint returns the size of one object followed by another.
func (g *Grid) Joint(first, second int) float64 { return *g.cell(first, second) }

func (g *Grid) cell(first, second int) *float64 {
	switch rows := g.shape.Rows; {
	case first == second:
		return &g.Doubled[first]
	case g.shape.Columns == 0:
		return &g.xy[first][second]
	case first < rows:
		return &g.xy[first][second-rows]
	default:
		return &g.yx[first-rows][second]
	}
}

// Sizes returns the sizes of a pair.
func (g *Grid) Sizes(x, y int) codec.Sizes {
	sizes := codec.Sizes{X: g.Alone[x], Y: g.Alone[y], XY: g.Joint(x, y)}
	if g.yx != nil {
		sizes.YX = g.Joint(y, x)
	}
	return sizes
}

// IntoDistances turns the joint sizes into distances, in place. A square keeps its zero diagonal.
func (g *Grid) IntoDistances(m *distance.Measure) [][]float64 {
	if g.shape.Columns == 0 {
		eachPair(g.shape.Rows, func(x, y int) {
			g.xy[x][y], g.xy[y][x] = m.NCD(g.Sizes(x, y)), m.NCD(g.Sizes(y, x))
		})
		return g.xy
	}
	for x, row := range g.xy {
		for column := range row {
			row[column] = m.NCD(g.Sizes(x, g.shape.Rows+column))
		}
	}
	return g.xy
}

// Symmetrize replaces each cell of a square by the mean of it and its mirror, and the diagonal by zero.
func Symmetrize(square [][]float64) {
	eachPair(len(square), func(x, y int) {
		mean := (square[x][y] + square[y][x]) / 2
		square[x][y], square[y][x] = mean, mean
	})
	for x := range square {
		square[x][x] = 0
	}
}

// Condensed returns the upper triangle of a symmetric square, row by row, as SciPy has it.
func Condensed(square [][]float64) []float64 {
	triangle := make([]float64, 0, len(square)*(len(square)-1)/2)
	for x, row := range square {
		triangle = append(triangle, row[x+1:]...)
	}
	return triangle
}

// eachPair visits every x < y < n.
func eachPair(n int, visit func(x, y int)) {
	for top := 0; top < n; top += blockSide {
		for left := top; left < n; left += blockSide {
			for x := top; x < min(top+blockSide, n); x++ {
				for y := max(left, x+1); y < min(left+blockSide, n); y++ {
					visit(x, y)
				}
			}
		}
	}
}
