package bzlib

import "math/bits"

// ranker turns a last column into the symbols that get Huffman codes. A byte's rank in a move-to-front list, r > 0,
// is symbol r+1. A series of n zero ranks is the binary digits of n+1 below the top one, lowest first, as symbols 0
// and 1. The symbol after the highest rank ends the block.
type ranker struct {
	// runs has an entry for each run of the column: one more than its start, above its byte and later its rank.
	runs    []uint32
	symbols []uint16
	used    [256]byte
}

// digitsAtOnce is how many digits of a series are written without a loop.
const digitsAtOnce = 4

// rank returns the symbols of a column that is not empty, and the bytes that occur in it, in ascending order.
// Each byte of the column counts copies times.
func (r *ranker) rank(column []byte, copies int) (symbols []uint16, used []byte) {
	runs := findRuns(resize(&r.runs, len(column)+1), column, copies)
	used = r.findUsed(runs[:len(runs)-1])
	moveToFront(runs[:len(runs)-1], used)
	// A first byte that is already in front only lengthens the first series. Its own symbol is dropped.
	inFront := oneIf(column[0] == used[0])
	runs[0] -= uint32(inFront) << 8
	symbols = resize(&r.symbols, copies*len(column)+2+digitsAtOnce)
	n := encodeRuns(symbols, runs)
	symbols[n] = uint16(len(used) + 1)
	return symbols[inFront : n+1], used
}

// findRuns fills runs, and adds an entry that marks the column's end. Inlined, its loop runs out of registers.
//
//go:noinline
func findRuns(runs []uint32, column []byte, copies int) []uint32 {
	n, previous, start, step := 0, ^column[0], uint32(1)<<8, uint32(copies)<<8
	for _, b := range column {
		runs[n] = start | uint32(b)
		n += oneIf(b != previous)
		previous, start = b, start+step
	}
	runs[n] = start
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
		n += oneIf(found)
	}
	return r.used[:n]
}

// encodeRuns writes the symbols of ranked runs, and returns their number.
func encodeRuns(symbols []uint16, runs []uint32) int {
	n, run := 0, runs[0]
	for _, next := range runs[1:] {
		length := next>>8 - run>>8
		out := symbols[n : n+1+digitsAtOnce]
		out[0] = uint16(byte(run)) + 1
		*(*[digitsAtOnce]uint16)(out[1:]) = lowDigits[length%(1<<digitsAtOnce)]
		for i := digitsAtOnce; length>>(i&31) > 1; i++ {
			symbols[n+1+i] = uint16(length >> i & 1)
		}
		n += bits.Len32(length)
		run = next
	}
	return n
}

// lowDigits holds the binary digits of its indices, lowest first.
var lowDigits = func() (digits [1 << digitsAtOnce][digitsAtOnce]uint16) {
	for n := range digits {
		for i := range digitsAtOnce {
			digits[n][i] = uint16(n >> i & 1)
		}
	}
	return digits
}()
