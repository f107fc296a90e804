package groups

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// inTurn runs each task in the caller's goroutine.
type inTurn struct{}

func (inTurn) TryReserve(int64) error { return nil }

func (inTurn) Each(tasks int, _ time.Duration, run func(context.Context, int) error) error {
	for task := range tasks {
		if err := run(context.Background(), task); err != nil {
			return err
		}
	}
	return nil
}

// numbered names items by their places.
type numbered [][]byte

func (numbered) Label(int) string { return "" }

func (n numbered) Subject(item int) distance.Subject {
	return distance.Subject{Name: strconv.Itoa(item), Bytes: len(n[item])}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func measure(name string, formula distance.Formula) *distance.Measure {
	return &distance.Measure{Entry: must(codecs.Lookup(name)), Formula: formula}
}

// solve runs a join in runs of some steps. Where a request leaves them out, it takes mix at 0.5.
func solve(t *testing.T, r Request, runSteps, maxPairs int) *Result {
	if r.Measure == nil {
		r.Measure, r.Threshold = measure("mix", distance.Max), 0.5
	}
	objects := make([]codec.Object, len(r.Contents))
	r.Runner = inTurn{}
	r.Analyze = func(ctx context.Context, item int) (_ codec.Object, err error) {
		if objects[item] == nil {
			objects[item], err = r.Measure.Analyze(ctx, r.Contents[item])
		}
		return objects[item], err
	}
	join := must(NewJoin(r))
	var found Found
	for from := 0; from < join.Steps(); from += runSteps {
		run := must(join.Run(t.Context(), from, min(from+runSteps, join.Steps())))
		found.Add(run.Numbers())
	}
	return join.Result(&found, Shape{MaxPairs: maxPairs}, numbered(r.Contents))
}

// families returns distinct texts, of which most are edited pieces of a few.
func families(seed, count int) [][]byte {
	random, prose := rand.New(rand.NewPCG(uint64(seed), 1)), testkit.Text(seed, 700*count)
	texts := make([][]byte, count)
	for i := range texts {
		family := random.IntN(count / 3)
		texts[i] = testkit.Edited(i, prose[700*family:][:150+family%4*150+random.IntN(80)], 30+random.IntN(100))
	}
	return texts
}

// everyPair is the oracle: it measures each pair alone.
func everyPair(t *testing.T, r Request) []Pair {
	pairs, rows := []Pair{}, len(r.Contents)-r.Against
	for x := range rows {
		for y := max(x+1, rows*min(r.Against, 1)); y < len(r.Contents); y++ {
			ncd := r.Measure.NCD(must(codec.Pair(t.Context(), r.Measure, r.Contents[x], r.Contents[y])))
			if ncd <= r.Threshold {
				pairs = append(pairs, Pair{X: strconv.Itoa(x), Y: strconv.Itoa(y), NCD: ncd})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return ClosestFirst(Edge{NCD: a.NCD}, Edge{NCD: b.NCD}) })
	return pairs
}

func names(pairs []Pair) (joined []string) {
	for _, pair := range pairs {
		joined = append(joined, pair.X+"-"+pair.Y)
	}
	return joined
}

func codes(result *Result) (found []answer.Code) {
	for _, warning := range result.Warnings {
		found = append(found, warning.Code)
	}
	return found
}

func TestBothMethodsFindThePairsThatMeasuringEachAloneDoes(t *testing.T) {
	for seed, m := range []*distance.Measure{
		measure("mix", distance.Max), measure("mix", distance.Classic), measure("mix", distance.Min),
		measure("mix", distance.Mean), measure("mix", distance.Contained), measure("zlib", distance.Classic),
	} {
		for _, against := range []int{0, 25} {
			r := Request{Contents: families(seed, 45), Against: against, Measure: m, Threshold: 0.45}
			want := everyPair(t, r)
			for _, r.Method = range []Method{Exhaustive, Indexed} {
				result := solve(t, r, 7, 1000)
				got := slices.Clone(result.Pairs)
				for i, pair := range got {
					members := result.Groups[pair.Group].Names
					if !slices.Contains(members, pair.X) || !slices.Contains(members, pair.Y) {
						t.Errorf("%v is not in its group %v", pair, members)
					}
					got[i].Group = 0
				}
				if len(want) < 10 || !reflect.DeepEqual(got, want) || result.Exhaustive != (r.Method == Exhaustive) {
					t.Errorf("%s, %s, against %d, method %d:\n got %v\nwant %v",
						m.Name, m.Formula, against, r.Method, got, want)
				}
			}
		}
	}
}

func TestAChainOfPairsIsOneGroup(t *testing.T) {
	noise, other := testkit.Noise(1, 5000), testkit.Noise(2, 1000)
	contents := [][]byte{other, noise[:1000], noise[600:1600], other[:900], noise[300:1300], noise[3000:4000]}
	want := []Group{
		{Names: []string{"1", "2", "4"}, Representative: "4"}, {Names: []string{"0", "3"}, Representative: "0"},
	}
	if got := solve(t, Request{Contents: contents}, 1, 10); !reflect.DeepEqual(got.Groups, want) || !got.Exhaustive {
		t.Errorf("%+v", got)
	}
}

func TestEqualItemsArePairedOnlyWithTheFirst(t *testing.T) {
	text := testkit.Text(1, 1000)
	edited := testkit.Edited(1, text, 100)
	for _, method := range []Method{Exhaustive, Indexed} {
		among := solve(t, Request{Contents: [][]byte{text, edited, text, nil, text, nil}, Method: method}, 2, 10)
		if got := fmt.Sprint(names(among.Pairs), codes(among)); got != "[0-2 0-4 3-5 0-1] [empty_input]" {
			t.Error(got)
		}
		across := solve(t, Request{Contents: [][]byte{text, text, text, text}, Against: 2, Method: method}, 2, 10)
		if got := fmt.Sprint(names(across.Pairs), across.Groups[0].Names); got != "[0-2 0-3 1-2] [0 1 2 3]" {
			t.Error(got)
		}
	}
	many := solve(t, Request{Contents: slices.Repeat([][]byte{text}, 10_000)}, 100, 100)
	if many.PairsMeasured != 0 || many.PairsFound != 9999 || len(many.Pairs) != 100 ||
		len(many.Groups[0].Names) != 10_000 || !slices.Equal(codes(many), []answer.Code{answer.PairsLeftOut}) {
		t.Error(many.PairsMeasured, many.PairsFound, len(many.Pairs), many.Warnings)
	}
}

func TestACrowdOfNearCopiesIsOneGroupOfBoundedWork(t *testing.T) {
	const count = 1500
	text := testkit.Text(1, 300)
	contents := make([][]byte, count)
	for i := range contents {
		contents[i] = fmt.Appendf(bytes.Clone(text), " %d", i)
	}
	result := solve(t, Request{Contents: contents}, 100, 50)
	if result.Exhaustive || result.PairsMeasured > candidatesPerItem*count+spareCandidates || len(result.Pairs) != 50 ||
		len(result.Groups) != 1 || len(result.Groups[0].Names) != count ||
		!slices.Equal(codes(result), []answer.Code{answer.Crowded, answer.PairsLeftOut}) {
		t.Error(result.PairsMeasured, len(result.Pairs), len(result.Groups), result.Warnings)
	}
}

func TestFootersRunsAndRepeatsCostLinearWork(t *testing.T) {
	const count = 2000
	for name, shared := range map[string][]byte{
		"footer": testkit.Noise(-1, 250), "run": make([]byte, 3000),
		"tandem repeat": bytes.Repeat([]byte("drdobbs"), 400),
	} {
		contents := make([][]byte, count)
		for i := range contents {
			contents[i] = append(testkit.Noise(i, 500), shared...)
		}
		contents[count-1] = testkit.Edited(1, contents[5][:500], 50)
		contents[count-1] = append(contents[count-1], shared...)
		result := solve(t, Request{Contents: contents}, 100, 50)
		if result.PairsMeasured > 4*minPatience*count ||
			fmt.Sprint(names(result.Pairs), codes(result)) != "[5-1999] []" {
			t.Error(name, result.PairsMeasured, names(result.Pairs), result.Warnings)
		}
	}
}

func TestDroppingEdgesKeepsTheClosestAndTheGroups(t *testing.T) {
	found := Found{Edges: []Edge{{0, 2, 0.3}, {3, 4, 0.5}, {0, 1, 0.1}, {2, 3, 0.4}, {1, 2, 0.2}, {0, 3, 0.45}}}
	found.keepClosest(3)
	want := []Edge{{0, 1, 0.1}, {1, 2, 0.2}, {0, 2, 0.3}, {2, 3, 0.4}, {3, 4, 0.5}}
	if !slices.Equal(found.Edges, want) || found.Dropped != 1 {
		t.Error(found)
	}
}

func TestTheFairLimitIsTheLargestWithinTheBudget(t *testing.T) {
	counts := []int32{0, 3, 10, 50}
	for budget, want := range map[int64]int32{0: 0, 8: 2, 9: 3, 22: 9, 23: 10, 62: 49, 63: 50, 1000: 50} {
		if got := fairLimit(counts, budget); got != want {
			t.Errorf("a budget of %d gives %d, want %d", budget, got, want)
		}
	}
}
