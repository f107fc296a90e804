package zlib

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// claims collects sizes, and has the C library judge them all at once.
type claims struct {
	*testing.T
	codec.Codec
	names  []string
	inputs [][]byte
	sizes  []float64
}

func (c *claims) add(name string, size float64, parts ...[]byte) {
	c.names, c.sizes, c.inputs = append(c.names, name), append(c.sizes, size), append(c.inputs, slices.Concat(parts...))
}

func atEachLevel(t *testing.T, test func(c *claims, number int)) {
	for number := 1; number <= Family.Levels; number++ {
		if testing.Short() && number%4 != 1 {
			continue
		}
		t.Run(fmt.Sprint("level ", number), func(t *testing.T) {
			t.Parallel()
			c := &claims{T: t, Codec: Family.New(number)}
			test(c, number)
			for i, want := range testkit.CSizes(t, "zlib", number, c.inputs) {
				if c.sizes[i] != float64(want) {
					t.Errorf("%s, %d bytes: size %v, but zlib gives %d", c.names[i], len(c.inputs[i]), c.sizes[i], want)
				}
			}
		})
	}
}

func analyze(t testing.TB, c codec.Codec, data []byte) codec.Object {
	t.Helper()
	o, err := c.Analyze(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// joints returns C(xy) for each y, from one row. It goes on until the objects have their own matches, and wants the
// same sizes each time.
func joints(t testing.TB, c codec.Codec, x codec.Object, ys ...codec.Object) []float64 {
	t.Helper()
	rounds := usesBeforeOwn + 2
	if !slices.ContainsFunc(ys, func(y codec.Object) bool { return len(y.Data()) > 5000 }) {
		rounds = repetitiveUsesBeforeOwn + 2
	}
	// With x among them, the ys are long enough to pay for the filter.
	batch := append(slices.Repeat(ys, rounds), x)
	sizes := make([]float64, len(batch))
	if err := codec.JointRow(t.Context(), c, x, batch, sizes); err != nil {
		t.Fatal(err)
	}
	sizes = sizes[:len(sizes)-1]
	if !slices.Equal(sizes[len(ys):], sizes[:len(sizes)-len(ys)]) {
		t.Errorf("sizes change from one round of %d to the next: %v", len(ys), sizes)
	}
	return sizes[:len(ys)]
}

func (c *claims) alone(name string, data []byte) {
	c.add(name, analyze(c, c, data).Size(), data)
}

func (c *claims) sweep(name string, x, y []byte, lengths []int) {
	points, err := c.Codec.(codec.Sweeper).Sweep(c.Context(), x, y, lengths)
	if err != nil {
		c.Fatal(err)
	}
	for i, n := range lengths {
		c.add(name+" x", points[i].X, x[:n])
		c.add(name+" xy", points[i].XY, x[:n], y[:n])
		if !codec.SameSlice(x, y) {
			c.add(name+" y", points[i].Y, y[:n])
			c.add(name+" yx", points[i].YX, y[:n], x[:n])
		} else if points[i].Y != points[i].X || points[i].YX != points[i].XY {
			c.Errorf("%s against itself, %d bytes: %v", name, n, points[i])
		}
	}
}

// affordable shortens the shapes on which the C library crawls at its top levels.
func affordable(s shape, number, n int) int {
	if number > 6 && (s.name == "bits" || s.name == "dna" || s.name == "runs") {
		return min(n, 36_000)
	}
	return n
}

func TestEveryShapeHasTheSizeThatZlibGives(t *testing.T) {
	atEachLevel(t, func(c *claims, number int) {
		for _, s := range shapes {
			data := s.make(number, affordable(s, number, 140_000))
			for _, n := range append(around(4, 4, 16, maxMatch, 2*maxMatch), 100, 1000, 3000, 9000, len(data)) {
				c.alone(s.name, data[:n])
			}
		}
	})
}

func TestEveryShortStringHasTheSizeThatZlibGives(t *testing.T) {
	atEachLevel(t, func(c *claims, _ int) {
		for pattern := 1; pattern < 1<<11; pattern++ {
			c.alone("two letters", fmt.Appendf(nil, "%b", pattern)[1:])
		}
	})
}

func TestBlocksEndWhereZlibEndsThem(t *testing.T) {
	atEachLevel(t, func(c *claims, number int) {
		// No three bytes of this come twice, so that each is one symbol.
		var literals []byte
		for i := range blockSymbols {
			literals = append(literals, byte(i%128), byte(128+i/128))
		}
		for _, n := range around(3, blockSymbols, 2*blockSymbols-3) {
			c.alone("ends with a literal", literals[:n])
			c.alone("ends with a match", slices.Concat(literals[:n], literals[n-50:n-20]))
		}
		noise := testkit.Noise(number, 17_000)
		for _, n := range around(12, blockSymbols+10) {
			c.alone("stored", noise[:n])
		}
	})
}

func TestLongCodesAreCutAsZlibCutsThem(t *testing.T) {
	atEachLevel(t, func(c *claims, number int) {
		random := seeded(number)
		for rareKinds := 8; rareKinds <= 16; rareKinds++ {
			// Rare bytes with Fibonacci counts make the tallest tree. The unique pairs between them rule out matches.
			var data []byte
			pair := 0
			for kind, count, next := 0, 1, 2; kind < rareKinds; kind, count, next = kind+1, next, count+next {
				for range count {
					data = append(data, byte(pair%90), byte(200+3*kind), byte(90+pair/90))
					pair++
				}
			}
			for end := 15_000 + random.IntN(1000); len(data) < end; pair++ {
				data = append(data, byte(pair%90), byte(90+pair/90))
			}
			c.alone("tall tree", data)
		}
	})
}

func TestWindowSlidesWhereZlibSlidesIt(t *testing.T) {
	atEachLevel(t, func(c *claims, number int) {
		for slides := 1; slides <= 2; slides++ {
			for _, tail := range []int{20, lookahead - 1, lookahead} {
				data := hiddenBySlide(number, slides, tail)
				c.alone("alone", data)
				for _, cut := range []int{500, len(data) - maxDistance - 500, len(data) - 10} {
					c.add(fmt.Sprint("cut at ", cut),
						joints(c, c, analyze(c, c, data[:cut]), analyze(c, c, data[cut:]))[0], data)
				}
			}
		}
		data := hiddenBySlide(number, 1, 100)
		c.add("moved", joints(c, c, analyze(c, c, data[:999]), analyze(c, c, data))[0], data[:999], data)
		c.add("extended", joints(c, c, analyze(c, c, data), analyze(c, c, data[:999]))[0], data, data[:999])
	})
}

func TestRowsHaveTheSizesThatZlibGives(t *testing.T) {
	atEachLevel(t, func(c *claims, number int) {
		random := seeded(number)
		for _, s := range shapes {
			data := s.make(number, affordable(s, number, 90_000))
			var objects []codec.Object
			for _, most := range []int{1, 8, 40, 700, 5000} {
				objects = append(objects, analyze(c, c, data[random.IntN(3000):][:random.IntN(most)]))
			}
			for _, x := range objects {
				c.row(s.name, x, objects)
			}
			cut := len(data) * (1 + random.IntN(4)) / 9
			head, tail := analyze(c, c, data[:cut]), analyze(c, c, data[cut:])
			c.row(s.name, head, []codec.Object{objects[3], tail})
			c.row(s.name, tail, objects[3:4])
		}
	})
}

func (c *claims) row(name string, x codec.Object, ys []codec.Object) {
	for i, size := range joints(c, c, x, ys...) {
		c.add(fmt.Sprintf("%s, x of %d bytes", name, len(x.Data())), size, x.Data(), ys[i].Data())
	}
}

func TestSweepsHaveTheSizesThatZlibGives(t *testing.T) {
	atEachLevel(t, func(c *claims, number int) {
		text := testkit.Text(number, 70_000)
		slide := windowBytes + maxDistance
		c.sweep("text", text, text, append(around(1, 1, maxDistance, slide/2+1), slide+9, len(text)))
		for _, x := range [][]byte{patchwork(number, 70_000), periodic(number, 70_000), make([]byte, 70_000)} {
			c.sweep("near-copy", x, testkit.Edited(number, x, 1000),
				[]int{0, 2, 5, 5, 300, maxDistance, 50_000, len(x)})
		}
	})
}
