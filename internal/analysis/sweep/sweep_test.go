package sweep

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestAcceptableUpTo(t *testing.T) {
	const end = 800_000
	cliff := func(at int, before float64) func(int) float64 {
		return func(n int) float64 {
			if n <= at {
				return before
			}
			return 0.95
		}
	}
	for name, c := range map[string]struct {
		curve      func(n int) float64
		want       int
		withinPart float64
	}{
		"a window":                      {cliff(32_505, 0.03), 32_505, 0.001},
		"a window after a high plateau": {cliff(32_505, 0.4), 32_505, 0.001},
		"flat":                          {cliff(end, 0.3), NoBreak, 0},
		"high throughout":               {cliff(0, 0), 0, 0},
		"low only among the tiny":       {cliff(300, 0.1), 0, 0},
		"a high start that falls":       {func(n int) float64 { return 0.02 + 5000/float64(n+5000) }, NoBreak, 0},
		"a high start and then a window": {func(n int) float64 {
			return max(3000/float64(n+3000), cliff(50_000, 0)(n))
		}, 50_000, 0.001},
		"a block, with ripple and drift": {func(n int) float64 {
			x := float64(n)
			return 0.25 + 0.1*min(x/450_000, 1) + 0.004*math.Sin(x/7000) + max(0, 1.1*math.Log(x/450_000))
		}, 450_000, 0.03},
	} {
		known := map[int]float64{}
		for _, n := range Probes(end) {
			known[n] = c.curve(n)
		}
		calls := 0
		got, err := Curve{known, func(n int) (float64, error) { calls++; return c.curve(n), nil }}.AcceptableUpTo()
		if err != nil || math.Abs(float64(got-c.want)) > c.withinPart*math.Abs(float64(c.want)) || calls > 16 {
			t.Errorf("%s: got %d in %d more points, want %d: %v", name, got, calls, c.want, err)
		}
	}
}

func TestMedianBreakLeavesOutSeriesThatHold(t *testing.T) {
	for want, lengths := range map[int][]int{NoBreak: {NoBreak}, 20: {NoBreak, 90, 0, 20, NoBreak}, 15: {20, 10}} {
		if got := MedianBreak(lengths); got != want {
			t.Errorf("%v: got %d, want %d", lengths, got, want)
		}
	}
}

func TestSpacing(t *testing.T) {
	for _, c := range []struct {
		spacing Spacing
		size    int
		want    []int
	}{
		{Spacing{Points: 4}, 10, []int{2, 5, 7, 10}},
		{Spacing{Points: 64}, 3, []int{1, 2, 3}},
		{Spacing{Points: 64}, 0, []int{0}},
		{Spacing{Step: 4}, 10, []int{4, 8, 10}},
		{Spacing{Step: 5}, 10, []int{5, 10}},
		{Spacing{Step: 1}, 0, []int{0}},
		{Spacing{Step: math.MaxInt}, 10, []int{10}},
		{Spacing{Lengths: []int{7, 3, 7}}, 10, []int{3, 7}},
		{Spacing{Lengths: []int{30, 3, 20}}, 10, []int{3, 10}},
	} {
		if got := c.spacing.For(c.size); !slices.Equal(got, c.want) {
			t.Errorf("%+v of %d: got %v, want %v", c.spacing, c.size, got, c.want)
		}
	}
}

func TestNearCopyChangesItsShareOfEveryPrefix(t *testing.T) {
	for _, data := range [][]byte{testkit.Text(1, 50_000), make([]byte, 50_000)} {
		edited, changed := NearCopy(data, 0.001, 7), 0
		for i := range data {
			if data[i] != edited[i] {
				changed++
			}
			if (i+1)%1000 == 0 && changed != (i+1)/1000 {
				t.Fatalf("%d changes in %d bytes", changed, i+1)
			}
		}
		if !bytes.Equal(edited, NearCopy(data, 0.001, 7)) || bytes.Equal(edited, NearCopy(data, 0.001, 8)) {
			t.Error("the seed must decide the edits")
		}
	}
}
