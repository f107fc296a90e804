//go:build !amd64 || purego

package mix

func lowestRanks(ranks []uint32, data []byte) { lowestRanksGo(ranks, data) }

func shortKeys(keys []uint32, data []byte) { shortKeysGo(keys, data) }

func longKeys(keys, ranks []uint32, data []byte) { longKeysGo(keys, ranks, data) }

func guessRun(t *guessTables, data []byte, costs []uint8, from, to int, history uint8) {
	guessRunGo(t, data, costs, from, to, history)
}

func countTrigrams(c *trigramCounts, data []byte) uint64 { return countTrigramsGo(c, data) }

func (a *alignment) compare(from, to, maxMisses int) tally { return a.compareGo(from, to, maxMisses) }

func (a *alignment) grow(from, room, direction int) (int, tally) {
	return a.growGo(from, room, direction)
}

func mixtureGain(table *trigramTable, data []byte, costs []uint8, from, to int) int {
	return mixtureGainGo(table, data, costs, from, to)
}

func commonPrefix(a, b []byte) int { return commonPrefixGo(a, b) }

func prefetch[T any]([]T) {}
