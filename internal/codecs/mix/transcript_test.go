package mix

import (
	"math/bits"
	"slices"

	"github.com/ncdserver/ncdserver/internal/testkit/arith"
)

// transcript is an object as far as it has gone through the channel. Its model is the one that serves, and sees no
// byte before the decoder has it.
type transcript struct {
	channel
	source  []byte // all zeros in a decoder
	data    []byte
	costs   []uint8
	keys    []uint32
	model   ownModel
	widths  [256]uint64 // by stored cost
	scratch [256]uint64
}

func newTranscript(c channel, source []byte) *transcript {
	s := &transcript{channel: c, source: source, data: make([]byte, 0, len(source)), costs: make([]uint8, len(source))}
	s.model.reset(longAnchorCount(len(source)))
	for cost := range s.widths {
		s.widths[cost] = widthOf(int64(cost)*coarse + toll)
	}
	return s
}

func (s *transcript) add(b byte) {
	s.data = append(s.data, b)
	if known := len(s.keys); known < longAnchorCount(len(s.data)) {
		s.keys = append(s.keys, 0)
		longAnchors(s.keys[known:], s.data[known*longBlockBytes:])
	}
	s.model.read(s.data, s.keys, s.costs)
}

// ownCosts returns the stored cost that each value of the next byte would get.
func (s *transcript) ownCosts() (costs [256]uint8) {
	g, at := &s.model.guesser, len(s.data)
	for b := range costs {
		if s.model.distance == 0 {
			costs[b], _ = g.price(g.history, *g.guessFor(s.data, at), byte(b))
		} else if byte(b) != s.data[at-s.model.distance] {
			costs[b] = breakCost
		}
	}
	return costs
}

func (s *transcript) plain(to int) {
	widths := s.scratch[:]
	for len(s.data) < to {
		if at := len(s.data); s.model.distance > 0 {
			// The same odds in two steps, which is much quicker over a long repeat.
			b := s.data[at-s.model.distance]
			if s.choose(min(int(s.source[at]^b), 1), []uint64{s.widths[0], 255 * s.widths[breakCost]}) == 1 {
				b ^= byte(1 + s.choose(int(s.source[at]^b)-1, slices.Repeat([]uint64{arith.MaxTotal / 255}, 255)))
			}
			s.add(b)
			continue
		}
		for b, cost := range s.ownCosts() {
			widths[b] = s.widths[cost]
		}
		s.add(byte(s.choose(int(s.source[len(s.data)]), widths)))
	}
}

func (s *transcript) mixed(table *trigramTable, to int) {
	widths := s.scratch[:]
	for start := len(s.data); len(s.data) < to; {
		at := len(s.data)
		if s.costs[at-1] == 0 { // x has no weight inside a repeat
			s.plain(at + 1)
			continue
		}
		// A weight depends on three literals before, and their trigrams on two more bytes.
		from := max(start, at-classLiterals) - 2
		data, costs, last := append(slices.Clone(s.data[from:]), 0), slices.Clone(s.costs[from:at+1]), at-from
		before := mixtureGain(table, data, costs, 2, last)
		for b, cost := range s.ownCosts() {
			data[last], costs[last] = byte(b), cost
			gain := mixtureGain(table, data, costs, 2, last+1) - before
			widths[b] = widthOf(int64(cost)*coarse + toll - int64(gain)*fine)
		}
		s.add(byte(s.choose(int(s.source[at]), widths)))
	}
}

// literals codes the bytes up to a position. p is nil in a decoder.
func (s *transcript) literals(p *parser, table *trigramTable, end int) {
	if from := max(len(s.data), firstMixed); from < end && s.flag(p != nil && p.mixtureSaving(from, end) > 0) {
		s.plain(from)
		s.mixed(table, end)
	}
	s.plain(end)
}

// command codes where a copy lies, and the rarity of its misses: 0 for none.
func (s *transcript) command(c clone, before span, xBytes int) (got span, rarity int) {
	gap, room := c.start-before.end, len(s.source)-before.end
	if s.flag(numberCost(gap) < placeCost(room)) {
		got.start = before.end + s.number(gap)
	} else {
		got.start = before.end + s.binary(gap, bits.Len(uint(room)))
	}
	if step := zigzag(c.shift - before.shift); s.flag(numberCost(step) < placeCost(xBytes)) {
		got.shift = before.shift + unzigzag(s.number(step))
	} else {
		got.shift = s.binary(c.start+c.shift, bits.Len(uint(xBytes))) - got.start
	}
	if got.end = min(len(s.source), xBytes-got.shift); s.flag(c.end < got.end) {
		got.end = got.start + 1 + s.number(c.end-c.start-1)
	}
	if c.misses > 0 {
		rarity = c.rarity()
	}
	if s.flag(c.misses > 0) {
		rarity = minRarity + s.binary(rarity-minRarity, rarityBits)
	}
	return got, rarity
}

func (s *transcript) given(x []byte, p *parser) {
	r := primed(s.t, x)
	defer r.Close()
	for before := (span{}); ; {
		var c clone
		var saving int64
		if p != nil {
			saving = p.next()
			c = p.last
		}
		if !s.flag(saving > 0) {
			s.literals(p, r.table(), len(s.source))
			return
		}
		got, rarity := s.command(c, before, len(x))
		s.literals(p, r.table(), got.start)
		outcomes := []uint64{widthOf(hitFlagCost(rarity)), 1 << 32 >> rarity}
		for at := got.start; at < got.end; at++ {
			if rarity > 0 && s.choose(min(int(s.source[at]^x[at+got.shift]), 1), outcomes) == 1 {
				s.plain(at + 1)
			} else {
				s.add(x[at+got.shift])
			}
		}
		before = got
	}
}
