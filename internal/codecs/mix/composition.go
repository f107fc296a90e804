package mix

import (
	"bytes"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

const (
	baseLetters = "ACGTacgt"
	// plainBaseCost is that of a base where all four are about as common.
	plainBaseCost = 2 * coarseBit
	// basePrior is added to the count of each base, so that a short sequence is priced like a long one.
	basePrior = 32
	// A sequence is priced by its counts only where they save minSkewGain a base, as they do from about 80% of A and T.
	// Genomes of any ordinary composition thus share one scale.
	minSkewGain = coarseBit / 4
	// maxCompositionInterval is the most bytes between two refreshes of the costs.
	maxCompositionInterval = 1 << 14
)

// composition prices the bytes of a sequence by how common each has been so far. Longer contexts gain next to nothing
// on DNA. Counts become costs at places that double, up to a fixed interval.
type composition struct {
	counted, nextRefresh int
	bases                [len(baseLetters)]int64
	others               int64 // but for N
	costs                [256]uint8
}

// read sets the costs of data[from:to].
func (c *composition) read(data []byte, costs []uint8, from, to int) {
	for from < to {
		c.catchUp(data, from)
		end := min(to, c.nextRefresh)
		translate(costs[from:end], data[from:end], &c.costs)
		from = end
	}
}

// translateGo looks up each byte in a table.
func translateGo(out, in []byte, table *[256]uint8) {
	for i, b := range in {
		out[i] = table[b]
	}
}

// catchUp makes the costs those of the byte at a place.
func (c *composition) catchUp(data []byte, at int) {
	if at < c.nextRefresh {
		return
	}
	for c.nextRefresh <= at {
		c.count(data[c.counted:c.nextRefresh])
		c.counted = c.nextRefresh
		c.nextRefresh += min(max(3*c.counted, 1), maxCompositionInterval)
	}
	c.refresh()
}

func (c *composition) count(stretch []byte) {
	left := len(stretch)
	for i := 0; i < len(baseLetters) && left > 0; i++ {
		n := bytes.Count(stretch, []byte{baseLetters[i]})
		c.bases[i] += int64(n)
		left -= n
	}
	if left > 0 {
		c.others += int64(left - bytes.Count(stretch, []byte{nucleotide.Missing}))
	}
}

// refresh takes one of two codes: by the counts, or two bits for each base of the commoner case.
func (c *composition) refresh() {
	counts, total := c.bases, c.others
	upper, lower := sum(counts[:4]), sum(counts[4:])
	for i := range counts {
		if i < 4 && (upper > 0 || lower == 0) || i >= 4 && lower > 0 {
			counts[i] += basePrior
		}
		total += counts[i]
	}
	costOf := func(count, among int64) uint8 {
		if count == 0 {
			return breakCost
		}
		return roundUp(min(shareCost(count, among), breakCost*coarseToFine))
	}
	otherCost := costOf(c.others, total*int64(256-len(baseLetters)))
	var byCounts, plain [len(baseLetters)]uint8
	gain := c.others * int64(breakCost-otherCost)
	for i, count := range counts {
		byCounts[i], plain[i] = costOf(count, total), breakCost
		if (i < 4) == (upper >= lower) {
			plain[i] = plainBaseCost
		}
		gain += count * (int64(plain[i]) - int64(byCounts[i]))
	}
	if gain <= total*minSkewGain {
		byCounts, otherCost = plain, breakCost
	}
	for b := range c.costs {
		c.costs[b] = otherCost
	}
	for i, cost := range byCounts {
		c.costs[baseLetters[i]] = cost
	}
}

func sum(counts []int64) (total int64) {
	for _, count := range counts {
		total += count
	}
	return total
}
