//go:build !amd64 || purego

package mix

import "github.com/ncdserver/ncdserver/internal/codecs/codec"

func lowestRanks(ranks []uint32, data []byte) { lowestRanksGo(ranks, data) }

func blockKeys(short, long, ranks []uint32, data []byte) { blockKeysGo(short, long, ranks, data) }

func guessRun(t *guessTables, data []byte, costs []uint8, from, to int, history uint8) {
	guessRunGo(t, data, costs, from, to, history)
}

func (x *index) find(keys []uint32) uint64 { return x.findGo(keys) }

func (f *filter) pass(keys []uint32) uint64 { return f.passGo(keys) }

func translate(out, in []byte, table *[256]uint8) { translateGo(out, in, table) }

func vote(b *ballot, used int, data []byte) int { return voteGo(b, used, data) }

func bestDiagonal(x *[windowBytes + 2*maxGap]byte, y *[windowBytes]byte) (int, uint32) {
	return bestDiagonalGo(x, y)
}

func (t *baseTally) add(a *alignment, from, to int) { t.addGo(a, from, to) }

func (a *alignment) compare(from, to int) tally { return a.compareGo(from, to) }

func (a *alignment) skim(from, room, direction, maxMisses int) (int, tally) {
	return a.skimGo(from, room, direction, maxMisses)
}

func (a *alignment) grow(from, room, direction int, s *scoring) (int, tally) {
	return a.growGo(from, room, direction, s)
}

func mixtureGain(table *trigramTable, data []byte, costs []uint8, from, to int) int {
	return mixtureGainGo(table, data, costs, from, to)
}

func commonPrefix(a, b []byte) int { return codec.CommonPrefix(a, b) }
