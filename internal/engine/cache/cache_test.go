package cache

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAgreesWithAListInOrderOfUse(t *testing.T) {
	const capacity, keys = 10_000, 30
	random, c := rand.New(rand.NewPCG(1, 1)), New[int](capacity)
	size := func(key int) int64 { return int64(key*key*7) + entryBytes }
	var list []int // oldest first
	var want Stats
	for range 5000 {
		key := random.IntN(keys)
		at, got := slices.Index(list, key), c.Get(key)
		if at >= 0 {
			want.Hits++
			list = append(slices.Delete(list, at, at+1), key)
			if got != -key {
				t.Fatalf("key %d gave %v", key, got)
			}
			continue
		}
		want.Misses++
		c.Put(key, -key, size(key)-entryBytes)
		if size(key) <= capacity/2 {
			list, want.Bytes = append(list, key), want.Bytes+size(key)
		}
		for want.Bytes > capacity {
			list, want.Bytes = list[1:], want.Bytes-size(list[0])
		}
		if c.Stats() != want {
			t.Fatalf("got %+v, want %+v", c.Stats(), want)
		}
	}
}
