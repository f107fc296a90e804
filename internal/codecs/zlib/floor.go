package zlib

import (
	"context"
	"math"
	"sync"
)

// A Huffman code is never shorter than the entropy of its counts, and the entropy only grows as symbols are added. So
// at every step a stream of one block has a floor: a lower bound on its final size, found without building a code.
// A search for neighbours drops a pair as soon as its floor passes the largest size that is still of interest.
const (
	// minHeaderBits are a header's three counts and 12 lengths. It lists no fewer, because a code for up to 30
	// distances has a word of at most 4 bits, and 4 comes twelfth in headerOrder.
	minHeaderBits = 5 + 5 + 4 + 3*12
	// minBitsPerLength is what a header spends on each word of a code at best: six repeats take three bits.
	minBitsPerLength = 0.5
	// minBytesPerFloor is the least text parsed between two floors. Parsing it takes about as long as finding two.
	minBytesPerFloor = 48
	// floorMargin puts off the next floor, since y usually costs less after x than alone.
	floorMargin = 1.4
)

// countLogs holds n log2 n.
var countLogs = sync.OnceValue(func() *[blockSymbols + 1]float64 {
	var logs [blockSymbols + 1]float64
	for n := 2; n < len(logs); n++ {
		logs[n] = float64(n) * math.Log2(float64(n))
	}
	return &logs
})

// parseUpTo parses a stream of one block until it ends or its floor passes sizeCap, and returns that floor.
func (r *row) parseUpTo(ctx context.Context, y *object, sizeCap float64) (float64, error) {
	if r.firstFloor == 0 {
		r.firstFloor = r.codedFloor()
	}
	// A stored block takes five bytes beside its text.
	stored := float64(containerBytes + 5 + r.end)
	floor, textPerByte := min(r.firstFloor, stored), floorMargin*float64(len(y.data))/y.size
	for limit := len(r.x); floor <= sizeCap && limit < r.end; floor = min(r.codedFloor(), stored) {
		limit += int(min(sizeCap-floor, stored)*textPerByte) + minBytesPerFloor
		if limit+minBytesPerFloor > r.end {
			limit = r.end
		}
		if err := r.parseY(ctx, limit); err != nil {
			return 0, err
		}
	}
	return floor, nil
}

// codedFloor returns a lower bound on the size of a stream of one coded block that starts with these symbols.
func (b *block) codedFloor() float64 {
	literalsFixed, literalsDynamic := floorBits(b.literals[:], literalBits[:])
	distancesFixed, distancesDynamic := floorBits(b.distances[:distanceSymbols], distanceBits[:])
	// The block's kind and its end are left out, and outweigh any error in rounding.
	fixed, dynamic := literalsFixed+distancesFixed, minHeaderBits+literalsDynamic+distancesDynamic
	return containerBytes + math.Ceil(min(fixed, dynamic)/8)
}

// floorBits returns what counts take with the fixed code, and a floor on what they take with a code of their own.
func floorBits(counts []uint16, bits []symbolBits) (fixed, dynamic float64) {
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
	return float64(fixedBits + extraBits), logs[total] - sum + float64(extraBits) + minBitsPerLength*float64(used)
}
