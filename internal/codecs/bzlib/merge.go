package bzlib

import "math/bits"

// Two sorted texts are merged by backward search (Ferragina and Manzini, "Opportunistic Data Structures with
// Applications", 2000). If r rotations of x are less than a string, then the number that are less than b followed by
// that string is the number of x's bytes below b, plus the number of b in the first r of x's last column. So one
// look-up for each byte of y, from its end, ranks all its rotations among x's, however alike the texts are.
const (
	// cellRows is the number of rows of the last column that one cell of an index covers.
	cellRows = 32
	// maxIndexBytes is the size past which an index misses the cache so often that sorting is as quick.
	maxIndexBytes = 24 << 20
	// lanes is the number of searches that run side by side, so that each waits for memory while the others work.
	lanes = 8
)

// rankIndex serves backward search in one source. A row builds it once.
type rankIndex struct {
	source *sortedText
	// cells has a strip for each byte of the source, and one for all other bytes. A cell's low half marks the rows
	// that end in the byte, and its high half counts those before the cell.
	cells []uint64
	bytes [256]struct{ strip, below uint32 }
}

func indexBytes(textBytes, distinct int) int64 {
	return 8 * int64(distinct+1) * int64(textBytes/cellRows+1)
}

// build indexes a source, and reports whether the index is small enough to use.
func (x *rankIndex) build(source *sortedText) bool {
	if x.source == source {
		return len(x.cells) > 0
	}
	var occurs [256]bool
	for _, b := range source.text {
		occurs[b] = true
	}
	stripCells, distinct := len(source.text)/cellRows+1, 0
	for b, found := range &occurs {
		distinct += oneIf(found)
		x.bytes[b].strip = uint32(oneIf(found) * distinct * stripCells)
	}
	x.source, x.cells = source, x.cells[:0]
	if indexBytes(len(source.text), distinct) > maxIndexBytes {
		return false
	}
	cells := resize(&x.cells, (distinct+1)*stripCells)
	clear(cells)
	for row, entry := range source.order {
		cells[x.bytes[byte(entry)].strip+uint32(row)/cellRows] |= 1 << (uint(row) % cellRows)
	}
	below := uint32(0)
	for b, found := range &occurs {
		x.bytes[b].below = below
		if found {
			below += countRows(cells[x.bytes[b].strip:][:stripCells])
		}
	}
	return true
}

// countRows fills in the high halves of a strip's cells, and returns the number of rows that they mark.
func countRows(strip []uint64) uint32 {
	seen := 0
	for i, cell := range strip {
		strip[i] = uint64(seen)<<32 | cell
		seen += bits.OnesCount64(cell)
	}
	return uint32(seen)
}

// prepend turns the rank of a string into that of b followed by it.
func (x *rankIndex) prepend(b byte, rank uint32) uint32 {
	of := &x.bytes[b]
	cell := x.cells[of.strip+rank/cellRows]
	return of.below + uint32(cell>>32) + uint32(bits.OnesCount32(uint32(cell)&(1<<(rank%cellRows)-1)))
}

// rankSuffixes sets ranks[i] to the number of the source's rotations that are less than text[i:].
func (x *rankIndex) rankSuffixes(ranks []uint32, text []byte) {
	ranks = ranks[:len(text)]
	laneBytes := len(text) / lanes
	var rank uint32
	for i := len(text) - 1; i >= lanes*laneBytes; i-- {
		rank = x.prepend(text[i], rank)
		ranks[i] = rank
	}
	var current [lanes]uint32
	for lane := range current {
		current[lane] = uint32(x.source.below(text[(lane+1)*laneBytes:]))
	}
	for step := laneBytes - 1; step >= 0; step-- {
		for lane, i := 0, step; lane < lanes; lane, i = lane+1, i+laneBytes {
			rank := x.prepend(text[i], current[lane])
			current[lane], ranks[i] = rank, rank
		}
	}
}

// merge lists the settled rotations of stretches of two sources, and reports whether it could.
func (d *deriver) merge(first, second stretch) bool {
	if !d.index.build(first.source) {
		return false
	}
	ranks := resize(&d.ranks, second.length)
	d.index.rankSuffixes(ranks, second.source.text[second.from:][:second.length])
	merged := resize(&d.settled, len(first.source.order)+second.settled)
	clear(merged)
	scatter(merged, second.source.order, ranks, second.entryFilter())
	d.settled = merged[:fillGaps(merged, first.source.order, first.entryFilter())]
	return true
}

// scatter puts each kept entry of the second order in its place. None is 0, since no settled rotation starts a block.
func scatter(merged, order, ranks []uint32, s entryFilter) {
	var placed uint32
	for _, entry := range order {
		if s.keeps(entry) == 1 {
			merged[placed+ranks[(entry-s.first)>>startShift+1]] = entry + s.shift
			placed++
		}
	}
}

// fillGaps puts the first order in the places that are left, drops its entries that are not kept, and returns the
// length.
func fillGaps(merged, order []uint32, s entryFilter) (n int) {
	from := 0
	for next := 0; next < len(order); from++ {
		scattered, entry := merged[from], order[next]
		gap := oneIf(scattered == 0)
		merged[n] = scattered | (entry+s.shift)&uint32(-gap)
		n += 1 - gap&^s.keeps(entry)
		next += gap
	}
	return n + copy(merged[n:], merged[from:])
}
