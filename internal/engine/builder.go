package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// tilingVersion changes whenever a plan's cut or a tile's output does.
const tilingVersion = "1"

const (
	// Shorter tiles let requests take turns sooner, and cost more to hand out.
	shortestTile = 10 * time.Millisecond
	// A plan has about this many tiles at most: those of a very long one are longer.
	mostTiles = 50_000
)

// builder is a plan in the making.
type builder struct {
	*Plan
	ctx      context.Context
	inputs   map[Role][]object.Input
	prepared bool
	direct   bool
}

func (e *Engine) plan(ctx context.Context, ticket *pool.Ticket, task Task, direct bool) (*Plan, error) {
	s, err := readSettings(task.Kind, options.NewReader(task.Options))
	if err != nil {
		return nil, err
	}
	b := &builder{Plan: &Plan{engine: e, ticket: ticket, kind: task.Kind}, ctx: ctx, inputs: task.Inputs, prepared: s.prepared, direct: direct}
	if err := s.planner(b); err != nil {
		return nil, err
	}
	if len(b.tiles) == 0 { // a job shows its progress in tiles, even where all the work is in finishing
		b.add(tile{run: func(context.Context, Outputs) ([]float64, error) { return []float64{}, nil }})
	}
	b.endStage()
	hungriest := slices.MaxFunc(b.tiles, func(a, b tile) int { return cmp.Compare(a.scratchBytes, b.scratchBytes) })
	return b.Plan, cmp.Or(b.admit(0), ticket.Fits(hungriest.scratchBytes))
}

// add appends a tile to the present stage, and returns its number.
func (b *builder) add(t tile) int {
	b.tiles = append(b.tiles, t)
	b.work += t.work
	return len(b.tiles) - 1
}

// endStage lets the tiles that follow read the outputs of those so far.
func (b *builder) endStage() {
	from := 0
	if len(b.stages) > 0 {
		from = b.stages[len(b.stages)-1].To
	}
	if from < len(b.tiles) {
		b.stages = append(b.stages, Span{from, len(b.tiles)})
	}
}

func (b *builder) reserve(bytes int64) error { return b.ticket.Reserve(b.ctx, bytes) }

// use enters a codec in the plan's version and in the metrics.
func (b *builder) use(m *distance.Measure) {
	b.versions = append(b.versions, m.Name+" "+m.Family.Version)
	m.Observe = b.engine.metrics.observer(m.Entry)
}

// admit refuses a plan whose work so far, with more seconds that are about to be added, is past the limit.
func (b *builder) admit(moreSeconds float64) error {
	seconds, limits := b.work.Seconds()+moreSeconds, b.engine.Limits
	switch {
	case seconds > limits.JobWork.Seconds():
		return fault.New(fault.TooLarge, "too_much_work",
			"this would take about %.0f hours of one core, and even a job may take %s (--max-job-work); send fewer inputs or a faster codec",
			seconds/time.Hour.Seconds(), limits.JobWork)
	case b.direct && seconds > limits.DirectWork.Seconds():
		return fault.New(fault.TooLarge, "too_much_work",
			"this would take about %s of one core, and a direct call may take %s (--max-direct-work); send it with the header `Prefer: respond-async` to run it as a job",
			duration(seconds).Round(time.Second), limits.DirectWork)
	}
	return nil
}

// tileWork returns the work to put in each tile, of so many seconds in all.
func tileWork(seconds float64) time.Duration { return max(shortestTile, duration(seconds/mostTiles)) }

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// need refuses fewer than least inputs in a role.
func (b *builder) need(role Role, least int) error {
	switch count := len(b.inputs[role]); {
	case count >= least:
		return nil
	case role == RoleX || role == RoleY:
		return fault.New(fault.Invalid, "missing_input", `%[1]s is missing; send a part named %[1]s, a field %[1]s_ref, or "%[1]s": {"text": …} in JSON`, role)
	case count == 0:
		return fault.New(fault.Invalid, "missing_input", "%s has no inputs; send parts named files, items in JSON, or corpus=NAME", b.kind)
	default:
		return fault.New(fault.Unprocessable, "too_few_items", "%s needs at least %d items, and has %d; send more files, or one archive that holds them", b.kind, least, count)
	}
}
