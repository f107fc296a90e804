// Package jobs runs computations that outlive their request and their process.
//
// A job's tiles go to River in bundles, a window of them at a time. A bundle's outputs, the job's progress, the next
// bundles and the bundle's own completion are one transaction, so a bundle that is delivered twice counts once.
//
//	queued ──► running ──► succeeded
//	   └──────────┴──────► failed, cancelled
package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/store"
)

const (
	// River has no heartbeat: it rescues a bundle that has run past both this and its own timeout.
	rescueAfter = 20 * time.Second
	// Bundles that are running at a shutdown have this long to finish. The rest are put back.
	stopPatience = time.Second
	longestStop  = 20 * time.Second
)

// Config sets up a Manager.
type Config struct {
	Engine  *engine.Engine
	Store   *store.Store
	Logger  *slog.Logger
	Metrics prometheus.Registerer
	// Workers is the cores of the engine's pool. With 0, this process accepts jobs and leaves them to others.
	Workers int
	// KeepFor is how long an ended job is kept, and MostUnfinished how many others there may be.
	KeepFor        time.Duration
	MostUnfinished int
	// RetryDelay is the pause before a bundle is tried again. It is a second by default.
	RetryDelay time.Duration
}

// Manager accepts jobs, works on them and reports on them. It is safe for concurrent use.
type Manager struct {
	config  Config
	store   *store.Store
	queue   *river.Client[*sql.Tx]
	plans   plans
	metrics metrics
	// ended wakes this process's watchers, who would otherwise find out at their next look.
	ended signal
}

// Start returns a manager that works until Stop.
func Start(config Config) (*Manager, error) {
	config.RetryDelay = cmp.Or(config.RetryDelay, time.Second)
	m := &Manager{config: config, store: config.Store, metrics: newMetrics(config.Metrics)}
	m.plans.load, m.plans.byJob = m.loadPlan, map[string]*sharedPlan{}
	settings := &river.Config{Logger: slog.New(warningsOnly{config.Logger.Handler()})}
	if config.Workers > 0 {
		m.setUpWork(settings)
	}
	var err error
	if m.queue, err = river.NewClient(config.Store.Queue(), settings); err != nil || config.Workers == 0 {
		return m, err
	}
	return m, m.queue.Start(context.Background())
}

func (m *Manager) setUpWork(settings *river.Config) {
	// One bundle more than there are cores keeps them busy while another is committed.
	settings.Queues = map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: m.config.Workers + 1}, shortQueue: {MaxWorkers: m.config.Workers + 1}}
	settings.FetchCooldown, settings.FetchPollInterval = 2*time.Millisecond, 500*time.Millisecond
	settings.JobTimeout, settings.RescueStuckJobsAfter, settings.SoftStopTimeout = rescueAfter, rescueAfter, stopPatience
	settings.CompletedJobRetentionPeriod = time.Minute
	settings.Workers = river.NewWorkers()
	river.AddWorker(settings.Workers, &bundleWorker{Manager: m})
	river.AddWorker(settings.Workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[expiry]) error { return m.Expire(ctx) }))
	settings.PeriodicJobs = []*river.PeriodicJob{river.NewPeriodicJob(river.PeriodicInterval(time.Minute),
		func() (river.JobArgs, *river.InsertOpts) { return expiry{}, &river.InsertOpts{MaxAttempts: 1} }, nil)}
}

// Stop returns when this process works on no job. Unfinished jobs go on elsewhere, or after a restart.
func (m *Manager) Stop() error {
	if m.config.Workers == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), longestStop)
	defer cancel()
	return m.queue.Stop(ctx)
}

type expiry struct{}

func (expiry) Kind() string { return "expiry" }

// Expire deletes the jobs that have been kept long enough.
func (m *Manager) Expire(ctx context.Context) error {
	for {
		expired, err := m.store.ExpiredJobs(ctx)
		if err != nil || len(expired) == 0 {
			return err
		}
		err = m.store.Change(ctx, func(c *store.Change) (err error) {
			for i := 0; i < len(expired) && err == nil; i++ {
				err = c.DeleteJob(&expired[i])
			}
			return err
		})
		if err != nil {
			return err
		}
	}
}

// warningsOnly keeps River's routine reports out of the log.
type warningsOnly struct{ slog.Handler }

func (h warningsOnly) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}
