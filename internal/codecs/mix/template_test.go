package mix

import (
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// behindTemplate returns the sizes of a pair behind a template, and their distance.
func behindTemplate(t *testing.T, template, x, y []byte) (codec.Sizes, float64) {
	t.Helper()
	g, err := mixCodec{}.Analyze(t.Context(), template)
	if err != nil {
		t.Fatal(err)
	}
	c, err := codec.Pair(t.Context(), mixCodec{}.Given(g), x, y)
	if err != nil {
		t.Fatal(err)
	}
	return c, max(c.XY-c.X, c.YX-c.Y) / max(c.X, c.Y)
}

func TestASizeBehindATemplateIsWhatItAddsToThat(t *testing.T) {
	for _, source := range []func(seed, n int) []byte{testkit.Text, testkit.DNA, testkit.Noise} {
		g := source(1, 20_000)
		for seed := range 10 {
			x := slices.Concat(testkit.Edited(seed, g[:9000], 50<<seed), source(seed+2, 300*seed), g[9000+seed:])
			plain, err := codec.Pair(t.Context(), mixCodec{}, g, x)
			if err != nil {
				t.Fatal(err)
			}
			c, ncd := behindTemplate(t, g, x, slices.Clone(x))
			if want := plain.XY - plain.X; c.X < want || c.X > want+2 || ncd != 0 {
				t.Errorf("seed %d: the size is %.2f for %.2f, and an equal input is at %g", seed, c.X, want, ncd)
			}
		}
	}
}

func TestATemplateCountsForNothingHoweverLongOrEdited(t *testing.T) {
	for name, source := range map[string]func(seed, n int) []byte{"text": testkit.Text, "DNA": testkit.DNA} {
		for _, length := range []int{4000, 2_000_000} {
			g := source(1, length)
			work := func(seed int) []byte {
				return slices.Concat(testkit.Edited(seed, g[:length/2], length/40), source(seed, 1200), g[length/2:])
			}
			_, honest := behindTemplate(t, g, work(2), work(3))
			_, copied := behindTemplate(t, g, work(2), slices.Concat(work(2), source(4, 60)))
			if honest < 0.9 || honest > 1.02 || copied < 0 || copied > 0.15 {
				t.Errorf("%s of %d bytes: own work is at %.3f, and a copy at %.3f", name, length, honest, copied)
			}
		}
	}
}
