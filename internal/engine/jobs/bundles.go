package jobs

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/store"
)

const (
	// A bundle is what is left of its stage, divided by the window, so the last ones are short and workers finish
	// together. The divisor stops at maxParts, since the commits of many workers take turns on their job's row.
	maxParts = 24
	// Shorter bundles spend more on commits, and longer ones lose more to a crash.
	shortestBundle = 150 * time.Millisecond
	longestBundle  = 2 * time.Second
	// A job up to this long is one bundle, which stores no outputs on its way.
	shortJob = pool.MediumWork
	// Estimates err on the high side, by up to this factor for the cheapest cells.
	maxOverestimate = 16
	// A job's window is how many of its bundles are with River at once: enough to keep every core busy, and few enough
	// that another job of its size soon has a turn.
	minWindow, windowPerCore = 2, 3
	// shortQueue has slots of its own, which long bundles cannot fill.
	shortQueue = "short"
)

// bundle is some tiles of a job, as River stores them.
type bundle struct {
	Job        string `json:"job"`
	Generation int    `json:"generation"`
	// Version is that of the plan that cut the tiles.
	Version string `json:"version"`
	From    int    `json:"from"`
	To      int    `json:"to"`
	// Last says that all other tiles are done, and that this bundle makes the result.
	Last bool `json:"last"`
	// Work is the estimated time on one core.
	Work time.Duration `json:"work"`
}

func (bundle) Kind() string { return "bundle" }

func (b bundle) stillNeeded(job *store.Job) error {
	if job.Ended() || job.Generation != b.Generation {
		return errNotNeeded
	}
	return nil
}

// begin starts a locked job from its first tile, and returns the bundles that it queued.
func (m *Manager) begin(ctx context.Context, tx store.Tx, job *store.Job, p *plan.Plan) ([]bundle, error) {
	job.Version, job.Generation = p.Version(), job.Generation+1
	job.Total, job.Queued, job.Done, job.Bundles = p.Tiles(), 0, 0, 0
	job.Crashes, job.Trial = 0, 0
	window, err := m.window(tx)
	if err != nil {
		return nil, err
	}
	return m.advance(ctx, tx, job, p, pace{window: window, overestimate: 1})
}

// pace says how many bundles to queue, and by what factor their estimates seem to be too high.
type pace struct {
	window       int
	overestimate float64
}

func (m *Manager) window(tx store.Tx) (int, error) {
	cores := m.config.Workers
	if m.store.Shared() {
		var err error
		if cores, err = tx.WorkersCores(); err != nil {
			return 0, err
		}
	}
	return minWindow + windowPerCore*cores, nil
}

// overestimate returns the factor for the bundles that follow one that has run.
func overestimate(b bundle, took time.Duration) float64 {
	return min(max(b.Work.Seconds()/max(took, time.Microsecond).Seconds(), 1), maxOverestimate)
}

// advance fills a locked job's window, saves it, and returns the bundles that it queued.
func (m *Manager) advance(
	ctx context.Context, tx store.Tx, job *store.Job, p *plan.Plan, pace pace,
) (queued []bundle, err error) {
	options := queueOptions(p)
	var inserts []river.InsertManyParams
	for job.Bundles < pace.window {
		next, ready := nextBundle(job, p, pace)
		if !ready {
			break
		}
		job.Queued, job.Bundles = next.To, job.Bundles+1
		queued = append(queued, next)
		inserts = append(inserts, river.InsertManyParams{Args: next, InsertOpts: options})
	}
	if len(inserts) > 0 {
		if _, err := m.queue.InsertManyTx(ctx, tx.SQL, inserts); err != nil {
			return nil, err
		}
		tx.WakeQueue(options.Queue)
	}
	return queued, tx.SaveJob(job)
}

// nextBundle cuts the tiles that follow those queued, if they wait for nothing.
func nextBundle(job *store.Job, p *plan.Plan, pace pace) (next bundle, ready bool) {
	next = bundle{Job: job.ID, Generation: job.Generation, Version: job.Version, From: job.Queued, To: job.Queued}
	if job.Queued == job.Total || p.TotalWork() <= shortJob {
		next.To, next.Last, next.Work = job.Total, true, p.TotalWork()
		for tile := range next.From {
			next.Work -= p.Work(tile)
		}
		return next, job.Bundles == 0
	}
	stage := p.StageOf(next.From)
	if next.From == stage.From && job.Bundles > 0 && p.ReadsEarlier(stage) {
		return next, false
	}
	workLeft := p.TotalWork() / time.Duration(job.Total) * time.Duration(stage.To-next.From)
	asEstimated := func(took time.Duration) time.Duration { return plan.Duration(took.Seconds() * pace.overestimate) }
	share := workLeft / time.Duration(min(pace.window, maxParts))
	target := min(max(share, asEstimated(shortestBundle)), asEstimated(longestBundle))
	for next.To < stage.To && next.Work < target {
		next.Work += p.Work(next.To)
		next.To++
	}
	return next, true
}

// queueOptions lets a short job pass a long one. River takes priority 1 first.
func queueOptions(p *plan.Plan) *river.InsertOpts {
	// River counts a crash as an attempt too, so the worker counts failures by itself.
	options := &river.InsertOpts{Queue: shortQueue, MaxAttempts: math.MaxInt16}
	if p.TotalWork() > shortJob {
		longer, _ := slices.BinarySearch([]time.Duration{time.Minute, 10 * time.Minute, 2 * time.Hour}, p.TotalWork())
		options.Queue, options.Priority = river.QueueDefault, 1+longer
	}
	return options
}
