package ppmz

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// A model is too large for every object to keep one. But in a pair each input's row follows at once on its analysis,
// so the models of the latest few analyses stay parked as they are, and such a row need not read its input again.

// maxParkedBytes bounds the memory that a parked model needs. Megabytes of text fit in it.
const maxParkedBytes = 24 << 20

// idle holds the models that are not in use. A model comes back only on a normal return: after a panic its state is unknown.
var idle struct {
	sync.Mutex
	// models are in the order in which they came back.
	models []weak.Pointer[model]
	// keepAlive is never drawn from. It lets a model outlive one collection, as any pooled scratch space does.
	keepAlive sync.Pool
}

var readings atomic.Uint64

func emptyModel() *model { return takeModel(0) }

// takeModel returns the model that is parked with a reading, or else an empty one.
func takeModel(reading uint64) *model {
	m := takeIdle(reading)
	if reading == 0 || m.reading != reading {
		m.reset()
	}
	m.reading = 0
	return m
}

// takeIdle prefers the model with the reading, then one with none, and then the oldest if one is parked for each core.
func takeIdle(reading uint64) *model {
	idle.Lock()
	defer idle.Unlock()
	idle.models = slices.DeleteFunc(idle.models, func(p weak.Pointer[model]) bool { return p.Value() == nil })
	find := func(reading uint64) int {
		return slices.IndexFunc(idle.models, func(p weak.Pointer[model]) bool {
			m := p.Value()
			return m != nil && m.reading == reading
		})
	}
	i := find(reading)
	if i < 0 {
		i = find(0)
	}
	if i < 0 && len(idle.models) >= max(runtime.GOMAXPROCS(0), 2) {
		i = 0
	}
	if i >= 0 {
		m := idle.models[i].Value()
		if idle.models = slices.Delete(idle.models, i, i+1); m != nil {
			return m
		}
	}
	return new(model)
}

func release(m *model) {
	m.text = text{}
	idle.keepAlive.Put(m)
	idle.Lock()
	defer idle.Unlock()
	idle.models = append(idle.models, weak.Make(m))
}

// park releases a model, and returns the reading by which to ask for it again, or 0 if it is too large to wait.
func park(m *model) (reading uint64) {
	if m.nodes.neededBytes()+m.entries.neededBytes()+m.anchors.neededBytes() <= maxParkedBytes {
		reading = readings.Add(1)
	}
	m.reading = reading
	release(m)
	return reading
}
