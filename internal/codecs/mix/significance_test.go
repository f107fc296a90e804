package mix

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

// Beside noise, every seed in a text of few letters is cheap for its input.
func TestAPlainPartIsFoundBesideADearOne(t *testing.T) {
	const n = 100_000
	for _, letters := range []string{"01", "wxyz", "0123456789"} {
		for _, rate := range []float64{0.02, 0.1} {
			x := testkit.Letters(1, n, letters)
			y := testkit.Shuffled(testkit.Mutated(1, x, rate, letters), 3000)
			alone := sizesOf(t, x, y)
			beside := sizesOf(t, slices.Concat(x, testkit.Noise(1, n)), slices.Concat(y, testkit.Noise(2, n)))
			if want, got := alone.X+alone.Y-alone.XY, beside.X+beside.Y-beside.XY; got < 0.85*want {
				t.Errorf("%s, %v changed: x saves %.0f bytes beside noise, and %.0f alone", letters, rate, got, want)
			}
		}
	}
}

// The inserted bytes raise what the average byte costs far above what those of any seed do.
func TestAPlainTextIsFoundBetweenDearInsertions(t *testing.T) {
	x := testkit.Letters(1, 200_000, "01")
	var y []byte
	for i, piece := range slices.Collect(slices.Chunk(x, 200)) {
		y = append(append(y, piece...), testkit.Noise(i, 20)...)
	}
	if sizes := sizesOf(t, x, y); sizes.X+sizes.Y-sizes.XY < 0.6*sizes.X {
		t.Errorf("x saves little of its own size: %+v", sizes)
	}
}

// No row is long or dear enough to be a copy by itself.
func TestATableOfShortRowsIsCloseToItselfWithAnotherColumn(t *testing.T) {
	for _, rows := range []int{1000, 20_000} {
		random := rand.New(rand.NewPCG(1, uint64(rows)))
		var table, numbered, marked []byte
		for i := range rows {
			row := fmt.Sprintf("%d,%d,%d.0,%d", i/50, random.IntN(9999), 1+random.IntN(5), 964982703+random.IntN(99999))
			table = fmt.Appendf(table, "%s\n", row)
			numbered = fmt.Appendf(numbered, "%d,%s\n", i, row)
			marked = fmt.Appendf(marked, "%s,1\n", row)
		}
		if first, last := ncd(t, table, numbered), ncd(t, table, marked); max(first, last) > 0.4 {
			t.Errorf("%d rows are %.2f from those with a first column, and %.2f with a last", rows, first, last)
		}
	}
}
