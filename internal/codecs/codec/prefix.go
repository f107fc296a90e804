package codec

import (
	"encoding/binary"
	"math/bits"
)

// CommonPrefix returns the number of bytes at the start of a and b that are equal.
func CommonPrefix(a, b []byte) int {
	n, limit := 0, min(len(a), len(b))
	for ; n+8 <= limit; n += 8 {
		if difference := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); difference != 0 {
			return n + bits.TrailingZeros64(difference)/8
		}
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}
