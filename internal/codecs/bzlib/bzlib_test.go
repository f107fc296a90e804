package bzlib

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestEveryShapeEqualsLibbz2(t *testing.T) {
	c := claimsAt(t, 1)
	for _, shape := range shapes {
		data := shape.make(1, 120_000)
		for n := 0; n < 5000; n += 1 + n/16 {
			c.alone(shape.name, data[n:2*n])
		}
		c.alone(shape.name, data)
	}
	c.judge()
}

func TestEachNumberOfTablesEqualsLibbz2(t *testing.T) {
	c, noise, seen := claimsAt(t, 9), testkit.Noise(2, 2500), map[int]bool{}
	var w workspace
	for _, edge := range []int{200, 600, 1200, 2400} {
		for n := edge - 6; n < edge+6; n++ {
			c.alone("noise", noise[:n])
			symbols, _ := w.ranker.rank(w.lastColumn(noise[:n], nil), 1)
			seen[len(symbols)] = true
		}
		if !seen[edge-1] || !seen[edge] {
			t.Errorf("no inputs on both sides of %d symbols", edge)
		}
	}
	c.judge()
}

func TestLengthLimitedCodesEqualLibbz2(t *testing.T) {
	// Each byte is less frequent than the one before by about the golden ratio, which makes the deepest trees.
	random, data := rand.New(rand.NewPCG(3, 1)), make([]byte, 800_000)
	for i := range data {
		data[i] = byte(1.5 * random.ExpFloat64())
	}
	// Symbols that a table never sees lie beneath its rarest.
	for b := range 256 {
		data[b] = byte(b)
	}
	var w workspace
	w.blockBits(w.pack(data, nil, noLimit).text, nil)
	tallest := 0
	for table := range w.tables.count {
		weights := slices.Clone(w.tables.frequencies[table][:w.tables.alphabet])
		for s := range weights {
			weights[s] = max(weights[s], 1)
		}
		tallest = max(tallest, new(huffman).join(weights))
	}
	if tallest <= maxCodeBits {
		t.Errorf("the tallest tree has %d levels, which needs no limit", tallest)
	}
	c := claimsAt(t, 9)
	c.alone("skewed", data)
	c.judge()
}

func TestBlockEdgesEqualLibbz2AtEveryLevel(t *testing.T) {
	for level := 1; level <= Family.Levels; level++ {
		c, full := claimsAt(t, level), blockBytes(level)
		data := runless(level, full+2)
		c.alone("one byte over", data[:full+1])
		if level <= 2 {
			c.row("one byte over", data[:full/2], data[full/2:full+1])
			c.sweep("edge", data, data, full/2, full/2+1)
			c.alone("full", data[:full])
		}
		c.judge()
	}
}

func TestRunsAcrossBlockEdgesEqualLibbz2(t *testing.T) {
	c, full := claimsAt(t, 1), blockBytes(1)
	data := runless(4, full+2)
	for short := -1; short <= 6; short++ {
		for _, run := range []int{1, 2, 3, 4, 5, 255, 256, 600} {
			ending := slices.Concat(data[:full-short], bytes.Repeat([]byte("z"), run))
			c.alone(fmt.Sprintf("run of %d from %d before the edge", run, short),
				slices.Concat(ending, data[:run%2*50]))
			if run <= 3 && short%3 == 0 {
				c.row(fmt.Sprintf("seam in a run from %d before the edge", short), ending,
					slices.Concat([]byte("zz"), data[:900]))
			}
		}
	}
	c.judge()
}

func TestRunsAcrossTheSeamEqualLibbz2(t *testing.T) {
	c := claimsAt(t, 1)
	var ends, starts [][]byte
	for i, run := range []int{0, 1, 2, 3, 4, 5, 251, 254, 255, 256, 258, 510, 700} {
		z := bytes.Repeat([]byte("z"), run)
		ends, starts = append(ends, slices.Concat(testkit.DNA(i, 1500), z)),
			append(starts, slices.Concat(z, testkit.DNA(50+i, 1500)), z)
	}
	for i, x := range ends {
		c.row(fmt.Sprint("ending ", i), x, starts...)
	}
	c.judge()
}

func TestRowsEqualLibbz2(t *testing.T) {
	c := claimsAt(t, 1)
	var small [][]byte
	for _, shape := range shapes {
		small = append(small, shape.make(5, 3000))
	}
	for i, shape := range shapes {
		x := shape.make(6, 4000)
		c.row(shape.name, x,
			append(small, nil, x[:1], x, bytes.Clone(x), x[:2000], x[2000:], testkit.Edited(i, x, 50))...)
	}
	c.row("empty", nil, small...)
	for _, shape := range shapes[:4] {
		data := shape.make(7, 260_000)
		x := data[:70_000]
		c.row("long "+shape.name, x, x, testkit.Edited(8, x, 500), data[70_000:90_000], data[90_000:150_000],
			data[150_000:])
	}
	c.judge()
}

func TestSweepsEqualLibbz2(t *testing.T) {
	c := claimsAt(t, 1)
	for _, shape := range shapes {
		x, lengths := shape.make(9, 6000), []int{0, 1, 2, 300, 1000, 2500, 2501, 4000, 4000, 6000}
		c.sweep(shape.name+" with itself", x, x, lengths...)
		c.sweep(shape.name+" with another", x, shape.make(10, 6000), lengths...)
		c.sweep(shape.name+" with a near-copy", x, testkit.Edited(11, x, 40), lengths...)
	}
	x, full := testkit.Text(12, 230_000), blockBytes(1)
	c.sweep("blocks", x, x, 40_000, 60_000, 80_000, 110_000, 130_000, 170_000, 210_000, 230_000)
	c.sweep("blocks of near-copies", x, testkit.Edited(13, x, 500), 45_000, 70_000, 120_000, 140_000, 160_000)
	x = runs(14, 160_000, 7)
	c.sweep("blocks of runs", x, x, 60_000, 90_000, 120_000, 140_000, 160_000)
	x = runless(15, full+2)
	c.sweep("edge", x, runless(16, full+2), full/2, full/2+1, full-1, full, full+1, full+2)
	many := make([]int, 2*lengthsPerPlan+1)
	for i := range many {
		many[i] = 5 * i
	}
	c.sweep("many points", x, x, many...)
	c.judge()
}

func TestReachIsWhereACopyStopsHelping(t *testing.T) {
	for _, level := range []int{1, 3} {
		reach := int(Family.Reach(level))
		x := testkit.Text(17, reach)
		sizes, err := Family.New(level).(codec.Sweeper).Sweep(t.Context(), x, x, []int{reach / 2, reach * 6 / 10})
		if err != nil {
			t.Fatal(err)
		}
		if inside, outside := sizes[0].XY/sizes[0].X-1, sizes[1].XY/sizes[1].X-1; inside > 0.4 || outside < 0.5 {
			t.Errorf("level %d: NCD(x,x) is %.2f at the reach and %.2f a fifth past it", level, inside, outside)
		}
	}
}
