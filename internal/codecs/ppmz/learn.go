package ppmz

const (
	// increment is what one occurrence adds to a count, so that a new symbol can start with a fraction of one.
	increment = 8
	// maxCount is where a context's counts are halved. Lower forgets sooner.
	maxCount = 1000
	// maxFirstCount caps a new symbol's count in a context that already has others.
	maxFirstCount = 18
	// halvingTotal leaves room below maxTotal for every symbol that may yet join.
	halvingTotal = maxTotal - alphabet*(maxFirstCount+1)

	// firstCapacity is the room in a new list. A full list moves to one of twice the size.
	firstCapacity = 2
	// entriesPerByte is the most that one byte allocates.
	entriesPerByte = maxOrder * (alphabet + firstCapacity)
)

// learn counts symbol in the context that holds it at index i, adds it to the longer ones, and moves past it.
// Shorter contexts are left alone, which is PPM's update exclusion.
func (m *model) learn(id, i uint32, symbol byte) {
	n := m.nodes.at(id)
	e := m.entries.at(n.entries + i)
	m.nodes.touch(id)
	m.entries.touch(n.entries + i)
	n.lastSeen = uint32(m.position)
	e.count += increment
	n.total += increment
	if e.count > maxCount || n.total > halvingTotal {
		m.halve(n)
	}
	m.current = e.next
	if m.noisy {
		m.current, m.pathOrder = root, 0
		m.detectStructure(m.position, m.last, symbol)
	} else if n.order < maxOrder {
		m.addToPath(n, e, i, symbol)
	}
	m.position++
	m.last = symbol

	m.hash = roll(m.hash, symbol)
	switch {
	case symbol == m.predicted:
		m.source++
		m.length++
	case m.trust > untrusted && m.survivesMiss():
		m.source++
		m.length = 0
	default:
		m.misses++
		n = m.nodes.at(m.current)
		m.source, m.length, m.trust = int(n.lastSeen), int(n.order), untrusted
	}
	if m.hash>>anchorShift == 0 {
		m.followAnchor()
		if m.position-m.windowStart >= noiseWindow {
			m.detectNoise()
		}
	}
	m.predicted = m.text.at(m.source)
}

func (t *trie) halve(n *node) {
	n.total = 0
	entries := t.entriesOf(n)
	for i := range entries {
		t.entries.touch(n.entries + uint32(i))
		entries[i].count = (entries[i].count + 1) / 2
		n.total += entries[i].count
	}
}

// addToPath adds symbol, which is entry i of holder, to each longer context, with an empty context to follow it.
func (m *model) addToPath(holder *node, held *entry, i uint32, symbol byte) {
	share := uint32(held.count) << 8 / (uint32(holder.total) + increment)
	order := holder.order + 1
	id := m.path[order]
	if held.next == root {
		held.next = m.addContext(root, order)
	}
	for next := held.next; order <= m.pathOrder; order++ {
		longer := m.path[order+1]
		if order < maxOrder {
			next = m.addContext(next, order+1)
		}
		n := m.nodes.at(id)
		m.nodes.touch(id)
		size := uint32(n.size)
		if size >= firstCapacity && size&(size-1) == 0 {
			moved := m.entries.extend(2 * size)
			copy(m.entries.items[moved:], m.entriesOf(n))
			n.entries = moved
		}
		if size < inlineSymbols {
			n.symbols[size] = symbol
		}
		count := firstCount(n, share)
		*m.entries.at(n.entries + size) = entry{next: next, count: count, inSuffix: uint8(i), symbol: symbol}
		m.entries.touch(n.entries + size)
		n.lastSeen = uint32(m.position)
		n.size++
		n.total += count
		id, i = longer, size
	}
	m.pathOrder = min(m.pathOrder+1, maxOrder)
	if m.nodes.room() < maxOrder || m.entries.room() < entriesPerByte || m.isFull() {
		m.makeRoom()
	}
}

// firstCount returns a new symbol's count in n. It grows with the symbol's share, out of 256, of the shorter context
// that coded it (Shkarin's information inheritance). The numbers are fitted.
func firstCount(n *node, share uint32) uint16 {
	alone := (1344 + 24*share) >> 8
	joining := min((1600+share*(90+2*uint32(n.total))/4)>>8, maxFirstCount)
	if n.size == 0 {
		return uint16(alone)
	}
	return uint16(joining)
}

// addContext puts a new, empty context on the path.
func (m *model) addContext(suffix uint32, order uint8) uint32 {
	id := m.nodes.extend(1)
	m.nodes.items[id] = node{order: order, suffix: suffix, entries: m.entries.extend(firstCapacity)}
	m.path[order] = id
	return id
}

func (t *trie) isFull() bool {
	return len(t.nodes.items) > maxNodes-maxOrder || len(t.entries.items) > maxEntries-entriesPerByte
}

// makeRoom reserves what the next byte may allocate, so that nothing moves while that byte is learnt.
func (m *model) makeRoom() {
	if m.isFull() {
		m.resetTrie()
	}
	m.nodes.reserve(maxOrder)
	m.entries.reserve(entriesPerByte)
}

// resetTrie empties the trie.
func (m *model) resetTrie() {
	m.nodes.empty()
	m.entries.empty()
	m.nodes.reserve(1 + maxOrder)
	m.entries.reserve(alphabet + entriesPerByte)
	n := node{total: alphabet, size: alphabet}
	for symbol := range n.symbols {
		n.symbols[symbol] = byte(symbol)
	}
	m.nodes.items = append(m.nodes.items, n)
	m.entries.extend(alphabet)
	for symbol := range m.entries.items {
		m.entries.items[symbol] = entry{next: root, count: 1, symbol: byte(symbol)}
	}
	m.cursor = cursor{current: root}
}
