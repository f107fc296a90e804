package plan

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	// MaxCells bounds the ordered pairs of one plan.
	MaxCells = 100_000_000
	// A cell is kept in its tile's output and in the grid.
	cellBytes = 16
	// Each piece of a strip primes x anew, which costs about as much as a cell. So a piece has minPieceCells, unless
	// that takes over longestPiece.
	minPieceCells = 32
	longestPiece  = 2 * time.Second
)

// PairTiles are the tiles that measure the pairs of a shape: the body of a pair, an audit, a matrix or a tree.
type PairTiles struct {
	*AnalyzedSet
	Shape  matrix.Shape
	first  int
	strips [][]matrix.Strip // by tile
}

// AddAnalysisAndPairTiles adds a stage that analyzes items, and begins another for their pairs.
func (b *Builder) AddAnalysisAndPairTiles(
	m *distance.Measure, items []Item, shape func(*AnalyzedSet) matrix.Shape,
) (*PairTiles, error) {
	s, err := b.AddAnalysisTiles(m, items)
	if err != nil {
		return nil, err
	}
	b.EndStage()
	return b.AddPairTiles(s, shape(s))
}

// AddPairTiles adds the tiles for a shape.
func (b *Builder) AddPairTiles(s *AnalyzedSet, shape matrix.Shape) (*PairTiles, error) {
	cells, seconds := 0, 0.0
	for strip := range shape.Strips(s.Measure) {
		cells += strip.Cells()
		seconds += float64(s.PairWork(strip.X, strip.From, strip.To).Seconds() * float64(strip.Cells()))
	}
	if cells > MaxCells {
		return nil, fault.New(fault.TooLarge, "too_many_cells",
			"these inputs make %d ordered pairs, and the limit is %d; send fewer, or use search to find the nearest",
			cells, MaxCells)
	}
	if err := b.Admit(seconds); err != nil {
		return nil, err
	}
	p := &PairTiles{AnalyzedSet: s, Shape: shape, first: b.NextTile()}
	target, scratchBytes := TileWork(seconds), s.ScratchBytes()
	if len(s.Items) == 2 {
		target = 0 // a tile for each order of a pair
	}
	var strips []matrix.Strip
	var work time.Duration
	flush := func() {
		b.Add(Tile{Work: work, ScratchBytes: scratchBytes, Run: p.measuring(strips)})
		p.strips, strips, work = append(p.strips, strips), nil, 0
	}
	for strip := range shape.Strips(s.Measure) {
		cellWork := s.PairWork(strip.X, strip.From, strip.To)
		width := int(max(target/cellWork, min(minPieceCells, longestPiece/cellWork), 2))
		pieces, whole := (strip.To-strip.From+width-1)/width, Span{strip.From, strip.To}
		for piece := range pieces {
			span := whole.Piece(piece, pieces)
			strip.From, strip.To = span.From, span.To
			strips, work = append(strips, strip), work+cellWork*time.Duration(strip.Cells())
			if work >= target {
				flush()
			}
		}
	}
	if len(strips) > 0 {
		flush()
	}
	return p, b.Reserve(int64(cells) * cellBytes)
}

func (p *PairTiles) measuring(strips []matrix.Strip) func(context.Context, Outputs) ([]float64, error) {
	return func(ctx context.Context, _ Outputs) ([]float64, error) {
		cells := 0
		for _, strip := range strips {
			cells += strip.Cells()
		}
		sizes := make([]float64, cells)
		rest := sizes
		for _, strip := range strips {
			ys, err := p.Objects(ctx, strip.From, strip.To)
			if err != nil {
				return nil, err
			}
			x, err := p.Object(ctx, strip.X)
			if err != nil {
				return nil, err
			}
			if err := strip.Measure(ctx, p.Measure, x, ys, rest[:strip.Cells()]); err != nil {
				return nil, err
			}
			rest = rest[strip.Cells():]
		}
		return sizes, nil
	}
}

// Layout returns the number of the first tile, and the strips of each.
func (p *PairTiles) Layout() (firstTile int, strips [][]matrix.Strip) { return p.first, p.strips }

// Gather returns the sizes, and what the warnings need to know of each item.
func (p *PairTiles) Gather(outputs Outputs) (*matrix.Grid, []distance.Subject) {
	grid := matrix.NewGrid(p.Shape, p.Sizes(outputs))
	for i, strips := range p.strips {
		grid.SetAll(strips, outputs[p.first+i])
	}
	subjects := p.Subjects(grid.Alone)
	for i := range subjects {
		if p.Shape.WantsSelf(i) && p.ReachesSelf(i) {
			subjects[i].SelfNCD = p.Measure.SelfNCD(grid.Alone[i], grid.Doubled[i])
		}
	}
	if p.Shape.Columns == 0 {
		distance.PairAmong(subjects)
	} else {
		distance.PairAcross(subjects[:p.Shape.Rows], subjects[p.Shape.Rows:])
	}
	return grid, subjects
}

// SquareInReach is the shape of a result that shows no distance of an item from itself, and needs them only to warn.
func SquareInReach(s *AnalyzedSet) matrix.Shape {
	return matrix.Shape{Rows: len(s.Items), WantsSelf: s.ReachesSelf}
}
