package zlib

import (
	"bytes"
	"math/rand/v2"
	"slices"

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
	{"zeros", func(_, n int) []byte { return make([]byte, n) }},
	{"runs", runs},
	{"periodic", periodic},
	{"bits", func(seed, n int) []byte { return masked(seed, n, 1) }},
	// These bytes differ only where hash3 folds them together.
	{"colliding", func(seed, n int) []byte { return masked(seed, n, 0xe3) }},
	{"skewed", skewed},
	{"far copies", farCopies},
	{"patchwork", patchwork},
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1950)) }

func masked(seed, n int, mask byte) []byte {
	data := testkit.Noise(seed, n)
	for i := range data {
		data[i] &= mask
	}
	return data
}

func runs(seed, n int) []byte {
	random := seeded(seed)
	var data []byte
	for len(data) < n {
		data = append(data, make([]byte, random.IntN(300))...)
		data = append(data, bytes.Repeat([]byte{byte(random.IntN(9))}, 1+random.IntN(4))...)
	}
	return data[:n]
}

func periodic(seed, n int) []byte {
	period := 1 + seeded(seed).IntN(1<<(1+seed%10))
	return testkit.Edited(seed, bytes.Repeat(testkit.Noise(seed, period), n/period+1)[:n], 700)
}

// skewed has a few very rare bytes among common ones, which gives codes of many lengths.
func skewed(seed, n int) []byte {
	random := seeded(seed)
	data := masked(seed, n, 0x7f)
	for i := range data {
		if random.IntN(8) == 0 {
			data[i] = 128 + byte(min(random.ExpFloat64()*2, 100))
		}
	}
	return data
}

// farCopies repeats itself at the distances where zlib's rules change.
func farCopies(seed, n int) []byte {
	random := seeded(seed)
	data := masked(seed, n, 0x3f<<(seed%2)|1)
	for at := 0; at < n; at += random.IntN(40) {
		distance := []int{maxShortDistance, maxDistance}[random.IntN(2)] - 1 + random.IntN(3)
		for end := min(at+3+random.IntN(1<<random.IntN(9)), n); at < end; at++ {
			if at >= distance {
				data[at] = data[at-distance]
			}
		}
	}
	return data
}

func patchwork(seed, n int) []byte {
	random := seeded(seed)
	sources := [][]byte{
		testkit.Text(1, 20_000), testkit.Noise(seed, 40_000), testkit.DNA(seed, 20_000), runs(seed, 5000),
	}
	var data []byte
	for len(data) < n {
		source := sources[random.IntN(len(sources))]
		length := min(1+random.IntN(1<<random.IntN(16)), len(source))
		data = append(data, source[random.IntN(len(source)-length+1):][:length]...)
	}
	return data[:n]
}

// hiddenBySlide returns noise in which the only match lies maxDistance before the position of an early slide.
func hiddenBySlide(seed, slides, tail int) []byte {
	at := maxDistance + slides*windowBytes
	data := slices.Concat(masked(seed, at, 0x0f), testkit.Noise(seed, tail))
	copy(data[at-maxDistance:], data[at:])
	return data
}

// around returns the lengths within reach of each edge, in ascending order.
func around(reach int, edges ...int) []int {
	var lengths []int
	for _, edge := range edges {
		for n := max(edge-reach, 0); n <= edge+reach; n++ {
			lengths = append(lengths, n)
		}
	}
	slices.Sort(lengths)
	return slices.Compact(lengths)
}
