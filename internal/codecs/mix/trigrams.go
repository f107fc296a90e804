package mix

import (
	"context"
	"sync"
)

const (
	// smoothingBytes of x add one phantom occurrence to each context, up to maxPhantoms, so that a rare trigram counts
	// for little. Less sets unrelated texts further apart, and blurs distant kin.
	smoothingBytes, maxPhantoms = 4096, 16
	// chunkBytes are counted apart from the rest, so that a long stretch cannot outvote a short one of another kind.
	chunkBytes = 128 << 10
	// Of a chunk, about sampleBytes at most are counted, in evenly spaced pieces. More tell kin apart no better.
	// A piece's length has a prime factor, so as not to keep step with records.
	sampleBytes, pieceBytes = 16 << 10, 13 * 16
	// Past manyTrigrams, a table is cleared sooner as a whole than slot by slot.
	manyTrigrams = 2048
)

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

// loadedTrigrams is a table, and what must be wiped from it before its next use.
type loadedTrigrams struct {
	table trigramTable
	few   []trigram
	many  bool
}

// load clears a full table only now, since that also brings it into the cache, much sooner than its use would.
func (l *loadedTrigrams) load(trigrams []trigram) {
	many := len(trigrams) > manyTrigrams
	if many || l.many {
		clear(l.table[:])
	} else {
		for _, g := range l.few {
			l.table[g.slot] = 0
		}
	}
	for _, g := range trigrams {
		l.table[g.slot] = g.entry
	}
	l.few, l.many = nil, many
	if !many {
		l.few = trigrams
	}
}

// trigramCount is how often the trigram that holds a slot occurs.
type trigramCount struct {
	slot  uint16
	last  byte
	count uint32
}

// ballot is a count of trigrams in progress.
type ballot struct {
	// votes has, for each slot, a count above the last byte of a trigram.
	votes [1 << 16]uint32
	// used lists the slots that have votes, with room for one more.
	used [sampleBytes + pieceBytes + 1]uint16
}

// trigramCounter is the scratch space of countTrigrams. Its votes are all zeros between uses.
type trigramCounter struct {
	ballot
	counts [1 << 16]trigramCount
}

var trigramCounters = sync.Pool{New: func() any { return new(trigramCounter) }}

// countTrigrams returns the model of data, or of its start once ctx is done.
func countTrigrams(ctx context.Context, data []byte) []trigram {
	c := trigramCounters.Get().(*trigramCounter)
	var counts []trigramCount
	if len(data) <= chunkBytes {
		counts = c.countChunk(data)
	} else {
		counts = c.countChunks(ctx, data)
	}
	trigrams := c.price(counts, min(len(data), maxPhantoms*smoothingBytes))
	trigramCounters.Put(c)
	return trigrams
}

// voteGo counts the trigrams of data, and returns the new number of used slots. Those that want one slot hold a
// majority vote (Boyer and Moore, 1991), so the commonest wins wherever it stands.
func voteGo(b *ballot, used int, data []byte) int {
	const one = 1 << 8
	for at := 2; at < len(data); at++ {
		slot := contextSlot(data, at) + uint16(data[at])
		held := b.votes[slot]
		if held == 0 {
			b.used[used] = slot
			used++
		}
		switch {
		case byte(held) == data[at]:
			b.votes[slot] = held + one
		case held >= 2*one:
			b.votes[slot] = held - one
		default:
			b.votes[slot] = one | uint32(data[at])
		}
	}
	return used
}

// countChunk estimates the counts of a chunk from a sample of it.
func (c *trigramCounter) countChunk(data []byte) []trigramCount {
	stride, used := (len(data)-3)/sampleBytes+1, 0
	if len(data) > 2*manyTrigrams {
		clear(c.votes[:]) // only to bring it into the cache
	}
	for from := 0; from+2 < len(data); from += stride * pieceBytes {
		used = vote(&c.ballot, used, data[from:min(from+2+pieceBytes, len(data))])
	}
	counts := c.counts[:used]
	for i, slot := range c.used[:used] {
		held := c.votes[slot]
		counts[i], c.votes[slot] = trigramCount{slot, byte(held), held >> 8 * uint32(stride)}, 0
	}
	return counts
}

// countChunks gives each slot to the trigram that is commonest in any one chunk.
func (c *trigramCounter) countChunks(ctx context.Context, data []byte) []trigramCount {
	totals := new(trigramTotals)
	for from := 2; from < len(data) && ctx.Err() == nil; from += chunkBytes {
		for _, found := range c.countChunk(data[from-2 : min(from+chunkBytes, len(data))]) {
			switch total := &totals[found.slot]; {
			case total.last == found.last:
				total.count, total.peak = total.count+found.count, max(total.peak, found.count)
			case total.peak < found.count:
				total.last, total.count, total.peak = found.last, found.count, found.count
			}
		}
	}
	counts := c.counts[:0]
	for slot, total := range totals {
		if total.count > 0 {
			counts = append(counts, trigramCount{uint16(slot), total.last, total.count})
		}
	}
	return counts
}

type trigramTotals [1 << 16]struct {
	count, peak uint32
	last        byte
}

// price turns counts into costs. Each context gets a phantom occurrence for each smoothingBytes of smoothing.
func (c *trigramCounter) price(counts []trigramCount, smoothing int) []trigram {
	contexts := &c.votes // which are in the cache, and idle
	for _, g := range counts {
		contexts[g.slot-uint16(g.last)] += g.count
	}
	trigrams := make([]trigram, len(counts))
	for i, g := range counts {
		context := int64(contexts[g.slot-uint16(g.last)])
		cost := log2(context*smoothingBytes+int64(smoothing)) - log2(int64(g.count)*smoothingBytes) + logSlack
		trigrams[i] = trigram{g.slot, uint16(g.last)<<8 | uint16(255-roundUp(min(cost, 255*coarseToFine)))}
	}
	for _, g := range counts {
		contexts[g.slot-uint16(g.last)] = 0
	}
	return trigrams
}
