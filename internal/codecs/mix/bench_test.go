package mix

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

var sink int

// BenchmarkKernel runs each inner loop over the same text, beside a plain pass that adds up its bytes one by one.
func BenchmarkKernel(b *testing.B) {
	const n = 1 << 18
	text := testkit.Text(1, 2*n)
	r, y := primed(b, text[n:n+n/16]), analyzed(b, text[:n])
	defer r.Close()
	data, twin, costs := y.data, bytes.Clone(y.data), make([]uint8, n)
	g, kin := new(guesser), alignment{x: testkit.Edited(1, data, 100), y: data, costs: y.costs}
	table, x := r.table(b.Context()), index{}
	var blocks blockAnchors
	for _, kernel := range []struct {
		name string
		run  func()
	}{
		{"plain pass", func() {
			sum := 0
			for _, b := range data {
				sum += int(b)
			}
			sink = sum
		}},
		{"anchors", func() { blocks.reset(nil, n); blocks.extend(data) }},
		{"guess", func() { g.reset(); g.read(data, costs, 0, n) }},
		{"count trigrams", func() { countTrigrams(b.Context(), data) }},
		{"fill index", func() { x.fill(&y.short, len(y.short.keys), indexBits(len(y.short.keys), n)) }},
		{"find anchors", func() {
			for keys := range slices.Chunk(y.short.keys, 64) {
				sink = int(r.index(shortKeys).find(keys))
			}
		}},
		{"exact match", func() { sink = commonPrefix(data, twin) }},
		{"close match", func() { sink, _ = kin.skim(0, n, forwards, skimBytes) }},
		{"rough match", func() { sink, _ = kin.grow(0, n, forwards, &byteScoring) }},
		{"mixture", func() { sink = mixtureGain(table, data, y.costs, 2, n) }},
	} {
		b.Run(kernel.name, func(b *testing.B) {
			b.SetBytes(n)
			for b.Loop() {
				kernel.run()
			}
		})
	}
}

func BenchmarkPair(b *testing.B) {
	for _, n := range []int{1000, 100_000, 10_000_000} {
		x := testkit.Text(1, n)
		for name, y := range map[string][]byte{"near": testkit.Edited(1, x, 1000), "far": testkit.Text(2, n)} {
			b.Run(fmt.Sprint(name, n), func(b *testing.B) {
				b.SetBytes(int64(2 * n))
				b.ReportAllocs()
				for b.Loop() {
					sizesOf(b, x, y)
				}
			})
		}
	}
}

// BenchmarkFloors is a search's scan: one short text against many.
func BenchmarkFloors(b *testing.B) {
	const texts, textBytes = 20_000, 500
	text := testkit.Text(1, (texts+2)*textBytes)
	x, ys := analyzed(b, text[(texts+1)*textBytes:]), make([]codec.Object, texts)
	for i := range ys {
		ys[i] = analyzed(b, text[i*textBytes:][:textBytes/2+i*37%textBytes])
	}
	xy, yx := make([]float64, texts), make([]float64, texts)
	for b.Loop() {
		if err := (mixCodec{}).Floors(b.Context(), x, ys, xy, yx); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkWorstCases shows that the time for a byte stays the same at ten times the size, on the inputs in which an
// anchor stands in many places.
func BenchmarkWorstCases(b *testing.B) {
	repeated := func(unit []byte) func(n int) []byte {
		return func(n int) []byte { return bytes.Repeat(unit, n/len(unit)) }
	}
	satellite := repeated(testkit.DNA(1, 171))
	palindrome := func(n int) []byte { return append(testkit.DNA(1, n/2), testkit.OtherStrand(testkit.DNA(1, n/2))...) }
	for name, kind := range map[string]func(n int) []byte{
		"zeros":             repeated([]byte{0}),
		"one base":          repeated([]byte("A")),
		"only N":            repeated([]byte("N")),
		"microsatellite":    repeated([]byte("AC")),
		"satellite":         satellite,
		"drifted satellite": func(n int) []byte { return testkit.Mutated(1, satellite(n), 0.05, bases) },
		"own other strand":  palindrome,
		"runs":              func(n int) []byte { return runs(1, n) },
		"two letters":       func(n int) []byte { return twoLetters(1, n) },
		"genome":            func(n int) []byte { return testkit.DNA(1, n) },
	} {
		for _, n := range []int{25 << 20, 256 << 20} {
			b.Run(fmt.Sprint(name, n>>20), func(b *testing.B) {
				x := kind(n)
				y := slices.Concat(x[n/3:], x[:n/3])
				for at := 500; at < len(y); at += 1000 {
					y[at] = "CGTA"[at/1000%4]
				}
				b.SetBytes(int64(2 * n))
				for b.Loop() {
					sizesOf(b, x, y)
				}
			})
		}
	}
}
