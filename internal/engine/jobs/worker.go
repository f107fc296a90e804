package jobs

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/store"
)

const (
	maxFailures = 8
	// A bundle may take minTimeout and timeoutSlack times its estimate, since it shares the cores with direct calls.
	minTimeout   = time.Minute
	timeoutSlack = 15
)

var (
	errTimedOut = errors.New("it ran past its time limit")
	errInternal = errors.New("the server failed, and a worker's log has the cause under this job's id")
	// errNotNeeded ends a bundle whose job has ended, or begun again.
	errNotNeeded    = errors.New("the bundle is no longer needed")
	errOtherVersion = fault.New(fault.Busy, "other_version", "the job was begun by another release")
)

// isNotNeeded reports whether an error only says that a bundle's job has gone on without it.
func isNotNeeded(err error) bool {
	return errors.Is(err, errNotNeeded) || errors.Is(err, store.ErrUnknownJob)
}

// delivery is a bundle as River hands it to a worker.
type delivery = *river.Job[bundle]

// bundleWorker decides what River does with each outcome of a bundle.
type bundleWorker struct {
	river.WorkerDefaults[bundle]
	*Manager
}

// Timeout doubles each time that it proves too short.
func (w *bundleWorker) Timeout(d delivery) time.Duration {
	timeout := minTimeout + timeoutSlack*d.Args.Work
	for _, failure := range d.Errors {
		if strings.Contains(failure.Error, errTimedOut.Error()) {
			timeout *= 2
		}
	}
	return timeout
}

func (w *bundleWorker) NextRetry(delivery) time.Time { return time.Now().Add(w.config.RetryDelay) }

func (w *bundleWorker) Work(ctx context.Context, d delivery) error {
	if len(d.Errors) >= maxFailures { // the last of which was River's finding it stuck
		return w.giveUp(ctx, d.Args, errTimedOut)
	}
	tiles := d.Args.To - d.Args.From
	err := w.run(ctx, d)
	reason := errInternal
	switch kind := fault.KindOf(err); {
	case err == nil:
		w.metrics.countTiles("done", tiles)
		return nil
	case isNotNeeded(err):
		return nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		err, reason = errTimedOut, errTimedOut
	case ctx.Err() != nil:
		return w.postpone(d.Args, 0, err)
	case errors.Is(err, errNoRoomAlone): // it has kept other jobs waiting, and must not do so all the time
		return w.postpone(d.Args, 10*drainingDelays*w.config.RetryDelay, err)
	case kind == fault.Busy, kind == fault.Unavailable, kind == fault.StorageFull, kind == fault.Conflict:
		return w.postpone(d.Args, w.config.RetryDelay, err)
	case kind != 0:
		w.metrics.countTiles("failed", tiles)
		return w.fail(ctx, d.Args, err)
	}
	failures := len(d.Errors) + 1
	w.config.Logger.Error("tiles failed", "job", d.Args.Job, "failures", failures, "error", err)
	w.metrics.countTiles("failed", tiles)
	if failures < maxFailures {
		return err
	}
	return w.giveUp(ctx, d.Args, reason)
}

// postpone has a bundle tried again later, which does not count as a failure.
func (w *bundleWorker) postpone(b bundle, delay time.Duration, cause error) error {
	w.config.Logger.Info("tiles postponed", "job", b.Job, "error", cause)
	w.metrics.countTiles("postponed", b.To-b.From)
	return river.JobSnooze(delay)
}

func (w *bundleWorker) giveUp(ctx context.Context, b bundle, reason error) error {
	return w.fail(ctx, b, fault.New(fault.Unprocessable, "tile_failed",
		"tile %d failed %d times; the last time, %v", b.From, maxFailures, reason))
}

// fail ends a bundle's job with a fault.
func (w *bundleWorker) fail(ctx context.Context, b bundle, cause error) error {
	found, _ := errors.AsType[*fault.Error](cause)
	_, err := w.end(context.WithoutCancel(ctx), w.store.Free, b.Job, func(_ *store.Change, job *store.Job) error {
		if err := b.stillNeeded(job); err != nil {
			return err
		}
		job.State, job.ErrorCode, job.ErrorDetail = api.JobStateFailed, found.Code, w.config.Detail(found)
		return nil
	})
	if err == nil || isNotNeeded(err) {
		return nil
	}
	return w.postpone(b, w.config.RetryDelay, err)
}
