package bzlib

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The first stage cuts the input into pieces: runs of one byte, at most maxRun long. A piece of minRun or more is
// packed as minRun bytes and a count of the rest. A block ends with the piece that fills it.
const (
	minRun        = 4
	maxRun        = 255
	maxPieceBytes = minRun + 1

	// noLimit is the length of a block that never fills.
	noLimit = math.MaxInt32

	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// packedBlock is a block, packed from the start of two texts that follow each other.
type packedBlock struct {
	text []byte
	// headBytes and tailBytes are how much of each text the block holds.
	headBytes, tailBytes int
	// The head's last piece takes the first seamBytes of the tail. The tail's own pieces start at text[tailAt].
	seamBytes, tailAt int
}

// pack returns the first block of head followed by tail.
func (w *workspace) pack(head, tail []byte, limit int) packedBlock {
	text, taken := appendPieces(w.block[:0], head, tail, limit)
	b := packedBlock{headBytes: min(taken, len(head)), seamBytes: max(taken-len(head), 0), tailAt: len(text)}
	w.block, taken = appendPieces(text, tail[b.seamBytes:], nil, limit)
	b.text, b.tailBytes = w.block, b.seamBytes+taken
	return b
}

// packedBytes returns the length of text once it is packed.
func (w *workspace) packedBytes(text []byte) int {
	w.measured, _ = appendPieces(w.measured[:0], text, nil, noLimit)
	return len(w.measured)
}

// appendPieces packs text until block has limit bytes, and says how many it took. The last piece may run on into next.
func appendPieces(block, text, next []byte, limit int) (_ []byte, taken int) {
	for taken < len(text) && len(block) < limit {
		rest := text[taken:]
		if plain := plainBytes(rest[:min(len(rest), limit-len(block))]); plain > 0 {
			block = append(block, rest[:plain]...)
			taken += plain
			rest = rest[plain:]
		}
		b := rest[0]
		run := runLength(rest, b, maxRun)
		if run == len(rest) {
			run += runLength(next, b, maxRun-run)
		}
		block = append(block, b, b, b, b, byte(run-minRun))
		if run < minRun {
			block = block[:len(block)-maxPieceBytes+run]
		}
		taken += run
	}
	return block, taken
}

// plainBytes returns the length of a prefix of text, short of its end, that is made of whole pieces below minRun.
func plainBytes(text []byte) int {
	at := 0
	for ; at+8+minRun <= len(text); at += 8 {
		window := text[at : at+8+minRun]
		first := binary.LittleEndian.Uint64(window)
		differs := (first ^ binary.LittleEndian.Uint64(window[1:])) | (first ^ binary.LittleEndian.Uint64(window[2:])) |
			(first ^ binary.LittleEndian.Uint64(window[3:]))
		if runs := zeroBytes(differs); runs != 0 {
			return at + firstByte(runs)
		}
	}
	for at > 0 && text[at] == text[at-1] {
		at--
	}
	return at
}

// zeroBytes is 0 if word has no zero byte. Otherwise its lowest bit is the top bit of the lowest such byte.
func zeroBytes(word uint64) uint64 { return (word - lowBits) & (highBits &^ word) }

// runLength returns how many times text starts with b, up to most.
func runLength(text []byte, b byte, most int) int {
	text = text[:min(len(text), most)]
	n := 0
	for ; n+8 <= len(text); n += 8 {
		if differs := binary.LittleEndian.Uint64(text[n:]) ^ uint64(b)*lowBits; differs != 0 {
			return n + firstByte(differs)
		}
	}
	for n < len(text) && text[n] == b {
		n++
	}
	return n
}

// packsApart reports whether x followed by y packs to the packed x followed by the packed y.
func packsApart(x, y []byte) bool {
	if len(x) == 0 || len(y) == 0 || x[len(x)-1] != y[0] {
		return true
	}
	run := runLength(y, y[0], minRun)
	for i := len(x) - 1; i >= 0 && run < minRun && x[i] == y[0]; i-- {
		run++
	}
	return run < minRun
}

// firstByte returns the place of the lowest byte of word that is not zero.
func firstByte(word uint64) int { return bits.TrailingZeros64(word) >> 3 }
