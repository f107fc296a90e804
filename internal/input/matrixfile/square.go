package matrixfile

import (
	"math"
	"slices"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// blank stands for a cell that the file leaves empty. No NaN is ever read as a distance.
var blank = math.NaN()

func isBlank(cell float64) bool { return math.IsNaN(cell) }

func blanks(count int) []float64 { return slices.Repeat([]float64{blank}, count) }

// fillTriangle mirrors one triangle onto the other if that is all blank or, as numpy.triu leaves it, all zero. It
// returns the place of a cell off the diagonal that is still blank.
func fillTriangle(square [][]float64) (row, column int, found bool) {
	var hasUpper, hasLower bool
	for i := range square {
		for j := range i {
			hasLower = hasLower || !isBlank(square[i][j]) && square[i][j] != 0
			hasUpper = hasUpper || !isBlank(square[j][i]) && square[j][i] != 0
		}
	}
	for i := range square {
		for j := range square {
			mirrored := j < i && hasUpper && !hasLower || j > i && hasLower && !hasUpper
			if mirrored || !hasUpper && !hasLower && isBlank(square[i][j]) {
				square[i][j] = square[j][i]
			} else if i != j && isBlank(square[i][j]) {
				return i, j, true
			}
			if i != j && isBlank(square[i][j]) {
				return max(i, j), min(i, j), true
			}
		}
	}
	return 0, 0, false
}

// checkDistances refuses similarities, from which a tree would join the farthest items. It then fills a blank diagonal.
func checkDistances(square [][]float64) error {
	const percent = 100.0
	var diagonal, others, largest float64
	var highCells int
	for i, row := range square {
		diagonal += row[i]
		for j, cell := range row {
			if i == j {
				continue
			}
			others, largest = others+cell, max(largest, cell)
			if cell >= percent/2 {
				highCells++
			}
		}
	}
	n := len(square)
	switch {
	case n < 2:
	case diagonal > 0 && diagonal > others/float64(n-1):
		whole := diagonal / float64(n)
		return fault.New(fault.Unprocessable, "similarity_matrix",
			"the diagonal (%.4g) is above the other cells, so these "+
				"are similarities, such as identities, and a tree needs distances; subtract each cell from %.4g", whole,
			whole)
	case isBlank(diagonal) && largest <= percent && 2*highCells > n*(n-1):
		return fault.New(fault.Unprocessable, "similarity_matrix", "most cells lie between 50 and 100, as percent "+
			"identities do, and a tree needs distances; write 1 - cell/100 for each, or add a diagonal of 0 if they "+
			"are distances")
	}
	for i, row := range square {
		if isBlank(row[i]) {
			row[i] = 0
		}
	}
	return nil
}

// shape says which cells of the square a file's rows hold.
type shape struct {
	lower, upper, diagonal bool
}

// span returns the columns of row i of n.
func (s shape) span(i, n int) (from, to int) {
	from, to = i+1, i
	if s.diagonal {
		from, to = i, i+1
	}
	if s.lower {
		from = 0
	}
	if s.upper {
		to = n
	}
	return from, to
}

var (
	wholeSquare = shape{lower: true, upper: true, diagonal: true}
	shapes      = []shape{
		wholeSquare, {lower: true}, {upper: true}, {lower: true, diagonal: true}, {upper: true, diagonal: true},
	}
)

// square places each row's cells. They must be as many as the shape has.
func (s shape) square(rows [][]float64) [][]float64 {
	for i, cells := range rows {
		if s != wholeSquare {
			from, _ := s.span(i, len(rows))
			rows[i] = blanks(len(rows))
			copy(rows[i][from:], cells)
		}
	}
	fillTriangle(rows)
	return rows
}
