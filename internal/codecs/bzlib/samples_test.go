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
		others[i] = first
		if !codec.SameSlice(x, y) {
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
			c.t.Errorf("level %d, %s (%d bytes): size %v, libbz2 gives %d", c.level, c.names[i], len(input), c.sizes[i],
				want)
		}
	}
}
