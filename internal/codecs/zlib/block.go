package zlib

import "math/bits"

// The three alphabets of RFC 1951, section 3.2.
const (
	endOfBlock      = 256
	firstLength     = 257
	literalSymbols  = 286
	distanceSymbols = 30
	maxCodeBits     = 15

	repeatPrevious = 16
	repeatFewZeros = 17
	repeatZeros    = 18
	headerSymbols  = 19
	maxHeaderBits  = 7
)

// headerOrder is the order in which a block lists the lengths of its header's code.
var headerOrder = [headerSymbols]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

func lengthSymbol(length int) uint {
	n := uint(length - minMatch)
	extra := uint(bits.Len(n|4) - 3)
	return firstLength + 4*extra + n>>(extra&7) + (n+1)>>8
}

func distanceSymbol(distance int) uint {
	n := uint(distance - 1)
	extra := uint(bits.Len(n|2) - 2)
	return 2*extra + n>>(extra&15)
}

// symbolBits are the length of a symbol's fixed code, and the extra bits that follow it under any code.
type symbolBits struct{ fixed, extra uint8 }

var literalBits, distanceBits = func() (literals [literalSymbols]symbolBits, distances [distanceSymbols]symbolBits) {
	for symbol := range literals {
		switch {
		case symbol < 144 || symbol >= 280:
			literals[symbol].fixed = 8
		case symbol < 256:
			literals[symbol].fixed = 9
		default:
			literals[symbol].fixed = 7
		}
		if symbol >= 265 && symbol < 285 {
			literals[symbol].extra = uint8((symbol - 261) / 4)
		}
	}
	for symbol := range distances {
		distances[symbol] = symbolBits{5, uint8(max(symbol/2-1, 0))}
	}
	return literals, distances
}()

// block counts the symbols of one block.
type block struct {
	literals  [literalSymbols]uint16
	distances [32]uint16
}

// codedBits returns what the block's body takes with the fixed codes, and with codes of its own, their header included.
func (b *block) codedBits(h *huffman) (fixed, dynamic int) {
	b.literals[endOfBlock] = 1
	var lengths header
	extra := 0

	literals := h.build(b.literals[:], maxCodeBits)
	for _, symbol := range literals.symbols {
		count := int(b.literals[symbol])
		dynamic += count * int(literals.lengths[symbol])
		fixed += count * int(literalBits[symbol].fixed)
		extra += count * int(literalBits[symbol].extra)
	}
	lengths.add(literals)

	distances := h.build(b.distances[:distanceSymbols], maxCodeBits)
	for _, symbol := range distances.symbols {
		count := int(b.distances[symbol])
		dynamic += count * int(distances.lengths[symbol])
		fixed += count * int(distanceBits[symbol].fixed)
		extra += count * int(distanceBits[symbol].extra)
	}
	lengths.add(distances)

	return fixed + extra, dynamic + extra + lengths.bits(h)
}

// header counts the symbols that spell out the lengths of a block's two codes.
type header [headerSymbols]uint16

func (hd *header) add(c code) {
	next := uint16(0)
	for i := 0; i < len(c.symbols); {
		first := c.symbols[i]
		if first > next {
			hd.addZeros(first - next)
		}
		length := c.lengths[first]
		i, next = i+1, first+1
		for i < len(c.symbols) && c.symbols[i] == next && c.lengths[next] == length {
			i, next = i+1, next+1
		}
		hd.addRun(length, next-first)
	}
}

func (hd *header) addZeros(run uint16) {
	hd[repeatZeros] += run / 138
	switch rest := run % 138; {
	case rest < 3:
		hd[0] += rest
	case rest <= 10:
		hd[repeatFewZeros]++
	default:
		hd[repeatZeros]++
	}
}

func (hd *header) addRun(length uint8, run uint16) {
	if run < 4 {
		hd[length] += run
		return
	}
	hd[length]++
	hd[repeatPrevious] += (run - 1) / 6
	if rest := (run - 1) % 6; rest < 3 {
		hd[length] += rest
	} else {
		hd[repeatPrevious]++
	}
}

func (hd *header) bits(h *huffman) int {
	listed := headerSymbols
	for listed > 4 && hd[headerOrder[listed-1]] == 0 {
		listed--
	}
	total := 5 + 5 + 4 + 3*listed + 2*int(hd[repeatPrevious]) + 3*int(hd[repeatFewZeros]) + 7*int(hd[repeatZeros])
	c := h.build(hd[:], maxHeaderBits)
	for _, symbol := range c.symbols {
		total += int(hd[symbol]) * int(c.lengths[symbol])
	}
	return total
}
