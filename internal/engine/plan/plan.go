// Package plan cuts a computation into tiles: small pieces of work that each put out some numbers.
//
// A computation's Planner loads its inputs, adds tiles in stages and reserves their memory, all through a Builder. The
// result is made of the tiles' numbers alone, which is why a job equals a direct call to the bit.
package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Task is a request whose inputs are fixed by their content, whatever later happens to the corpora that held them.
type Task struct {
	// Kind is the computation's name, such as "matrix".
	Kind    string
	Options options.Set
	// Inputs must not be changed: a corpus's are shared.
	Inputs map[role.Role][]object.Input
	// Revisions identify the stored corpora that some roles came from. Jobs do not keep them.
	Revisions map[role.Role]string
	// Intake and Warnings say what became of the files that were sent. The result repeats them.
	Intake   answer.Intake
	Warnings []answer.Warning
}

// Outputs holds each tile's numbers, by tile.
type Outputs [][]float64

// Span is the indexes from From up to, but not including, To.
type Span struct{ From, To int }

// Len returns the number of indexes.
func (s Span) Len() int { return s.To - s.From }

// Piece returns one of several even pieces of the span.
func (s Span) Piece(piece, pieces int) Span {
	return Span{s.From + s.Len()*piece/pieces, s.From + s.Len()*(piece+1)/pieces}
}

// Tile is one piece of work.
type Tile struct {
	// Work is the estimated time on one core, and ScratchBytes the memory that Run needs while it runs.
	Work         time.Duration
	ScratchBytes int64
	// ReadsEarlier says that Run needs the outputs of earlier stages. Without it, a job passes none.
	ReadsEarlier bool
	Run          func(ctx context.Context, earlier Outputs) ([]float64, error)
}

// Finisher is the last step of a plan.
type Finisher struct {
	// ResultBytes bounds the size of the result as a job stores it: as JSON, but with 8 bytes for each number of an
	// answer.Numeric. NameBytes helps to find it. What every result has, its options and warnings, is added.
	ResultBytes int64
	// Tiles is set where Make reads only the outputs of so many first tiles, and makes an answer.Outline of them.
	Tiles int
	// Make makes the result of all the tiles' outputs. It need not set Reliable or Options.
	Make func(ctx context.Context, outputs Outputs) (answer.Result, error)
}

// Plan is a task cut into tiles. The cut depends on the task and the codecs alone, so that every machine makes the same
// one. Tiles come in stages: those of a stage are independent, and may read the outputs of earlier stages.
// A plan is safe for concurrent use, and holds its memory until its ticket is closed.
type Plan struct {
	host     *Host
	ticket   *pool.Ticket
	kind     string
	stated   options.Values
	intake   answer.Intake
	warnings []answer.Warning

	tiles    []Tile
	stages   []Span
	work     time.Duration
	versions []string
	finisher Finisher
	done     atomic.Int64

	storedMutex sync.Mutex
	stored      Outputs
}

// Tiles returns the number of tiles.
func (p *Plan) Tiles() int { return len(p.tiles) }

// Stages returns the stages, in order.
func (p *Plan) Stages() []Span { return p.stages }

// StageOf returns the stage that a tile is in.
func (p *Plan) StageOf(tile int) Span {
	return p.stages[slices.IndexFunc(p.stages, func(stage Span) bool { return tile < stage.To })]
}

// Ticket returns the ticket that holds the plan's memory.
func (p *Plan) Ticket() *pool.Ticket { return p.ticket }

// Work returns the estimated time of a tile on one core.
func (p *Plan) Work(tile int) time.Duration { return p.tiles[tile].Work }

// TotalWork returns the estimated time of all the tiles, and of finishing, on one core.
func (p *Plan) TotalWork() time.Duration { return p.work }

// ResultBytes bounds the size of the result as a job stores it.
func (p *Plan) ResultBytes() int64 { return p.finisher.ResultBytes }

// FinishingTiles returns how many of the first tiles Finish needs the outputs of.
func (p *Plan) FinishingTiles() int {
	if p.finisher.Tiles > 0 {
		return p.finisher.Tiles
	}
	return len(p.tiles)
}

// ReadsEarlier reports whether any tile of a span needs the outputs of earlier stages.
func (p *Plan) ReadsEarlier(span Span) bool {
	return slices.ContainsFunc(p.tiles[span.From:span.To], func(t Tile) bool { return t.ReadsEarlier })
}

// Version names all that the outputs depend on beside the task. Outputs of different versions must not be mixed.
func (p *Plan) Version() string {
	// The cut follows the codecs' estimates of cost, which may change while their sizes do not.
	cut := fmt.Sprintf("tiles %s (%d in %d ns)", tilingVersion, len(p.tiles), p.work)
	return strings.Join(append([]string{cut, "prepare " + prepare.Version}, p.versions...), ", ")
}

// Compute runs all the tiles, and makes the result.
func (p *Plan) Compute(ctx context.Context) (answer.Result, error) {
	outputs := make(Outputs, len(p.tiles))
	for _, stage := range p.stages {
		if err := p.Run(ctx, stage, outputs); err != nil {
			return nil, err
		}
	}
	return p.Finish(ctx, outputs)
}

// StoredOutputs returns a place for every tile's output, with those of the first tiles filled in by read. The plan has
// memory for one copy of them, so a job's bundles share it, and read is called only for more than was read before.
func (p *Plan) StoredOutputs(tiles int, read func(Outputs) error) (Outputs, error) {
	outputs := make(Outputs, len(p.tiles))
	if tiles == 0 {
		return outputs, nil
	}
	p.storedMutex.Lock()
	defer p.storedMutex.Unlock()
	if tiles > len(p.stored) {
		p.stored = nil
		stored := make(Outputs, tiles)
		if err := read(stored); err != nil {
			return nil, err
		}
		p.stored = stored
	}
	copy(outputs, p.stored[:tiles])
	return outputs, nil
}

// Run computes a span of one stage under the pool, into outputs, which has a place for every tile of the plan.
func (p *Plan) Run(ctx context.Context, span Span, outputs Outputs) error {
	batch := pool.Batch{Tasks: span.Len(), Work: p.work}
	for _, t := range p.tiles[span.From:span.To] {
		batch.ScratchBytes = max(batch.ScratchBytes, t.ScratchBytes)
	}
	report, _ := ctx.Value(progressKey{}).(func(done, total int))
	return p.ticket.Each(ctx, batch, func(ctx context.Context, i int) (err error) {
		outputs[span.From+i], err = p.tiles[span.From+i].Run(ctx, outputs)
		if report != nil && err == nil {
			report(int(p.done.Add(1)), len(p.tiles))
		}
		return err
	})
}

// Finish makes the result of all the tiles' outputs.
func (p *Plan) Finish(ctx context.Context, outputs Outputs) (answer.Result, error) {
	var result answer.Result
	err := p.ticket.Do(ctx, p.work, func() (err error) {
		result, err = p.finisher.Make(ctx, outputs)
		return err
	})
	if err != nil {
		return nil, err
	}
	common := result.Shared()
	common.Intake, common.Warnings = p.intake, slices.Concat(common.Warnings, p.warnings)
	if common.Warnings == nil {
		common.Warnings = []answer.Warning{}
	}
	common.Options, common.Reliable = p.stated, answer.Reliable(common.Warnings)
	if p.host.Observer != nil {
		p.host.Observer.Result(p.kind, common)
	}
	return result, nil
}

type progressKey struct{}

// WithProgress returns a context under which plans report each finished tile, from any goroutine.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}
