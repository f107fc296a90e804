package mix

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func analyzed(t testing.TB, data []byte) *object {
	t.Helper()
	o, err := mixCodec{}.Analyze(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return o.(*object)
}

func primed(t testing.TB, x []byte) *row {
	t.Helper()
	r := newRow()
	r.prime(analyzed(t, x))
	return r
}

func sizesOf(t testing.TB, x, y []byte) codec.Sizes {
	t.Helper()
	s, err := codec.Pair(t.Context(), mixCodec{}, x, y)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func ncd(t testing.TB, x, y []byte) float64 {
	t.Helper()
	s := sizesOf(t, x, y)
	return max(s.XY-s.X, s.YX-s.Y) / max(s.X, s.Y)
}

func shuffled(data []byte, blockBytes int) []byte {
	blocks := slices.Collect(slices.Chunk(data, blockBytes))
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
	return slices.Concat(blocks...)
}

func inserted(data []byte, at int) []byte { return slices.Concat(data[:at], []byte("!"), data[at:]) }

// table has rows of one width that differ in a few bytes, so that a copy from the wrong row nearly fits.
func table(seed, n int) (rows []byte) {
	for _, b := range testkit.Noise(seed, n/64) {
		rows = fmt.Appendf(rows, "%06d GET /v1/objects HTTP/1.1 200 from the usual place %03d ms\n", len(rows)/64, b)
	}
	return rows
}

// scan is like a page of a fax: mostly blank, with specks.
func scan(seed, n int) []byte {
	page := testkit.Noise(seed, n)
	for i := range page {
		if i/5000%3 == 0 || page[i] > 8 {
			page[i] = 0
		}
	}
	return page
}

// runs is like a mask or a table of genotypes: so repetitive that any anchor stands in many places.
func runs(seed, n int) (data []byte) {
	for _, b := range testkit.Noise(seed, n/16) {
		data = append(data, bytes.Repeat([]byte{b & 3}, 1+int(b>>2))...)
	}
	return data[:n]
}

// gapped drops one byte in 1000.
func gapped(data []byte) (rest []byte) {
	for chunk := range slices.Chunk(data, 1000) {
		rest = append(rest, chunk[1:]...)
	}
	return rest
}

func twoLetters(seed, n int) []byte {
	data := testkit.Noise(seed, n)
	for i := range data {
		data[i] = '0' + data[i]&1
	}
	return data
}

func within(t *testing.T, what string, d, low, high float64) {
	t.Helper()
	if !(low <= d && d <= high) {
		t.Errorf("%s: %.4f, want %v to %v", what, d, low, high)
	}
}

func TestShortInputs(t *testing.T) {
	const greeting = "Hi, how are you?"
	for _, e := range []struct {
		x, y      string
		low, high float64
	}{
		{"", "", 0, 0},
		{greeting, greeting, 0, 0},
		{"a", "b", 1, 1},
		{"hello", "world", 0.9, 1},
		{"", greeting, 1, 1},
		{"hello", "hallo", 0.2, 0.7},
		{greeting, "Hi, how are you!", 0.05, 0.3},
		{greeting, "Hi, how old are you?", 0.2, 0.6},
	} {
		within(t, e.x+" and "+e.y, ncd(t, []byte(e.x), []byte(e.y)), e.low, e.high)
	}
}

func TestEveryTinyPairIsInRange(t *testing.T) {
	words := [][]byte{nil}
	for i := 0; len(words[i]) < 5; i++ {
		words = append(words, append(slices.Clone(words[i]), 0), append(slices.Clone(words[i]), 'a'))
	}
	for _, x := range words {
		for _, y := range words {
			if d := ncd(t, x, y); !(0 <= d && d <= 1) || (d == 0) != bytes.Equal(x, y) {
				t.Fatalf("%q and %q: %v", x, y, d)
			}
		}
	}
}

func TestRightAtEverySizeAndKind(t *testing.T) {
	lengths := []int{10_000, 100_000, 3_000_000}
	if testing.Short() {
		lengths = lengths[:2]
	}
	for _, kind := range []struct {
		name      string
		make      func(seed, n int) []byte
		edited    float64 // the most for 0.1% of edits
		unrelated float64 // the least for another seed
	}{
		{"text", testkit.Text, 0.01, 0.9},
		{"DNA", testkit.DNA, 0.02, 0.99},
		{"noise", testkit.Noise, 0.01, 0.99},
		{"two letters", twoLetters, 0.03, 0.9},
		{"scan", scan, 0.06, 0.8},
		{"runs", runs, 0.06, 0.8},
		{"table", table, 0.05, 0.3},
	} {
		for _, n := range lengths {
			t.Run(fmt.Sprint(kind.name, n), func(t *testing.T) {
				x := kind.make(1, n)
				// Each break in a copy costs a few bytes, which count for more in data that compresses well.
				bytesPerBreak := 16 / analyzed(t, x).Size()
				within(t, "inserted byte", ncd(t, x, inserted(x, 1)), 1e-9, bytesPerBreak)
				within(t, "dropped row", ncd(t, x, slices.Concat(x[:n/2], x[n/2+64:])), 1e-9, 6*bytesPerBreak)
				within(t, "reordered", ncd(t, x, shuffled(x, n/10)), 0, 10*bytesPerBreak)
				within(t, "edited", ncd(t, x, testkit.Edited(1, x, 1000)), 1e-9, kind.edited)
				within(t, "gapped", ncd(t, x, gapped(x)), 1e-9, 1.5*kind.edited)
				within(t, "unrelated", ncd(t, x, kind.make(2, n)), kind.unrelated, 1)
			})
		}
	}
}

func TestMoreEditsAreFarther(t *testing.T) {
	for _, x := range [][]byte{testkit.Text(1, 50_000), testkit.DNA(1, 50_000), testkit.Noise(1, 50_000)} {
		before := 0.0
		for _, oneIn := range []int{3000, 1000, 300, 100, 30, 10, 5, 3} {
			d := ncd(t, x, testkit.Edited(1, x, oneIn))
			if d <= before {
				t.Errorf("%.8q, one in %d: %v after %v", x, oneIn, d, before)
			}
			before = d
		}
	}
}

func TestAPartIsFoundAnywhereInAWhole(t *testing.T) {
	whole := testkit.Noise(1, 3*headBytes)
	for _, at := range []int{0, headBytes - 500, len(whole) - 1000} {
		part := testkit.Edited(1, whole[at:at+1000], 200)
		s := sizesOf(t, whole, part)
		within(t, "the part given the whole", (s.XY-s.X)/s.Y, 0, 0.05)
		within(t, "the part's share of the whole", (s.X-(s.YX-s.Y))/s.Y, 0.85, 1)
	}
}

func TestAnObjectsOwnRepeatsAreNearlyFree(t *testing.T) {
	a, b, padding := testkit.Text(1, 300_000), testkit.Text(2, 300_000), make([]byte, 3_000_000)
	within(t, "doubled", analyzed(t, slices.Concat(a, a)).Size()/analyzed(t, a).Size(), 1, 1.005)
	within(t, "unrelated but for padding", ncd(t, slices.Concat(a, padding), slices.Concat(b, padding)), 0.9, 1)
}

// Tables double, and the trigram sample and the head end, at powers of two.
func TestNoJumpWhereAParameterChanges(t *testing.T) {
	const longest = 2<<20 + 100
	text, genome := testkit.Text(1, 2*longest), testkit.DNA(1, longest)
	for name, pair := range map[string][2][]byte{
		"one vocabulary": {text[:longest], text[longest:]},
		"kin":            {genome, testkit.Edited(1, inserted(genome, 1), 8)},
		"reordered":      {text, slices.Concat(shuffled(text[:2000], 100), shuffled(text[2000:longest], 100))},
	} {
		var lengths []int
		for n := 1 << 12; n < longest; n *= 2 {
			lengths = append(lengths, n-40, n+40)
		}
		sizes, err := mixCodec{}.Sweep(t.Context(), pair[0], pair[1], lengths)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(sizes); i += 2 {
			a, b := sizes[i], sizes[i+1]
			within(t, fmt.Sprint(name, " at ", lengths[i]), (b.XY-b.X)/b.Y-(a.XY-a.X)/a.Y, -0.015, 0.015)
		}
	}
}

func TestSweepEqualsPairs(t *testing.T) {
	x := slices.Concat(medley(1), bytes.Repeat(medley(2), 10))
	lengths := []int{0, 1, 2, 3, 14, 15, 39, 47, 48, 49, 4143, 4144, 4145, sampleBytes, sampleBytes + 1, 90_200, 90_200, 94_000, len(x)}
	late := bytes.Clone(x)
	late[5000]++
	for name, y := range map[string][]byte{"itself": x, "edited": testkit.Edited(1, x, 100), "one late edit": late, "other": testkit.Text(5, len(x))} {
		got, err := mixCodec{}.Sweep(t.Context(), x, y, lengths)
		if err != nil {
			t.Fatal(err)
		}
		for i, n := range lengths {
			if want := sizesOf(t, x[:n], y[:n]); got[i] != want {
				t.Errorf("%s at %d: %v, want %v", name, n, got[i], want)
			}
		}
	}
}

// Sizes are the same on every machine, and change only with the version.
func TestSizesArePinned(t *testing.T) {
	x := medley(1)
	got := sizesOf(t, x, slices.Concat(testkit.Edited(1, shuffled(x, 500), 20), testkit.Text(1, 100_000)[90_000:]))
	if want := (codec.Sizes{X: 53710.49951171875, Y: 59355.54833984375, XY: 66243.64072799683, YX: 66905.6415939331}); Family.Version != "1" || got != want {
		t.Errorf("version %s gives %#v, want %#v", Family.Version, got, want)
	}
}

func TestCostCoversTheMemoryUsed(t *testing.T) {
	for _, n := range []int{0, 1000, 100_000, 5_000_000} {
		x := testkit.Noise(1, n)
		y, cost := testkit.Edited(1, x, 100), mixCodec{}.Cost(n, n)
		if footprints := analyzed(t, x).Footprint() + analyzed(t, y).Footprint(); footprints > cost.ObjectBytes {
			t.Errorf("%d bytes: footprints of %d, but %d estimated", n, footprints, cost.ObjectBytes)
		}
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC() // the second one empties the pools
		runtime.ReadMemStats(&before)
		first := analyzed(t, x)
		if _, err := codec.Joint(t.Context(), mixCodec{}, first, first); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		if used := int64(after.TotalAlloc - before.TotalAlloc); used > first.Footprint()+cost.ScratchBytes {
			t.Errorf("%d bytes: %d allocated, but %+v estimated", n, used, cost)
		}
	}
	const large = 256 << 20
	if cost := (mixCodec{}).Cost(large, large); cost.ObjectBytes/2+cost.ScratchBytes > 2*large {
		t.Errorf("%+v is more than two bytes for each byte of input", cost)
	}
}

func TestCancellation(t *testing.T) {
	x, y := testkit.Text(1, 1000), testkit.Text(2, 1000)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r := primed(t, x)
	defer r.Close()
	_, analyzeErr := mixCodec{}.Analyze(ctx, x)
	_, primeErr := mixCodec{}.Prime(ctx, r.x)
	_, sweepErr := mixCodec{}.Sweep(ctx, x, y, []int{1000})
	for i, err := range []error{analyzeErr, primeErr, sweepErr, r.Joint(ctx, []codec.Object{analyzed(t, y)}, make([]float64, 1))} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}
