// Package zlib gives, to the byte, the size of what the zlib library's compress2 writes. It counts bits and writes
// none.
//
// The formats are RFC 1950 and RFC 1951. They leave a compressor free to choose its matches, blocks and codes, so this
// package makes the choices that zlib makes, by faster means. The tests compare its sizes with the C library's.
//
// A stream is parsed in steps (parse.go) over a sliding window (window.go, search.go), and the steps are priced in
// blocks (tally.go, huffman.go). Three shortcuts spare a pair xy most of that work:
//
//   - It resumes from the last step of x that nothing after x can change (object.go).
//   - In y's first window, y's matches with itself are known, and a filter says where x may do better (own.go).
//   - Past that window x is out of reach, so the steps that y took alone can be replayed (steplog.go).
//
// The last two need a search that depends on the text alone, which levels 4 to 9 have.
package zlib

import (
	"time"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// Family is zlib at levels 1 to 9.
var Family = codec.Family{
	Name: "zlib",
	Summary: "To the byte the size that the zlib library gives: pick it to reproduce distances from CompLearn, " +
		"Python or R on inputs of up to 32 kB together.",
	Version:       "1",
	Levels:        len(levels),
	OverheadBytes: containerBytes,
	FixedBytes:    32,
	Reach:         func(int) int64 { return maxDistance },
	New:           func(number int) codec.Codec { return &levels[number-1] },
}

const (
	containerBytes = 6 // a header of two and a checksum of four
	minMatch       = 3
	maxMatch       = 258
	windowBytes    = 32768
	// lookahead is the part of the window that zlib keeps for text that it has not parsed yet.
	lookahead   = maxMatch + minMatch + 1
	maxDistance = windowBytes - lookahead
	// maxShortDistance is the farthest that the lazy levels go for a match of minMatch bytes.
	maxShortDistance = 4096
)

// level is the codec at one level. Its numbers are zlib's: moving any of them changes the sizes.
type level struct {
	// greedy levels take the first match that they find. The others, the lazy ones, first try the next byte.
	greedy bool
	// chain is how many earlier positions with the same hash a search may consider.
	chain int
	// nice is the length that ends a search.
	nice int
	// maxIndexed is the longest match whose inner positions a greedy level indexes.
	maxIndexed int
	// good is the length from which a lazy level tries the next byte with a quarter of the chain.
	good int
	// enough is the length from which a lazy level does not try the next byte at all.
	enough int
}

var levels = [...]level{
	{chain: 4, nice: 8, greedy: true, maxIndexed: 4},
	{chain: 8, nice: 16, greedy: true, maxIndexed: 5},
	{chain: 32, nice: 32, greedy: true, maxIndexed: 6},
	{chain: 16, nice: 16, good: 4, enough: 4},
	{chain: 32, nice: 32, good: 8, enough: 16},
	{chain: 128, nice: 128, good: 8, enough: 16},
	{chain: 256, nice: 128, good: 8, enough: 32},
	{chain: 1024, nice: 258, good: 32, enough: 128},
	{chain: 4096, nice: 258, good: 32, enough: 258},
}

// Cost implements codec.Codec.
func (l *level) Cost(xBytes, yBytes int) codec.Cost {
	perByte := 25 * time.Nanosecond
	if l.greedy {
		perByte = 12 * time.Nanosecond
	}
	objects := l.maxFootprint(xBytes) + l.maxFootprint(yBytes)
	return codec.Cost{
		Time:        10*time.Microsecond + time.Duration(xBytes+yBytes)*perByte,
		ObjectBytes: objects,
		// A sweep has three parsers open, and a step log is copied as it grows.
		ScratchBytes: 3*parserBytes + objects,
	}
}
