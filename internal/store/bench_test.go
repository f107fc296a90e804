package store_test

import (
	"fmt"
	"testing"

	"github.com/ncdserver/ncdserver/internal/store"
)

func BenchmarkPut(b *testing.B) {
	for _, count := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			inputs := numbered(count, func(i int) []byte { return fmt.Appendf(nil, "%070d", i) })
			for b.Loop() {
				s, err := store.Open(b.Context(), store.Config{Folder: b.TempDir()})
				if err == nil {
					_, err = s.Put(b.Context(), "c", store.Only(inputs...))
					s.Close()
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
