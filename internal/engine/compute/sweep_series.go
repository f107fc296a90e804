package compute

import (
	"context"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
)

const (
	// A codec that reuses work between prefixes repeats some of it in each tile. So its curve is cut only to keep a
	// tile under longestSweepTile, as computed from nothing, or to give the second core a share of a lone series.
	longestSweepTile = 20 * time.Second
	minSharedSweep   = 200 * time.Millisecond
	// kneeProbes is about how many more points bisection measures.
	kneeProbes = 12
)

// series is one item of a sweep under one codec.
type series struct {
	measure *distance.Measure
	item    plan.Item
	lengths []int
	// partner is what x is measured against to judge the codec: x, or a near-copy where the codec special-cases C(xx).
	partner func() []byte
	// shown is the curve that was asked for, and judged that against the partner. nearCopy is judged, or nil.
	shown, judged, nearCopy *curve
	kneeTile                int
}

// curve is the tiles that measure x against one y. Each puts out C(x) and the distance for each of its lengths.
type curve struct {
	lengths []int
	tiles   plan.Span
}

func addCurve(b *plan.Builder, m *distance.Measure, x []byte, y func() []byte, lengths []int, alone bool) *curve {
	pointWork := func(n int) time.Duration { return m.Cost(n, n).Time * 3 / 2 }
	target := plan.ShortestTile
	if _, reuses := distance.Shortcut[codec.Sweeper](m); reuses {
		var total time.Duration
		for _, n := range lengths {
			total += pointWork(n)
		}
		target = longestSweepTile
		if alone && total > minSharedSweep {
			target = min(target, total/2+1)
		}
	}
	c := &curve{lengths: lengths, tiles: plan.Span{From: b.NextTile()}}
	var work time.Duration
	from := 0
	for i, n := range lengths {
		work += pointWork(n)
		if work < target && i < len(lengths)-1 {
			continue
		}
		piece := lengths[from : i+1]
		b.Add(plan.Tile{Work: work, ScratchBytes: sweepBytes(m, n),
			Run: func(ctx context.Context, _ plan.Outputs) ([]float64, error) {
				return measurePoints(ctx, m, x, y(), piece)
			}})
		from, work = i+1, 0
	}
	c.tiles.To = b.NextTile()
	return c
}

func sweepBytes(m *distance.Measure, n int) int64 {
	cost := m.Cost(n, n)
	return cost.ObjectBytes + cost.ScratchBytes
}

func measurePoints(ctx context.Context, m *distance.Measure, x, y []byte, lengths []int) ([]float64, error) {
	sizes, err := m.Sweep(ctx, x, y, lengths)
	if err != nil {
		return nil, err
	}
	output := make([]float64, 0, 2*len(sizes))
	for i, c := range sizes {
		if err := m.CheckOffset(lengths[i], min(c.X, c.Y)); err != nil {
			return nil, err
		}
		output = append(output, c.X, m.NCD(c))
	}
	return output, nil
}

// gather returns the distance by length, and C(x) at the last length.
func (c *curve) gather(outputs plan.Outputs) (map[int]float64, float64) {
	values := slices.Concat(outputs[c.tiles.From:c.tiles.To]...)
	byLength := make(map[int]float64, len(c.lengths))
	for i, n := range c.lengths {
		byLength[n] = values[2*i+1]
	}
	return byLength, values[len(values)-2]
}

func (s *series) testedUpTo() int { return s.lengths[len(s.lengths)-1] }

// findingKnee returns the tile that puts out the length up to which the series is acceptable.
func (s *series) findingKnee() plan.Tile {
	m, x := s.measure, s.item.Data()
	likelyKnee := int(min(m.Reach/2, int64(s.testedUpTo())))
	run := func(ctx context.Context, earlier plan.Outputs) ([]float64, error) {
		known, _ := s.judged.gather(earlier)
		knee, err := sweep.Curve{Known: known, Measure: func(n int) (float64, error) {
			point, err := measurePoints(ctx, m, x, s.partner(), []int{n})
			if err != nil {
				return 0, err
			}
			return point[1], nil
		}}.AcceptableUpTo()
		return []float64{float64(knee)}, err
	}
	return plan.Tile{
		Work: m.Cost(likelyKnee, likelyKnee).Time * kneeProbes, ScratchBytes: sweepBytes(m, s.testedUpTo()),
		ReadsEarlier: true, Run: run,
	}
}

func (s *series) gather(outputs plan.Outputs) (sweep.Series, distance.Subject) {
	m, tested := s.measure, s.testedUpTo()
	_, size := s.judged.gather(outputs)
	subject := s.item.Subject(size)
	subject.Data, subject.Bytes, subject.PartnerBytes, subject.PartnerSize = subject.Data[:tested], tested, tested, size
	subject.AcceptableUpTo = breakOrNil(int(outputs[s.kneeTile][0]))
	return sweep.Series{
		Name: s.item.Input.Name, Codec: m.Name, CodecVersion: m.Family.Version,
		Ratio: ratio(m.AdjustedSize(size), float64(tested)), TestedUpTo: tested, AcceptableUpTo: subject.AcceptableUpTo,
		Points: s.points(s.shown, outputs), NearCopyPoints: s.points(s.nearCopy, outputs),
	}, subject
}

func (s *series) points(c *curve, outputs plan.Outputs) []sweep.Point {
	if c == nil {
		return nil
	}
	byLength, _ := c.gather(outputs)
	points := make([]sweep.Point, len(s.lengths))
	for i, n := range s.lengths {
		points[i] = sweep.Point{N: n, NCD: byLength[n]}
	}
	return points
}

func ratio(compressedBytes, bytes float64) float64 {
	if bytes == 0 {
		return 0
	}
	return compressedBytes / bytes
}

func breakOrNil(acceptableUpTo int) *int {
	if acceptableUpTo == sweep.NoBreak {
		return nil
	}
	return &acceptableUpTo
}
