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
	x := slices.Concat(medley(1), bytes.Repeat(medley(2), 10))
	lengths := []int{0, 1, 2, 3, 14, 15, 39, 47, 48, 49, 4143, 4144, 4145, 5500, 7000, 8000, sampleBytes, sampleBytes + 1, 90_200, 90_200, 94_000, len(x)}
	late := bytes.Clone(x)
	late[5000]++
	for name, y := range map[string][]byte{"itself": x, "edited": testkit.Edited(1, x, 100), "one late edit": late, "other": testkit.Text(5, len(x))} {
		got, err := mixCodec{}.Sweep(t.Context(), x, y, lengths)
		if err != nil {
			t.Fatal(err)
		}
		for i, n := range lengths {
			if want := sizesOf(t, x[:n], y[:n]); got[i] != want {
				t.Errorf("%s at %d: %v, want %v", name, n, got[i], want)
			}
		}
	}
}

func TestCoverEqualsFill(t *testing.T) {
	keys := analyzed(t, medley(1)).short
	keys[0], keys[100] = 0, 1<<offsetBits // the first looks like an empty slot, which the other wants
	var grown, filled index
	for n := 0; n < len(keys); n += 1 + n/9 {
		grown.cover(keys[:n])
		if filled.fill(keys[:n], indexBits(n)); !slices.Equal(grown.slots, filled.slots) {
			t.Fatalf("the slots of %d keys differ", n)
		}
	}
}

func TestNoiseIsMixedWhereItSharesTrigrams(t *testing.T) {
	x := testkit.Noise(1, 2*probedBytes)
	// Pieces of eight bytes are too short for any anchor.
	within(t, "shuffled noise", ncd(t, x, shuffled(x, 8)), 0.3, 0.9)
	within(t, "other noise", ncd(t, x, testkit.Noise(2, len(x))), 0.999, 1)
}

// Sizes are the same on every machine, and change only with the version.
func TestSizesArePinned(t *testing.T) {
	x := medley(1)
	got := sizesOf(t, x, slices.Concat(testkit.Edited(1, shuffled(x, 500), 20), testkit.Text(1, 100_000)[90_000:]))
	if want := (codec.Sizes{X: 53710.49951171875, Y: 59355.54833984375, XY: 66243.64072799683, YX: 66905.6415939331}); Family.Version != "1" || got != want {
		t.Errorf("version %s gives %#v, want %#v", Family.Version, got, want)
	}
}

func TestCostCoversTheMemoryUsed(t *testing.T) {
	for _, n := range []int{0, 1000, 100_000, 5_000_000} {
		x := testkit.Noise(1, n)
		y, cost := testkit.Edited(1, x, 100), mixCodec{}.Cost(n, n)
		if footprints := analyzed(t, x).Footprint() + analyzed(t, y).Footprint(); footprints > cost.ObjectBytes {
			t.Errorf("%d bytes: footprints of %d, but %d estimated", n, footprints, cost.ObjectBytes)
		}
		var before, after runtime.MemStats
		runtime.GC()
		runtime.GC() // the second one empties the pools
		runtime.ReadMemStats(&before)
		first := analyzed(t, x)
		if _, err := codec.Joint(t.Context(), mixCodec{}, first, first); err != nil {
			t.Fatal(err)
		}
		runtime.ReadMemStats(&after)
		if used := int64(after.TotalAlloc - before.TotalAlloc); used > first.Footprint()+cost.ScratchBytes {
			t.Errorf("%d bytes: %d allocated, but %+v estimated", n, used, cost)
		}
	}
	const large = 256 << 20
	if cost := (mixCodec{}).Cost(large, large); cost.ObjectBytes/2+cost.ScratchBytes > 2*large {
		t.Errorf("%+v is more than two bytes for each byte of input", cost)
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
	for i, err := range []error{analyzeErr, primeErr, sweepErr, r.Joint(ctx, []codec.Object{analyzed(t, y)}, make([]float64, 1))} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

// A floor that is merely valid would leave a search right, but with nothing to skip.
func TestFloorsAreExactWhereTheLargerComesSecond(t *testing.T) {
	text := testkit.Text(1, 3000)
	x, ys := analyzed(t, text[:500]), []codec.Object{analyzed(t, text[400:600]), analyzed(t, text[400:]), analyzed(t, text[:500])}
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
