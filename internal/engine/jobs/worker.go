package jobs

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
)

const (
	mostAttempts = 8
	// A bundle may take slack times its estimate, since it shares the cores with direct calls. Its timeout is also how
	// long a dead worker keeps it, so that stays under longestTimeout where the estimate allows.
	slack          = 15
	longestTimeout = 50 * time.Second
)

var (
	errTimedOut = errors.New("it ran past its time limit")
	errCrashed  = errors.New("its worker died, perhaps for want of memory")
	errInternal = errors.New("the server failed, and a worker's log has the cause under this job's id")
	// errNotNeeded ends a bundle whose job has ended, or begun again.
	errNotNeeded    = errors.New("the bundle is no longer needed")
	errOtherVersion = fault.New(fault.Busy, "other_version", "the job was begun by another release")
)

// bundleWorker decides what River does with each outcome of a bundle.
type bundleWorker struct {
	river.WorkerDefaults[bundle]
	*Manager
}

func (b bundle) timeout() time.Duration {
	return max(min(rescueAfter+slack*b.Work, longestTimeout), 2*b.Work)
}

// Timeout doubles each time that it proves too short.
func (w *bundleWorker) Timeout(job *river.Job[bundle]) time.Duration {
	timeouts := slices.DeleteFunc(slices.Clone(job.Errors), func(e rivertype.AttemptError) bool { return !strings.Contains(e.Error, errTimedOut.Error()) })
	return job.Args.timeout() << len(timeouts)
}

func (w *bundleWorker) NextRetry(*river.Job[bundle]) time.Time {
	return time.Now().Add(w.config.RetryDelay)
}

func (w *bundleWorker) Work(ctx context.Context, job *river.Job[bundle]) error {
	tiles := job.Args.To - job.Args.From
	if job.Attempt > mostAttempts {
		return w.giveUp(ctx, job.Args, errCrashed)
	}
	err := w.run(ctx, job)
	reason := errInternal
	switch kind := fault.KindOf(err); {
	case err == nil:
		w.metrics.countTiles("done", tiles)
		return nil
	case errors.Is(err, errNotNeeded), errors.Is(err, store.ErrUnknownJob):
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err, reason = errTimedOut, errTimedOut
	case ctx.Err() != nil:
		w.metrics.countTiles("postponed", tiles)
		return river.JobSnooze(0)
	case kind == fault.Busy, kind == fault.Unavailable, kind == fault.StorageFull, kind == fault.Conflict:
		w.config.Logger.Info("tiles postponed", "job", job.Args.Job, "error", err)
		w.metrics.countTiles("postponed", tiles)
		return river.JobSnooze(w.config.RetryDelay)
	case kind != 0:
		w.metrics.countTiles("failed", tiles)
		return w.fail(ctx, job.Args, err)
	}
	w.config.Logger.Error("tiles failed", "job", job.Args.Job, "attempt", job.Attempt, "error", err)
	w.metrics.countTiles("failed", tiles)
	if job.Attempt < mostAttempts {
		return err
	}
	return w.giveUp(ctx, job.Args, reason)
}

func (w *bundleWorker) giveUp(ctx context.Context, b bundle, reason error) error {
	return w.fail(ctx, b, fault.New(fault.Unprocessable, "tile_failed", "tile %d failed %d times; the last time, %v", b.From, mostAttempts, reason))
}

// fail ends a bundle's job with a fault.
func (w *bundleWorker) fail(ctx context.Context, b bundle, cause error) error {
	found, _ := errors.AsType[*fault.Error](cause)
	_, err := w.end(context.WithoutCancel(ctx), b.Job, func(_ *store.Change, job *store.Job) error {
		err := b.stillNeeded(job)
		job.State, job.ErrorCode, job.ErrorDetail = api.JobStateFailed, found.Code, found.Detail
		return err
	})
	if errors.Is(err, errNotNeeded) || errors.Is(err, store.ErrUnknownJob) {
		return nil
	}
	return err
}
