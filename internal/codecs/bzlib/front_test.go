package bzlib

import (
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestBothMovesToFrontRankAsAPlainListDoes(t *testing.T) {
	for _, distinct := range []int{1, 2, 9, 40, 129, 256} {
		for _, n := range []int{0, 1, 15, 16, 17, 3000} {
			var used []byte
			for b := 256 - distinct; b < 256; b++ {
				used = append(used, byte(b))
			}
			list, runs, want := slices.Clone(used), make([]uint32, n), make([]uint32, n)
			for i, random := range testkit.Noise(distinct, n) {
				rank := int(random) % distinct
				b := list[rank]
				runs[i], want[i] = uint32(i<<8|int(b)), uint32(i<<8|rank)
				list = slices.Insert(slices.Delete(list, rank, rank+1), 0, b)
			}
			for _, move := range []func([]uint32, []byte){moveToFront, moveToFrontGo} {
				got := slices.Clone(runs)
				move(got, used)
				if !slices.Equal(got, want) {
					t.Errorf("%d runs of %d bytes get other ranks", n, distinct)
				}
			}
		}
	}
}
