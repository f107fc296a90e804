package ppmz

import (
	"hash/crc32"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// text is head followed by tail, without a copy of either.
type text struct{ head, tail []byte }

func (t *text) at(position int) byte {
	if position < len(t.head) {
		return t.head[position]
	}
	return t.tail[position-len(t.head)]
}

// from returns the bytes from position to the end of the part that holds it.
func (t *text) from(position int) []byte {
	if position < len(t.head) {
		return t.head[position:]
	}
	return t.tail[position-len(t.head):]
}

// sharedBefore counts the equal bytes just before two positions, up to limit.
func (t *text) sharedBefore(earlier, later, limit int) int {
	n := 0
	for limit = min(limit, earlier); n < limit && t.at(earlier-n-1) == t.at(later-n-1); {
		n++
	}
	return n
}

// equal reports whether the n bytes from two positions are the same.
func (t *text) equal(a, b, n int) bool {
	for n > 0 {
		first := t.from(a)
		shared := codec.CommonPrefix(first[:min(len(first), n)], t.from(b))
		if shared == 0 {
			return false
		}
		a, b, n = a+shared, b+shared, n-shared
	}
	return true
}

// checksum extends sum over the bytes from start to end.
func (t *text) checksum(sum uint32, start, end int) uint32 {
	for start < end {
		part := t.from(start)
		part = part[:min(len(part), end-start)]
		sum = crc32.Update(sum, crc32.IEEETable, part)
		start += len(part)
	}
	return sum
}
