package prefetch

import (
	"math"
	"slices"
	"testing"
)

func TestAnyRequestIsHarmless(t *testing.T) {
	for _, table := range [][]uint64{nil, {}, {1, 2, 3}} {
		before := slices.Clone(table)
		Start(table)
		Each(table, []uint32(nil))
		Each(table, []uint32{0, 2, 3, math.MaxUint32})
		if !slices.Equal(table, before) {
			t.Errorf("%v became %v", before, table)
		}
	}
}
