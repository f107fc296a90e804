package groups

import (
	"context"
	"sync"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/sketch"
)

// Runner lends the cores and the memory for making an index.
type Runner interface {
	// Each runs tasks, perhaps side by side, that take about work in all.
	Each(tasks int, work time.Duration, run func(ctx context.Context, task int) error) error
	// TryReserve is told of memory before it is kept.
	TryReserve(bytes int64) error
}

const (
	// A task takes about taskBytes of content, where an item counts as itemBytes more than it has.
	taskBytes, itemBytes = 8 << 20, 256
	// byteWork is about the time to hash or sketch a byte, and anchorWork to index or look up an anchor.
	byteWork, anchorWork = time.Nanosecond, 20 * time.Nanosecond
)

// eachRun cuts items into runs of about equal length, and visits them.
func eachRun(r Runner, items int, length func(int) int, visit func(ctx context.Context, from, to int) error) error {
	starts, total := []int{0}, 0
	for item := range items {
		total += length(item) + itemBytes
		if total >= len(starts)*taskBytes || item == items-1 {
			starts = append(starts, item+1)
		}
	}
	return r.Each(len(starts)-1, time.Duration(total)*byteWork, func(ctx context.Context, task int) error {
		return visit(ctx, starts[task], starts[task+1])
	})
}

// SketchAll returns the sketches of count contents.
func SketchAll(r Runner, settings sketch.Settings, count int, content func(i int) []byte) ([]sketch.Sketch, error) {
	sketches := make([]sketch.Sketch, count)
	length := func(i int) int { return len(content(i)) }
	sketchers := sync.Pool{New: func() any { return sketch.NewSketcher(settings) }}
	return sketches, eachRun(r, count, length, func(ctx context.Context, from, to int) error {
		sketcher, bytes := sketchers.Get().(*sketch.Sketcher), int64(0)
		for i := from; i < to; i++ {
			sketches[i] = sketcher.Sketch(content(i))
			bytes += sketches[i].Footprint()
		}
		sketchers.Put(sketcher)
		if err := ctx.Err(); err != nil {
			return err
		}
		return r.TryReserve(bytes)
	})
}

// BuildIndex returns the index of sketches.
func BuildIndex(r Runner, sketches []sketch.Sketch) (index *sketch.Index, err error) {
	if err := r.TryReserve(sketch.IndexBytes(sketches)); err != nil {
		return nil, err
	}
	err = r.Each(1, indexWork(sketches), func(ctx context.Context, _ int) error {
		index, err = sketch.NewIndex(ctx, sketches)
		return err
	})
	return index, err
}

func indexWork(sketches []sketch.Sketch) time.Duration {
	return time.Duration(sketch.CountAnchors(sketches)) * anchorWork
}
