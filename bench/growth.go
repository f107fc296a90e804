package main

import (
	"fmt"
	"math"
	"time"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

// growth runs each work at a size and at ten times that, each on a fresh server.
func (l *lab) growth() {
	type grown struct {
		name string
		size int
		at   func(size int) work
	}
	pair := func(codec string) func(int) work {
		return func(n int) work { return work{kind: "ncd", query: "codec=" + codec, inputs: nearCopies(sourceCode(n))} }
	}
	many := func(kind string, count int) func(int) work {
		return func(n int) work { return work{kind: kind, inputs: pieces(sourceCode(n*count), count)} }
	}
	square := func(kind string) func(int) work {
		return func(n int) work { return work{kind: kind, inputs: tinyTexts(int(math.Sqrt(float64(n))))} }
	}
	works := []grown{
		{"Pair, bytes", 2_680_000, pair("mix")},
		{"Pair, bytes", 26_800_000, pair("mix")},
		{"Sweep, bytes", 1_000_000, many("sweep", 1)},
		{"Audit of 12, bytes each", 50_000, many("audit", 12)},
		{"Matrix of 20, bytes each", 50_000, many("matrix", 20)},
		{"Matrix of tiny texts, cells", 1_000_000, square("matrix")},
		{"Tree of tiny texts, cells", 1_000_000, square("tree")},
		{"Search for 100, corpus", 9_000, func(n int) work {
			texts := tinyTexts(n + 100)
			return work{kind: "search", inputs: texts[:100], corpus: [][]byte{table(texts[100:])}, query: "delimiter=,"}
		}},
		{"Overlap of genomes, bytes", 2_000_000, func(n int) work {
			genome := testkit.DNA(1, n)
			return work{kind: "overlap", inputs: [][]byte{genome, testkit.Mutated(1, genome, 0.05, testkit.Bases)}}
		}},
		{"Groups of tiny texts, items", 9_000, func(n int) work {
			return work{kind: "groups", inputs: [][]byte{table(tinyTexts(n))}, query: "delimiter=,"}
		}},
		{"Classify 100, corpus", 9_000, func(n int) work {
			texts := tinyTexts(n + 100)
			return work{
				kind:   "classify",
				inputs: texts[:100],
				corpus: [][]byte{table(texts[100:])},
				query:  "delimiter=,",
			}
		}},
	}
	for _, codec := range []string{"ppmz", "zlib", "bzlib", "gzip", "zstd", "s2", "bzip2"} {
		works = append(works, grown{"`" + codec + "` pair, bytes", 1_000_000, pair(codec)})
	}
	header("Work", "Size", "Time", "At 10×", "", "Peak memory", "At 10×")
	for _, w := range works {
		var times [2]time.Duration
		var peaks [2]int64
		for i, size := range []int{w.size, 10 * w.size} {
			server := l.start()
			send := w.at(size).overHTTP(server)
			first := once(send)
			peaks[i] = server.PeakBytes()
			times[i] = min(first, once(send), wall(send))
			server.Kill()
		}
		row(
			w.name,
			fmt.Sprint(w.size),
			times[0],
			times[1],
			ratio(times[1], times[0]),
			megabytes(peaks[0]),
			megabytes(peaks[1]),
		)
	}
	fmt.Println()
	l.imports()
}
