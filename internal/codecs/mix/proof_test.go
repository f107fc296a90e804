package mix

import (
	"bytes"
	"math"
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
