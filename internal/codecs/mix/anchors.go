package mix

// An anchor is the one position in each aligned block whose first four bytes hash lowest, a kind of minimizer
// (Roberts et al., 2004). Equal stretches of two objects mostly get the same anchors however they are shifted, and
// the number of anchors depends on the length alone. Its key is a hash of the bytes that start there, with the
// position in the block in the low offsetBits.
const (
	offsetBits = 4
	offsetMask = 1<<offsetBits - 1

	// Short keys find shared phrases and distant genes. Shorter ones would hit by chance all over a genome.
	shortKeyBytes, shortBlockBytes = 12, 4
	// Long keys stay distinct in the largest objects, even over two letters. A larger block saves memory, and
	// overlooks more short matches.
	longKeyBytes, longBlockBytes = 24, 16

	maxIndexBits = 32 - offsetBits
)

func shortAnchorCount(n int) int { return max(min(n, headBytes)-shortKeyBytes+1, 0) / shortBlockBytes }
func longAnchorCount(n int) int {
	return min(max(n-longKeyBytes+1, 0)/longBlockBytes, 1<<maxIndexBits-1)
}

// lowestRanksGo sets ranks[i] to the least hash of the four-byte words that start in data[4*i:4*i+4], with the word's
// offset in its low bits.
func lowestRanksGo(ranks []uint32, data []byte) {
	rank := func(word uint64, offset uint32) uint32 {
		return (uint32(word>>(8*offset))*0x9E3779B1+0x7F4A7C15)&^offsetMask | offset
	}
	for i := range ranks {
		word := load64(data, 4*i)
		ranks[i] = min(rank(word, 0), rank(word, 1), rank(word, 2), rank(word, 3))
	}
}

func keyOf(hash uint64, offset uint32) uint32 {
	return uint32((hash^hash>>32)*0xD6E8FEB86659FD93>>32)&^offsetMask | offset
}

// shortKeysGo turns the ranks of the first blocks of data into their keys.
func shortKeysGo(keys []uint32, data []byte) {
	for block, rank := range keys {
		offset := rank & offsetMask
		key := (*[shortKeyBytes]byte)(data[block*shortBlockBytes+int(offset):])[:]
		keys[block] = keyOf(load64(key, 0)*0x9E3779B97F4A7C15+uint64(load32(key, 8)), offset)
	}
}

// longKeysGo sets keys to those of the first blocks of data, given four ranks for each.
func longKeysGo(keys, ranks []uint32, data []byte) {
	for block := range keys {
		r := (*[4]uint32)(ranks[4*block:])
		keys[block] = min(r[0], r[1]+4, r[2]+8, r[3]+12) & offsetMask
	}
	// A loop of its own, or the compiler would take the minimum with branches.
	for block, offset := range keys {
		key := (*[longKeyBytes]byte)(data[block*longBlockBytes+int(offset):])[:]
		keys[block] = keyOf(load64(key, 0)*0x9E3779B97F4A7C15+load64(key, 8)*0xC2B2AE3D27D4EB4F+load64(key, 16), offset)
	}
}

// shortAnchors sets keys to those of the first blocks of data.
func shortAnchors(keys []uint32, data []byte) {
	lowestRanks(keys, data)
	shortKeys(keys, data)
}

// longAnchors sets keys to those of the first blocks of data.
func longAnchors(keys []uint32, data []byte) {
	const blocks = 64
	var ranks [4 * blocks]uint32
	for len(keys) > 0 {
		n := min(len(keys), blocks)
		lowestRanks(ranks[:4*n], data)
		longKeys(keys[:n], ranks[:], data)
		keys, data = keys[n:], data[n*longBlockBytes:]
	}
}
