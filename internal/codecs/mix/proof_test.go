package mix

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/arith"
)

// channel is either end of an arithmetic code, so that one walk through the format serves both. Each method takes the
// value to send, which a decoder ignores, and returns the value that went through.
type channel struct {
	t       testing.TB
	encoder *arith.Encoder
	decoder *arith.Decoder
}

// widthOf returns the share of the coder's range that a cost stands for.
func widthOf(cost int64) uint64 { return uint64(math.Exp2(32 - float64(cost)/bit)) }

func (c channel) choose(symbol int, widths []uint64) int {
	var target, low, sum uint64
	if c.decoder != nil {
		target = c.decoder.Target(arith.MaxTotal)
	}
	for i, width := range widths {
		if c.decoder != nil && sum <= target || c.decoder == nil && i == symbol {
			symbol, low = i, sum
		}
		sum += width
	}
	if sum > arith.MaxTotal {
		c.t.Fatalf("the probabilities add up to %v", float64(sum)/arith.MaxTotal)
	}
	if c.decoder != nil {
		c.decoder.Consume(low, widths[symbol], arith.MaxTotal)
	} else {
		c.encoder.Encode(low, widths[symbol], arith.MaxTotal)
	}
	return symbol
}

func (c channel) flag(set bool) bool {
	symbol := 0
	if set {
		symbol = 1
	}
	return c.choose(symbol, []uint64{1 << 31, 1 << 31}) == 1
}

func (c channel) binary(value, width int) (got int) {
	for i := range width {
		if c.flag(value>>i&1 == 1) {
			got |= 1 << i
		}
	}
	return got
}

// number is Elias's delta code of n+1.
func (c channel) number(n int) int {
	width, widthOfWidth := bits.Len(uint(n+1)), 1
	for c.flag(widthOfWidth < bits.Len(uint(width))) {
		widthOfWidth++
	}
	width = 1<<(widthOfWidth-1) | c.binary(width, widthOfWidth-1)
	return 1<<(width-1) | c.binary(n+1, width-1) - 1
}

// transcript is an object as far as it has gone through the channel. Its model is the one that serves, and sees no
// byte before the decoder has it.
type transcript struct {
	channel
	source []byte // all zeros in a decoder
	data   []byte
	costs  []uint8
	keys   []uint32
	model  ownModel
	widths [256]uint64 // by stored cost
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
	var widths [256]uint64
	for len(s.data) < to {
		for b, cost := range s.ownCosts() {
			widths[b] = s.widths[cost]
		}
		s.add(byte(s.choose(int(s.source[len(s.data)]), widths[:])))
	}
}

func (s *transcript) mixed(table *trigramTable, to int) {
	var widths [256]uint64
	for start := len(s.data); len(s.data) < to; {
		at := len(s.data)
		if s.costs[at-1] == 0 { // x has no weight inside a repeat
			s.plain(at + 1)
			continue
		}
		// A weight depends on three literals before, and their trigrams on two more bytes.
		from := max(start, at-3) - 2
		data, costs, last := append(slices.Clone(s.data[from:]), 0), slices.Clone(s.costs[from:at+1]), at-from
		before := mixtureGain(table, data, costs, 2, last)
		for b, cost := range s.ownCosts() {
			data[last], costs[last] = byte(b), cost
			gain := mixtureGain(table, data, costs, 2, last+1) - before
			widths[b] = widthOf(int64(cost)*coarse + toll - int64(gain)*fine)
		}
		s.add(byte(s.choose(int(s.source[at]), widths[:])))
	}
}

