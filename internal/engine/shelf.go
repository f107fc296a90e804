package engine

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// shelf holds a plan's items as one codec analyzes them. Its tiles analyze each item once and put out C(x); a worker
// that did not run those tiles analyzes an item when it first needs it.
type shelf struct {
	measure *distance.Measure
	items   []item
	// ends[i] is the length of the first i items together.
	ends    []int
	longest int
	tiles   Span

	engine  *Engine
	key     cacheKey
	objects []codec.Object
	slots   []slot
	filled  atomic.Int64
}

type slot struct {
	mutex sync.Mutex
	ready atomic.Bool
}

// shelve adds the tiles that analyze items, and reserves the memory for what they keep.
func (b *builder) shelve(m *distance.Measure, items []item) (*shelf, error) {
	b.use(m)
	s := &shelf{
		measure: m, items: items, ends: make([]int, len(items)+1), tiles: Span{From: len(b.tiles)},
		engine: b.engine, key: cacheKey{prepared: b.prepared, work: m.Name + " " + m.Family.Version},
		objects: make([]codec.Object, len(items)), slots: make([]slot, len(items)),
	}
	var memory int64
	var next tile
	from := 0
	for i, it := range items {
		length := len(it.data())
		s.ends[i+1], s.longest = s.ends[i]+length, max(s.longest, length)
		cost := m.Codec.Cost(length, 0)
		memory += cost.ObjectBytes
		next.work, next.scratchBytes = next.work+cost.Time, max(next.scratchBytes, cost.ScratchBytes)
		// Half a pair is worth a tile, so that a pair is analyzed on two cores.
		if next.work >= shortestTile || len(items) == 2 || i == len(items)-1 {
			next.run = s.analyzing(from, i+1)
			b.add(next)
			next, from = tile{}, i+1
		}
	}
	s.tiles.To = len(b.tiles)
	if err := b.admit(0); err != nil {
		return nil, err
	}
	return s, b.reserve(memory)
}

func (s *shelf) analyzing(from, to int) func(context.Context, Outputs) ([]float64, error) {
	return func(ctx context.Context, _ Outputs) ([]float64, error) {
		objects, err := s.run(ctx, from, to)
		sizes := make([]float64, len(objects))
		for i := 0; i < len(objects) && err == nil; i++ {
			sizes[i] = objects[i].Size()
			err = s.measure.CheckOffset(len(objects[i].Data()), sizes[i])
		}
		return sizes, err
	}
}

// sizes returns each item's C(x).
func (s *shelf) sizes(outputs Outputs) []float64 {
	sizes := make([]float64, 0, len(s.items))
	for _, output := range outputs[s.tiles.From:s.tiles.To] {
		sizes = append(sizes, output...)
	}
	return sizes
}

func (s *shelf) subjects(sizes []float64) []distance.Subject {
	subjects := make([]distance.Subject, len(s.items))
	for i, it := range s.items {
		subjects[i] = it.subject(sizes[i])
	}
	return subjects
}

func (s *shelf) length(i int) int { return s.ends[i+1] - s.ends[i] }

// reachesSelf reports whether an item's distance from itself says anything about the codec beside its window.
func (s *shelf) reachesSelf(i int) bool { return s.measure.Reaches(s.length(i), s.length(i)) }

// pairWork estimates the time for item x and one of a run of items.
func (s *shelf) pairWork(x, from, to int) time.Duration {
	return max(s.measure.Cost(s.length(x), (s.ends[to]-s.ends[from])/(to-from)).Time, time.Nanosecond)
}

func (s *shelf) scratchBytes() int64 { return s.measure.Cost(s.longest, s.longest).ScratchBytes }

// one returns an analyzed item.
func (s *shelf) one(ctx context.Context, i int) (codec.Object, error) {
	objects, err := s.run(ctx, i, i+1)
	if err != nil {
		return nil, err
	}
	return objects[0], nil
}

// run returns a run of analyzed items.
func (s *shelf) run(ctx context.Context, from, to int) ([]codec.Object, error) {
	if int(s.filled.Load()) == len(s.items) {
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
func (s *shelf) fillLocked(ctx context.Context, i int) (err error) {
	slot, it := &s.slots[i], s.items[i]
	defer slot.mutex.Unlock()
	if slot.ready.Load() {
		return nil
	}
	key := s.key
	key.digest = it.input.Digest
	var analyzed codec.Object
	if it.input.Lasting() {
		analyzed, _ = s.engine.cache.Get(key).(codec.Object)
	}
	if analyzed == nil {
		if err := ctx.Err(); err != nil {
			return err
		}
		if analyzed, err = s.measure.Analyze(ctx, it.data()); err != nil {
			return err
		}
		if it.input.Lasting() {
			s.engine.cache.Put(key, analyzed, analyzed.Footprint()+int64(cap(it.data())))
		}
	}
	s.objects[i] = analyzed
	slot.ready.Store(true)
	s.filled.Add(1)
	return nil
}
