package zlib

import (
	"fmt"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func BenchmarkAnalyze(b *testing.B) {
	for _, number := range []int{1, 6, 9} {
		for _, s := range shapes {
			b.Run(fmt.Sprintf("%d/%s", number, s.name), func(b *testing.B) {
				data := s.make(1, 1<<19)
				b.SetBytes(int64(len(data)))
				for b.Loop() {
					analyze(b, Family.New(number), data)
				}
			})
		}
	}
}

func BenchmarkRow(b *testing.B) {
	c, text := Family.New(9), testkit.Text(1, 1<<21)
	for _, n := range []int{600, 13_000, 200_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			var ys []codec.Object
			for rest := text; len(rest) >= n; rest = rest[n:] {
				ys = append(ys, analyze(b, c, rest[:n]))
			}
			sizes := joints(b, c, ys[0], ys...)
			b.SetBytes(int64(n * len(ys)))
			for i := 0; b.Loop(); i++ {
				if err := codec.JointRow(b.Context(), c, ys[i%len(ys)], ys, sizes); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
