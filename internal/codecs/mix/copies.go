package mix

import (
	"context"
	"encoding/binary"
	"math/bits"
)

// index finds places in data by the bytes that start there.
type index struct {
	data      []byte
	places    []uint32
	seedBytes int
}

func newIndex(ctx context.Context, data []byte) (index, error) {
	stride := len(data)>>20 + 1
	x := index{data: data, places: make([]uint32, 1<<bits.Len(uint(len(data)/stride))), seedBytes: 8}
	if len(data) < 1<<12 {
		x.seedBytes = 4
	}
	for at := len(data) - 8; at >= 0; at -= stride {
		*x.slot(data[at:]) = uint32(at)
	}
	return x, ctx.Err()
}

func (x index) slot(from []byte) *uint32 {
	seed := binary.LittleEndian.Uint64(from) << (64 - 8*x.seedBytes)
	return &x.places[int(seed*0x9E3779B97F4A7C15>>40)&(len(x.places)-1)]
}

func commonPrefix(a, b []byte) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

func numberCost(n int) int {
	width := bits.Len(uint(n + 1))
	return (width + 2*bits.Len(uint(width)) - 2) * bit
}

// savings returns how much shorter y's code becomes when spans of it are copied from x.
func (x index) savings(ctx context.Context, y *object) (int, error) {
	saved, copied, diagonal := 0, 0, 0
	for at, steps := 0, 0; at < len(y.data); steps++ {
		if steps&0xFFF == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		bestGain, bestLength, bestFrom, longest := 0, 0, 0, 0
		try := func(from, placeCost int) {
			length := commonPrefix(x.data[min(from, len(x.data)):], y.data[at:])
			if length < 3 {
				return
			}
			longest = max(longest, length)
			gain := sum(y.costs[at:at+length]) - numberCost(at-copied) - numberCost(length) - placeCost
			if gain > bestGain {
				bestGain, bestLength, bestFrom = gain, length, from
			}
		}
		try(at+diagonal, bit)
		if at+8 <= len(y.data) && longest < 16 {
			try(int(*x.slot(y.data[at:])), (1+bits.Len(uint(len(x.data))))*bit)
		}
		if bestGain == 0 {
			at += 1 + longest/2
			continue
		}
		saved, diagonal = saved+bestGain, bestFrom-at
		at += bestLength
		copied = at
	}
	return max(saved-numberCost(len(y.data)-copied), 0), nil
}
