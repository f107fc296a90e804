package overlap

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// Between the pieces of a passage, more than maxAlignedBases are not aligned, and count in no identity: any two
// sequences agree in half of their bases, so the figure would say nothing. Rewritten words in a text do count.
const maxAlignedBases = 16

// realignedBytes on each side of a gap are aligned anew with it. The codec often codes two near gaps as one gap and
// several differences, which would take from the identity.
const realignedBytes = 24

// columns counts an alignment's columns, and those whose two bytes are equal.
type columns struct{ equal, all int }

func (c *columns) add(more columns) { c.equal, c.all = c.equal+more.equal, c.all+more.all }

func (c columns) identity() float64 { return share(c.equal, c.all) }

func share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// aligner counts the columns of chains between two inputs.
type aligner struct {
	source, target []byte
	// sequences leaves out the columns that have an N.
	sequences bool
	other     [4096]byte
	// places has, for each byte, a bit for each place of it in a pattern. It is all zeros between uses.
	places [256]uint64
}

// strand returns up to len(a.other) bytes of a strand of the source, which are good until the next call.
func (a *aligner) strand(from, to int, reverse bool) []byte {
	if !reverse {
		return a.source[from:to]
	}
	nucleotide.ReverseComplement(a.other[:to-from], a.source[len(a.source)-to:len(a.source)-from])
	return a.other[:to-from]
}

// count returns the columns of some pieces and of the stretches between them.
func (a *aligner) count(pieces []piece, reverse bool) (sum columns) {
	from := 0 // in the piece
	for i, p := range pieces {
		to, nextFrom := p.bytes, 0
		if i+1 < len(pieces) {
			next := pieces[i+1]
			source, target := span{p.source + to, next.source}, span{p.target + to, next.target}
			if !a.sequences || max(source.bytes(), target.bytes()) <= maxAlignedBases {
				back := min(realignedBytes, to-from)
				to, nextFrom = to-back, min(realignedBytes, next.bytes)
				source, target = source.widened(back, nextFrom), target.widened(back, nextFrom)
				sum.add(a.between(source, target, reverse))
			}
		}
		for ; from < to; from += len(a.other) {
			n := min(to-from, len(a.other))
			sum.add(a.facing(a.strand(p.source+from, p.source+from+n, reverse), a.target[p.target+from:][:n]))
		}
		from = nextFrom
	}
	return sum
}

func hasMissing(data []byte) bool { return bytes.IndexByte(data, nucleotide.Missing) >= 0 }

// facing counts the columns of two stretches of one length, without gaps.
func (a *aligner) facing(x, y []byte) columns {
	c, at := columns{equal: len(x), all: len(x)}, 0
	skipsMissing := a.sequences && (hasMissing(x) || hasMissing(y))
	if !skipsMissing && bytes.Equal(x, y) {
		return c
	}
	const low7 = 0x7F7F7F7F7F7F7F7F
	for y = y[:len(x)]; !skipsMissing && at+8 <= len(x); at += 8 {
		diff := binary.LittleEndian.Uint64(x[at:at+8]) ^ binary.LittleEndian.Uint64(y[at:at+8])
		c.equal -= bits.OnesCount64((diff&low7 + low7 | diff) &^ low7) // the top bit of each byte that is not 0
	}
	for ; at < len(x); at++ {
		if skipsMissing && (x[at] == nucleotide.Missing || y[at] == nucleotide.Missing) {
			c.equal, c.all = c.equal-1, c.all-1
		} else if x[at] != y[at] {
			c.equal--
		}
	}
	return c
}

// between aligns two stretches with the fewest edits.
func (a *aligner) between(source, target span, reverse bool) columns {
	const wordBits = 64
	x, y := a.strand(source.start, source.end, reverse), a.target[target.start:target.end]
	if a.sequences && (hasMissing(x) || hasMissing(y)) {
		return columns{}
	}
	longer := max(len(x), len(y))
	for len(x) > 0 && len(y) > 0 && x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	for len(x) > 0 && len(y) > 0 && x[len(x)-1] == y[len(y)-1] {
		x, y = x[:len(x)-1], y[:len(y)-1]
	}
	// What is still longer than a word is aligned in even steps.
	edits, steps := 0, (max(len(x), len(y))+wordBits-1)/wordBits
	for i := range steps {
		edits += a.editDistance(x[len(x)*i/steps:len(x)*(i+1)/steps], y[len(y)*i/steps:len(y)*(i+1)/steps])
	}
	return columns{equal: max(longer-edits, 0), all: longer}
}

// editDistance is Levenshtein's, for a pattern of up to 64 bytes. It keeps a column of the table as the bits of its
// differences, after Myers, "A fast bit-vector algorithm for approximate string matching" (1999).
func (a *aligner) editDistance(pattern, text []byte) int {
	for i, b := range pattern {
		a.places[b] |= 1 << i
	}
	rises, falls := ^uint64(0), uint64(0) // from each cell of the column to the one below
	for _, b := range text {
		equal := a.places[b] | falls
		diagonal := (equal&rises + rises) ^ rises | equal // set where a cell equals the one above and to the left
		risesAcross, fallsAcross := (falls|^(diagonal|rises))<<1|1, (rises&diagonal)<<1
		rises, falls = fallsAcross|^(diagonal|risesAcross), risesAcross&diagonal
	}
	for _, b := range pattern {
		a.places[b] = 0
	}
	used := uint64(1)<<len(pattern) - 1
	return len(text) + bits.OnesCount64(rises&used) - bits.OnesCount64(falls&used)
}
