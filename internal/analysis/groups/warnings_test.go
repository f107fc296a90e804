package groups

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestAnIndexThatMissesManyPairsSaysSo(t *testing.T) {
	const originals = 100
	for wrongOneIn, misses := range map[int]bool{50: false, 20: false, 7: true, 5: true} {
		random := rand.New(rand.NewPCG(1, 2))
		var texts [][]byte
		for i := range originals {
			original := testkit.Text(i, 1000)
			scanned := slices.Clone(original)
			for at := range scanned {
				if random.IntN(wrongOneIn) == 0 {
					scanned[at] = byte('a' + random.IntN(26))
				}
			}
			texts = append(texts, original, scanned)
		}
		all := solve(t, Request{Contents: texts, Method: Exhaustive}, 50, 1000)
		indexed := solve(t, Request{Contents: texts, Method: Indexed}, 50, 1000)
		missed, warns := indexed.PairsFound < all.PairsFound*9/10, !answer.Reliable(indexed.Warnings)
		if missed != misses || warns != misses || len(all.Warnings) > 0 {
			t.Errorf("one wrong letter in %d: %d of %d pairs, with %v and %v",
				wrongOneIn, indexed.PairsFound, all.PairsFound, codes(indexed), codes(all))
		}
	}
}
