package export

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// appendDistance writes the shortest decimal that reads back to the same bits. It has a point, by which readers of
// PHYLIP tell it from a name.
//
// Nearly every cell of a matrix lies from 1/8 to 2, where 17 places are enough and one product finds them. That takes
// under half of strconv's time (BenchmarkAppendDistance), and a cell of short texts takes hardly longer to compute.
func appendDistance(text []byte, distance float64) []byte {
	if !(distance >= 0.125 && distance < 2) {
		start := len(text)
		text = strconv.AppendFloat(text, distance, 'f', -1, 64)
		if bytes.IndexByte(text[start:], '.') < 0 {
			text = append(text, ".0"...)
		}
		return text
	}
	raw := math.Float64bits(distance)
	mantissa, shift := raw&(1<<52-1)|1<<52, 1075-raw>>52
	digits, _ := scaled(mantissa, shift, 1e17)
	if fewer, exact := scaled(mantissa, shift, 1e16); exact {
		digits = fewer * 10
	}
	if fewer, exact := scaled(mantissa, shift, 1e15); exact {
		digits = fewer * 100
	}
	lead, middle, last := digits/1e16, eightDigits(digits/1e8%1e8), eightDigits(digits%1e8)
	zeros := bits.LeadingZeros64(last) / 8
	if last == 0 {
		zeros += bits.LeadingZeros64(middle) / 8
	}
	const inASCII = 0x3030303030303030
	text = append(text, byte('0'+lead/10), '.', byte('0'+lead%10))
	text = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(text, middle|inASCII), last|inASCII)
	return text[:len(text)-zeros]
}

// scaled rounds mantissa / 2^shift × scale, and reports whether that is off by less than half a step of the mantissa.
func scaled(mantissa, shift, scale uint64) (rounded uint64, exact bool) {
	high, low := bits.Mul64(mantissa, scale)
	unit := uint64(1) << (shift & 63)
	rest := low & (unit - 1)
	return (high<<((64-shift)&63) | low>>(shift&63)) + rest>>((shift-1)&63), 2*min(rest, unit-rest) < scale
}

// eightDigits returns a number's digits, one a byte, the first in the lowest. It divides all its parts at once.
func eightDigits(number uint64) uint64 {
	fours := number/1e4 | number%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x7f0000007f
	twos := hundreds | (fours-hundreds*100)<<16
	tens := twos * 103 >> 10 & 0x0f000f000f000f
	return tens | (twos-tens*10)<<8
}
