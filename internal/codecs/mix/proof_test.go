package mix

import (
	"bytes"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/arith"
)

const (
	modeEnd = iota
	modeRepeat
	modeAlone
	modeGiven
)

// transmit codes x and then y, and returns what went through. yStart is the ideal length before y.
func (c *channel) transmit(x, y []byte, mode int, p *parser, used map[string]bool) (gotX, gotY []byte, yStart int64) {
	first := newTranscript(c, x)
	first.plain(len(x))
	mode = c.binary(mode, 2)
	switch mode {
	case modeEnd:
		return first.data, nil, 0
	case modeRepeat:
		return first.data, first.data, 0
	}
	yStart = c.ideal
	second := newTranscript(c, y)
	if mode == modeGiven {
		r := primed(c.t, first.data)
		defer r.Close()
		(&givenX{transcript: second, x: r, sequences: first.sequence && second.sequence, parser: p, used: used}).run()
	}
	second.plain(len(y))
	if c.binary(modeEnd, 2) != modeEnd {
		c.t.Fatal("the stream does not end")
	}
	return first.data, second.data, yStart
}

// roundTrip encodes and decodes in a mode. It returns the encoder's channel, and the ideal length before y.
func roundTrip(t testing.TB, x, y []byte, mode int, p *parser, used map[string]bool) (*channel, int64) {
	t.Helper()
	sender := &channel{t: t, encoder: arith.NewEncoder()}
	_, _, yStart := sender.transmit(x, y, mode, p, used)
	stream := sender.encoder.Finish()
	if ideal := inBytes(sender.ideal); math.Abs(float64(len(stream))-ideal) > 1.1+ideal/1e5 {
		t.Errorf("the stream has %d bytes, but its ideal length is %v", len(stream), ideal)
	}
	gotX, gotY, _ := (&channel{t: t, decoder: arith.NewDecoder(stream)}).transmit(x, y, 0, nil, used)
	if !bytes.Equal(gotX, x) || !bytes.Equal(gotY, y) {
		t.Error("the decoder got other bytes")
	}
	return sender, yStart
}

// prove holds C(x) and C(xy) to the ideal length of the real code, to the last fraction of a bit. It returns the mode.
func prove(t testing.TB, x, y []byte, used map[string]bool) int {
	t.Helper()
	r, second := primed(t, x), analyzed(t, y)
	defer r.Close()
	if sent, _ := roundTrip(t, x, nil, modeEnd, nil, used); inBytes(sent.ideal) != r.x.Size() {
		t.Errorf("C(x) is %v, but the code has %v", r.x.Size(), inBytes(sent.ideal))
	}

	reported, mode := r.joint(t.Context(), second), modeGiven
	if bytes.Equal(x, y) {
		mode = modeRepeat
	} else if reported == r.x.Size()+second.Size() {
		mode = modeAlone
	}
	r.parser.start(t.Context(), r, second)
	sent, yStart := roundTrip(t, x, y, mode, &r.parser, used)
	ideal := sent.ideal
	if sent.hidden > 0 {
		// The bases that were left out cost what the others do.
		saving := second.alone - sent.hidden - (ideal - yStart - 2*bit)
		ideal = yStart + second.alone - imputed(saving, sent.hidden, second.alone) + 2*bit
	}
	if inBytes(ideal) != reported {
		t.Errorf("C(xy) is %v, but the code has %v", reported, inBytes(ideal))
	}
	return mode
}

