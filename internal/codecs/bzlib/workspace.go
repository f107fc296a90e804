package bzlib

import (
	"bytes"
	"sync"
)

const (
	// blockHeaderBits are a block's mark, checksum, randomisation flag, origin, map of byte ranges and two counts.
	blockHeaderBits = 48 + 32 + 1 + 24 + 16 + 3 + 15

	// workspaceBytes covers a workspace's fixed arrays.
	workspaceBytes = 64 << 10
	// codeBytesPerByte covers the buffers that grow with a block, the sorter's aside.
	codeBytesPerByte = 32
)

// workspace is the scratch space of every stage. What its methods return lasts until they are next called.
type workspace struct {
	block, measured, column []byte

	sorter  sorter
	deriver deriver
	ranker  ranker
	tables  tables
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func takeWorkspace() *workspace { return workspaces.Get().(*workspace) }

func (w *workspace) release() {
	w.deriver.index.source = nil
	workspaces.Put(w)
}

// blockBits returns the size of a block. The hints change only the time that it takes.
func (w *workspace) blockBits(block []byte, hints []stretch) int64 {
	// A block of two equal halves has each of their rotations twice.
	copies := 1
	for half := len(block) / 2; half > 0 && bytes.Equal(block[:half], block[half:]); half /= 2 {
		block, copies = block[:half], 2*copies
	}
	return w.columnBits(w.lastColumn(block, hints), copies)
}

// lastColumn returns the last byte of each rotation of block, in the rotations' order.
func (w *workspace) lastColumn(block []byte, hints []stretch) []byte {
	if len(hints) > 0 && bytes.Equal(block, hints[0].source.text) {
		return w.columnOf(hints[0].source.order)
	}
	column := resize(&w.column, len(block))
	if w.deriver.derive(column, block, hints) {
		return column
	}
	return w.columnOf(w.sorter.sort(block))
}

func (w *workspace) columnOf(order []uint32) []byte {
	column := resize(&w.column, len(order))
	copyLastBytes(column, order)
	return column
}

// columnBits returns the size of the block that has the given last column, with so many copies of each byte.
func (w *workspace) columnBits(column []byte, copies int) int64 {
	if len(column) == 0 {
		return 0
	}
	symbols, used := w.ranker.rank(column, copies)
	// Each range of 16 byte values that occurs has a map of its own.
	ranges := 1
	for i := 1; i < len(used); i++ {
		ranges += oneIf(used[i]/16 != used[i-1]/16)
	}
	return int64(blockHeaderBits + 16*ranges + w.tables.bits(symbols, len(used)+2))
}

// resize gives a buffer n elements of any value, and returns it.
func resize[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		// The spare eighth saves a row of slowly growing pairs from allocating for each.
		*buffer = make([]T, n+n/8)
	}
	*buffer = (*buffer)[:n]
	return *buffer
}

// oneIf returns 1 for true and 0 for false. It compiles to no branch, which inner loops on unpredictable data rely on.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
