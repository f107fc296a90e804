package zlib

import (
	"context"
	"math"
	"sync"
)

// No code beats the entropy of its counts, and that only grows as symbols are added. So a stream of one block has a
// floor at every step, which needs no Huffman code, and a search can drop a pair as soon as it passes the cap.
const (
	// leastHeaderBits are a header's three counts and 12 lengths. It lists no fewer, because a code for up to 30
	// distances has a word of at most 4 bits, and 4 comes twelfth in headerOrder.
	leastHeaderBits = 5 + 5 + 4 + 3*12
	// leastBitsPerLength is what a header spends on each word of a code at best: six repeats take three bits.
	leastBitsPerLength = 0.5
	// leastLookBytes is how much text is parsed in about the time of two floors.
	leastLookBytes = 48
	// lookMargin allows for y costing less after x than alone.
	lookMargin = 1.4
)

// countLogs holds n log2 n.
var countLogs = sync.OnceValue(func() *[blockSymbols + 1]float64 {
	var logs [blockSymbols + 1]float64
	for n := 2; n < len(logs); n++ {
		logs[n] = float64(n) * math.Log2(float64(n))
	}
	return &logs
})

// parseUpTo parses a stream of one block until it ends or its floor passes most, and returns that floor.
func (r *row) parseUpTo(ctx context.Context, y *object, most float64) (float64, error) {
	if r.firstFloor == 0 {
		r.firstFloor = r.codedFloor()
	}
	// A stored block takes five bytes beside its text.
	stored := float64(containerBytes + 5 + r.end)
	floor, textPerByte := min(r.firstFloor, stored), lookMargin*float64(len(y.data))/y.size
	for limit := len(r.x); floor <= most && limit < r.end; floor = min(r.codedFloor(), stored) {
		if limit += int(min(most-floor, stored)*textPerByte) + leastLookBytes; limit+leastLookBytes > r.end {
			limit = r.end
		}
		if err := r.parseY(ctx, limit); err != nil {
			return 0, err
		}
	}
	return floor, nil
}

// codedFloor returns at most the size of a stream whose only block is coded, and holds at least these symbols.
func (b *block) codedFloor() float64 {
	literalsFixed, literalsDynamic := leastBits(b.literals[:], literalBits[:])
	distancesFixed, distancesDynamic := leastBits(b.distances[:distanceSymbols], distanceBits[:])
	// The block's kind and its end are left out, and outweigh any error in rounding.
	return containerBytes + math.Ceil(min(literalsFixed+distancesFixed, leastHeaderBits+literalsDynamic+distancesDynamic)/8)
}

// leastBits returns what counts take with the fixed code, and a floor on what they take with a code of their own.
func leastBits(counts []uint16, bits []symbolBits) (fixed, dynamic float64) {
	const group = 4
	logs := countLogs()
	var total, used, fixedBits, extraBits int
	var sum float64
	for from := 0; from < len(counts); from += group {
		if from+group <= len(counts) && [group]uint16(counts[from:]) == [group]uint16{} {
			continue
		}
		for symbol := from; symbol < min(from+group, len(counts)); symbol++ {
			count := int(counts[symbol])
			total, used, sum = total+count, used+min(count, 1), sum+logs[count%len(logs)]
			fixedBits += count * int(bits[symbol].fixed)
			extraBits += count * int(bits[symbol].extra)
		}
	}
	return float64(fixedBits + extraBits), logs[total] - sum + float64(extraBits) + leastBitsPerLength*float64(used)
}
