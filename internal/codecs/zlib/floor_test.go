package zlib

import (
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

func TestACappedSizeIsExactOrAFloorAboveTheCap(t *testing.T) {
	spared := 0
	for _, number := range []int{1, 4, 9} {
		c := Family.New(number)
		for seed, s := range shapes {
			var ys []codec.Object
			for i, n := range []int{0, 1, 5, 40, 300, 2000, 9000} {
				ys = append(ys, analyze(t, c, s.make(seed+i, n)))
			}
			for _, x := range ys {
				spared += checkCaps(t, c, x, ys)
			}
		}
	}
	if spared == 0 {
		t.Error("every size was computed in full")
	}
}

// checkCaps returns the number of sizes that were only floors.
func checkCaps(t *testing.T, c codec.Codec, x codec.Object, ys []codec.Object) (spared int) {
	want, caps, got := joints(t, c, x, ys...), make([]float64, len(ys)), make([]float64, len(ys))
	row, err := c.Prime(t.Context(), x)
	if err != nil {
		t.Fatal(err)
	}
	defer row.Close()
	for _, share := range []float64{0, 0.7, 0.95, 1} {
		for i := range caps {
			caps[i] = share * want[i]
		}
		if err := row.(codec.CappedRow).JointUpTo(t.Context(), ys, caps, got); err != nil {
			t.Fatal(err)
		}
		for i, size := range got {
			if size == want[i] {
				continue
			}
			spared++
			if size <= caps[i] || size > want[i] {
				t.Errorf("%d and %d bytes under a cap of %g give %g, and take %g", len(x.Data()), len(ys[i].Data()),
					caps[i], size, want[i])
			}
		}
	}
	return spared
}
