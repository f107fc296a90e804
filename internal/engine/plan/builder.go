package plan

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/engine/object"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
	"github.com/ncdserver/ncdserver/internal/options"
)

// tilingVersion changes whenever a plan's cut or a tile's output does.
const tilingVersion = "1"

const (
	// ShortestTile is the least work worth a tile. Shorter ones let requests take turns sooner, and cost more to hand
	// out.
	ShortestTile = 10 * time.Millisecond
	// A plan has about this many tiles at most: those of a very long one are longer.
	maxTiles = 50_000
	// A result has up to this many warnings for each codec, and each takes up to warningBytes beside its names.
	warningsPerCodec, warningBytes = 8, 1024
)

// Planner adds a computation's tiles to a plan, and says how the result is made of them.
type Planner func(b *Builder) (Finisher, error)

// Builder is a plan in the making.
type Builder struct {
	Options options.Set
	// Preparation is how Load makes content of inputs.
	Preparation prepare.Options
	// Direct is false for a job.
	Direct bool

	ctx  context.Context
	host *Host
	task Task
	plan *Plan
	// longestName is the most NameBytes of any item that was loaded.
	longestName int64
}

// Build loads a task's inputs, and cuts its work into tiles. The ticket holds the plan's memory.
func (h *Host) Build(ctx context.Context, ticket *pool.Ticket, task Task, planner Planner, direct bool) (*Plan, error) {
	p := &Plan{host: h, ticket: ticket, kind: task.Kind, stated: task.Options.Stated()}
	p.intake, p.warnings = task.Intake, task.Warnings
	preparation, err := readPreparation(task.Options)
	if err != nil {
		return nil, err
	}
	b := &Builder{
		Options: task.Options, Preparation: preparation, Direct: direct,
		ctx: ctx, host: h, task: task, plan: p,
	}
	if p.finisher, err = planner(b); err != nil {
		return nil, err
	}
	p.finisher.ResultBytes += b.commonBytes() + task.intakeBytes()
	if len(p.tiles) == 0 { // a job shows its progress in tiles, even where all the work is in finishing
		b.Add(Tile{Run: func(context.Context, Outputs) ([]float64, error) { return []float64{}, nil }})
	}
	b.EndStage()
	if err := b.Admit(0); err != nil {
		return nil, err
	}
	var scratchBytes int64
	for _, t := range p.tiles {
		scratchBytes = max(scratchBytes, t.ScratchBytes)
	}
	if !direct {
		if err := p.checkStorable(); err != nil {
			return nil, err
		}
	}
	if err := ticket.Fits(scratchBytes); err != nil {
		return nil, err
	}
	return p, nil
}

// checkStorable refuses a job that could be computed, but whose result could not be encoded or read back.
func (p *Plan) checkStorable() error {
	if p.finisher.Tiles > 0 { // an outline's numbers stay where its tiles put them
		return nil
	}
	if err := p.ticket.Fits(p.ResultBytes()); err != nil {
		return err
	}
	const readingFactor = 2.5 // for the stored bytes, and what they decode to
	return p.ticket.FitsAlone(int64(readingFactor * float64(p.ResultBytes())))
}

// commonBytes bounds the size of what every result has.
func (b *Builder) commonBytes() int64 {
	warnings := int64(warningsPerCodec * (len(b.plan.versions) + 1))
	bytes := warnings * (warningBytes + (answer.MaxNamedItems+2)*b.longestName)
	for name, value := range b.plan.stated {
		bytes += TextBytes(name) + TextBytes(value)
	}
	return bytes
}

// Inputs returns a role's inputs, which must not be changed.
func (b *Builder) Inputs(r role.Role) []object.Input { return b.task.Inputs[r] }

