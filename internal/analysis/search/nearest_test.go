package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/search"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// texts have mixed lengths, overlaps, near-copies and ties.
func texts() [][]byte {
	random, source := rand.New(rand.NewPCG(1, 2)), testkit.Text(1, 3000)
	all := [][]byte{{}, []byte("a"), testkit.Noise(1, 100), testkit.Noise(2, 100)}
	for i := range 10 {
		text := source[random.IntN(2500):][:20+random.IntN(400)]
		all = append(all, text, [][]byte{text, testkit.Edited(i, text, 20), slices.Concat(text, text)}[i%3])
	}
	return all
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestPrunedSearchEqualsTheFullScan(t *testing.T) {
	for _, name := range []string{"mix", "zlib:6", "s2:1"} {
		for _, m := range []distance.Measure{
			{Formula: distance.Max}, {Formula: distance.Classic}, {Formula: distance.Min}, {Formula: distance.Mean},
			{Formula: distance.Max, Separator: []byte(" "), Offset: 12},
		} {
			m.Entry = must(codecs.Lookup(name))
			t.Run(fmt.Sprint(name, " ", m.Formula, m.Offset), func(t *testing.T) { compareWithFullScan(t, &m) })
		}
	}
}

func compareWithFullScan(t *testing.T, m *distance.Measure) {
	ctx := t.Context()
	var corpus []codec.Object
	for _, text := range texts() {
		corpus = append(corpus, must(m.Analyze(ctx, text)))
	}
	scanner := search.NewScanner(m, corpus)
	for query, x := range corpus {
		var all []search.Hit
		for i, y := range corpus {
			sizes := codec.Sizes{X: x.Size(), Y: y.Size(), XY: must(m.Joint(ctx, x, y)), YX: must(m.Joint(ctx, y, x))}
			all = append(all, search.Hit{Index: i, NCD: m.NCD(sizes)})
		}
		slices.SortFunc(all, search.Compare)
		for _, skip := range []int{len(corpus), query} {
			all = slices.DeleteFunc(all, func(hit search.Hit) bool { return hit.Index == skip })
			for _, k := range []int{1, 5, 100} {
				got, want := must(scanner.Nearest(ctx, x, k, skip)), all[:min(k, len(all))]
				if !slices.Equal(got, want) {
					t.Fatalf("query %d, k=%d, without %d: %v, want %v", query, k, skip, got, want)
				}
			}
		}
	}
}
