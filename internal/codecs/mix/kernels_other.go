//go:build !amd64 || purego

package mix

func lowestRanks(ranks []uint32, data []byte) { lowestRanksGo(ranks, data) }

func guessRun(t *guessTables, data []byte, costs []uint8, from, to int, history uint8) {
	guessRunGo(t, data, costs, from, to, history)
}

func (a alignment) compare(from, to, maxMisses int) tally { return a.compareGo(from, to, maxMisses) }

func (a alignment) growWords(at, room, step int) (int, tally) { return a.growWordsGo(at, room, step) }

func mixtureGain(table *trigramTable, data []byte, costs []uint8, from, to int) int {
	return mixtureGainGo(table, data, costs, from, to)
}

func prefetch[T any]([]T) {}
