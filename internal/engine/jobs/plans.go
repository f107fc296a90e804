package jobs

import (
	"context"
	"sync"
	"time"

	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/store"
)

// planLinger is how long a plan waits for its job's next bundle before it gives back its memory. Tests change it.
var planLinger = 2 * time.Second

// plans shares one plan among the bundles of a job, so that its inputs are read and analyzed once in this process.
type plans struct {
	load func(context.Context, *store.Job) (*plan.Plan, error)

	mutex sync.Mutex
	byJob map[string]*sharedPlan
}

type sharedPlan struct {
	job    string
	users  int         // guarded by plans
	linger *time.Timer // guarded by plans
	// headStart is set where the plan is the one that the job was accepted with.
	headStart *headStart

	loading sync.Mutex
	plan    *plan.Plan
}

// get returns a job's plan, which must be released even after an error.
func (p *plans) get(ctx context.Context, job *store.Job) (shared *sharedPlan, err error) {
	p.mutex.Lock()
	if shared = p.byJob[job.ID]; shared == nil {
		shared = &sharedPlan{job: job.ID}
		p.byJob[job.ID] = shared
	}
	shared.users++
	p.mutex.Unlock()

	shared.loading.Lock()
	defer shared.loading.Unlock()
	if shared.plan == nil {
		shared.plan, err = p.load(ctx, job)
	}
	return shared, err
}

// add shares the plan of a new job, and its ticket. What it returns must be released.
func (p *plans) add(job string, made *plan.Plan, h *headStart) *sharedPlan {
	made.Ticket().Share()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.byJob[job] = &sharedPlan{job: job, users: 1, plan: made, headStart: h}
	return p.byJob[job]
}

func (p *plans) count() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return len(p.byJob)
}

// release ends one use of a plan. One that is not kept goes to no further bundle, and is closed by its last user.
func (p *plans) release(shared *sharedPlan, keep bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !keep && p.byJob[shared.job] == shared {
		delete(p.byJob, shared.job)
	}
	shared.users--
	switch {
	case shared.users > 0:
	case p.byJob[shared.job] != shared:
		shared.close()
	case shared.linger == nil:
		shared.linger = time.AfterFunc(planLinger, func() { p.closeIdle(shared) })
	default:
		shared.linger.Reset(planLinger)
	}
}

// closeIdle gives back the memory of a plan, unless a bundle is using it.
func (p *plans) closeIdle(shared *sharedPlan) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if shared.users == 0 && p.byJob[shared.job] == shared {
		delete(p.byJob, shared.job)
		shared.close()
	}
}

func (s *sharedPlan) close() {
	if s.linger != nil {
		s.linger.Stop() // which would keep the plan from the garbage collector
	}
	if s.headStart != nil {
		s.headStart.stop()
	}
	if s.plan != nil {
		s.plan.Ticket().Close()
	}
}

func (m *Manager) loadPlan(ctx context.Context, job *store.Job) (loaded *plan.Plan, err error) {
	ticket := m.config.Engine.Pool.Ticket()
	var task plan.Task
	err = m.readDocument(ctx, ticket, job, decodedTaskBytes, func(document []byte) (err error) {
		task, err = decodeTask(document)
		return err
	})
	if err == nil {
		loaded, err = m.config.Engine.Plan(ctx, ticket, task)
	}
	if err != nil {
		ticket.Close()
		return nil, err
	}
	return loaded, nil
}
