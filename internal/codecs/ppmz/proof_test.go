package ppmz

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
	"github.com/ncdserver/ncdserver/internal/testkit/arith"
)

type interval struct{ low, width, total uint64 }

// intervals is a coder that lays out what the model reports, and passes it to emit.
type intervals struct {
	t     testing.TB
	model *model
	emit  func(interval)
}

func (c intervals) decision(yes bool, yesWidth, total uint64) {
	if yes {
		c.emit(interval{0, yesWidth, total})
	} else {
		c.emit(interval{yesWidth, total - yesWidth, total})
	}
}

func (c intervals) choice(n, longer *node, guess, i, total uint32) {
	var excluded [alphabet]bool
	if longer != nil {
		for _, e := range c.model.entriesOf(longer) {
			excluded[e.inSuffix] = true
		}
	}
	if guess != absent {
		if j := c.model.find(n, byte(guess)); j < uint32(n.size) {
			excluded[j] = true
		}
	}
	var chosen interval
	for j, e := range c.model.entriesOf(n) {
		if excluded[j] {
			continue
		}
		if j == int(i) {
			chosen.low, chosen.width = chosen.total, uint64(e.count)
		}
		chosen.total += uint64(e.count)
	}
	if chosen.total != uint64(total) {
		c.t.Fatalf("the counts add up to %d, and the model charges for %d", chosen.total, total)
	}
	c.emit(chosen)
}

// watched returns a model that has read known, and the size of that, and reports all that follows.
func watched(t testing.TB, known []byte, emit func(interval)) (*model, float64) {
	m := new(model)
	m.reset()
	size := mustRead(t, m, text{head: known})
	m.coder = intervals{t, m, emit}
	return m, size
}

func mustRead(t testing.TB, m *model, input text) float64 {
	size, err := m.read(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	return size
}

// decode has only the stream. It offers the model each symbol in turn, and keeps the one whose intervals the stream is
// in.
func decode(t testing.TB, known, stream []byte, length int) []byte {
	decoder := *arith.NewDecoder(stream)
	var trial arith.Decoder
	var fits bool
	m, _ := watched(t, known, func(s interval) {
		fits = fits && trial.Target(s.total)-s.low < s.width
		if fits {
			trial.Consume(s.low, s.width, s.total)
		}
	})
	recent := make([]byte, alphabet)
	for i := range recent {
		recent[i] = byte(i)
	}
	decoded := bytes.Clone(known)
	for range length {
		m.checkpoint()
		decoded = append(decoded, 0)
		rank := slices.IndexFunc(recent, func(symbol byte) bool {
			trial, fits, decoded[len(decoded)-1] = decoder, true, symbol
			mustRead(t, m, text{head: decoded})
			if !fits {
				m.rollBack()
			}
			return fits
		})
		if rank < 0 {
			t.Fatalf("no symbol fits at byte %d", len(decoded)-1)
		}
		decoder = trial
		copy(recent[1:], recent[:rank])
		recent[0] = decoded[len(decoded)-1]
	}
	return decoded[len(known):]
}

// roundTrip proves that the size served for x and y is the length of a stream from which both come back.
func roundTrip(t testing.TB, x, y []byte) {
	t.Helper()
	encoder := arith.NewEncoder()
	m, _ := watched(t, nil, func(s interval) { encoder.Encode(s.low, s.width, s.total) })
	mustRead(t, m, text{x, y})
	stream := encoder.Finish()
	if served := pair(t, x, y).XY; math.Abs(float64(len(stream))-served) > 1.01 {
		t.Errorf("the stream has %d bytes, and the size served is %.2f", len(stream), served)
	}
	if !bytes.Equal(decode(t, nil, stream, len(x)+len(y)), slices.Concat(x, y)) {
		t.Error("the stream decodes to something else")
	}
}

func TestSizesAreThoseOfADecodableStream(t *testing.T) {
	n := 5000
	if testing.Short() {
		n = 300
	}
	for name, x := range shapes(n) {
		t.Run(name, func(t *testing.T) {
			roundTrip(t, x, testkit.Edited(1, x, 200))
		})
	}
	roundTrip(t, testkit.Text(1, n), testkit.Text(2, n))
	if !testing.Short() {
		roundTrip(t, testkit.Noise(1, noiseWindow+200), testkit.Text(1, 1000))
	}
	roundTrip(t, nil, nil)
	roundTrip(t, nil, []byte{0, 0})
}

func TestStreamDecodesAcrossARestartOfTheTrie(t *testing.T) {
	if testing.Short() {
		t.Skip("fills the trie")
	}
	data := manyContexts(maxNodes)
	m := emptyModel()
	n := 0
	for ; len(m.nodes.items) < maxNodes-200; n += 20 {
		mustRead(t, m, text{head: data[:n]})
	}
	x, y := data[:n], slices.Concat(data[n:n+200], testkit.Edited(1, data[:600], 200))

	encoder := arith.NewEncoder()
	m, known := watched(t, x, func(s interval) { encoder.Encode(s.low, s.width, s.total) })
	size := mustRead(t, m, text{x, y}) - known
	if len(m.nodes.items) > maxNodes/2 {
		t.Fatal("the trie did not restart")
	}
	stream := encoder.Finish()
	if math.Abs(float64(len(stream))-size) > 1.01 || !bytes.Equal(decode(t, x, stream, len(y)), y) {
		t.Errorf("a stream of %d bytes, for a size of %.2f, should decode to y", len(stream), size)
	}
}

func TestChancesOfTheNextByteAddUpToAtMostOne(t *testing.T) {
	for name, data := range shapes(1500) {
		m := emptyModel()
		for n := 0; n < len(data); n += 1 + n/15 {
			before := mustRead(t, m, text{head: data[:n]})
			m.checkpoint()
			sum := 0.0
			for symbol := range alphabet {
				sum += math.Exp2(8 * (before - mustRead(t, m, text{data[:n], []byte{byte(symbol)}})))
				m.rollBack()
			}
			if sum > 1+1e-6 {
				t.Fatalf("%s, byte %d: the chances add up to %v", name, n, sum)
			}
		}
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add([]byte("abracadabra"), []byte("cadabra"))
	for _, x := range shapes(100) {
		f.Add(x, testkit.Edited(1, x, 100))
	}
	f.Fuzz(func(t *testing.T, x, y []byte) {
		const longest = 256
		roundTrip(t, x[:min(len(x), longest)], y[:min(len(y), longest)])
	})
}
