package jobs

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
)

// A process that dies cannot say which of its jobs killed it, or whether any did. So a job that was running at two
// crashes is put on trial: each of its interrupted bundles runs while no other does, after that fact has been written
// down. If the process dies then, the job fails. If it outlives them all, the job is cleared.

const (
	suspiciousCrashes = 2
	allSlots          = math.MaxInt32
	// These are in units of Config.RetryDelay. A process must have lived for provingDelays before it holds a trial, so
	// that one that keeps dying for another reason blames no job. A trial waits drainingDelays for others to finish.
	provingDelays, drainingDelays = 5, 5
)

var (
	errAwaitsTrial = fault.New(fault.Busy, "awaits_trial", "a job that was running at several crashes must run alone")
	errNoRoomAlone = errors.New("other bundles run too long for this one to run alone")
	errKilledAlone = fault.New(fault.Unprocessable, "worker_crashed",
		"the server died several times while it ran this job, the last time with no other job running; "+
			"it may need more memory than the server has, so send fewer or smaller inputs")
)

// admit lets a bundle run, beside others or alone. leave must be called once it has run.
func (m *Manager) admit(ctx context.Context, d delivery, job *store.Job) (leave func(), err error) {
	interruptions := d.Attempt - 1 - len(d.Errors)
	switch {
	case job.Trial == d.ID:
		return nil, errKilledAlone
	case job.Trial != 0:
		return nil, errAwaitsTrial
	case max(job.Crashes, interruptions) >= suspiciousCrashes:
		return m.beginTrial(ctx, d)
	case !m.slots.TryAcquire(1):
		return nil, errAwaitsTrial
	}
	return func() { m.slots.Release(1) }, nil
}

func (m *Manager) beginTrial(ctx context.Context, d delivery) (leave func(), err error) {
	if time.Since(m.startedAt) < provingDelays*m.config.RetryDelay || !m.trials.TryLock() {
		return nil, errAwaitsTrial
	}
	defer m.trials.Unlock()
	patience, cancel := context.WithTimeout(ctx, drainingDelays*m.config.RetryDelay)
	defer cancel()
	if m.slots.Acquire(patience, allSlots) != nil {
		return nil, errNoRoomAlone
	}
	leave = func() {
		m.endTrial(d)
		m.slots.Release(allSlots)
	}
	err = m.update(ctx, d.Args, func(tx store.Tx, job *store.Job) error {
		if job.Trial != 0 {
			return errAwaitsTrial
		}
		if d.Attempt == 1 { // those that were running at the crashes go first
			waits, err := tx.HasInterruptedBundles(job, d.ID)
			if err != nil {
				return err
			}
			if waits {
				return errAwaitsTrial
			}
		}
		job.Trial = d.ID
		return tx.SaveTrial(job)
	})
	if err != nil {
		leave()
		return nil, err
	}
	m.config.Logger.Warn("job runs alone, since it was running at several crashes", "job", d.Args.Job)
	return leave, nil
}

// passTrial records that a locked job's bundle has run to its end, if it was on trial.
func passTrial(tx store.Tx, job *store.Job, d delivery) error {
	if job.Trial != d.ID {
		return nil
	}
	job.Trial = 0
	stillSuspect, err := tx.HasInterruptedBundles(job, d.ID)
	if !stillSuspect {
		job.Crashes = 0
	}
	return err
}

// endTrial records that the process has outlived a trial, whatever became of the bundle. Since the lack of that record
// would fail the job, it waits for a database that is away.
func (m *Manager) endTrial(d delivery) {
	for {
		err := m.update(context.Background(), d.Args, func(tx store.Tx, job *store.Job) error {
			if job.Trial != d.ID {
				return errNotNeeded
			}
			job.Trial = 0
			return tx.SaveTrial(job)
		})
		if err == nil || isNotNeeded(err) || !pause(m.stopping, m.config.RetryDelay) {
			return
		}
	}
}
