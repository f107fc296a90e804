// Package jobs runs computations that outlive their request and their process.
//
// A job's tiles go to River in bundles, a window of them at a time. A bundle's outputs, the job's progress, the next
// bundles and the bundle's own completion are one transaction, so a bundle that is delivered twice counts once.
//
//	queued ──► running ──► succeeded
//	   └──────────┴──────► failed, cancelled
package jobs

import (
	"context"
	"database/sql"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/riverqueue/river"
	"golang.org/x/sync/semaphore"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
	"github.com/ncdserver/ncdserver/internal/store/catalog"
)

const (
	// Bundles that are running at a shutdown have this long to finish. The rest are put back.
	stopPatience = time.Second
	longestStop  = 20 * time.Second
	// riverPollInterval is long, since watchQueues does the same for less.
	riverPollInterval = 10 * time.Second
)

// Config sets up a Manager.
type Config struct {
	Engine *engine.Engine
	Store  *store.Store
	// Catalog is the engine's. Only a process that accepts jobs on mounted corpora needs it.
	Catalog *catalog.Catalog
	Logger  *slog.Logger
	Metrics prometheus.Registerer
	// Workers is the cores of the engine's pool. With 0, this process accepts jobs and leaves them to others.
	Workers int
	// KeepFor is how long an ended job is kept, and MaxUnfinished how many others there may be.
	KeepFor       time.Duration
	MaxUnfinished int
	// RetryDelay is the pause before a bundle is tried again. It is a second by default.
	RetryDelay time.Duration
	// Detail words the fault that a job fails with, as the server would in answer to a direct call. By default it is
	// the fault's own detail.
	Detail func(*fault.Error) string
}

// Manager accepts jobs, works on them and reports on them. It is safe for concurrent use.
type Manager struct {
	config  Config
	store   *store.Store
	queue   *river.Client[*sql.Tx]
	plans   plans
	metrics metrics
	// ended wakes this process's watchers, who would otherwise find out at their next poll.
	ended signal
	// Each running bundle holds one of the slots, and a bundle on trial all of them.
	slots     *semaphore.Weighted
	startedAt time.Time
	// atOncePatience is how many times the time that it saves runAtOnce may take.
	atOncePatience int
	// trials is held while a bundle waits for all the slots.
	trials sync.Mutex

	// stopping ends when Stop is called, and running once the last bundle has stopped.
	stopping, running context.Context
	stop, stopRunning context.CancelFunc
	starting, upkeep  sync.WaitGroup
}

// Start returns a manager that works until Stop. It begins to work once the database takes writes.
func Start(config Config) (*Manager, error) {
	if config.RetryDelay == 0 {
		config.RetryDelay = time.Second
	}
	if config.Detail == nil {
		config.Detail = (*fault.Error).Error
	}
	m := &Manager{
		config: config, store: config.Store, metrics: newMetrics(config.Metrics),
		slots: semaphore.NewWeighted(allSlots), startedAt: time.Now(), atOncePatience: 4,
	}
	m.plans.load, m.plans.byJob = m.loadPlan, map[string]*sharedPlan{}
	var err error
	if m.queue, err = river.NewClient(config.Store.Queue(), m.queueSettings()); err != nil {
		return nil, err
	}
	m.stopping, m.stop = context.WithCancel(context.Background())
	m.running, m.stopRunning = context.WithCancel(context.Background())
	m.upkeep.Go(func() { m.expireJobs(m.running) })
	if config.Workers == 0 {
		return m, nil
	}
	m.starting.Go(m.startQueue)
	m.upkeep.Go(func() { m.watchQueues(m.running) })
	if m.store.Shared() {
		m.upkeep.Go(func() { m.watchWorkers(m.running) })
	}
	return m, nil
}

func (m *Manager) queueSettings() *river.Config {
	settings := &river.Config{Logger: slog.New(newQuietHandler(m.config.Logger.Handler()))}
	if m.config.Workers == 0 {
		return settings
	}
	// One bundle more than there are cores keeps them busy while another is committed.
	slots := river.QueueConfig{MaxWorkers: m.config.Workers + 1}
	settings.Queues = map[string]river.QueueConfig{river.QueueDefault: slots, shortQueue: slots}
	settings.FetchCooldown, settings.FetchPollInterval = 2*time.Millisecond, riverPollInterval
	settings.JobTimeout, settings.RescueStuckJobsAfter = minTimeout, minTimeout
	settings.SoftStopTimeout, settings.CompletedJobRetentionPeriod = stopPatience, time.Minute
	settings.Workers = river.NewWorkers()
	river.AddWorker(settings.Workers, &bundleWorker{Manager: m})
	return settings
}

// startQueue tries until it succeeds. A full disk or a read-only database must not keep the server from starting.
func (m *Manager) startQueue() {
	for tries := 0; m.stopping.Err() == nil; tries++ {
		err := m.joinWorkers()
		if err == nil {
			err = m.queue.Start(context.Background())
		}
		if err == nil {
			return
		}
		if tries == 0 && m.stopping.Err() == nil {
			m.config.Logger.Warn("jobs wait until the database takes writes", "error", err)
		}
		pause(m.stopping, m.config.RetryDelay)
	}
}

// Stop returns when this process works on no job. Unfinished jobs go on elsewhere, or after a restart.
func (m *Manager) Stop() error {
	defer m.upkeep.Wait()
	defer m.stopRunning()
	m.stop()
	m.starting.Wait()
	if m.config.Workers == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), longestStop)
	defer cancel()
	return m.queue.Stop(ctx)
}

// pause waits, and reports whether ctx is still live.
func pause(ctx context.Context, delay time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(delay):
		return true
	}
}
