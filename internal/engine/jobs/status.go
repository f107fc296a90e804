package jobs

import (
	"context"
	"errors"
	"math"
	"strconv"
	"sync"
	"time"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
)

// A watcher reads its job, which any process may change, at intervals between these.
const minWatchInterval, maxWatchInterval = 20 * time.Millisecond, 200 * time.Millisecond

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
			return page, fault.New(fault.Invalid, "bad_option",
				"option after must be the `next` of the page before, not %.60q", after)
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

// SentByReader reports whether a read token sent a job.
func (m *Manager) SentByReader(ctx context.Context, id string) (bool, error) {
	job, err := m.store.Job(ctx, id)
	return job.ByReader, err
}

// Cancel stops a job. One that has ended stays as it is.
func (m *Manager) Cancel(ctx context.Context, id string) (api.Job, error) {
	job, err := m.end(ctx, m.store.Free, id, func(_ *store.Change, job *store.Job) error {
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
	return m.store.DeleteJob(ctx, id)
}

// changer is the store's Change, or its Free where nothing is added.
type changer func(context.Context, func(*store.Change) error) error

// end calls conclude to give an unfinished job its last state, and then frees what the job no longer needs.
func (m *Manager) end(
	ctx context.Context, change changer, id string, conclude func(*store.Change, *store.Job) error,
) (store.Job, error) {
	var job store.Job
	err := change(ctx, func(c *store.Change) (err error) {
		if job, err = c.LockJob(id); err != nil {
			return err
		}
		if job.Ended() {
			return errNotNeeded
		}
		if err := conclude(c, &job); err != nil {
			return err
		}
		return c.EndJob(&job)
	})
	if err == nil {
		m.reportEnd(&job)
		m.ended.send()
	}
	return job, err
}

func (m *Manager) reportEnd(job *store.Job) {
	m.metrics.finished.WithLabelValues(string(job.State)).Inc()
	m.config.Logger.Info("job ended", "job", job.ID, "kind", job.Kind, "state", job.State)
}

// Watch shows a job several times a second, until it has ended, ctx has, or see fails.
func (m *Manager) Watch(ctx context.Context, id string, see func(api.Job) error) error {
	var changedAt int64
	var sawChange time.Time
	for {
		someEnded := m.ended.next()
		job, err := m.store.Job(ctx, id)
		if err != nil {
			return err
		}
		if err := see(describe(job)); err != nil || job.Ended() {
			return err
		}
		if job.ChangedAt != changedAt {
			changedAt, sawChange = job.ChangedAt, time.Now()
		}
		interval := maxWatchInterval
		if m.store.Shared() && job.Queued == job.Total { // another process may be about to end it
			interval = min(max(time.Since(sawChange)/4, minWatchInterval), maxWatchInterval)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-someEnded:
		case <-time.After(interval):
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
