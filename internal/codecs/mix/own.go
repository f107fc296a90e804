package mix

import (
	"context"
	"math/bits"
)

// log2 returns the binary logarithm in cost units, linear between powers of two.
func log2(n uint64) int {
	whole := bits.Len64(n) - 1
	return whole*bit + int(n<<(63-whole)>>60&7)
}

// ownCosts returns what each byte costs under an adaptive model of orders 0 and 2.
func ownCosts(ctx context.Context, data []byte) ([]uint8, error) {
	size := 1 << min(bits.Len(uint(len(data)))+2, 18)
	grams, contexts := make([]uint32, size), make([]uint32, size)
	slot := func(key uint32) int { return int(key*0x9E3779B1>>14) & (size - 1) }
	costs := make([]uint8, len(data))
	var singles [256]uint64
	var history uint32
	for i, b := range data {
		if i&pollMask == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		seen := &contexts[slot(history&0xFFFF)]
		history = history<<8 | uint32(b)
		followed := &grams[slot(history&0xFFFFFF)]
		p := (singles[b]*16 + 1) << 24 / (uint64(i)*16 + 256)
		p = (uint64(min(*followed, *seen))<<24 + 4*p) / uint64(*seen+4)
		costs[i] = uint8(24*bit - log2(min(p+1, 1<<24-1)))
		singles[b]++
		*seen++
		*followed++
	}
	return costs, ctx.Err()
}
