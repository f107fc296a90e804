package jobs

import (
	"context"
	"errors"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
)

const (
	// upgradePatience is how long a job waits for a worker of its own release before another begins it again.
	upgradePatience = time.Minute
	// cancelInterval is how often a running bundle checks whether another process has ended its job.
	cancelInterval = time.Second
)

// run computes a bundle and commits it.
func (m *Manager) run(ctx context.Context, d delivery) error {
	b := d.Args
	job, err := m.store.Job(ctx, b.Job)
	if err != nil {
		return err
	}
	if err := b.stillNeeded(&job); err != nil {
		return err
	}
	leave, err := m.admit(ctx, d, &job)
	if err != nil {
		return err
	}
	defer leave()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go m.stopWhenNotNeeded(ctx, b, stop)
	shared, err := m.plans.get(ctx, &job)
	keepPlan := !b.Last
	defer func() { m.plans.release(shared, keepPlan) }()
	if err == nil {
		err = m.runPlanned(ctx, d, &job, shared)
	}
	// A plan from the request also holds the upload, so a worker's own plan may fit where this one did not.
	if shared.headStart != nil && fault.KindOf(err) == fault.TooLarge {
		keepPlan, err = false, errPlanAgain
	}
	if err != nil && errors.Is(context.Cause(ctx), errNotNeeded) {
		return errNotNeeded
	}
	return err
}

func (m *Manager) stopWhenNotNeeded(ctx context.Context, b bundle, stop context.CancelCauseFunc) {
	for looks := time.Tick(cancelInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-m.ended.next():
		case <-looks:
		}
		// A query that is cancelled costs its connection, so this one outlives the bundle.
		job, err := m.store.Job(context.WithoutCancel(ctx), b.Job)
		if err == nil {
			err = b.stillNeeded(&job)
		}
		// A database that is away is no reason to stop: it may be back in time for the commit.
		if isNotNeeded(err) {
			stop(errNotNeeded)
			return
		}
	}
}

// markRunning only informs users, so the work does not wait for it, and the first commit makes up for a failure.
func (m *Manager) markRunning(ctx context.Context, b bundle) {
	_ = m.update(context.WithoutCancel(ctx), b, func(tx store.Tx, job *store.Job) error { return tx.SaveJob(job) })
}

// update runs a transaction on a bundle's locked, running job.
func (m *Manager) update(ctx context.Context, b bundle, change func(store.Tx, *store.Job) error) error {
	return m.store.Transact(ctx, func(tx store.Tx) error {
		job, err := lockRunning(tx, b)
		if err != nil {
			return err
		}
		return change(tx, job)
	})
}

func lockRunning(tx store.Tx, b bundle) (*store.Job, error) {
	job, err := tx.LockJob(b.Job)
	if err != nil {
		return nil, err
	}
	if err := b.stillNeeded(&job); err != nil {
		return nil, err
	}
	job.State = api.JobStateRunning
	return &job, nil
}

func (m *Manager) runPlanned(ctx context.Context, d delivery, job *store.Job, shared *sharedPlan) error {
	b, p, span := d.Args, shared.plan, plan.Span{From: d.Args.From, To: d.Args.To}
	if p.Version() != b.Version {
		return m.takeOver(ctx, b, p)
	}
	if job.State == api.JobStateQueued {
		go m.markRunning(ctx, b)
	}
	needed := 0
	if b.Last {
		needed = min(b.From, p.FinishingTiles())
	} else if p.ReadsEarlier(span) {
		needed = p.StageOf(b.From).From
	}
	read := func(outputs plan.Outputs) error { return m.readOutputs(ctx, job, outputs) }
	outputs, err := p.StoredOutputs(needed, read)
	if err != nil {
		return err
	}
	early, took := shared.headStart.await(ctx, b)
	copy(outputs, early)
	if early == nil {
		start := time.Now()
		if err := runSpan(ctx, p, span, outputs); err != nil {
			return err
		}
		took = time.Since(start)
	}
	if b.Last {
		return m.finish(ctx, d, p, outputs)
	}
	// Finished work is worth waiting for, even behind an import.
	return m.commit(context.WithoutCancel(ctx), d, job, p, outputs[b.From:b.To], took)
}

// runSpan runs some tiles, stage by stage.
func runSpan(ctx context.Context, p *plan.Plan, span plan.Span, outputs plan.Outputs) error {
	for _, stage := range p.Stages() {
		part := plan.Span{From: max(stage.From, span.From), To: min(stage.To, span.To)}
		if part.From >= part.To {
			continue
		}
		if err := p.Run(ctx, part, outputs); err != nil {
			return err
		}
	}
	return nil
}

// commit stores a bundle's outputs. All of a job's workers take turns on its row, so that is locked last.
func (m *Manager) commit(
	ctx context.Context, d delivery, seen *store.Job, p *plan.Plan, outputs plan.Outputs, took time.Duration,
) error {
	return m.store.Transact(ctx, func(tx store.Tx) error {
		window, err := m.window(tx)
		if err != nil {
			return err
		}
		if err := writeOutputs(tx, seen, d.Args.From, outputs); err != nil {
			return err
		}
		if err := complete(ctx, tx, d); err != nil {
			return err
		}
		job, err := lockRunning(tx, d.Args)
		if err != nil {
			return err
		}
		job.Done, job.Bundles = job.Done+len(outputs), job.Bundles-1
		if err := passTrial(tx, job, d); err != nil {
			return err
		}
		_, err = m.advance(ctx, tx, job, p, pace{window: window, overestimate: overestimate(d.Args, took)})
		return err
	})
}

// readOutputs fills in the first outputs, which must all be stored.
func (m *Manager) readOutputs(ctx context.Context, job *store.Job, outputs plan.Outputs) error {
	missing := len(outputs)
	err := m.store.Outputs(ctx, job, len(outputs), func(firstTile int, data []byte) error {
		rows, err := decodeRows(data)
		missing -= copy(outputs[firstTile:], rows)
		return err
	})
	if err == nil && missing > 0 {
		return errDamaged // or else the job has just ended, which the next attempt will find
	}
	return err
}

func (m *Manager) finish(ctx context.Context, d delivery, p *plan.Plan, outputs plan.Outputs) error {
	result, err := makeResult(ctx, p, outputs, d.Args.From)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	_, err = m.end(ctx, m.store.Change, d.Args.Job, func(c *store.Change, job *store.Job) error {
		if err := d.Args.stillNeeded(job); err != nil {
			return err
		}
		if err := result.store(c, job); err != nil {
			return err
		}
		return complete(ctx, c.Tx, d)
	})
	return err
}

func complete(ctx context.Context, tx store.Tx, d delivery) error {
	// The driver's type only names the type of transaction, which is the same on both databases.
	_, err := river.JobCompleteTx[*riverdatabasesql.Driver](ctx, tx.SQL, d)
	return err
}

// takeOver begins a job again under this release, once its own has stopped working on it. Sizes from two versions of a
// codec must not meet in one result.
func (m *Manager) takeOver(ctx context.Context, b bundle, p *plan.Plan) error {
	err := m.update(ctx, b, func(tx store.Tx, job *store.Job) error {
		if m.store.Shared() && time.Since(time.UnixMilli(job.ChangedAt)) < upgradePatience+2*b.Work {
			return errOtherVersion
		}
		m.config.Logger.Warn("job begun again", "job", job.ID, "from", job.Version, "to", p.Version())
		if err := tx.DeleteOutputs(job); err != nil {
			return err
		}
		_, err := m.begin(ctx, tx, job, p)
		return err
	})
	if err != nil {
		return err
	}
	return errNotNeeded
}
