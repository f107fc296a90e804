package ppmz

import (
	"encoding/binary"
	"math/bits"
)

const (
	// maxOrder is the longest context that has counts. Higher compresses text a little better, and is much slower.
	maxOrder = 4
	// The trie starts again before it passes either limit. Matches reach back past that.
	maxNodes   = 1 << 20
	maxEntries = 1 << 22
	// inlineSymbols is how many symbols fit in a node of 32 bytes.
	inlineSymbols = 15
	alphabet      = 256
	// root is the empty context. It holds every symbol, so nothing escapes from it.
	root = 0
	// absent is neither a symbol nor the index of one.
	absent = alphabet
)

// node is a context. Every symbol that it holds, its suffix holds too.
type node struct {
	symbols  [inlineSymbols]byte // of the first entries
	order    uint8
	suffix   uint32
	entries  uint32 // where its list starts; symbols keep the order in which they came
	lastSeen uint32 // the position of the latest byte that was counted here
	total    uint16
	size     uint16
}

// entry is a symbol in a context.
type entry struct {
	next     uint32 // the context once the symbol is read
	count    uint16
	inSuffix uint8 // the symbol's index in the suffix, so that exclusion needs no search
	symbol   byte
}

type trie struct {
	nodes   arena[node]
	entries arena[entry]
}

// cursor holds the contexts of the next byte.
type cursor struct {
	// current is where coding starts. The contexts above it, up to pathOrder, are new and empty.
	current uint32
	// path holds, by order, the contexts that lack the next byte: the empty ones, and those that it has escaped from.
	path      [maxOrder + 2]uint32
	pathOrder uint8
}

func (t *trie) entriesOf(n *node) []entry {
	return t.entries.items[n.entries : n.entries+uint32(n.size)]
}

// find returns the index of symbol in n, or at least n.size if n lacks it.
func (t *trie) find(n *node, symbol byte) uint32 {
	if i := n.findEarly(symbol); i < 8 {
		return i
	}
	return t.findLate(n, symbol)
}

// findEarly is find among the first 8 symbols, where most are. It is small enough to be inlined.
func (n *node) findEarly(symbol byte) uint32 {
	return indexInWord(binary.LittleEndian.Uint64(n.symbols[:]), symbol)
}

func (t *trie) findLate(n *node, symbol byte) uint32 {
	const skipped = inlineSymbols - 8
	i := skipped + indexInWord(binary.LittleEndian.Uint64(n.symbols[skipped:]), symbol)
	if i < inlineSymbols || n.size <= inlineSymbols {
		return i
	}
	if n.order == 0 {
		return uint32(symbol)
	}
	for i, e := range t.entriesOf(n)[inlineSymbols:] {
		if e.symbol == symbol {
			return uint32(inlineSymbols + i)
		}
	}
	return absent
}

// indexInWord returns the index of the lowest byte that equals symbol, or 8.
func indexInWord(word uint64, symbol byte) uint32 {
	const ones = 0x0101010101010101
	word ^= uint64(symbol) * ones
	return uint32(bits.TrailingZeros64((word-ones)&^word&(ones<<7))) / 8
}

// firstUsed returns the longest context that holds a symbol. A run can leave a context empty behind it.
func (m *model) firstUsed() (uint32, *node) {
	id := m.current
	n := m.nodes.at(id)
	for n.size == 0 {
		m.path[n.order] = id
		id = n.suffix
		n = m.nodes.at(id)
	}
	return id, n
}

// holderOf returns the longest context that holds symbol, from id down, and the symbol's index there.
func (m *model) holderOf(id uint32, symbol byte) (uint32, uint32) {
	for {
		n := m.nodes.at(id)
		if i := m.find(n, symbol); i < uint32(n.size) {
			return id, i
		}
		m.path[n.order] = id
		id = n.suffix
	}
}

// relocate finds the contexts of the next byte after a run, which the trie has not followed.
func (m *model) relocate() {
	m.current = root
	for position := max(0, m.position-maxOrder); position < m.position; position++ {
		id, i := m.holderOf(m.current, m.text.at(position))
		m.current = m.entries.at(m.nodes.at(id).entries + i).next
	}
	m.pathOrder = m.nodes.at(m.current).order
}
