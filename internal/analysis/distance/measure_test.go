package distance

import (
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

func TestAnOffsetLeavesAnEmptyInputNoLessThanNothing(t *testing.T) {
	entry, err := codecs.Lookup("bzlib")
	if err != nil {
		t.Fatal(err)
	}
	sizes, err := codec.Pair(t.Context(), entry.Codec, nil, []byte("some text to compress"))
	if err != nil {
		t.Fatal(err)
	}
	for _, offset := range []float64{-float64(entry.Family.OverheadBytes), -15} {
		for _, formula := range []Formula{Max, Classic, Min, Mean} {
			m, rest := Measure{Entry: entry, Formula: formula, Offset: offset}, sizes.Y+offset
			if got, want := m.Adjusted(sizes), (codec.Sizes{Y: rest, XY: rest, YX: rest}); got != want ||
				m.NCD(sizes) != 1 {
				t.Errorf("%s, offset %g: sizes %+v at distance %g, want %+v at 1", formula, offset, got, m.NCD(sizes),
					want)
			}
		}
	}
}
