package mix

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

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
	lengths := []int{10_000, 100_000, 1_500_000}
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
				within(t, "reordered", ncd(t, x, testkit.Shuffled(x, n/10)), 0, 10*bytesPerBreak)
				within(t, "edited", ncd(t, x, testkit.Edited(1, x, 1000)), 1e-9, kind.edited)
				within(t, "gapped", ncd(t, x, gapped(x)), 1e-9, 1.5*kind.edited)
				within(t, "unrelated", ncd(t, x, kind.make(2, n)), kind.unrelated, 1)
			})
		}
	}
}

func TestSharedStatisticsCountAtAnySize(t *testing.T) {
	const n = 3 << 20
	text := testkit.Text(1, 2*n)
	within(t, "one vocabulary", ncd(t, text[:n], text[n:])-ncd(t, text[:n/10], text[n:n+n/10]), -0.04, 0.04)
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
	whole := testkit.Noise(1, 3<<20)
	for _, at := range []int{0, 1 << 20, len(whole) - 1000} {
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

// Tables double, anchors thin out and chunks end at powers of two.
func TestNoJumpWhereAParameterChanges(t *testing.T) {
	const longest = 2<<20 + 100
	text, genome := testkit.Text(1, 2*longest), testkit.DNA(1, longest)
	reordered := slices.Concat(testkit.Shuffled(text[:2000], 100), testkit.Shuffled(text[2000:longest], 100))
	for name, pair := range map[string][2][]byte{
		"one vocabulary": {text[:longest], text[longest:]},
		"kin":            {genome, testkit.Edited(1, inserted(genome, 1), 8)},
		"reordered":      {text, reordered},
	} {
		var lengths []int
		for n := denseBelow; n < longest; n *= 2 {
			lengths = append(lengths, n-4, n+4)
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

func TestWhatXKnowsCountsWhereverItStands(t *testing.T) {
	text := testkit.Text(1, 220_000)
	kin, y := text[:200_000], text[200_000:]
	saved := func(x []byte) float64 {
		s := sizesOf(t, x, y)
		return 1 - (s.XY-s.X)/s.Y
	}
	alone := saved(kin)
	for _, n := range []int{70_000, 1_200_000} {
		noise := testkit.Noise(1, n)
		for name, filler := range map[string][]byte{
			"noise":  noise,
			"bases":  testkit.DNA(1, 4*n),
			"hex":    hex.AppendEncode(nil, noise),
			"base64": base64.StdEncoding.AppendEncode(nil, noise),
		} {
			before, behind := saved(slices.Concat(kin, filler)), saved(slices.Concat(filler, kin))
			within(t, fmt.Sprint("before ", n, name), before/alone, 0.7, 1.1)
			within(t, fmt.Sprint("behind ", n, name), behind/before, 0.9, 1.1)
		}
	}
}

func TestASentenceIsFoundInABook(t *testing.T) {
	book, found := analyzed(t, testkit.Text(1, 200_000)), 0
	for at := 1000; at <= 100_000; at += 1000 {
		sentence := analyzed(t, book.data[at:at+60])
		xy, err := codec.Joint(t.Context(), mixCodec{}, book, sentence)
		if err == nil && xy-book.Size() < sentence.Size()/4 {
			found++
		}
	}
	within(t, "of 100 sentences", float64(found), 97, 100)
}

func TestALogIsCopiedFromItsOwnLinesAndNotFromLikeOnes(t *testing.T) {
	var lines [][]byte
	for i, b := range testkit.Noise(1, 8000) {
		const form = "2026-01-04 12:%02d:%02d INFO 10.0.0.%d GET /api/v1/items/%d HTTP/1.1 200 Mozilla/5.0 (X11)\n"
		lines = append(lines, fmt.Appendf(nil, form, i/600, i/10%60, b, i*7919%10_007))
	}
	x := slices.Concat(lines...)
	var thinned []byte
	for i, line := range lines {
		if i%20 != 7 {
			thinned = append(thinned, line...)
		}
	}
	within(t, "a line in 20 dropped", ncd(t, x, thinned), 0.03, 0.09)
	within(t, "halves swapped", ncd(t, x, slices.Concat(x[len(x)/2:], x[:len(x)/2])), 0, 0.001)
	within(t, "pieces of 2 kB shuffled", ncd(t, x, testkit.Shuffled(x, 2000)), 0, 0.05)
}
