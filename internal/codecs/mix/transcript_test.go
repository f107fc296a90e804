package mix

import (
	"slices"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// transcript is an object as far as it has gone through the channel. Its model is the one that serves, and sees no
// byte before the decoder has it.
type transcript struct {
	*channel
	source []byte // all zeros in a decoder
	// side has the side information: the length, the places of N, and the bases that face an N.
	side     []byte
	sequence bool

	data    []byte
	costs   []uint8
	sampled nucleotide.Anchors
	blocks  blockAnchors
	model   ownModel
}

func newTranscript(c *channel, data []byte) *transcript {
	s := &transcript{channel: c, source: data, side: data, costs: make([]uint8, len(data))}
	if c.decoder != nil {
		s.source = make([]byte, len(data))
	}
	s.sequence = len(data) > 0 && c.flag(nucleotide.Is(s.source))
	s.blocks.reset(nil, len(data))
	s.model.reset(s.sequence, len(data))
	return s
}

func (s *transcript) add(b byte) {
	s.data = append(s.data, b)
	if s.sequence {
		s.sampled.Extend(s.data)
		s.model.read(s.data, sequenceAnchors(&s.sampled), s.costs)
	} else {
		s.blocks.extend(s.data)
		s.model.read(s.data, anchors{keys: s.blocks.long}, s.costs)
	}
}

func (s *transcript) isMissing() bool { return s.sequence && s.side[len(s.data)] == nucleotide.Missing }

// ownCosts returns the stored cost that each value of the next byte would get.
func (s *transcript) ownCosts() (costs [256]uint8) {
	m, at := &s.model, len(s.data)
	switch {
	case m.repeat != repeat{}:
		copy(costs[:], slices.Repeat([]uint8{breakCost}, 256))
		if m.repeat.distance > 0 {
			costs[s.data[at-m.repeat.distance]] = 0
		} else {
			costs[nucleotide.Complement(s.data[m.repeat.mirror-at])] = 0
		}
	case s.sequence:
		m.composition.catchUp(s.data, at)
		costs = m.composition.costs
	default:
		for b := range costs {
			costs[b], _ = m.guesser.price(m.guesser.history, *m.guesser.guessFor(s.data, at), byte(b))
		}
	}
	return costs
}

// plain codes the bytes up to a place by the own model.
func (s *transcript) plain(to int) {
	var costs [256]int64
	for len(s.data) < to {
		if s.isMissing() {
			s.add(nucleotide.Missing)
			continue
		}
		for b, cost := range s.ownCosts() {
			costs[b] = ownCost(1, int(cost))
		}
		s.add(byte(s.choose(int(s.source[len(s.data)]), costs[:]...)))
	}
}

// mixed codes the bytes up to a place by the mixture.
func (s *transcript) mixed(table *trigramTable, to int) {
	var costs [256]int64
	for start := len(s.data); len(s.data) < to; {
		at := len(s.data)
		// A weight depends on three literals before, and their trigrams on two more bytes.
		from := max(start, at-classLiterals) - 2
		data, own, last := append(slices.Clone(s.data[from:]), 0), slices.Clone(s.costs[from:at+1]), at-from
		before := mixtureGainGo(table, data, own, 2, last)
		for b, cost := range s.ownCosts() {
			data[last], own[last] = byte(b), cost
			costs[b] = ownCost(1, int(cost)) - int64(mixtureGainGo(table, data, own, 2, last+1)-before)*fine
		}
		s.add(byte(s.choose(int(s.source[at]), costs[:]...)))
	}
}
