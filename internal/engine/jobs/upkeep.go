package jobs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
)

const (
	expiryInterval    = time.Minute
	pollInterval      = 250 * time.Millisecond
	heartbeatInterval = 2 * time.Second
	// A worker that has been silent this long is taken for dead. If it is not, some tiles are merely computed twice.
	longestSilence = 12 * time.Second
)

func (m *Manager) expireJobs(ctx context.Context) {
	for going := true; going; going = pause(ctx, expiryInterval) {
		if err := m.store.DeleteExpiredJobs(ctx); err != nil && ctx.Err() == nil {
			m.config.Logger.Warn("expired jobs are left for later", "error", err)
		}
	}
}

// watchQueues looks for the bundles that other processes have queued, and for those that were put back. River's own
// poll is a write to each queue, and this is one read.
func (m *Manager) watchQueues(ctx context.Context) {
	for pause(ctx, pollInterval) {
		_ = m.store.WakeBusyQueues(ctx, river.QueueDefault, shortQueue) // River logs a database that is away
	}
}

// joinWorkers comes before this worker takes a bundle, which others would otherwise take for a dead worker's. It also
// counts the crashes so far, in case the next bundle is of the job that caused them.
func (m *Manager) joinWorkers() error {
	if !m.store.Shared() {
		return nil
	}
	if err := m.store.Heartbeat(m.stopping, m.queue.ID(), m.config.Workers); err != nil {
		return err
	}
	return m.store.RequeueFromLostWorkers(m.stopping, longestSilence)
}

// watchWorkers says that this worker lives, and takes back the bundles of those that do not.
func (m *Manager) watchWorkers(ctx context.Context) {
	var lastFailure time.Time
	for pause(ctx, heartbeatInterval) {
		if m.store.Heartbeat(ctx, m.queue.ID(), m.config.Workers) != nil {
			lastFailure = time.Now()
		}
		// While the database was away, the others could not be heard either.
		if time.Since(lastFailure) > longestSilence {
			brief, cancel := context.WithTimeout(ctx, heartbeatInterval)
			_ = m.store.RequeueFromLostWorkers(brief, longestSilence) // the next round tries again
			cancel()
		}
	}
}

// quietHandler keeps River's routine reports out of the log, and the repeats of an error that it meets at every poll.
type quietHandler struct {
	slog.Handler
	loggedAt *sync.Map // of time.Time, by message
}

func newQuietHandler(handler slog.Handler) quietHandler { return quietHandler{handler, &sync.Map{}} }

func (h quietHandler) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && h.Handler.Enabled(ctx, level)
}

func (h quietHandler) Handle(ctx context.Context, record slog.Record) error {
	const repeatAfter = 10 * time.Second
	if last, ok := h.loggedAt.Load(record.Message); ok && record.Time.Sub(last.(time.Time)) < repeatAfter {
		return nil
	}
	h.loggedAt.Store(record.Message, record.Time)
	return h.Handler.Handle(ctx, record)
}
