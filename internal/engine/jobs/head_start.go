package jobs

import (
	"context"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// A server that works on jobs keeps the plan that it accepted a job with, and computes the first bundle while the job
// is still being written. Nothing depends on either: the bundle goes through the queue like any other, and a worker
// that finds no plan or outputs makes its own.

var errPlanAgain = fault.New(fault.Busy, "plan_again", "the job may need less memory without its upload")

// headStart is the work on a job's first bundle.
type headStart struct {
	tiles int
	stop  context.CancelFunc
	// outputs and took are set before done is closed. outputs is nil if the work failed or was stopped.
	done    chan struct{}
	outputs plan.Outputs
	took    time.Duration
}

// startEarly shares the plan of a job that is being written, and gives it a head start. It returns nil, or else a plan
// to release.
func (m *Manager) startEarly(first bundle, p *plan.Plan) *sharedPlan {
	// The job may have to wait in the queue, so its plan must not hold memory that others need.
	const spareFactor = 3
	if p.Ticket().Fits(spareFactor*m.config.Engine.Pool.AdmittedBytes()) != nil {
		return nil
	}
	if m.plans.count() >= m.config.Workers || !m.slots.TryAcquire(1) {
		return nil
	}
	ctx, stop := context.WithCancel(m.running)
	h, ticket := &headStart{tiles: first.To, stop: stop, done: make(chan struct{})}, p.Ticket().Share()
	go func() {
		defer close(h.done)
		defer m.slots.Release(1)
		defer ticket.Close()
		start, outputs := time.Now(), make(plan.Outputs, p.Tiles())
		if runSpan(ctx, p, plan.Span{To: h.tiles}, outputs) == nil {
			h.outputs, h.took = outputs[:h.tiles], time.Since(start)
		}
	}()
	return m.plans.add(first.Job, p, h)
}

// await returns a bundle's outputs and how long they took, or nil where the bundle has to compute them. h may be nil.
func (h *headStart) await(ctx context.Context, b bundle) (plan.Outputs, time.Duration) {
	if h == nil || b.From != 0 || b.To != h.tiles {
		return nil, 0
	}
	defer context.AfterFunc(ctx, h.stop)()
	<-h.done
	return h.outputs, h.took
}
