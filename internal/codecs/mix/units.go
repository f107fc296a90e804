package mix

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// Code lengths are integers, so that every machine agrees to the bit. They come in three precisions.
const (
	coarseBit = 1 << 3  // a byte's stored cost, which must fit in a uint8
	fineBit   = 1 << 8  // logarithms and mixtures, which must fit in an int16
	bit       = 1 << 16 // totals

	coarseToFine = fineBit / coarseBit
	coarse       = bit / coarseBit
	fine         = bit / fineBit
)

// logSlack is the most by which a difference of two results of log2 falls short of the truth.
const logSlack = 2

// logFractions has the logarithms of 1 up to 2, in even steps and fine units.
var logFractions = func() (logs [1 << logStepBits]uint8) {
	for step := range logs {
		logs[step] = uint8(math.Log2(1+float64(step)/(1<<logStepBits)) * fineBit)
	}
	return logs
}()

const logStepBits = 10

// log2 returns the binary logarithm of n > 0 in fine units, rounded down.
func log2(n int64) int32 {
	steps := math.Float64bits(float64(n)) >> (52 - logStepBits) // the exponent, above the start of the fraction
	return (int32(steps>>logStepBits)-1023)*fineBit + int32(logFractions[steps%(1<<logStepBits)])
}

// shareCost returns at least what it costs, in fine units, to code an event that has part of a whole.
func shareCost(part, whole int64) int32 { return log2(whole) - log2(part) + logSlack }

// roundUp turns fine units into coarse ones. Rounding up wastes a little probability, and so keeps a code decodable.
func roundUp(cost int32) uint8 { return uint8(uint32(cost+coarseToFine-1) / coarseToFine) }

func inBytes(cost int64) float64 { return float64(cost) / (8 * bit) }

func load32(data []byte, at int) uint32 { return binary.LittleEndian.Uint32(data[at : at+4 : at+4]) }
func load64(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at : at+8 : at+8]) }

// sumWord adds up the eight bytes of a word.
func sumWord(word uint64) int {
	const even = 0x00FF00FF00FF00FF
	return int((word&even + word>>8&even) * 0x0001000100010001 >> 48)
}

// commonSuffix returns the number of bytes with which a and b both end.
func commonSuffix(a, b []byte) int {
	n, most := 0, min(len(a), len(b))
	for ; n+8 <= most; n += 8 {
		if diff := load64(a, len(a)-n-8) ^ load64(b, len(b)-n-8); diff != 0 {
			return n + bits.LeadingZeros64(diff)/8
		}
	}
	for n < most && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
