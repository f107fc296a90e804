package pool

import (
	"context"
	"time"
)

// DoInTurns runs one long task, which lets others have its slot now and then as it checks ctx.Err. It must call that from
// its own goroutine, and hold no lock.
func (t *Ticket) DoInTurns(ctx context.Context, work time.Duration, run func(context.Context) error) error {
	return t.Do(ctx, work, func() error {
		return run(&turns{Context: ctx, slots: t.pool.laneFor(work).slots, since: time.Now()})
	})
}

type turns struct {
	context.Context
	slots chan struct{}
	since time.Time
}

func (t *turns) Err() error {
	const turn = 100 * time.Millisecond
	if time.Since(t.since) > turn {
		<-t.slots // which goes straight to whoever has waited longest
		t.slots <- struct{}{}
		t.since = time.Now()
	}
	return t.Context.Err()
}
