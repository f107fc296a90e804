package mix

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestSweepEqualsPairs(t *testing.T) {
	genome := masked(testkit.DNA(1, 20_000), 2000, 500)
	lengths := []int{0, 1, 2, 3, 15, 16, 47, 48, 49, 1023, 1024, 2200, 4143, 4144, 5500, 8000, 90_200, 90_200, 94_000}
	for kind, x := range map[string][]byte{
		"text":              slices.Concat(medley(1), bytes.Repeat(medley(2), 3)),
		"sequence":          slices.Concat(genome, testkit.OtherStrand(genome), testkit.DNA(2, 70_000)),
		"becomes no longer": slices.Concat(genome, medley(1)),
		"becomes one":       slices.Concat(medley(1)[:3000], testkit.DNA(2, 100_000)),
	} {
		late, lengths := bytes.Clone(x), append(slices.Clip(lengths), len(x))
		late[5000]++
		for name, y := range map[string][]byte{
			"itself": x, "edited": testkit.Edited(1, x, 100), "one late edit": late, "other": testkit.Text(5, len(x)),
		} {
			got, err := mixCodec{}.Sweep(t.Context(), x, y, lengths)
			if err != nil {
				t.Fatal(err)
			}
			for i, n := range lengths {
				if want := sizesOf(t, x[:n], y[:n]); got[i] != want {
					t.Errorf("%s, %s at %d: %v, want %v", kind, name, n, got[i], want)
				}
			}
		}
	}
}

// Sizes are the same on every machine, and change only with the version.
func TestSizesArePinned(t *testing.T) {
	text, genome := medley(1), testkit.DNA(1, 50_000)
	got := []codec.Sizes{
		sizesOf(
			t,
			text,
			slices.Concat(testkit.Edited(1, testkit.Shuffled(text, 500), 20), testkit.Text(1, 100_000)[90_000:]),
		),
		sizesOf(t, masked(genome, 7000, 300), testkit.Assembled(testkit.Mutated(1, genome, 0.15, bases), 5000)),
	}
	want := []codec.Sizes{
		{X: 53004.62451171875, Y: 59335.28271484375, XY: 65066.80179786682, YX: 66441.87609100342},
		{X: 12431.44189453125, Y: 12533.2626953125, XY: 18873.205242156982, YX: 18904.260919570923},
	}
	if Family.Version != "2" || !slices.Equal(got, want) {
		t.Errorf("version %s gives %#v, want %#v", Family.Version, got, want)
	}
}

func TestCostCoversTheMemoryUsed(t *testing.T) {
	for _, x := range [][]byte{nil, testkit.Text(1, 1000), testkit.Text(1, 3_000_000), testkit.DNA(1, 3_000_000)} {
		n := len(x)
		y, cost := testkit.OtherStrand(x), mixCodec{}.Cost(n, n)
		if footprints := analyzed(t, x).Footprint() + analyzed(t, y).Footprint(); footprints > cost.ObjectBytes {
			t.Errorf("%d bytes: footprints of %d, but %d estimated", n, footprints, cost.ObjectBytes)
		}
		second := analyzed(t, y)
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC() // the second one empties the pools
		runtime.ReadMemStats(&before)
		first := analyzed(t, x)
		if _, err := codec.Joint(t.Context(), mixCodec{}, first, second); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		if used := int64(after.TotalAlloc - before.TotalAlloc); used > first.Footprint()+cost.ScratchBytes {
			t.Errorf("%d bytes: %d allocated, but %+v estimated", n, used, cost)
		}
	}
	const large = 256 << 20
	if cost := (mixCodec{}).Cost(large, large); cost.ObjectBytes+cost.ScratchBytes > 11*large {
		t.Errorf("%+v is over five and a half bytes for each byte of input", cost)
	}
}

func TestCancellation(t *testing.T) {
	x, y := testkit.Text(1, 1000), testkit.Text(2, 1000)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r := primed(t, x)
	defer r.Close()
	_, analyzeErr := mixCodec{}.Analyze(ctx, x)
	_, primeErr := mixCodec{}.Prime(ctx, r.x)
	_, sweepErr := mixCodec{}.Sweep(ctx, x, y, []int{1000})
	jointErr := r.Joint(ctx, []codec.Object{analyzed(t, y)}, make([]float64, 1))
	for i, err := range []error{analyzeErr, primeErr, sweepErr, jointErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

// A floor that is merely valid would leave a search right, but with nothing to skip.
func TestFloorsAreExactWhereTheLargerComesSecond(t *testing.T) {
	text := testkit.Text(1, 3000)
	x := analyzed(t, text[:500])
	ys := []codec.Object{analyzed(t, text[400:600]), analyzed(t, text[400:]), analyzed(t, text[:500])}
	xy, yx := make([]float64, len(ys)), make([]float64, len(ys))
	if err := (mixCodec{}).Floors(t.Context(), x, ys, xy, yx); err != nil {
		t.Fatal(err)
	}
	for i, y := range ys {
		s := sizesOf(t, x.data, y.Data())
		if xy[i] > s.XY || yx[i] > s.YX || max(xy[i]-s.X, yx[i]-s.Y) != max(s.XY-s.X, s.YX-s.Y) {
			t.Errorf("%d: floors of %v and %v for %+v", i, xy[i], yx[i], s)
		}
	}
}
