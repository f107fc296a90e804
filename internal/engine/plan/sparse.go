package plan

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/engine/cache"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
)

// maxRecentBytes bounds the analyses that a SparseSet keeps, unless a few of its items need more.
const maxRecentBytes = 512 << 20

// SparseSet is for a plan that measures few of its items' pairs. Unlike an AnalyzedSet, it analyzes an item only when
// that is asked for, and keeps only the recent ones.
type SparseSet struct {
	measure *distance.Measure
	items   []Item
	recent  *cache.Cache[int]
	// ScratchBytes is the memory that measuring any one pair needs.
	ScratchBytes int64
}

// NewSparseSet reserves the memory for what the set keeps.
func (b *Builder) NewSparseSet(m *distance.Measure, items []Item) (*SparseSet, error) {
	const entryBytes = 256
	b.Use(m)
	if err := b.ApplyTemplate(m); err != nil {
		return nil, err
	}
	var total int64
	longest := 0
	for _, it := range items {
		total += m.Cost(len(it.Data()), 0).ObjectBytes + entryBytes
		longest = max(longest, len(it.Data()))
	}
	pair := m.Cost(longest, longest)
	// A cache takes nothing that is over half of its capacity.
	capacity := max(maxRecentBytes, 2*pair.ObjectBytes)
	s := &SparseSet{measure: m, items: items, recent: cache.New[int](capacity), ScratchBytes: pair.ScratchBytes}
	if total > capacity {
		s.ScratchBytes += pair.ObjectBytes
	}
	return s, b.Reserve(min(total, capacity))
}

// Object returns an analyzed item.
func (s *SparseSet) Object(ctx context.Context, i int) (codec.Object, error) {
	if analyzed, found := s.recent.Get(i).(codec.Object); found {
		return analyzed, nil
	}
	analyzed, err := s.measure.Analyze(ctx, s.items[i].Data())
	if err != nil {
		return nil, err
	}
	s.recent.Put(i, analyzed, analyzed.Footprint())
	return analyzed, nil
}

// Each runs tasks that planning needs under the pool, side by side. They take about work in all.
func (b *Builder) Each(tasks int, work time.Duration, run func(ctx context.Context, task int) error) error {
	return b.plan.ticket.Each(b.ctx, pool.Batch{Tasks: tasks, Work: work}, run)
}

// AddSteps cuts a list of independent steps into tiles, and returns those tiles.
func (b *Builder) AddSteps(
	steps int, work func(step int) time.Duration, scratchBytes int64,
	run func(ctx context.Context, steps Span) ([]float64, error),
) (Span, error) {
	seconds := 0.0
	for step := range steps {
		seconds += work(step).Seconds()
	}
	if err := b.Admit(seconds); err != nil {
		return Span{}, err
	}
	first, target := b.NextTile(), TileWork(seconds)
	for from := 0; from < steps; {
		span, tile := Span{from, from}, Tile{ScratchBytes: scratchBytes}
		for ; span.To < steps && tile.Work < target; span.To++ {
			tile.Work += work(span.To)
		}
		tile.Run = func(ctx context.Context, _ Outputs) ([]float64, error) { return run(ctx, span) }
		b.Add(tile)
		from = span.To
	}
	return Span{first, b.NextTile()}, nil
}
