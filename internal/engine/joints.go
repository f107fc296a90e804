package engine

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	mostCells = 100_000_000
	// A cell is kept in its tile's output and in the grid.
	cellBytes = 16
	// Each piece of a strip primes x anew, which costs about as much as a cell. So a piece has leastPieceCells, unless
	// that takes over longestPiece.
	leastPieceCells = 32
	longestPiece    = 2 * time.Second
)

// joints are the tiles that measure the pairs of a shape: the body of a pair, an audit, a matrix or a tree.
type joints struct {
	*shelf
	shape  matrix.Shape
	first  int
	strips [][]matrix.Strip // by tile
}

// joinAll shelves items, and adds a stage for their pairs.
func (b *builder) joinAll(m *distance.Measure, items []item, shape func(*shelf) matrix.Shape) (*joints, error) {
	s, err := b.shelve(m, items)
	if err != nil {
		return nil, err
	}
	b.endStage()
	return b.join(s, shape(s))
}

// join adds the tiles for a shape.
func (b *builder) join(s *shelf, shape matrix.Shape) (*joints, error) {
	cells, seconds := 0, 0.0
	for strip := range shape.Strips(s.measure) {
		cells += strip.Cells()
		seconds += float64(s.pairWork(strip.X, strip.From, strip.To).Seconds() * float64(strip.Cells()))
	}
	if cells > mostCells {
		return nil, fault.New(fault.TooLarge, "too_many_cells",
			"these inputs make %d ordered pairs, and the limit is %d; send fewer, or use /v1/search to find each one's neighbours", cells, mostCells)
	}
	if err := b.admit(seconds); err != nil {
		return nil, err
	}
	j := &joints{shelf: s, shape: shape, first: len(b.tiles)}
	target, scratchBytes := tileWork(seconds), s.scratchBytes()
	if len(s.items) == 2 {
		target = 0 // a tile for each order of a pair
	}
	var strips []matrix.Strip
	var work time.Duration
	flush := func() {
		b.add(tile{work: work, scratchBytes: scratchBytes, run: j.measuring(strips)})
		j.strips, strips, work = append(j.strips, strips), nil, 0
	}
	for strip := range shape.Strips(s.measure) {
		cellWork := s.pairWork(strip.X, strip.From, strip.To)
		width := int(max(target/cellWork, min(leastPieceCells, longestPiece/cellWork), 2))
		pieces, whole := (strip.To-strip.From+width-1)/width, strip
		for piece := range pieces {
			strip.From, strip.To = cut(whole.From, whole.To, piece, pieces)
			strips, work = append(strips, strip), work+cellWork*time.Duration(strip.Cells())
			if work >= target {
				flush()
			}
		}
	}
	if len(strips) > 0 {
		flush()
	}
	return j, b.reserve(int64(cells) * cellBytes)
}

// cut returns one of several even pieces of a range.
func cut(from, to, piece, pieces int) (int, int) {
	return from + (to-from)*piece/pieces, from + (to-from)*(piece+1)/pieces
}

func (j *joints) measuring(strips []matrix.Strip) func(context.Context, Outputs) ([]float64, error) {
	return func(ctx context.Context, _ Outputs) ([]float64, error) {
		cells := 0
		for _, strip := range strips {
			cells += strip.Cells()
		}
		sizes := make([]float64, cells)
		rest := sizes
		for _, strip := range strips {
			ys, err := j.run(ctx, strip.From, strip.To)
			if err != nil {
				return nil, err
			}
			x, err := j.one(ctx, strip.X)
			if err != nil {
				return nil, err
			}
			if err := strip.Measure(ctx, j.measure, x, ys, rest[:strip.Cells()]); err != nil {
				return nil, err
			}
			rest = rest[strip.Cells():]
		}
		return sizes, nil
	}
}

// gather returns the sizes, and what the warnings need to know of each item.
func (j *joints) gather(outputs Outputs) (*matrix.Grid, []distance.Subject) {
	grid := matrix.NewGrid(j.shape, j.sizes(outputs))
	for i, strips := range j.strips {
		rest := outputs[j.first+i]
		for _, strip := range strips {
			grid.Set(strip, rest[:strip.Cells()])
			rest = rest[strip.Cells():]
		}
	}
	subjects := j.subjects(grid.Alone)
	for i := range subjects {
		if j.shape.WantsSelf(i) && j.reachesSelf(i) {
			subjects[i].SelfNCD = j.measure.SelfNCD(grid.Alone[i], grid.Doubled[i])
		}
	}
	if j.shape.Columns == 0 {
		distance.PairAmong(subjects)
	} else {
		distance.PairAcross(subjects[:j.shape.Rows], subjects[j.shape.Rows:])
	}
	return grid, subjects
}

// squareInReach is the shape of a result that shows no distance of an item from itself, and needs them only to warn.
func squareInReach(s *shelf) matrix.Shape {
	return matrix.Shape{Rows: len(s.items), WantsSelf: s.reachesSelf}
}
