package jobs

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/store"
)

// upgradePatience is how long a job waits for a worker of its own release before another begins it again.
const upgradePatience = time.Minute

func (b bundle) stillNeeded(job *store.Job) error {
	if job.Ended() || job.Generation != b.Generation {
		return errNotNeeded
	}
	return nil
}

// run computes a bundle and commits it.
func (m *Manager) run(ctx context.Context, delivery *river.Job[bundle]) error {
	b := delivery.Args
	job, err := m.store.Job(ctx, b.Job)
	if err != nil {
		return err
	}
	if err := b.stillNeeded(&job); err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go m.stopWhenNotNeeded(ctx, b, stop)
	if job.State == api.JobStateQueued {
		go m.markRunning(ctx, b)
	}
	p, release, err := m.plans.get(ctx, &job)
	if b.Last {
		defer m.plans.closeIdle(job.ID)
	}
	defer release()
	if err == nil {
		err = m.runPlanned(ctx, delivery, &job, p)
	}
	if err != nil && errors.Is(context.Cause(ctx), errNotNeeded) {
		return errNotNeeded
	}
	return err
}

func (m *Manager) stopWhenNotNeeded(ctx context.Context, b bundle, stop context.CancelCauseFunc) {
	for ctx.Err() == nil {
		// A database that is away is no reason to stop: it may be back in time for the commit.
		if err := m.watch(ctx, b.Job, b.stillNeeded); errors.Is(err, errNotNeeded) || errors.Is(err, store.ErrUnknownJob) {
			stop(errNotNeeded)
			return
		}
		time.Sleep(lookInterval)
	}
}

// markRunning is for show, so the work does not wait for it, and the first commit makes up for a failure.
func (m *Manager) markRunning(ctx context.Context, b bundle) {
	_ = m.update(context.WithoutCancel(ctx), b, func(tx store.Tx, job *store.Job) error { return tx.SaveJob(job) })
}

// update runs a transaction on a bundle's locked, running job.
func (m *Manager) update(ctx context.Context, b bundle, change func(store.Tx, *store.Job) error) error {
	return m.store.Transact(ctx, func(tx store.Tx) error {
		job, err := tx.LockJob(b.Job)
		if err != nil {
			return err
		}
		if err := b.stillNeeded(&job); err != nil {
			return err
		}
		job.State = api.JobStateRunning
		return change(tx, &job)
	})
}

func (m *Manager) runPlanned(ctx context.Context, delivery *river.Job[bundle], job *store.Job, p *plan.Plan) error {
	b := delivery.Args
	if p.Version() != b.Version {
		return m.takeOver(ctx, b, p)
	}
	outputs := make(plan.Outputs, p.Tiles())
	if b.Last || p.ReadsEarlier(plan.Span{From: b.From, To: b.To}) {
		if err := m.readOutputs(ctx, job, outputs[:b.From], b.Last); err != nil {
			return err
		}
	}
	for _, stage := range p.Stages() {
		if span := (plan.Span{From: max(stage.From, b.From), To: min(stage.To, b.To)}); span.From < span.To {
			if err := p.Run(ctx, span, outputs); err != nil {
				return err
			}
		}
	}
	if b.Last {
		return m.finish(ctx, delivery, p, outputs)
	}
	encoded := appendRows(nil, outputs[b.From:b.To])
	ctx = context.WithoutCancel(ctx) // finished work is worth waiting behind an import for
	return m.update(ctx, b, func(tx store.Tx, job *store.Job) error {
		if added, err := tx.AddOutputs(job, b.From, encoded); err != nil || !added {
			return cmp.Or(err, errNotNeeded)
		}
		job.Done, job.Bundles = job.Done+b.To-b.From, job.Bundles-1
		if err := m.advance(ctx, tx, job, p); err != nil {
			return err
		}
		return complete(ctx, tx, delivery)
	})
}

// readOutputs fills in the outputs that are stored. With all, every one must be.
func (m *Manager) readOutputs(ctx context.Context, job *store.Job, outputs plan.Outputs, all bool) error {
	missing := len(outputs)
	err := m.store.Outputs(ctx, job, len(outputs), func(firstTile int, data []byte) error {
		rows, err := decodeRows(data)
		missing -= copy(outputs[firstTile:], rows)
		return err
	})
	if err == nil && missing > 0 && all {
		err = errDamaged // or else the job has just ended, which the next attempt will find
	}
	return err
}

func (m *Manager) finish(ctx context.Context, delivery *river.Job[bundle], p *plan.Plan, outputs plan.Outputs) error {
	result, err := p.Finish(ctx, outputs)
	if err != nil {
		return err
	}
	clear(outputs) // the encoded result takes their place in the plan's memory
	document, err := encodeResult(result)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	_, err = m.end(ctx, delivery.Args.Job, func(c *store.Change, job *store.Job) error {
		if err := delivery.Args.stillNeeded(job); err != nil {
			return err
		}
		job.State, job.Done = api.JobStateSucceeded, job.Total
		if err := c.HoldResult(job, document); err != nil {
			return err
		}
		return complete(ctx, c.Tx, delivery)
	})
	return err
}

func complete(ctx context.Context, tx store.Tx, delivery *river.Job[bundle]) error {
	// The driver's type only names the type of transaction, which is the same on both databases.
	_, err := river.JobCompleteTx[*riverdatabasesql.Driver](ctx, tx.SQL, delivery)
	return err
}

// takeOver begins a job again under this release, once its own has stopped working on it. Sizes from two versions of a
// codec must not meet in one result.
func (m *Manager) takeOver(ctx context.Context, b bundle, p *plan.Plan) error {
	err := m.update(ctx, b, func(tx store.Tx, job *store.Job) error {
		if m.store.Shared() && time.Since(time.UnixMilli(job.ChangedAt)) < upgradePatience+b.timeout() {
			return errOtherVersion
		}
		m.config.Logger.Warn("job begun again", "job", job.ID, "from", job.Version, "to", p.Version())
		if err := tx.DeleteOutputs(job); err != nil {
			return err
		}
		return m.begin(ctx, tx, job, p)
	})
	return cmp.Or(err, errNotNeeded)
}
