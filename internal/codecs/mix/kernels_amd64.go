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

func shortKeys(keys []uint32, data []byte) {
	if n := len(keys); n > 0 {
		shortKeysAMD64(&keys[0], &data[:n*shortBlockBytes+shortKeyBytes-1][0], n)
	}
}

func longKeys(keys, ranks []uint32, data []byte) {
	if n := len(keys); n > 0 {
		longKeysAMD64(&keys[0], &ranks[:4*n][0], &data[:n*longBlockBytes+longKeyBytes-1][0], n)
	}
}

func guessRun(t *guessTables, data []byte, costs []uint8, from, to int, history uint8) {
	if from < contextBytes || !cpu.X86.HasAVX2 {
		guessRunGo(t, data, costs, from, to, history)
		return
	}
	guessRunAVX2(&t.flagCosts[0][0], &data[:to][from], len(t.costs[:to-from]), history)
	copy(costs[from:to], t.costs[:])
}

func countTrigrams(c *trigramCounts, data []byte) (claims uint64) {
	n := (len(data) - 2) &^ 3
	if n > 0 {
		claims = countTrigramsAMD64(&c.owners[0], &data[0], n) >> (64 - n)
	}
	return claims | countTrigramsGo(c, data[n:])<<n
}

func (a *alignment) compare(from, to, maxMisses int) tally {
	n := (to - from) &^ 31
	if !cpu.X86.HasAVX2 || n <= 0 {
		return a.compareGo(from, to, maxMisses)
	}
	hitCost, misses := compareAVX2(&a.x[:to][from], &a.y[:to][from], &a.costs[:to][from], n, maxMisses)
	return tally{hitCost, misses}.plus(a.compareGo(from+n, to, maxMisses-misses))
}

func (a *alignment) grow(from, room, direction int) (int, tally) {
	n := len(a.x)
	if !cpu.X86.HasAVX2 || n < 8 || room <= 0 {
		return a.growGo(from, room, direction)
	}
	_, _ = a.x[from:], a.x[from+room*direction:]
	length, score, misses := growAVX2(&a.x[0], &a.y[:n][0], &a.costs[:n][0], n, from, room, direction)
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

func commonPrefix(a, b []byte) int {
	n := min(len(a), len(b))
	if !cpu.X86.HasAVX2 || n < 32 {
		return commonPrefixGo(a, b)
	}
	return commonPrefixAVX2(&a[0], &b[0], n)
}

// prefetch starts loading the first values, up to where the processor will have seen the pattern by itself.
func prefetch[T any](values []T) {
	first := unsafe.SliceData(values)
	prefetchAMD64(uintptr(unsafe.Pointer(first)), min(len(values)*int(unsafe.Sizeof(*first)), 2048))
}
