package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
)

// Outputs holds each tile's numbers, by tile.
type Outputs [][]float64

// Span is the tiles from From up to, but not including, To.
type Span struct{ From, To int }

// Plan is a task cut into tiles. The cut depends on the task and the codecs alone, so that every machine makes the same
// one. Tiles come in stages: those of a stage are independent, and may read the outputs of earlier stages.
// A plan is safe for concurrent use, and holds its memory until its ticket is closed.
type Plan struct {
	engine *Engine
	ticket *pool.Ticket
	kind   string

	tiles    []tile
	stages   []Span
	work     time.Duration
	versions []string
	// finish makes the result, of which it also returns the warnings.
	finish func(ctx context.Context, outputs Outputs) (any, []api.Warning, error)
	done   atomic.Int64
}

type tile struct {
	work         time.Duration
	scratchBytes int64
	// readsEarlier says that run needs the outputs of earlier stages.
	readsEarlier bool
	run          func(ctx context.Context, earlier Outputs) ([]float64, error)
}

// Plan loads a job's inputs, and cuts its work into tiles.
func (e *Engine) Plan(ctx context.Context, ticket *pool.Ticket, task Task) (*Plan, error) {
	return e.plan(ctx, ticket, task, false)
}

// Tiles returns the number of tiles.
func (p *Plan) Tiles() int { return len(p.tiles) }

// Stages returns the stages, in order.
func (p *Plan) Stages() []Span { return p.stages }

// Work returns the estimated time of a tile on one core.
func (p *Plan) Work(tile int) time.Duration { return p.tiles[tile].work }

// TotalWork returns the estimated time of all the tiles, and of finishing, on one core.
func (p *Plan) TotalWork() time.Duration { return p.work }

// ReadsEarlier reports whether any tile of a span needs the outputs of earlier stages.
func (p *Plan) ReadsEarlier(span Span) bool {
	return slices.ContainsFunc(p.tiles[span.From:span.To], func(t tile) bool { return t.readsEarlier })
}

// Version names all that the outputs depend on beside the task. Outputs of different versions must not be mixed.
func (p *Plan) Version() string {
	// The cut follows the codecs' estimates of cost, which may change while their sizes do not.
	cut := fmt.Sprintf("tiles %s (%d in %d ns)", tilingVersion, len(p.tiles), p.work)
	return strings.Join(append([]string{cut, "prepare " + prepare.Version}, p.versions...), ", ")
}

// Run computes a span of one stage under the pool, into outputs, which has a place for every tile of the plan.
func (p *Plan) Run(ctx context.Context, span Span, outputs Outputs) error {
	batch := pool.Batch{Tasks: span.To - span.From, Work: p.work}
	for _, t := range p.tiles[span.From:span.To] {
		batch.ScratchBytes = max(batch.ScratchBytes, t.scratchBytes)
	}
	report, _ := ctx.Value(progressKey{}).(func(done, total int))
	return p.ticket.Each(ctx, batch, func(ctx context.Context, i int) (err error) {
		outputs[span.From+i], err = p.tiles[span.From+i].run(ctx, outputs)
		if report != nil && err == nil {
			report(int(p.done.Add(1)), len(p.tiles))
		}
		return err
	})
}

// Finish makes the result of all the tiles' outputs. It is a pointer to the computation's type in package api.
func (p *Plan) Finish(ctx context.Context, outputs Outputs) (result any, err error) {
	err = p.ticket.DoInTurns(ctx, p.work, func(ctx context.Context) (err error) {
		var warnings []api.Warning
		if result, warnings, err = p.finish(ctx, outputs); err == nil {
			p.engine.metrics.countResult(p.kind, warnings)
		}
		return err
	})
	return result, err
}

type progressKey struct{}

// WithProgress returns a context under which plans report each finished tile, from any goroutine.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}
