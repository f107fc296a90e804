package jobs

import (
	"context"
	"sync"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/store"
)

// planLinger is how long a plan waits for its job's next bundle before it gives back its memory.
const planLinger = 2 * time.Second

// plans shares one plan among the bundles of a job, so that its inputs are read and analyzed once in this process.
type plans struct {
	load func(context.Context, *store.Job) (*plan.Plan, *pool.Ticket, error)

	mutex sync.Mutex
	byJob map[string]*sharedPlan
}

type sharedPlan struct {
	users  int         // guarded by plans
	linger *time.Timer // guarded by plans

	loading sync.Mutex
	plan    *plan.Plan
	ticket  *pool.Ticket
}

// get returns a job's plan. release must be called even after an error.
func (p *plans) get(ctx context.Context, job *store.Job) (plan *plan.Plan, release func(), err error) {
	p.mutex.Lock()
	shared := p.byJob[job.ID]
	if shared == nil {
		shared = &sharedPlan{}
		shared.linger = time.AfterFunc(planLinger, func() { p.closeIdle(job.ID) })
		p.byJob[job.ID] = shared
	}
	shared.users++
	shared.linger.Stop()
	p.mutex.Unlock()

	shared.loading.Lock()
	defer shared.loading.Unlock()
	if shared.plan == nil {
		shared.plan, shared.ticket, err = p.load(ctx, job)
	}
	return shared.plan, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		shared.users--
		if shared.users == 0 {
			shared.linger.Reset(planLinger)
		}
	}, err
}

// closeIdle gives back the memory of a job's plan, unless a bundle is using it.
func (p *plans) closeIdle(id string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if shared := p.byJob[id]; shared != nil && shared.users == 0 {
		if shared.ticket != nil {
			shared.ticket.Close()
		}
		delete(p.byJob, id)
	}
}

func (m *Manager) loadPlan(ctx context.Context, job *store.Job) (loaded *plan.Plan, ticket *pool.Ticket, err error) {
	ticket = m.config.Engine.Pool.Ticket()
	var task plan.Task
	err = m.readDocument(ctx, ticket, job, decodedTaskBytes, func(document []byte) (err error) {
		task, err = decodeTask(document)
		return err
	})
	if err == nil {
		loaded, err = m.config.Engine.Plan(ctx, ticket, task, plan.ForJob)
	}
	if err != nil {
		ticket.Close()
		return nil, nil, err
	}
	return loaded, ticket, nil
}
