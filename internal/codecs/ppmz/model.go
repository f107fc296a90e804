package ppmz

import (
	"context"
	"math/bits"
	"unsafe"
)

// bytesPerCheck is how much is read between checks for cancellation: a few milliseconds' worth.
const bytesPerCheck = 1 << 16

// coder receives the intervals whose lengths the model adds up. It is nil except in the proof that they can be decoded.
type coder interface {
	// decision is one of two outcomes, of which yes has yesWidth out of total.
	decision(yes bool, yesWidth, total uint64)
	// choice is entry i of n, out of total: the counts of n but for the guess and the symbols of longer, if any.
	choice(n, longer *node, guess, i, total uint32)
}

// progress is the part of a model that is small enough to copy whole.
type progress struct {
	position int
	cost     uint64
	last     byte
	cursor
	match
	runs
	noise
	see see
}

// model reads a text from its start. Its state depends only on the bytes read so far.
type model struct {
	text   text
	tables *tables
	coder  coder
	trie
	anchors arena[uint32]
	progress
	saved progress
	// parkedID is not 0 while the model is parked.
	parkedID uint64
}

// modelBytes bounds the memory of a model, and its checkpoint, over n bytes of any kind.
func modelBytes(n int64) int64 {
	// A symbol brings a new context's list, and at most 4 entries of its own list and those that it outgrew.
	const entriesPerSymbol = firstCapacity + 4
	arenaBytes := func(items, limit int64, itemBytes uintptr) int64 {
		capacity := min(int64(1)<<bits.Len64(uint64(items)), limit)
		return 2*capacity*int64(itemBytes) + capacity>>pageShift
	}
	return int64(unsafe.Sizeof(model{})) +
		arenaBytes(maxOrder*(n+1)+1<<pageShift, maxNodes, unsafe.Sizeof(node{})) +
		arenaBytes(maxOrder*entriesPerSymbol*n+alphabet+entriesPerByte, maxEntries, unsafe.Sizeof(entry{})) +
		arenaBytes(n/bytesPerAnchor+minAnchors, maxAnchors, unsafe.Sizeof(uint32(0)))
}

func (m *model) reset() {
	m.tables = sharedTables()
	// The first byte is predicted to be 0. If it is, learn advances source from -1 to 0, which is then right.
	m.progress = progress{match: match{source: -1}}
	m.see = *startingSee()
	m.nodes.reset()
	m.entries.reset()
	m.resetTrie()
	m.anchors.reset()
	m.anchors.reserve(minAnchors)
	m.anchors.extend(minAnchors)
	clear(m.anchors.items)
}

func (m *model) checkpoint() {
	m.nodes.checkpoint()
	m.entries.checkpoint()
	m.anchors.checkpoint()
	m.saved = m.progress
}

func (m *model) rollBack() {
	m.nodes.rollBack()
	m.entries.rollBack()
	m.anchors.rollBack()
	m.progress = m.saved
}

// read goes on to the end of t, which starts with what was read before, and returns the size of all of t in bytes.
func (m *model) read(ctx context.Context, t text) (float64, error) {
	m.text = t
	for {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		part := t.from(m.position)
		if len(part) == 0 {
			return float64(m.cost) / (8 << costShift), nil
		}
		for part = part[:min(len(part), bytesPerCheck)]; len(part) > 0; {
			if m.length >= runLength {
				part = part[m.readRun(part):]
			} else {
				part = part[m.readBytes(part):]
			}
		}
	}
}
