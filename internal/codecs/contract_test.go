package codecs

import (
	"bytes"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// distinctEntries is every level of every codec, but for those that share their very Codec with the level below.
func distinctEntries() []Entry {
	return slices.CompactFunc(slices.Clone(All()), func(a, b Entry) bool { return a.Codec == b.Codec })
}

func eachEntry(t *testing.T, test func(t *testing.T, e Entry)) {
	for _, e := range distinctEntries() {
		t.Run(e.Name, func(t *testing.T) { test(t, e) })
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func analyze(t testing.TB, c codec.Codec, inputs ...[]byte) []codec.Object {
	t.Helper()
	objects := make([]codec.Object, len(inputs))
	for i, data := range inputs {
		var err error
		objects[i], err = c.Analyze(t.Context(), data)
		must(t, err)
	}
	return objects
}

// alone returns the sizes of a pair, from copies that share nothing with any other call.
func alone(t testing.TB, c codec.Codec, x, y []byte) codec.Sizes {
	t.Helper()
	sizes, err := codec.Pair(t.Context(), c, bytes.Clone(x), bytes.Clone(y))
	must(t, err)
	return sizes
}

// checkRow compares every way to measure x against ys with each pair alone.
func checkRow(t *testing.T, c codec.Codec, x codec.Object, ys []codec.Object) {
	t.Helper()
	var wantXY, wantYX []float64
	for _, y := range ys {
		want := alone(t, c, x.Data(), y.Data())
		wantXY, wantYX = append(wantXY, want.XY), append(wantYX, want.YX)
		if x.Size() != want.X || y.Size() != want.Y {
			t.Errorf("objects have the sizes %v and %v, and then %v and %v", x.Size(), y.Size(), want.X, want.Y)
		}
	}
	xy, yx := make([]float64, len(ys)), make([]float64, len(ys))
	row, err := c.Prime(t.Context(), x)
	must(t, err)
	defer row.Close()
	must(t, row.Joint(t.Context(), ys, xy))
	if !slices.Equal(xy, wantXY) {
		t.Errorf("a row gives %v, and the pairs alone %v", xy, wantXY)
	}
	for i := range slices.Backward(ys) {
		must(t, row.Joint(t.Context(), ys[i:i+1], yx[:1]))
		if yx[0] != wantXY[i] {
			t.Errorf("a used row gives %v for y%d, and the pair alone %v", yx[0], i, wantXY[i])
		}
	}
	if twoWay, ok := c.(codec.TwoWay); ok {
		clear(xy)
		must(t, twoWay.JointBothWays(t.Context(), x, ys, xy, yx))
		if !slices.Equal(xy, wantXY) || !slices.Equal(yx, wantYX) {
			t.Errorf("both ways gives %v and %v, and the pairs alone %v and %v", xy, yx, wantXY, wantYX)
		}
	}
	if bounder, ok := c.(codec.Bounder); ok {
		must(t, bounder.Floors(t.Context(), x, ys, xy, yx))
		for i := range ys {
			if !(xy[i] <= wantXY[i] && yx[i] <= wantYX[i]) {
				t.Errorf("the floors for y%d are %v and %v, above the sizes %v and %v", i, xy[i], yx[i], wantXY[i],
					wantYX[i])
			}
		}
	}
}

// checkSweep compares a sweep, if the codec has one, with each pair of prefixes alone.
func checkSweep(t *testing.T, c codec.Codec, x, y []byte, lengths ...int) {
	t.Helper()
	sweeper, ok := c.(codec.Sweeper)
	if !ok {
		return
	}
	points, err := sweeper.Sweep(t.Context(), x, y, lengths)
	must(t, err)
	if len(points) != len(lengths) {
		t.Fatalf("a sweep gives %d points for %d lengths", len(points), len(lengths))
	}
	for i, n := range lengths {
		if want := alone(t, c, x[:n], y[:n]); points[i] != want {
			t.Errorf("at %d bytes a sweep gives %v, and the pair alone %v", n, points[i], want)
		}
	}
}

// smallInputs have room behind them, into which a careless append would write.
func smallInputs() [][]byte {
	text := testkit.Text(1, 4000)
	return [][]byte{
		nil, text[:1], text[:1500], testkit.Edited(1, text, 100)[:1500], text[1000:2200],
		testkit.DNA(1, 2000)[:1000], testkit.Noise(1, 1000)[:500], make([]byte, 1500)[:700],
	}
}

func TestEveryMethodAgreesWithThePairAlone(t *testing.T) {
	inputs, long := smallInputs(), testkit.Text(2, 35_000)
	edited := testkit.Edited(2, long, 300)
	eachEntry(t, func(t *testing.T, e Entry) {
		objects := analyze(t, e.Codec, inputs...)
		for _, x := range []int{0, 2, 7} {
			checkRow(t, e.Codec, objects[x], objects)
		}
		checkRow(t, e.Codec, objects[2], nil)
		checkSweep(t, e.Codec, long, long, 0, 1, 900, 900, len(long))
		checkSweep(t, e.Codec, long, edited[:9000], 0, 20, 3000, 8000)
		checkSweep(t, e.Codec, nil, nil, 0)
		for i, want := range smallInputs() {
			if !codec.SameSlice(objects[i].Data(), inputs[i]) ||
				!bytes.Equal(inputs[i][:cap(inputs[i])], want[:cap(want)]) {
				t.Errorf("input %d was copied or changed", i)
			}
		}
	})
}

func TestTheSmallestInputsCostAboutTheOverhead(t *testing.T) {
	eachEntry(t, func(t *testing.T, e Entry) {
		const slack = 10
		sizes, overhead := alone(t, e.Codec, nil, []byte("a")), float64(e.Family.OverheadBytes)
		if sizes.X < 0 || sizes.X >= sizes.Y || sizes.Y <= overhead || sizes.Y > overhead+slack {
			t.Errorf("nothing takes %v bytes and one byte takes %v, with an overhead of %v", sizes.X, sizes.Y, overhead)
		}
		if math.Abs(sizes.XY-sizes.Y) > 1 || math.Abs(sizes.YX-sizes.Y) > 1 {
			t.Errorf("an empty input changes the size of a byte: %+v", sizes)
		}
	})
}

func TestObjectsAreSharedByConcurrentRows(t *testing.T) {
	inputs := smallInputs()
	eachEntry(t, func(t *testing.T, e Entry) {
		objects := analyze(t, e.Codec, inputs...)
		var rows sync.WaitGroup
		for _, x := range objects[2:5] {
			rows.Go(func() { checkRow(t, e.Codec, x, objects[2:6]) })
		}
		rows.Wait()
	})
}