// Need refuses fewer than least inputs in a role.
func (b *Builder) Need(r role.Role, least int) error {
	switch count := len(b.Inputs(r)); {
	case count >= least:
		return nil
	case r.Single:
		return fault.New(fault.Invalid, "missing_input",
			`%[1]s is missing; send a part named %[1]s, a field %[1]s_ref, or "%[1]s": {"text": …} in JSON`, r)
	case count == 0:
		return fault.New(fault.Invalid, "missing_input",
			"%s has no inputs; send parts named %s, %s in JSON, or corpus=NAME", b.task.Kind, r.Part, r.Key)
	default:
		return fault.New(fault.Unprocessable, "too_few_items",
			"%s needs at least %d items, and has %d; send more files, or one archive that holds them",
			b.task.Kind, least, count)
	}
}

// Unused keeps options that have no bearing on this result out of those that it states.
func (b *Builder) Unused(unused ...options.Option) {
	for _, option := range unused {
		delete(b.plan.stated, option.Spec().Name)
	}
}

// Add appends a tile to the present stage, and returns its number.
func (b *Builder) Add(t Tile) int {
	b.plan.tiles = append(b.plan.tiles, t)
	b.plan.work += t.Work
	return len(b.plan.tiles) - 1
}

// NextTile returns the number that the next tile will have.
func (b *Builder) NextTile() int { return len(b.plan.tiles) }

// EndStage lets the tiles that follow read the outputs of those so far.
func (b *Builder) EndStage() {
	p, from := b.plan, 0
	if len(p.stages) > 0 {
		from = p.stages[len(p.stages)-1].To
	}
	if from < len(p.tiles) {
		p.stages = append(p.stages, Span{from, len(p.tiles)})
	}
}

// AddFinishingWork counts time that the Finisher takes beyond reading the outputs.
func (b *Builder) AddFinishingWork(work time.Duration) { b.plan.work += work }

// Reserve takes memory for as long as the plan lives, and waits if others must first free some. It is for planners.
func (b *Builder) Reserve(bytes int64) error { return b.plan.ticket.Reserve(b.ctx, bytes) }

// TryReserve is Reserve for tiles and finishers, which must not wait. Negative bytes are given back.
func (b *Builder) TryReserve(bytes int64) error { return b.plan.ticket.TryReserve(bytes) }

// Fits reports whether the plan could have so many more bytes, once other requests have freed theirs.
func (b *Builder) Fits(bytes int64) bool { return b.plan.ticket.Fits(bytes) == nil }

// Do runs work that planning needs, such as parsing, under the pool.
func (b *Builder) Do(work time.Duration, run func(ctx context.Context) error) error {
	return b.plan.ticket.Do(b.ctx, work, func() error { return run(b.ctx) })
}

// Use enters a codec in the plan's version and in the metrics.
func (b *Builder) Use(m *distance.Measure) {
	b.DependsOn(m.Name + " " + m.Family.Version)
	if b.host.Observer != nil {
		m.Observe = b.host.Observer.Codec(m.Entry)
	}
}

// DependsOn enters the version of something that shapes the tiles' outputs in the plan's version.
func (b *Builder) DependsOn(version string) { b.plan.versions = append(b.plan.versions, version) }

// Admit refuses a plan whose work so far, with more seconds that are about to be added, is past the limit. A tile that
// finds more work than was planned may call it too.
func (b *Builder) Admit(moreSeconds float64) error {
	seconds, limits := b.plan.work.Seconds()+moreSeconds, b.host.Limits
	switch {
	case seconds > limits.JobWork.Seconds():
		return fault.JobWork.Fault(fault.TooLarge, "too_much_work",
			"this would take about %.0f hours of one core, and even a job may take %s; "+
				"send fewer inputs or a faster codec", seconds/time.Hour.Seconds(), limits.JobWork)
	case b.Direct && seconds > limits.DirectWork.Seconds():
		return fault.DirectWork.Fault(fault.TooLarge, "too_much_work",
			"this would take about %s of one core, and a direct call may take %s; run it as a job",
			Duration(seconds).Round(time.Second), limits.DirectWork)
	}
	return nil
}

// TileWork returns the work to put in each tile, of so many seconds in all.
func TileWork(seconds float64) time.Duration { return max(ShortestTile, Duration(seconds/maxTiles)) }

// Duration converts seconds. Sums of work are kept in seconds, since one that is to be refused may overflow a Duration.
func Duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }
