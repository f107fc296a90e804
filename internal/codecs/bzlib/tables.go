package bzlib

// A block has two to six Huffman codes, and each group of symbols selects one. The format leaves the choice to the
// encoder, so equal sizes need libbz2's: start from bands of the alphabet, then four times let every group take its
// cheapest code and fit each code to its groups.
const (
	maxAlphabet  = 256 + 2
	maxTables    = 6
	noTable      = maxTables
	groupSymbols = 50
	rounds       = 4
	// outOfBandBits is what a symbol costs at the start in every table but its band's, where it is free.
	outOfBandBits = 15
	// costBits hold what a group costs in one table, so that one word holds its cost in all.
	costBits = 10
	// paddedAlphabet is a power of two, which lets a mask stand in for a bounds check.
	paddedAlphabet = 512
)

type tables struct {
	count, alphabet int
	frequencies     [maxTables][paddedAlphabet]int32
	lengths         [maxTables][maxAlphabet]uint8
	// costs has each symbol's lengths in all tables, the first table's lowest.
	costs     [paddedAlphabet]uint64
	selectors []uint8
	huffman   huffman
}

// bits returns the size of the selectors, the codes and the coded symbols.
func (t *tables) bits(symbols []uint16, alphabet int) int {
	t.count, t.alphabet = tablesFor(len(symbols)), alphabet
	// After the first round, only the groups that move are counted again.
	for i := range resize(&t.selectors, (len(symbols)+groupSymbols-1)/groupSymbols) {
		t.selectors[i] = noTable
	}
	for table := range t.count {
		clear(t.frequencies[table][:alphabet])
	}
	countSymbols(&t.frequencies[0], symbols)
	t.startFromBands(len(symbols))
	clear(t.frequencies[0][:alphabet])
	for round := range rounds {
		changed := t.selectTables(symbols)
		for table := range t.count {
			if round == 0 || changed[table] {
				t.huffman.fit(t.lengths[table][:alphabet], t.frequencies[table][:alphabet])
			}
		}
	}
	return t.selectorBits() + t.codeBits()
}

func countSymbols(frequencies *[paddedAlphabet]int32, symbols []uint16) {
	for _, s := range symbols {
		frequencies[s%paddedAlphabet]++
	}
}

func tablesFor(symbols int) int {
	return 2 + oneIf(symbols >= 200) + oneIf(symbols >= 600) + oneIf(symbols >= 1200) + oneIf(symbols >= 2400)
}

// startFromBands gives each table, from the last, a band of the alphabet with an equal share of the symbols left.
func (t *tables) startFromBands(symbols int) {
	frequencies, from := t.frequencies[0][:t.alphabet], 0
	for band := range t.count {
		table, to, taken := t.count-1-band, from, 0
		for share := symbols / (table + 1); taken < share && to < t.alphabet; to++ {
			taken += int(frequencies[to])
		}
		// Every second band but the last stops short of its share instead of passing it.
		if band%2 == 1 && table > 0 && to-from > 1 {
			to--
			taken -= int(frequencies[to])
		}
		for s := range t.alphabet {
			t.lengths[table][s] = uint8(outOfBandBits * oneIf(s < from || s >= to))
		}
		from, symbols = to, symbols-taken
	}
}

// selectTables moves each group to the first of its cheapest tables, and says which tables gained or lost a group.
func (t *tables) selectTables(symbols []uint16) (changed [maxTables]bool) {
	clear(t.costs[:t.alphabet])
	for table := range t.count {
		for s, length := range t.lengths[table][:t.alphabet] {
			t.costs[s] |= uint64(length) << (costBits * table)
		}
	}
	absent := ^uint64(0) << (costBits * t.count)
	for i, old := range t.selectors {
		group := symbols[i*groupSymbols : min((i+1)*groupSymbols, len(symbols))]
		best := cheapest(groupCosts(group, &t.costs) | absent)
		if best == old {
			continue
		}
		t.selectors[i], changed[best] = best, true
		to := &t.frequencies[best]
		if old == noTable {
			countSymbols(to, group)
			continue
		}
		from := &t.frequencies[old]
		changed[old] = true
		for _, s := range group {
			from[s%paddedAlphabet]--
			to[s%paddedAlphabet]++
		}
	}
	return changed
}

func groupCosts(group []uint16, costs *[paddedAlphabet]uint64) (sum uint64) {
	for ; len(group) >= 5; group = group[5:] {
		sum += costs[group[0]%paddedAlphabet] + costs[group[1]%paddedAlphabet] + costs[group[2]%paddedAlphabet] +
			costs[group[3]%paddedAlphabet] + costs[group[4]%paddedAlphabet]
	}
	for _, s := range group {
		sum += costs[s%paddedAlphabet]
	}
	return sum
}

func cheapest(costs uint64) uint8 {
	keyed := func(table uint64) uint64 { return costs>>(costBits*table)%(1<<costBits)<<8 | table }
	return uint8(min(keyed(0), keyed(1), keyed(2), keyed(3), keyed(4), keyed(5)))
}

// selectorBits counts each selector's move-to-front rank in unary.
func (t *tables) selectorBits() (total int) {
	list := uint64(0x05_04_03_02_01_00)
	for _, table := range t.selectors {
		found := zeroBytes(list ^ uint64(table)*lowBits)
		list = pushUpTo(list, uint64(table), found)
		total += firstByte(found) + 1
	}
	return total
}

// codeBits counts each code and its symbols. A code is its first length in five bits, and then for every symbol two
// bits for each step up or down and one to stop.
func (t *tables) codeBits() (total int) {
	for table := range t.count {
		total += 5
		previous := int(t.lengths[table][0])
		for s, frequency := range t.frequencies[table][:t.alphabet] {
			length := int(t.lengths[table][s])
			total += 2*max(length-previous, previous-length) + 1 + length*int(frequency)
			previous = length
		}
	}
	return total
}
