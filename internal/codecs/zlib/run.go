package zlib

// indexRun indexes the positions after last, and before to, that lie with it in a run of one byte, and returns how
// many. They have its hashes, so each links to the one before.
func (w *window) indexRun(last, to int) int {
	word := w.word(last)
	run := w.commonLength(last, last+1, to-last-2+longestGram) + 1 - longestGram
	if run <= 0 {
		return 0
	}
	rank := w.ranks[uint16(last)]
	for position := last + 1; position <= last+run; position++ {
		at := uint16(position)
		rank++
		w.ranks[at] = rank
		w.links[chain3][at], w.links[chain4][at], w.links[chain6][at], w.links[chain12][at] = 1, 1, 1, 1
	}
	now := w.origin + uint32(last+run)
	w.heads[chain3][hash3(word)], w.heads[chain4][hash4(word)] = now, now
	w.heads[chain6][hash6(word)], w.heads[chain12][hash12(word, word)] = now, now
	return run
}
