package mix

import "math/bits"

// sampleBytes at the start of x make its trigram model. More would overflow the counts, and teach them little.
const sampleBytes = 1 << 16

// doubtBytes of x add one phantom occurrence to each context, so that a trigram which is rare in a long x counts for
// little. Less sets unrelated texts further apart, and blurs distant kin.
const doubtBytes = 4096

// Past manyTrigrams, a table is cleared sooner as a whole than slot by slot.
const manyTrigrams = 2048

// trigramTable gives the cost of a byte after two others in x. An entry has the byte in its high half and 255 minus
// the cost in its low half, so that an empty one is no trigram. The slot and the byte fix the context, and so no
// entry is ever taken for another trigram's.
type trigramTable [1 << 16]uint16

// contextSpread is odd, so that contexts map one to one to slots. The bytes after a context share cache lines.
const contextSpread = 0x9E37

func contextSlot(data []byte, at int) uint16 {
	return (uint16(data[at-2]) | uint16(data[at-1])<<8) * contextSpread
}

// trigram is an entry of a trigramTable with its slot. Objects keep these, since most of a table is empty.
type trigram struct{ slot, entry uint16 }

func (t *trigramTable) load(trigrams []trigram) {
	for _, g := range trigrams {
		t[g.slot] = g.entry
	}
}

func (t *trigramTable) unload(trigrams []trigram) {
	if len(trigrams) > manyTrigrams {
		clear(t[:])
		return
	}
	for _, g := range trigrams {
		t[g.slot] = 0
	}
}

// trigramCounter counts the trigrams of a growing prefix. The first trigram to claim a slot keeps it.
type trigramCounter struct {
	done    int
	claimed int
	order   [1 << 16]uint16 // the claimed slots
	trigramCounts
}

// trigramCounts has the layout that asmgen assumes.
type trigramCounts struct {
	owners   [1 << 16]uint32 // by slot: a count, above the byte
	contexts [1 << 16]uint16
}

// read counts the trigrams of data that are new since the last call.
func (c *trigramCounter) read(data []byte) {
	data = data[:min(len(data), sampleBytes)]
	for from := max(c.done, 2); from < len(data); from += 64 {
		// Claims are listed afterwards, which keeps a branch out of the counting.
		for claims := countTrigrams(&c.trigramCounts, data[from-2:min(from+64, len(data))]); claims != 0; claims &= claims - 1 {
			at := from + bits.TrailingZeros64(claims)
			c.order[uint16(c.claimed)] = contextSlot(data, at) + uint16(data[at])
			c.claimed++
		}
	}
	c.done = len(data)
}

// countTrigramsGo counts the trigrams of data, at most 64. It returns a bit for each, set where it claimed a slot.
func countTrigramsGo(c *trigramCounts, data []byte) (claims uint64) {
	for at := 2; at < len(data); at++ {
		context, b := contextSlot(data, at), data[at]
		slot := context + uint16(b)
		c.contexts[context]++
		owner := c.owners[slot]
		if owner == 0 {
			owner = uint32(b)
			claims |= 1 << (at - 2)
		}
		if byte(owner) == b {
			owner += 1 << 8
		}
		c.owners[slot] = owner
	}
	return claims
}

// trigrams returns the model of what was read.
func (c *trigramCounter) trigrams() []trigram {
	trigrams := make([]trigram, c.claimed)
	for i, slot := range c.order[:c.claimed] {
		b, count := uint16(byte(c.owners[slot])), c.owners[slot]>>8
		cost := roundUp(shareCost(count*doubtBytes, uint32(c.contexts[slot-b])*doubtBytes+uint32(c.done)))
		trigrams[i] = trigram{slot, b<<8 | uint16(255-cost)}
	}
	return trigrams
}

// reset forgets what was read, in time that follows its length and not the size of the tables.
func (c *trigramCounter) reset(data []byte) {
	if c.done > manyTrigrams {
		clear(c.owners[:])
		clear(c.contexts[:])
	} else {
		for at := 2; at < c.done; at++ {
			context := contextSlot(data, at)
			c.contexts[context], c.owners[context+uint16(data[at])] = 0, 0
		}
	}
	c.done, c.claimed = 0, 0
}
