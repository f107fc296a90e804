package mix

import (
	"bytes"
	"fmt"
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
	data, twin, costs, keys := y.data, bytes.Clone(y.data), make([]uint8, n), make([]uint32, len(y.short))
	a, kin := new(analyzer), alignment{x: testkit.Edited(1, data, 100), y: data, costs: y.costs}
	var anchors index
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
		{"short anchors", func() { shortAnchors(keys, data) }},
		{"long anchors", func() { longAnchors(keys[:len(y.long)], data) }},
		{"guess", func() { a.own.guesser.reset(); a.own.guesser.read(data, costs, 0, n) }},
		{"count trigrams", func() {
			for from := 0; from < n; from += sampleBytes {
				a.model(data[from:])
				a.counter.reset(data[from:])
			}
		}},
		{"fill index", func() { anchors.fill(y.short, indexBits(len(y.short))) }},
		{"find anchors", func() {
			for block := 0; block < len(y.short); block++ {
				block, _ = r.shortIndex().find(y.short, block)
			}
		}},
		{"exact match", func() { sink = commonPrefix(data, twin) }},
		{"rough match", func() { sink, _ = kin.grow(0, n, 1) }},
		{"mixture", func() { sink = mixtureGain(r.table(), data, y.costs, 2, n) }},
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