func TestSizesAreThoseOfARealCode(t *testing.T) {
	text, genome, noise := testkit.Text(1, 9000), testkit.DNA(1, 4000), testkit.Noise(1, 2000)
	zeros, kin := make([]byte, 5000), testkit.Mutated(1, genome, 0.1, bases)
	lowerCase, skewed := bytes.ToLower(genome), testkit.Letters(1, 3000, "AAAAAAAATTTTTTTTCG")
	satellite := testkit.Mutated(1, bytes.Repeat([]byte("AT"), 1000), 0.02, bases)
	holder := slices.Concat(text[:2000], masked(genome, 501, 9))
	examples := []struct {
		name string
		x, y []byte
		mode int
	}{
		{"empty", nil, nil, modeRepeat},
		{"empty first", nil, text[:50], modeAlone},
		{"empty second", text[:50], nil, modeAlone},
		{"equal", text[:500], text[:500], modeRepeat},
		{"tiny", []byte("abab"), []byte("aba"), modeGiven},
		{"one vocabulary", text[:7000], text[7000:], modeGiven},
		{"few edits", text, testkit.Edited(1, text, 1000), modeGiven},
		{"many edits", text[:3000], testkit.Edited(1, text[:3000], 4), modeGiven},
		{"other words", text[:3000], slices.Concat(text[:500], noise[:20], text[512:1000], text[1009:3000]), modeGiven},
		{"reordered", text[:5000], testkit.Shuffled(text[:5000], 300), modeGiven},
		{"noise", noise, testkit.Noise(2, 2000), modeAlone},
		{"repeats", slices.Concat(noise, zeros, noise), slices.Concat(text[:900], text[:900], zeros, noise), modeGiven},
		{"kin on both strands", genome, testkit.Assembled(kin, 700), modeGiven},
		{
			"inverted repeats",
			slices.Concat(genome, testkit.OtherStrand(genome[:900])),
			slices.Concat(testkit.OtherStrand(kin), kin),
			modeGiven,
		},
		{"missing bases", masked(genome, 0, 90, 1000, 300, 1500, 1), masked(kin, 1100, 400, 3000, 5), modeGiven},
		{
			"odd letters",
			slices.Concat(genome[:900], []byte("Y\n"), genome[902:]),
			slices.Concat(genome[:90], lowerCase[90:99], genome[99:]),
			modeGiven,
		},
		{"a microsatellite", satellite, slices.Concat(satellite[900:], testkit.OtherStrand(satellite)), modeGiven},
		{"lower case", lowerCase, bytes.ToLower(kin), modeGiven},
		{"skewed", skewed, testkit.Mutated(1, skewed, 0.03, bases), modeGiven},
		{"a sequence and a text that holds it", genome, slices.Concat(text[:2000], masked(genome, 500, 3)), modeGiven},
		{"a text that holds a sequence, and it", holder, masked(genome, 500, 3), modeGiven},
	}
	used := map[string]bool{}
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			if mode := prove(t, e.x, e.y, used); mode != e.mode {
				t.Errorf("mode %d, want %d", mode, e.mode)
			}
		})
	}
	want := []string{
		"N in x", "N in y", "far source", "far start", "gap of one", "insertion", "literals in a gap", "longer gap",
		"misses", "mixture", "near source", "near start", "odd miss", "other strand", "to the end", "transition",
		"transversion",
	}
	if got := slices.Sorted(maps.Keys(used)); !slices.Equal(got, want) {
		t.Errorf("the examples use %q of the format, want %q", got, want)
	}
}

func TestACopyOfMoreSegmentsThanTheQueueHoldsIsARealCode(t *testing.T) {
	x := testkit.DNA(1, 36*maxSegments)
	var y []byte
	for piece := range slices.Chunk(x, 30) {
		y = append(y, piece[1:]...)
	}
	prove(t, x, y, map[string]bool{})
	within(t, "a gap in every 30", ncd(t, x, y), 0.1, 0.2)
}

// spliced returns pieces of x, changed in each way that the code knows.
func spliced(random *rand.Rand, x []byte, letters string) (y []byte) {
	for range random.IntN(6) {
		from := random.IntN(len(x) + 1)
		piece := x[from : from+random.IntN(len(x)-from+1)]
		switch seed := random.Int(); random.IntN(6) {
		case 0:
			piece = testkit.OtherStrand(piece)
		case 1:
			piece = masked(piece, len(piece)/3, len(piece)/3)
		case 2:
			piece = testkit.Letters(seed, random.IntN(40), letters)
		case 3, 4:
			piece = testkit.Mutated(seed, piece, 0.3*random.Float64(), letters)
		}
		y = append(y, piece...)
	}
	return y
}

func TestRandomPairsAreARealCode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := 0; round < 150 && !t.Failed(); round++ {
		letters := []string{bases, bases, "AC", "ab", residues}[round%5]
		ancestor := testkit.Letters(round, 1<<random.IntN(10), letters)
		prove(t, spliced(random, ancestor, letters), spliced(random, ancestor, letters), map[string]bool{})
	}
}

// FuzzRealCode splices x into y, since a fuzzer seldom makes two inputs alike.
func FuzzRealCode(f *testing.F) {
	f.Add([]byte("abab"), uint64(1))
	f.Add(testkit.Text(1, 300), uint64(2))
	f.Add(masked(testkit.DNA(1, 300), 100, 40), uint64(3))
	f.Add(slices.Concat(testkit.DNA(1, 90), []byte("NNN, not bases"), testkit.DNA(2, 90)), uint64(4))
	f.Fuzz(func(t *testing.T, x []byte, seed uint64) {
		x = x[:min(len(x), 400)]
		prove(t, x, spliced(rand.New(rand.NewPCG(seed, 0)), x, bases), map[string]bool{})
	})
}
