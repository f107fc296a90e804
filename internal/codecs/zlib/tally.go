package zlib

// blockSymbols is the number of literals and matches after which zlib ends a block.
const blockSymbols = 16383

// tally is the price of a stream up to some position. It is a plain value: a copy is a checkpoint.
type tally struct {
	// position is where the symbols so far end, and matchEnd where the last match among them does.
	position, matchEnd int
	// bits is the size of the blocks before the open one, which began at blockStart and holds symbols symbols.
	bits                int64
	blockStart, symbols int
	block
}

// makeRoom must come before each literal and match. It stands apart so that all three are inlined.
func (t *tally) makeRoom(h *huffman) {
	if t.symbols == blockSymbols {
		t.endBlock(h)
	}
}

func (t *tally) literal(b byte) {
	t.literals[b]++
	t.symbols++
	t.position++
}

func (t *tally) match(length int, lengthSymbol, distanceSymbol uint) {
	t.literals[lengthSymbol]++
	t.distances[distanceSymbol&31]++
	t.symbols++
	t.position += length
	t.matchEnd = t.position
}

// endBlock takes the smallest of the three kinds of block. zlib compares whole bytes, and prefers the simpler kind.
func (t *tally) endBlock(h *huffman) {
	const kindBits, storedHeaderBytes = 3, 4
	wholeBytes := func(bodyBits int) int { return (kindBits + bodyBits + 7) / 8 }
	coded, dynamic := t.codedBits(h)
	if wholeBytes(dynamic) < wholeBytes(coded) {
		coded = dynamic
	}
	if stored := storedHeaderBytes + t.position - t.blockStart; stored <= wholeBytes(coded) {
		t.bits = (t.bits+kindBits+7)&^7 + 8*int64(stored)
	} else {
		t.bits += int64(kindBits + coded)
	}
	t.block, t.blockStart, t.symbols = block{}, t.position, 0
}

// finish ends the stream, and returns its size in bytes.
func (t *tally) finish(l *level, h *huffman) float64 {
	// A full block is followed by an empty last one, unless it was a lazy level's last literal that filled it.
	if l.greedy || t.matchEnd == t.position {
		t.makeRoom(h)
	}
	t.endBlock(h)
	return float64((t.bits+7)/8 + containerBytes)
}
