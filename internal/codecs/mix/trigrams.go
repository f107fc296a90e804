package mix

// sampleBytes at the start of x make its trigram model. More would overflow the counts, and teach them little.
const sampleBytes = 1 << 16

// doubtBytes of x add one phantom occurrence to each context, so that a trigram which is rare in a long x counts for
// little. Less sets unrelated texts further apart, and blurs distant kin.
const doubtBytes = 4096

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
	for _, g := range trigrams {
		t[g.slot] = 0
	}
}

// trigramCounter counts the trigrams of a growing prefix. The first trigram to claim a slot keeps it.
type trigramCounter struct {
	done     int
	claimed  int
	order    [1 << 16]uint16 // the claimed slots
	owners   [1 << 16]uint32 // by slot: a count, above the byte
	contexts [1 << 16]uint16
}

// read counts the trigrams of data that are new since the last call.
func (c *trigramCounter) read(data []byte) {
	data = data[:min(len(data), sampleBytes)]
	claimed := c.claimed
	for at := max(c.done, 2); at < len(data); at++ {
		context, b := contextSlot(data, at), data[at]
		slot := context + uint16(b)
		c.contexts[context]++
		owner := c.owners[slot]
		c.order[uint16(claimed)] = slot
		if owner == 0 {
			owner = uint32(b)
			claimed++
		}
		if byte(owner) == b {
			owner += 1 << 8
		}
		c.owners[slot] = owner
	}
	c.done, c.claimed = len(data), claimed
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
	for at := 2; at < c.done; at++ {
		c.contexts[contextSlot(data, at)] = 0
	}
	for _, slot := range c.order[:c.claimed] {
		c.owners[slot] = 0
	}
	c.done, c.claimed = 0, 0
}
