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

type shape struct {
	name string
	make func(seed, n int) []byte
}

var shapes = []shape{
	{"text", testkit.Text},
	{"dna", testkit.DNA},
	{"noise", testkit.Noise},
	{"short runs", func(seed, n int) []byte { return runs(seed, n, 7) }},
	{"long runs", func(seed, n int) []byte { return runs(seed, n, 600) }},
	{"one byte", func(seed, n int) []byte { return bytes.Repeat([]byte{byte(251 * (seed % 2))}, n) }},
	{"periodic", func(seed, n int) []byte { return repeated(testkit.DNA(seed, 2+seed%40), n) }},
	{"near-copies", func(seed, n int) []byte { return testkit.Edited(seed, repeated(testkit.DNA(0, n/3+1), n), 300) }},
	{"fibonacci", fibonacci},
}

func repeated(unit []byte, n int) []byte { return bytes.Repeat(unit, n/len(unit)+1)[:n] }

// runs draws on bytes that are also counts of short runs.
func runs(seed, n, longest int) []byte {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	var data []byte
	for len(data) < n {
		data = append(data, bytes.Repeat([]byte{byte(random.IntN(5))}, 1+random.IntN(longest))...)
	}
	return data[:n]
}

// fibonacci takes the sorter to its greatest depth.
func fibonacci(seed, n int) []byte {
	shorter, word := []byte("a"), []byte("ab")
	for len(word) < n+seed {
		shorter, word = word, slices.Concat(word, shorter)
	}
	return word[seed:][:n]
}

// runless returns DNA in which no byte repeats, so that packing changes no length.
func runless(seed, n int) []byte {
	data := testkit.DNA(seed, n)
	for i := 0; i < n; i += 2 {
		data[i] |= 0x20
	}
	return data
}

// claims collects sizes, and has libbz2 judge them in one batch.
type claims struct {
	t      *testing.T
	level  int
	names  []string
	inputs [][]byte
	sizes  []float64
}

func claimsAt(t *testing.T, level int) *claims { return &claims{t: t, level: level} }

func (c *claims) add(name string, size float64, parts ...[]byte) {
	c.names, c.sizes, c.inputs = append(c.names, name), append(c.sizes, size), append(c.inputs, slices.Concat(parts...))
}

func (c *claims) alone(name string, data []byte) codec.Object {
	object, err := Family.New(c.level).Analyze(c.t.Context(), data)
	if err != nil {
		c.t.Fatal(err)
	}
	c.add(name, object.Size(), data)
	return object
}

// row claims the sizes of x, of each y, and of both orders of each pair.
func (c *claims) row(name string, x []byte, ys ...[]byte) {
	first, others := c.alone(name+": x", x), make([]codec.Object, len(ys))
	for i, y := range ys {
		if others[i] = first; !codec.SameSlice(x, y) {
			others[i] = c.alone(fmt.Sprint(name, ": y", i), y)
		}
	}
	xy, yx := make([]float64, len(ys)), make([]float64, len(ys))
	if err := Family.New(c.level).(codec.TwoWay).JointBothWays(c.t.Context(), first, others, xy, yx); err != nil {
		c.t.Fatal(err)
	}
	for i, y := range ys {
		c.add(fmt.Sprint(name, ": x y", i), xy[i], x, y)
		c.add(fmt.Sprint(name, ": y", i, " x"), yx[i], y, x)
	}
}

func (c *claims) sweep(name string, x, y []byte, lengths ...int) {
	sizes, err := Family.New(c.level).(codec.Sweeper).Sweep(c.t.Context(), x, y, lengths)
	if err != nil || len(sizes) != len(lengths) {
		c.t.Fatalf("%s: %d points for %d lengths: %v", name, len(sizes), len(lengths), err)
	}
	for i, n := range lengths {
		at := fmt.Sprint(name, " at ", n)
		c.add(at+": x", sizes[i].X, x[:n])
		c.add(at+": y", sizes[i].Y, y[:n])
		c.add(at+": xy", sizes[i].XY, x[:n], y[:n])
		c.add(at+": yx", sizes[i].YX, y[:n], x[:n])
	}
}

func (c *claims) judge() {
	c.t.Helper()
	places := map[string]int{}
	var distinct [][]byte
	for _, input := range c.inputs {
		if _, seen := places[string(input)]; !seen {
			places[string(input)], distinct = len(distinct), append(distinct, input)
		}
	}
	sizes := testkit.CSizes(c.t, "bz2", c.level, distinct)
	for i, input := range c.inputs {
		if want := sizes[places[string(input)]]; c.sizes[i] != float64(want) {
			c.t.Errorf("level %d, %s (%d bytes): size %v, libbz2 gives %d", c.level, c.names[i], len(input), c.sizes[i], want)
		}
	}
}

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
			symbols, _ := w.ranker.rank(w.lastColumn(noise[:n], nil))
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
			c.alone(fmt.Sprintf("run of %d from %d before the edge", run, short), slices.Concat(ending, data[:run%2*50]))
			if run <= 3 && short%3 == 0 {
				c.row(fmt.Sprintf("seam in a run from %d before the edge", short), ending, slices.Concat([]byte("zz"), data[:900]))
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
		ends, starts = append(ends, slices.Concat(testkit.DNA(i, 1500), z)), append(starts, slices.Concat(z, testkit.DNA(50+i, 1500)), z)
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
		c.row(shape.name, x, append(small, nil, x[:1], x, bytes.Clone(x), x[:2000], x[2000:], testkit.Edited(i, x, 50))...)
	}
	c.row("empty", nil, small...)
	for _, shape := range shapes[:4] {
		data := shape.make(7, 260_000)
		x := data[:70_000]
		c.row("long "+shape.name, x, x, testkit.Edited(8, x, 500), data[70_000:90_000], data[90_000:150_000], data[150_000:])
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
