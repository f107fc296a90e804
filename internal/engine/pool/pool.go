// Package pool shares the machine's cores and memory among requests.
//
// Work runs in one of three lanes, by the length of the whole request, and each lane has a slot for every core. So a
// short request never queues behind a long one: they share the cores by time slice. Within a lane, requests take turns
// task by task, and a task that runs past its turn gives up its slot.
package pool

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// The most estimated work that each of the two quicker lanes takes.
const (
	ShortWork  = 20 * time.Millisecond
	MediumWork = 2 * time.Second
)

// Less work than this stays on the core whose cache has its data. Waking another would cost a tenth more CPU time, and
// save little waiting.
const minSharedWork = 5 * time.Millisecond

// A turn goes on to further tasks until it has lasted this long, since many are quicker than taking a slot.
const minTurn = time.Millisecond

// Config sizes a pool.
type Config struct {
	Workers     int
	MemoryBytes int64
	// Queue is how many requests a lane holds beyond one for each worker.
	Queue int
	// ObserveWait, if set, is told how long each batch waited for its first slot.
	ObserveWait func(time.Duration)
	// ObserveClose, if set, is told how much memory each request held at its end.
	ObserveClose func(heldBytes int64)
}

// Pool is safe for concurrent use.
type Pool struct {
	config        Config
	lanes         [3]lane
	memory        memory
	busy, waiting atomic.Int64
}

// New returns an idle pool.
func New(config Config) *Pool {
	p := &Pool{config: config, memory: memory{budget: config.MemoryBytes, freed: make(chan struct{})}}
	for i, turnLength := range []time.Duration{2 * ShortWork, MediumWork / 2, MediumWork} {
		lane := &p.lanes[i]
		lane.slots = make(chan struct{}, config.Workers)
		lane.overtime = make(chan struct{}, overtimePerWorker*config.Workers)
		lane.turnLength, lane.slower = turnLength, &p.lanes[min(i+1, len(p.lanes)-1)]
	}
	return p
}

// Busy returns the number of tasks that are running.
func (p *Pool) Busy() int64 { return p.busy.Load() }

// Waiting returns the number of tasks that wait for a core or for memory.
func (p *Pool) Waiting() int64 { return p.waiting.Load() }

// Ticket is one request's claim on the pool. It is safe for concurrent use.
type Ticket struct {
	pool *Pool

	laneMutex sync.Mutex
	lane      *lane

	// Guarded by the pool's memory.
	heldBytes int64
	waits     int
	// scratchBytes is what the tickets that this one owns hold.
	scratchBytes int64
	// owner is set where the ticket holds only the scratch space of one of its batches. Batches that run side by side
	// may have to wait for each other's, but do not make their request too large.
	owner *Ticket
	// shares counts the calls of Share that no Close has answered yet.
	shares atomic.Int64
}

// Ticket returns a claim that holds nothing yet. It must be closed.
func (p *Pool) Ticket() *Ticket { return &Ticket{pool: p} }

// Share returns the same ticket, which must now be closed once more. It lets work outlive its request.
func (t *Ticket) Share() *Ticket {
	t.shares.Add(1)
	return t
}

// Close gives back the ticket's memory and its place in the queue, unless it is still shared.
func (t *Ticket) Close() {
	if t.shares.Add(-1) >= 0 {
		return
	}
	t.pool.memory.mutex.Lock()
	held := t.heldBytes
	t.pool.memory.mutex.Unlock()
	t.Release(t.pool.memory.budget)
	if observe := t.pool.config.ObserveClose; observe != nil && t.owner == nil {
		observe(held)
	}
	_ = t.join(nil) // leaving cannot fail
}

// Batch describes a set of independent tasks.
type Batch struct {
	Tasks int
	// Work is the estimated time on one core of all that the request is about to do.
	Work time.Duration
	// ScratchBytes is the memory that one task needs while it runs.
	ScratchBytes int64
}

// Each runs a batch on as many cores as it has memory for, and stops at the first error. A panic is an error.
func (t *Ticket) Each(ctx context.Context, batch Batch, run func(ctx context.Context, task int) error) error {
	if batch.Tasks == 0 {
		return nil
	}
	lane := t.pool.laneFor(batch.Work)
	if err := t.join(lane); err != nil {
		return err
	}
	arrived := time.Now()
	scratch := &Ticket{pool: t.pool, owner: t}
	defer scratch.Close()
	if err := scratch.Reserve(ctx, batch.ScratchBytes); err != nil {
		return err
	}
	width, usefulWidth := 1, min(t.pool.config.Workers, batch.Tasks)
	for batch.Work >= minSharedWork && width < usefulWidth && scratch.TryReserve(batch.ScratchBytes) == nil {
		width++
	}

	var taken atomic.Int64
	next := func() int { return int(taken.Add(1)) - 1 }
	turn := func(ctx context.Context, task int) error {
		for start := time.Now(); task < batch.Tasks; task = next() {
			if err := ctx.Err(); err != nil {
				return err
			}
			if task == 0 && t.pool.config.ObserveWait != nil {
				t.pool.config.ObserveWait(time.Since(arrived))
			}
			if err := run(ctx, task); err != nil || time.Since(start) >= minTurn {
				return err
			}
		}
		return nil
	}
	drain := func(ctx context.Context) error {
		r := &runner{pool: t.pool, lane: lane}
		for task := next(); task < batch.Tasks; task = next() {
			if err := r.run(ctx, func() error { return turn(ctx, task) }); err != nil {
				return err
			}
		}
		return nil
	}
	if width == 1 {
		return drain(ctx)
	}
	group, ctx := errgroup.WithContext(ctx)
	for range width {
		group.Go(func() error { return drain(ctx) })
	}
	return group.Wait()
}

// Do runs one task.
func (t *Ticket) Do(ctx context.Context, work time.Duration, run func() error) error {
	return t.Each(ctx, Batch{Tasks: 1, Work: work}, func(context.Context, int) error { return run() })
}

func (p *Pool) laneFor(work time.Duration) *lane {
	switch {
	case work <= ShortWork:
		return &p.lanes[0]
	case work <= MediumWork:
		return &p.lanes[1]
	}
	return &p.lanes[2]
}

func (t *Ticket) join(next *lane) error {
	t.laneMutex.Lock()
	defer t.laneMutex.Unlock()
	if next == t.lane {
		return nil
	}
	config := t.pool.config
	if next != nil && next.members.Add(1) > int64(config.Workers+config.Queue) {
		next.members.Add(-1)
		return fault.Queue.Fault(fault.Busy, "queue_full",
			"the queue of %d requests is full; send this again shortly", config.Queue)
	}
	if t.lane != nil {
		t.lane.members.Add(-1)
	}
	t.lane = next
	return nil
}
