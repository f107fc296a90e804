//go:build !purego

package mix

import (
	"golang.org/x/sys/cpu"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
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

func blockKeys(short, long, ranks []uint32, data []byte) {
	n := len(long)
	if n > 0 {
		blockKeysAMD64(&short[:n][0], &long[0], &ranks[:4*n][0], &data[:n*blockBytes+longKeyBytes-1][0], n)
	}
	blockKeysGo(short[n:], nil, ranks[4*n:], data[n*blockBytes:])
}

func (x *index) find(keys []uint32) uint64 {
	n := len(keys) &^ 3
	if !cpu.X86.HasBMI2 || n == 0 {
		return x.findGo(keys)
	}
	return findBMI2(&x.slots[:1<<x.bits][0], &keys[0], n, x.bits) | x.findGo(keys[n:])<<n
}

func (f *filter) pass(keys []uint32) uint64 {
	n := len(keys) &^ 3
	if !cpu.X86.HasBMI2 || n == 0 {
		return f.passGo(keys)
	}
	return passBMI2(&f.words[:1<<(32-f.shift)/64][0], &keys[0], n, f.shift) | f.passGo(keys[n:])<<n
}

// addresses returns those of a column, and checks that y and the costs are as long as x.
func (a *alignment) addresses(at int) (x, y, costs *uint8) {
	return &a.x[at], &a.y[:len(a.x)][at], &a.costs[:len(a.x)][at]
}

func (a *alignment) skim(from, room, direction, maxMisses int) (int, tally) {
	if room < 2*skimBytes {
		return 0, tally{}
	}
	if !cpu.X86.HasAVX2 {
		return a.skimGo(from, room, direction, maxMisses)
	}
	_, _ = a.x[from:], a.x[from+room*direction:]
	at := from - behind(skimBytes, direction)
	x, y, costs := a.addresses(at)
	length, hitCost, misses := skimAVX2(x, y, costs, room, skimBytes*direction, maxMisses)
	return length, tally{hitCost, misses}
}

func guessRun(t *guessTables, data []byte, costs []uint8, from, to int, history uint8) {
	if from < contextBytes || !cpu.X86.HasAVX2 {
		guessRunGo(t, data, costs, from, to, history)
		return
	}
	guessRunAVX2(&t.flagCosts[0][0], &data[:to][from], len(t.costs[:to-from]), history)
	copy(costs[from:to], t.costs[:])
}

func vote(b *ballot, used int, data []byte) int {
	if n := min(len(data)-2, pieceBytes) &^ 15; cpu.X86.HasAVX2 && n > 0 {
		used += voteAVX2(&b.votes[0], &b.used[used:][:n+1][0], &data[2], n)
		data = data[n:]
	}
	return voteGo(b, used, data)
}

func bestDiagonal(x *[windowBytes + 2*maxGap]byte, y *[windowBytes]byte) (int, uint32) {
	if !cpu.X86.HasAVX2 {
		return bestDiagonalGo(x, y)
	}
	return bestDiagonalAVX2(&x[0], &y[0], &diagonalBiases[0])
}

func translate(out, in []byte, table *[256]uint8) {
	bases := uint32(table['A']) | uint32(table['C'])<<8 | uint32(table['G'])<<16 | uint32(table['T'])<<24
	for cpu.X86.HasAVX2 && len(in) >= 32 {
		done := translateAVX2(&out[:len(in)][0], &in[0], len(in)&^31, bases)
		odd := min(done+64, len(in))
		translateGo(out[done:odd], in[done:odd], table)
		out, in = out[odd:], in[odd:]
	}
	translateGo(out, in, table)
}

func (t *baseTally) add(a *alignment, from, to int) {
	// The assembly reads whole vectors, so the last bytes of an object are left to Go.
	for end := min(to, len(a.x)-31); cpu.X86.HasAVX2 && from < end; {
		x, y, costs := a.addresses(from)
		done, cost, misses, transitions := tallyBasesAVX2(x, y, costs, end-from)
		t.costs[sameBase] += cost
		t.counts[sameBase] += done - misses
		t.counts[transition] += transitions
		t.counts[transversion] += misses - transitions
		odd := min(from+done+32, end)
		t.addGo(a, from+done, odd)
		from = odd
	}
	t.addGo(a, from, to)
}

func (a *alignment) compare(from, to int) tally {
	if !cpu.X86.HasAVX2 || from >= to || to < 32 {
		return a.compareGo(from, to)
	}
	hitCost, misses := compareAVX2(&a.x[:to][from], &a.y[:to][from], &a.costs[:to][from], to-from)
	return tally{hitCost, misses}
}

func (a *alignment) grow(from, room, direction int, s *scoring) (int, tally) {
	n := len(a.x)
	if !cpu.X86.HasAVX2 || n < 8 || room <= 0 {
		return a.growGo(from, room, direction, s)
	}
	_, _ = a.x[from:], a.x[from+room*direction:]
	x, y, costs := a.addresses(0)
	length, score, misses := growAVX2(x, y, costs, n, from, room, direction, s.missPenalty, -s.dropOff)
	return length, tally{score + misses*s.missPenalty, misses}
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
		return codec.CommonPrefix(a, b)
	}
	return commonPrefixAVX2(&a[0], &b[0], n)
}
