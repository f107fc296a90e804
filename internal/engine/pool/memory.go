package pool

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	// A request that holds more than smallBytes leaves one part in keptForSmall of the budget to smaller ones.
	smallBytes   = 4 << 20
	keptForSmall = 8
	// A request that has waited this long for memory is told to come again.
	longestWait = 20 * time.Second
)

type memory struct {
	budget int64

	mutex sync.Mutex
	used  int64
	// stuck is the part of used whose holders are waiting for more, and so will not free it.
	stuck   int64
	waiters int
	freed   chan struct{} // closed and replaced to wake the waiters
}

// AdmittedBytes returns the memory that requests hold.
func (p *Pool) AdmittedBytes() int64 {
	p.memory.mutex.Lock()
	defer p.memory.mutex.Unlock()
	return p.memory.used
}

var errMemoryFull = fault.Memory.Fault(fault.Busy, "memory_full",
	"other requests hold the server's memory; send this again shortly")

// TryReserve adds to the ticket's memory, or fails at once. It is for running tasks, which must not wait in their slot.
// Negative bytes are released.
func (t *Ticket) TryReserve(bytes int64) error {
	if bytes < 0 {
		t.Release(-bytes)
		return nil
	}
	t.pool.memory.mutex.Lock()
	defer t.pool.memory.mutex.Unlock()
	// The task that asks holds scratch space until it ends, so sending the request again would not help.
	if _, err := t.ceilingFor(bytes + t.scratchBytes); err != nil && bytes > 0 {
		return err
	}
	return t.claim(bytes)
}

// Reserve adds to the ticket's memory, and waits if others must first free some.
func (t *Ticket) Reserve(ctx context.Context, bytes int64) error {
	m := &t.pool.memory
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if err := t.claim(bytes); !errors.Is(err, errMemoryFull) {
		return err
	}
	waiter := cmp.Or(t.owner, t)
	waiter.setWaiting(+1)
	defer waiter.setWaiting(-1)
	patience, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	// Where every holder is waiting, one must give way.
	for m.stuck < m.used && m.waiters <= t.pool.config.Queue && patience.Err() == nil {
		freed := m.freed
		m.mutex.Unlock()
		select {
		case <-freed:
		case <-patience.Done():
		}
		m.mutex.Lock()
		if t.claim(bytes) == nil {
			return nil
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return errMemoryFull
}

// Release gives back up to bytes of the ticket's memory.
func (t *Ticket) Release(bytes int64) {
	m := &t.pool.memory
	m.mutex.Lock()
	defer m.mutex.Unlock()
	bytes = min(bytes, t.heldBytes)
	t.hold(-bytes)
	if bytes > 0 && m.waiters > 0 {
		close(m.freed)
		m.freed = make(chan struct{})
	}
}

// Fits refuses bytes that the ticket could not have beside its memory even on an idle server.
func (t *Ticket) Fits(bytes int64) error {
	t.pool.memory.mutex.Lock()
	defer t.pool.memory.mutex.Unlock()
	_, err := t.ceilingFor(bytes)
	return err
}

// FitsAlone refuses bytes that no request could have, even on an idle server.
func (t *Ticket) FitsAlone(bytes int64) error { return t.pool.Ticket().Fits(bytes) }

func (t *Ticket) ceilingFor(bytes int64) (int64, error) {
	m := &t.pool.memory
	wanted, ceiling := t.heldBytes+bytes, m.budget
	if t.owner != nil {
		wanted += t.owner.heldBytes
	}
	if wanted > smallBytes {
		ceiling -= m.budget / keptForSmall
	}
	if wanted > ceiling {
		return 0, fault.Memory.Fault(fault.TooLarge, "memory_limit",
			"this request needs at least %s of memory, and one request may have %s; send fewer or smaller inputs",
			fault.Bytes(wanted), fault.Bytes(ceiling))
	}
	return ceiling, nil
}

func (t *Ticket) claim(bytes int64) error {
	ceiling, err := t.ceilingFor(bytes)
	if err != nil {
		return err
	}
	if bytes > 0 && t.pool.memory.used+bytes > ceiling {
		return errMemoryFull
	}
	t.hold(bytes)
	return nil
}

func (t *Ticket) hold(bytes int64) {
	t.heldBytes += bytes
	t.pool.memory.used += bytes
	if t.owner != nil {
		t.owner.scratchBytes += bytes
	}
	if t.waits > 0 {
		t.pool.memory.stuck += bytes
	}
}

func (t *Ticket) setWaiting(change int) {
	m := &t.pool.memory
	if t.waits == 0 || t.waits+change == 0 {
		m.stuck += int64(change) * t.heldBytes
	}
	t.waits += change
	m.waiters += change
	t.pool.waiting.Add(int64(change))
}
