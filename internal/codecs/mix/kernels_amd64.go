//go:build !purego

package mix

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run ./asmgen -pkg mix -out loops_amd64.s -stubs loops_amd64.go

// Each function here hands what it can of a loop to assembly, and checks the bounds that assembly does not.

func lowestRanks(ranks []uint32, data []byte) {
	if n := len(ranks) &^ 7; cpu.X86.HasAVX2 && n > 0 {
		lowestRanksAVX2(&ranks[0], &data[:4*n+3][0], n)
		ranks, data = ranks[n:], data[4*n:]
	}
	lowestRanksGo(ranks, data)
}

func guessRun(t *guessTables, data []byte, costs []uint8, from, to int, history uint8) {
	if from < contextBytes || !cpu.X86.HasAVX2 {
		guessRunGo(t, data, costs, from, to, history)
		return
	}
	guessRunAVX2(&t.flagCosts[0][0], &data[:to][from], len(t.costs[:to-from]), history)
	copy(costs[from:to], t.costs[:])
}

func (a alignment) compare(from, to, maxMisses int) tally {
	n := (to - from) &^ 31
	if !cpu.X86.HasAVX2 || n <= 0 {
		return a.compareGo(from, to, maxMisses)
	}
	hitCost, misses := compareAVX2(&a.x[:to][from], &a.y[:to][from], &a.costs[:to][from], n, maxMisses)
	return tally{hitCost, misses}.plus(a.compareGo(from+n, to, maxMisses-misses))
}

func (a alignment) growWords(at, room, step int) (int, tally) {
	if !cpu.X86.HasAVX2 || room < 8 {
		return a.growWordsGo(at, room, step)
	}
	last, n := at+(room/8-1)*step, len(a.x)
	_, _ = a.x[min(at, last)], a.x[max(at, last)+7]
	length, score, misses := growWordsAVX2(&a.x[at], &a.y[:n][at], &a.costs[:n][at], room, step)
	return length, tally{score + misses*missPenalty, misses}
}

func mixtureGain(table *trigramTable, data []byte, costs []uint8, from, to int) int {
	if !cpu.X86.HasAVX2 {
		return mixtureGainGo(table, data, costs, from, to)
	}
	const lanes = 16
	var known [lanes]int16
	var gain int
	_, _ = data[from-2:to], costs[:len(data)]
	// The assembly sums in 32 bits, and reads whole vectors: the last bytes of an object go through a copy.
	for from < to && from+lanes < len(data) {
		n := min(to-from, (len(data)-from-1)&^(lanes-1), 1<<16)
		gain += int(mixtureGainAVX2(&table[0], &weights.own[0], &data[from], &costs[from], n, &known))
		from += n
	}
	if from < to {
		var lastData, lastCosts [2 + lanes + 1]uint8
		copy(lastData[:], data[from-2:to])
		copy(lastCosts[:], costs[from-2:to])
		gain += int(mixtureGainAVX2(&table[0], &weights.own[0], &lastData[2], &lastCosts[2], to-from, &known))
	}
	return gain
}

// prefetch starts loading the first values, up to where the processor will have seen the pattern by itself.
func prefetch[T any](values []T) {
	first := unsafe.SliceData(values)
	prefetchAMD64(uintptr(unsafe.Pointer(first)), min(len(values)*int(unsafe.Sizeof(*first)), 2048))
}
