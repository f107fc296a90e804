package bzlib

import (
	"encoding/binary"
	"math/bits"
)

// ranker turns a last column into the symbols that get Huffman codes. A byte's rank in a move-to-front list, r > 0,
// is symbol r+1. A series of n zero ranks is the binary digits of n+1 below the top one, lowest first, as symbols 0
// and 1. The symbol after the highest rank ends the block.
type ranker struct {
	// runs has an entry for each run of the column: one more than its start, above its byte.
	runs    []uint32
	symbols []uint16
	used    [256]byte
}

// digitsAtOnce is how many digits of a series are written without a loop.
const digitsAtOnce = 4

// rank returns the symbols of a column that is not empty, and the bytes that occur in it, in ascending order.
func (r *ranker) rank(column []byte) (symbols []uint16, used []byte) {
	runs := findRuns(resize(&r.runs, len(column)+1), column)
	used = r.findUsed(runs[:len(runs)-1])
	var list [256 / 8]uint64
	for i := range (len(used) + 7) / 8 {
		list[i] = binary.LittleEndian.Uint64(r.used[8*i:])
	}
	// A first byte that is already in front only lengthens the first series. Its own symbol is dropped.
	inFront := count(column[0] == used[0])
	runs[0] -= uint32(inFront) << 8
	symbols = resize(&r.symbols, len(column)+2+digitsAtOnce)
	n := rankRuns(symbols, runs, &list)
	symbols[n] = uint16(len(used) + 1)
	return symbols[inFront : n+1], used
}

// findRuns fills runs, and adds an entry that marks the column's end.
func findRuns(runs []uint32, column []byte) []uint32 {
	n, previous := 0, ^column[0]
	for i, b := range column {
		runs[n] = uint32(i+1)<<8 | uint32(b)
		n += count(b != previous)
		previous = b
	}
	runs[n] = uint32(len(column)+1) << 8
	return runs[:n+1]
}

func (r *ranker) findUsed(runs []uint32) []byte {
	var occurs [256]bool
	for _, run := range runs {
		occurs[byte(run)] = true
	}
	n := 0
	for b, found := range &occurs {
		r.used[n] = byte(b)
		n += count(found)
	}
	return r.used[:n]
}

// rankRuns writes the symbols of the runs and returns their number. The list has eight bytes to a word, lowest first.
func rankRuns(symbols []uint16, runs []uint32, list *[256 / 8]uint64) int {
	n, front, run := 0, list[0], runs[0]
	for _, next := range runs[1:] {
		b := uint64(byte(run))
		spread := b * lowBits
		var rank int
		if found := zeroBytes(front ^ spread); found != 0 {
			rank, front = firstByte(found), pushUpTo(front, b, found)
		} else {
			carried := front >> 56
			front = front<<8 | b
			for i := 1; ; i++ {
				word := list[i]
				if found = zeroBytes(word ^ spread); found != 0 {
					rank, list[i] = 8*i+firstByte(found), pushUpTo(word, carried, found)
					break
				}
				list[i], carried = word<<8|carried, word>>56
			}
		}
		length := next>>8 - run>>8
		out := symbols[n : n+1+digitsAtOnce]
		out[0] = uint16(rank + 1)
		digits := uint64(length&15) * (1 | 1<<15 | 1<<30 | 1<<45) & (1 | 1<<16 | 1<<32 | 1<<48)
		out[1], out[2], out[3], out[4] = uint16(digits), uint16(digits>>16), uint16(digits>>32), uint16(digits>>48)
		for i := digitsAtOnce; length>>i > 1; i++ {
			symbols[n+1+i] = uint16(length >> i & 1)
		}
		n += bits.Len32(length)
		run = next
	}
	return n
}

// pushUpTo puts b in the lowest byte of word, and moves the others up as far as the one that found marks.
func pushUpTo(word, b, found uint64) uint64 {
	return word ^ (word^(word<<8|b))&(found^(found-1))
}