// literals codes the bytes up to a position. p is nil in a decoder.
func (s *transcript) literals(p *parser, table *trigramTable, end int) {
	if from, to := mixable(len(s.data), end); from < to && s.flag(p != nil && p.mixtureSaving(from, to) > 0) {
		s.plain(from)
		s.mixed(table, to)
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
			c, saving = p.next()
		}
		if !s.flag(saving > 0) {
			s.literals(p, &r.trigrams, len(s.source))
			return
		}
		got, rarity := s.command(c, before, len(x))
		s.literals(p, &r.trigrams, got.start)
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

const (
	modeEnd = iota
	modeRepeat
	modeAlone
	modeGiven
)

// transmit codes x and then y. Their lengths are side information.
func (c channel) transmit(x, y []byte, mode int, p *parser) (gotX, gotY []byte) {
	first, second := newTranscript(c, x), newTranscript(c, y)
	first.plain(len(x))
	switch c.binary(mode, 2) {
	case modeEnd:
		return first.data, nil
	case modeRepeat:
		return first.data, first.data
	case modeAlone:
		second.plain(len(y))
	case modeGiven:
		second.given(first.data, p)
	}
	if c.binary(modeEnd, 2) != modeEnd {
		c.t.Fatal("the stream does not end")
	}
	return first.data, second.data
}

// roundTrip encodes and decodes in a mode, and holds the stream's length against the size that the codec reports.
func roundTrip(t testing.TB, x, y []byte, mode int, p *parser, reported float64) {
	t.Helper()
	encoder := arith.NewEncoder()
	channel{t: t, encoder: encoder}.transmit(x, y, mode, p)
	stream := encoder.Finish()
	if math.Abs(float64(len(stream))-reported) > 2+reported/1e5 {
		t.Errorf("the stream has %d bytes, but the reported size is %v", len(stream), reported)
	}
	gotX, gotY := channel{t: t, decoder: arith.NewDecoder(stream)}.transmit(make([]byte, len(x)), make([]byte, len(y)), 0, nil)
	if !bytes.Equal(gotX, x) || !bytes.Equal(gotY, y) {
		t.Error("the decoder got other bytes")
	}
}

// prove checks C(x) and C(xy), and returns the mode of the latter.
func prove(t testing.TB, x, y []byte) int {
	t.Helper()
	r, second := primed(t, x), analyzed(t, y)
	defer r.Close()
	roundTrip(t, x, nil, modeEnd, nil, r.x.Size())

	reported, mode := r.joint(t.Context(), second), modeGiven
	if bytes.Equal(x, y) {
		mode = modeRepeat
	} else if reported == r.x.Size()+second.Size() {
		mode = modeAlone
	}
	r.parser.start(t.Context(), r, second)
	roundTrip(t, x, y, mode, &r.parser, reported)
	return mode
}

func TestSizesAreThoseOfARealCode(t *testing.T) {
	text, genome, noise := testkit.Text(1, 20_000), testkit.DNA(1, 6000), testkit.Noise(1, 3000)
	zeros := make([]byte, 20_000)
	type example struct {
		name string
		x, y []byte
		mode int
	}
	examples := []example{
		{"empty", nil, nil, modeRepeat},
		{"empty first", nil, text[:50], modeAlone},
		{"empty second", text[:50], nil, modeAlone},
		{"equal", text[:500], text[:500], modeRepeat},
		{"tiny", []byte("abab"), []byte("aba"), modeGiven},
		{"one vocabulary", text[:15_000], text[15_000:], modeGiven},
		{"few edits", text, testkit.Edited(1, text, 1000), modeGiven},
		{"many edits", text[:3000], testkit.Edited(1, text[:3000], 4), modeGiven},
		{"reordered", text[:8000], shuffled(text[:8000], 300), modeGiven},
		{"kin", genome, testkit.Edited(1, slices.Concat(genome[3000:], genome[:1000], genome[1002:3000]), 10), modeGiven},
		{"noise", noise, testkit.Noise(2, 3000), modeAlone},
		{"repeats", slices.Concat(noise, zeros, noise, text[:999]), slices.Concat(text[:2000], text[:2000], zeros, noise), modeGiven},
		{"a rare byte after a run", append(bytes.Repeat([]byte("a"), 40), 'b'), testkit.Edited(1, append(zeros[:9000:9000], noise[:99]...), 50), modeAlone},
	}
	if !testing.Short() {
		long := slices.Concat(bytes.Repeat(text[:10_000], headBytes/10_000), testkit.Text(1, 40_000)[20_000:], text[5000:6000])
		examples = append(examples, example{"past the head", text[:10_000], long, modeGiven})
	}
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			if mode := prove(t, e.x, e.y); mode != e.mode {
				t.Errorf("mode %d, want %d", mode, e.mode)
			}
		})
	}
}

// FuzzRealCode splices x into y, since a fuzzer seldom makes two inputs alike.
func FuzzRealCode(f *testing.F) {
	f.Add([]byte("abab"), []byte("aba"), uint8(0), uint8(0))
	f.Add(testkit.Text(1, 300), testkit.Text(2, 50), uint8(40), uint8(2))
	f.Add(make([]byte, 200), []byte{0, 0, 1}, uint8(7), uint8(3))
	f.Fuzz(func(t *testing.T, x, y []byte, cut, times uint8) {
		x, y = x[:min(len(x), 400)], y[:min(len(y), 100)]
		prove(t, x, slices.Concat(y, bytes.Repeat(slices.Concat(x[min(int(cut), len(x)):], y), int(times%4))))
	})
}
