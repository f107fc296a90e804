package jobs

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
)

// lookInterval is how often a watcher reads its job, which any process may change.
const lookInterval = 200 * time.Millisecond

func describe(job store.Job) api.Job {
	described := api.Job{
		ID: job.ID, Kind: job.Kind, State: job.State, Progress: api.Progress{Done: job.Done, Total: job.Total}, CreatedAt: time.UnixMilli(job.CreatedAt).UTC(),
	}
	if job.Ended() {
		described.FinishedAt, described.ExpiresAt = new(time.UnixMilli(job.ChangedAt).UTC()), new(time.UnixMilli(job.ExpiresAt()).UTC())
	}
	if job.State == api.JobStateFailed {
		described.Error = &api.JobError{Code: job.ErrorCode, Detail: job.ErrorDetail}
	}
	return described
}

// Get returns a job as it is now.
func (m *Manager) Get(ctx context.Context, id string) (api.Job, error) {
	job, err := m.store.Job(ctx, id)
	return describe(job), err
}

// List returns a page of jobs, newest first. An empty state is any, and after is the Next of the page before.
func (m *Manager) List(ctx context.Context, state api.JobState, after string, limit int) (api.JobPage, error) {
	page, before := api.JobPage{Jobs: []api.Job{}}, int64(math.MaxInt64)
	if after != "" {
		var err error
		if before, err = strconv.ParseInt(after, 10, 64); err != nil {
			return page, fault.New(fault.Invalid, "bad_option", "option after must be the `next` of the page before, not %.60q", after)
		}
	}
	jobs, err := m.store.Jobs(ctx, state, before, limit+1)
	if len(jobs) > limit {
		jobs, page.Next = jobs[:limit], strconv.FormatInt(jobs[limit-1].Number, 10)
	}
	for _, job := range jobs {
		page.Jobs = append(page.Jobs, describe(job))
	}
	return page, err
}

// Result is what a job has computed.
type Result struct {
	Kind, Format string
	Value        answer.Result
}

// Result reads a job's result into the ticket's memory.
func (m *Manager) Result(ctx context.Context, ticket *pool.Ticket, id string) (Result, error) {
	// Decoded, and beside its bytes, a result takes about this many times their size.
	const growth = 2
	job, err := m.store.Job(ctx, id)
	switch {
	case err != nil:
		return Result{}, err
	case job.State == api.JobStateFailed:
		return Result{}, fault.New(fault.Conflict, "job_failed", "the job failed: %s", job.ErrorDetail)
	case job.State == api.JobStateCancelled:
		return Result{}, fault.New(fault.Conflict, "job_cancelled", "the job was cancelled, so it has no result; send it again")
	case !job.Ended():
		return Result{}, fault.New(fault.Conflict, "job_unfinished", "the job is %s, with %d of %d tiles done; ask again when it has succeeded", job.State, job.Done, job.Total)
	}
	document, err := m.store.Document(ctx, &job, func(bytes int64) error { return ticket.Reserve(ctx, growth*bytes) })
	if err != nil {
		return Result{}, err
	}
	defer ticket.Release(int64(len(document)))
	value, err := decodeResult(job.Kind, document)
	return Result{job.Kind, job.Format, value}, err
}

// Cancel stops a job. One that has ended stays as it is.
func (m *Manager) Cancel(ctx context.Context, id string) (api.Job, error) {
	job, err := m.end(ctx, id, func(_ *store.Change, job *store.Job) error {
		job.State = api.JobStateCancelled
		return nil
	})
	if errors.Is(err, errNotNeeded) {
		return m.Get(ctx, id)
	}
	return describe(job), err
}

// Delete stops a job and forgets it.
func (m *Manager) Delete(ctx context.Context, id string) error {
	defer m.ended.send()
	return m.store.Change(ctx, func(c *store.Change) error {
		job, err := c.LockJob(id)
		if err != nil {
			return err
		}
		return c.DeleteJob(&job)
	})
}

// end frees an unfinished job's inputs and outputs, and has conclude give it its last state.
func (m *Manager) end(ctx context.Context, id string, conclude func(*store.Change, *store.Job) error) (job store.Job, err error) {
	err = m.store.Change(ctx, func(c *store.Change) (err error) {
		if job, err = c.LockJob(id); err != nil || job.Ended() {
			return cmp.Or(err, errNotNeeded)
		}
		if err := c.Release(&job); err != nil {
			return err
		}
		if err := conclude(c, &job); err != nil {
			return err
		}
		return c.SaveJob(&job)
	})
	if err == nil {
		m.metrics.finished.WithLabelValues(string(job.State)).Inc()
		m.config.Logger.Info("job ended", "job", id, "kind", job.Kind, "state", job.State)
		m.ended.send()
	}
	return job, err
}

// Watch shows a job several times a second, until it has ended, ctx has, or see fails.
func (m *Manager) Watch(ctx context.Context, id string, see func(api.Job) error) error {
	return m.watch(ctx, id, func(job *store.Job) error { return see(describe(*job)) })
}

func (m *Manager) watch(ctx context.Context, id string, see func(*store.Job) error) error {
	for looks := time.Tick(lookInterval); ; {
		someEnded := m.ended.next()
		job, err := m.store.Job(ctx, id)
		if err != nil {
			return err
		}
		if err := see(&job); err != nil || job.Ended() {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-someEnded:
		case <-looks:
		}
	}
}

// signal wakes all who wait for it.
type signal struct {
	mutex   sync.Mutex
	channel chan struct{}
}

func (s *signal) next() <-chan struct{} {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.channel == nil {
		s.channel = make(chan struct{})
	}
	return s.channel
}

func (s *signal) send() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.channel != nil {
		close(s.channel)
		s.channel = nil
	}
}
