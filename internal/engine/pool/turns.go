package pool

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// overtimePerWorker bounds the tasks of a lane that run on past their turn. More keeps a lane open under more
// misjudged tasks at once, and leaves each task a smaller share of a core.
const overtimePerWorker = 8

// lane is the queue for requests of one length.
type lane struct {
	// slots has a place for each worker. A task that holds one for longer than turnLength moves to overtime, where it
	// shares the cores by time slice. So neither a wrong estimate nor a task that cannot be cut holds up the lane.
	slots, overtime chan struct{}
	turnLength      time.Duration
	// slower takes the rest of a batch whose task ran over.
	slower  *lane
	members atomic.Int64
}

// runner takes one goroutine's turns in a lane, one after another.
type runner struct {
	pool  *Pool
	timer *time.Timer

	mutex sync.Mutex
	lane  *lane
	// held is the lane's slots or its overtime during a turn, and nil between turns.
	held chan struct{}
}

// run runs a task in a turn. A panic is an error.
func (r *runner) run(ctx context.Context, task func() error) (err error) {
	if err := r.beginTurn(ctx); err != nil {
		return err
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
		r.endTurn()
	}()
	return task()
}

func (r *runner) beginTurn(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r.pool.waiting.Add(1)
	defer r.pool.waiting.Add(-1)
	select {
	case r.lane.slots <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	r.pool.busy.Add(1)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.held = r.lane.slots
	if r.timer == nil {
		r.timer = time.AfterFunc(r.lane.turnLength, r.moveToOvertime)
	} else {
		r.timer.Reset(r.lane.turnLength)
	}
	return nil
}

func (r *runner) moveToOvertime() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.held != r.lane.slots {
		return
	}
	select {
	case r.lane.overtime <- struct{}{}:
		<-r.lane.slots
		r.held = r.lane.overtime
	default:
		r.timer.Reset(r.lane.turnLength)
	}
}

func (r *runner) endTurn() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.held == nil {
		return
	}
	r.timer.Stop()
	r.pool.busy.Add(-1)
	<-r.held
	if r.held == r.lane.overtime {
		r.lane = r.lane.slower
	}
	r.held = nil
}

// Pause gives up a task's slot while wait blocks, and then waits for a slot again.
type Pause func(wait func() error) error

// DoWithPauses runs a task that alternates short work with waits, such as writing a result for a client. It is no
// reason to refuse a request, so it takes no place in the queue.
func (t *Ticket) DoWithPauses(ctx context.Context, task func(Pause) error) error {
	quickest := &t.pool.lanes[0]
	r := &runner{pool: t.pool, lane: quickest}
	pause := func(wait func() error) error {
		r.endTurn()
		waitErr := wait()
		r.mutex.Lock()
		r.lane = quickest
		r.mutex.Unlock()
		if err := r.beginTurn(ctx); err != nil && waitErr == nil {
			return err
		}
		return waitErr
	}
	return r.run(ctx, func() error { return task(pause) })
}

// Writer returns a writer that pauses the task for each write.
func (pause Pause) Writer(w io.Writer) io.Writer { return pausingWriter{w, pause} }

type pausingWriter struct {
	io.Writer
	pause Pause
}

func (w pausingWriter) Write(p []byte) (n int, err error) {
	err = w.pause(func() (err error) {
		n, err = w.Writer.Write(p)
		return err
	})
	return n, err
}
