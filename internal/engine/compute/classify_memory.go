package compute

import (
	"sync"

	"github.com/ncdserver/ncdserver/internal/engine/plan"
)

// sharedMemory is for tiles that learn what they need only as they run. It keeps reserved the most that they have used
// at once, so that a later tile finds what an earlier one left.
type sharedMemory struct {
	builder *plan.Builder

	mutex                    sync.Mutex
	usedBytes, reservedBytes int64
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
