package compute

import (
	"context"
	"errors"
	"sync"

	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// sharedMemory is for tiles that learn what they need only as they run. It keeps reserved the most that they have used
// at once, so that a later tile finds what an earlier one left.
type sharedMemory struct {
	builder *plan.Builder

	mutex                    sync.Mutex
	usedBytes, reservedBytes int64

	// running is held for reading by tiles that run side by side, and for writing by one that runs alone.
	running sync.RWMutex
}

type tileFunc = func(context.Context, plan.Outputs) ([]float64, error)

// aloneIfShort runs a tile again by itself if it passed the request's memory beside others. So whether a request fits
// does not depend on the number of cores.
func (m *sharedMemory) aloneIfShort(run tileFunc) tileFunc {
	return func(ctx context.Context, earlier plan.Outputs) ([]float64, error) {
		holding := func(lock sync.Locker) ([]float64, error) {
			lock.Lock()
			defer lock.Unlock()
			return run(ctx, earlier)
		}
		output, err := holding(m.running.RLocker())
		if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Limit == fault.Memory {
			return holding(&m.running)
		}
		return output, err
	}
}

// await reserves a first part while planning, when it is still possible to wait for other requests.
func (m *sharedMemory) await(bytes int64) error {
	m.reservedBytes += bytes
	return m.builder.Reserve(bytes)
}

func (m *sharedMemory) take(bytes int64) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if lacking := m.usedBytes + bytes - m.reservedBytes; lacking > 0 {
		if err := m.builder.TryReserve(lacking); err != nil {
			return err
		}
		m.reservedBytes += lacking
	}
	m.usedBytes += bytes
	return nil
}

func (m *sharedMemory) release(bytes int64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.usedBytes -= bytes
}

// trim gives back what is reserved and not in use, so that there is room to store the result.
func (m *sharedMemory) trim() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	spare := m.reservedBytes - m.usedBytes
	m.reservedBytes = m.usedBytes
	return m.builder.TryReserve(-spare)
}

// memoryUse is what one task has taken.
type memoryUse struct {
	memory *sharedMemory
	bytes  int64
}

func (u *memoryUse) take(bytes int64) error {
	err := u.memory.take(bytes)
	if err == nil {
		u.bytes += bytes
	}
	return err
}

func (u *memoryUse) end() { u.memory.release(u.bytes) }
