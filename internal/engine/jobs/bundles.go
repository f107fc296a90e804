package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/store"
)

const (
	// A job is cut into about bundlesPerJob. Shorter bundles spend more on commits, and longer ones lose more to a crash.
	bundlesPerJob  = 64
	shortestBundle = 200 * time.Millisecond
	longestBundle  = time.Second
	// A job up to this long is one bundle, which stores no outputs on its way.
	shortJob = pool.MediumWork
	// How many of a job's bundles are with River at once. This bounds the cores that one job can use, and how long it
	// keeps another of its size waiting.
	embeddedWindow, sharedWindow = 8, 256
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

// begin starts a locked job from its first tile.
func (m *Manager) begin(ctx context.Context, tx store.Tx, job *store.Job, plan *plan.Plan) error {
	job.Version, job.Generation = plan.Version(), job.Generation+1
	job.Total, job.Queued, job.Done, job.Bundles = plan.Tiles(), 0, 0, 0
	return m.advance(ctx, tx, job, plan)
}

// advance fills a locked job's window, and saves it.
func (m *Manager) advance(ctx context.Context, tx store.Tx, job *store.Job, plan *plan.Plan) error {
	window := embeddedWindow + 2*m.config.Workers
	if m.store.Shared() {
		window = sharedWindow
	}
	var inserts []river.InsertManyParams
	for job.Bundles < window {
		next, ready := nextBundle(job, plan)
		if !ready {
			break
		}
		job.Queued, job.Bundles = next.To, job.Bundles+1
		inserts = append(inserts, river.InsertManyParams{Args: next, InsertOpts: placeOf(plan)})
	}
	if len(inserts) > 0 {
		if _, err := m.queue.InsertManyTx(ctx, tx.SQL, inserts); err != nil {
			return err
		}
	}
	return tx.SaveJob(job)
}

// nextBundle cuts the tiles that follow those queued, if they wait for nothing.
func nextBundle(job *store.Job, plan *plan.Plan) (next bundle, ready bool) {
	next = bundle{Job: job.ID, Generation: job.Generation, Version: job.Version, From: job.Queued, To: job.Queued}
	if job.Queued == job.Total || plan.TotalWork() <= shortJob {
		next.To, next.Last, next.Work = job.Total, true, plan.TotalWork()
		for tile := range next.From {
			next.Work -= plan.Work(tile)
		}
		return next, job.Bundles == 0
	}
	target := min(max(plan.TotalWork()/bundlesPerJob, shortestBundle), longestBundle)
	for _, stage := range plan.Stages() {
		if next.From == stage.From && job.Bundles > 0 && plan.ReadsEarlier(stage) {
			return next, false
		}
		for next.From >= stage.From && next.To < stage.To && next.Work < target {
			next.To, next.Work = next.To+1, next.Work+plan.Work(next.To)
		}
	}
	return next, true
}

// shortQueue has places of its own, which long bundles cannot fill.
const shortQueue = "short"

// placeOf lets a short job pass a long one. River takes priority 1 first.
func placeOf(plan *plan.Plan) *river.InsertOpts {
	if plan.TotalWork() <= shortJob {
		return &river.InsertOpts{Queue: shortQueue}
	}
	longer, _ := slices.BinarySearch([]time.Duration{time.Minute, 10 * time.Minute, 2 * time.Hour}, plan.TotalWork())
	return &river.InsertOpts{Priority: 1 + longer}
}
