package ppmz

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// A model is too large for every object to keep one. But in a pair, Prime is called on each input right after Analyze.
// So the models of the latest few analyses are parked: kept unchanged under an id, for Prime to take up again.

// maxParkedBytes bounds the memory that a parked model needs. Megabytes of text fit in it.
const maxParkedBytes = 24 << 20

// idle holds the models that are not in use. A model comes back only on a normal return: after a panic its state is
// unknown.
var idle struct {
	sync.Mutex
	// models are in the order in which they came back.
	models []weak.Pointer[model]
	// keepAlive is only ever added to. It lets a model outlive one collection, as any pooled scratch space does.
	keepAlive sync.Pool
}

var lastParkedID atomic.Uint64

func emptyModel() *model { return takeModel(0) }

// takeModel returns the model that is parked under id, or else an empty one.
func takeModel(id uint64) *model {
	m := takeIdle(id)
	if id == 0 || m.parkedID != id {
		m.reset()
	}
	m.parkedID = 0
	return m
}

// takeIdle prefers the model parked under id, then a free one, then the oldest if one is parked for each core.
func takeIdle(id uint64) *model {
	idle.Lock()
	defer idle.Unlock()
	idle.models = slices.DeleteFunc(idle.models, func(p weak.Pointer[model]) bool { return p.Value() == nil })
	find := func(id uint64) int {
		return slices.IndexFunc(idle.models, func(p weak.Pointer[model]) bool {
			m := p.Value()
			return m != nil && m.parkedID == id
		})
	}
	i := find(id)
	if i < 0 {
		i = find(0)
	}
	if i < 0 && len(idle.models) >= max(runtime.GOMAXPROCS(0), 2) {
		i = 0
	}
	if i >= 0 {
		m := idle.models[i].Value()
		idle.models = slices.Delete(idle.models, i, i+1)
		if m != nil {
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

// park releases a model, and returns the id under which it is parked, or 0 if it is too large to keep.
func park(m *model) (id uint64) {
	if m.nodes.neededBytes()+m.entries.neededBytes()+m.anchors.neededBytes() <= maxParkedBytes {
		id = lastParkedID.Add(1)
	}
	m.parkedID = id
	release(m)
	return id
}
