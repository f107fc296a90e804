package plan

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/engine/cache"
)

// AnalyzedSet holds a plan's items as one codec analyzes them. Its tiles analyze each item once and put out C(x); a
// worker that did not run those tiles analyzes an item when it first needs it.
type AnalyzedSet struct {
	Measure *distance.Measure
	Items   []Item
	// ends[i] is the length of the first i items together.
	ends    []int
	longest int
	tiles   Span

	// cache is nil where the work depends on an uploaded template.
	cache   *cache.Cache[CacheKey]
	key     CacheKey
	objects []codec.Object
	slots   []slot
	filled  atomic.Int64
}

type slot struct {
	mutex sync.Mutex
	ready atomic.Bool
}

// AddAnalysisTiles adds the tiles that analyze items, and reserves the memory for what they keep.
func (b *Builder) AddAnalysisTiles(m *distance.Measure, items []Item) (*AnalyzedSet, error) {
	b.Use(m)
	if err := b.ApplyTemplate(m); err != nil {
		return nil, err
	}
	s := &AnalyzedSet{
		Measure: m, Items: items, ends: make([]int, len(items)+1), tiles: Span{From: b.NextTile()},
		key:     CacheKey{Preparation: b.Preparation, Work: m.Name + " " + m.Family.Version + " " + m.Template.ID},
		objects: make([]codec.Object, len(items)), slots: make([]slot, len(items)),
	}
	if len(m.Template.Data) == 0 || m.Template.ID != "" {
		s.cache = b.host.Cache
	}
	var memory int64
	var next Tile
	from := 0
	for i, it := range items {
		length := len(it.Data())
		s.ends[i+1], s.longest = s.ends[i]+length, max(s.longest, length)
		cost := m.Codec.Cost(length, 0)
		memory += cost.ObjectBytes
		next.Work, next.ScratchBytes = next.Work+cost.Time, max(next.ScratchBytes, cost.ScratchBytes)
		// Tiles are short enough that the two inputs of a pair are analyzed on two cores.
		if next.Work >= ShortestTile || len(items) == 2 || i == len(items)-1 {
			next.Run = s.analyzing(from, i+1)
			b.Add(next)
			next, from = Tile{}, i+1
		}
	}
	s.tiles.To = b.NextTile()
	if err := b.Admit(0); err != nil {
		return nil, err
	}
	return s, b.Reserve(memory)
}

func (s *AnalyzedSet) analyzing(from, to int) func(context.Context, Outputs) ([]float64, error) {
	return func(ctx context.Context, _ Outputs) ([]float64, error) {
		objects, err := s.Objects(ctx, from, to)
		sizes := make([]float64, len(objects))
		for i := 0; i < len(objects) && err == nil; i++ {
			sizes[i] = objects[i].Size()
			err = s.Measure.CheckOffset(len(objects[i].Data()), sizes[i])
		}
		return sizes, err
	}
}

// Sizes returns each item's C(x).
func (s *AnalyzedSet) Sizes(outputs Outputs) []float64 {
	sizes := make([]float64, 0, len(s.Items))
	for _, output := range outputs[s.tiles.From:s.tiles.To] {
		sizes = append(sizes, output...)
	}
	return sizes
}

// Subjects returns what the warnings need to know of each item, given its C(x).
func (s *AnalyzedSet) Subjects(sizes []float64) []distance.Subject {
	subjects := make([]distance.Subject, len(s.Items))
	for i, it := range s.Items {
		subjects[i] = it.Subject(sizes[i])
	}
	return subjects
}

// Length returns the length of an item's content.
func (s *AnalyzedSet) Length(i int) int { return s.ends[i+1] - s.ends[i] }

// ReachesSelf reports whether an item's distance from itself says anything about the codec beside its window.
func (s *AnalyzedSet) ReachesSelf(i int) bool { return s.Measure.Reaches(s.Length(i), s.Length(i)) }

// PairWork estimates the time for item x and one of a run of items.
func (s *AnalyzedSet) PairWork(x, from, to int) time.Duration {
	return max(s.Measure.Cost(s.Length(x), (s.ends[to]-s.ends[from])/(to-from)).Time, time.Nanosecond)
}

// ScratchBytes returns the memory that measuring any one pair needs.
func (s *AnalyzedSet) ScratchBytes() int64 { return s.Measure.Cost(s.longest, s.longest).ScratchBytes }

// Object returns an analyzed item.
func (s *AnalyzedSet) Object(ctx context.Context, i int) (codec.Object, error) {
	objects, err := s.Objects(ctx, i, i+1)
	if err != nil {
		return nil, err
	}
	return objects[0], nil
}

// Objects returns a run of analyzed items.
func (s *AnalyzedSet) Objects(ctx context.Context, from, to int) ([]codec.Object, error) {
	if int(s.filled.Load()) == len(s.Items) {
		return s.objects[from:to], nil
	}
	// The first pass leaves to other tiles what they are already working on, and the second waits for it.
	for _, wait := range []bool{false, true} {
		for i := from; i < to; i++ {
			slot := &s.slots[i]
			if slot.ready.Load() {
				continue
			}
			if wait {
				slot.mutex.Lock()
			} else if !slot.mutex.TryLock() {
				continue
			}
			if err := s.fillLocked(ctx, i); err != nil {
				return nil, err
			}
		}
	}
	return s.objects[from:to], nil
}

// fillLocked analyzes an item whose slot is locked, and unlocks it.
func (s *AnalyzedSet) fillLocked(ctx context.Context, i int) (err error) {
	slot, it := &s.slots[i], s.Items[i]
	defer slot.mutex.Unlock()
	if slot.ready.Load() {
		return nil
	}
	key := s.key
	key.Digest, key.Preparation = it.Input.Digest, key.Preparation.ForFile(it.Input.Name)
	var analyzed codec.Object
	cached := s.cache != nil && it.Input.Lasting()
	if cached {
		analyzed, _ = s.cache.Get(key).(codec.Object)
	}
	if analyzed == nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		if analyzed, err = s.Measure.Analyze(ctx, it.Data()); err != nil {
			return err
		}
		if cached {
			s.cache.Put(key, analyzed, analyzed.Footprint()+int64(cap(it.Data())))
		}
	}
	s.objects[i] = analyzed
	slot.ready.Store(true)
	s.filled.Add(1)
	return nil
}
