package codecs

import (
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// BenchmarkCodecs measures each codec by the byte, beside one plain pass: on one text, and on a row of its parts.
func BenchmarkCodecs(b *testing.B) {
	text := testkit.Text(1, 500_000)
	run := func(name string, work func(b *testing.B)) {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				work(b)
			}
		})
	}
	var counts [256]int
	run("histogram", func(*testing.B) {
		for _, symbol := range text {
			counts[symbol]++
		}
	})
	for _, family := range families {
		e, err := Lookup(family.Name)
		must(b, err)
		run(e.Name+"/analyze", func(b *testing.B) { analyze(b, e.Codec, text) })
		parts := analyze(b, e.Codec, slices.Collect(slices.Chunk(text, 10_000))...)
		sizes := make([]float64, len(parts))
		run(e.Name+"/row", func(b *testing.B) { must(b, codec.JointRow(b.Context(), e.Codec, parts[0], parts, sizes)) })
	}
}
