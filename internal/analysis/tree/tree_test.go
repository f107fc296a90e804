package tree

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

var methods = map[string]func(context.Context, [][]float64) (Tree, error){
	"nj": NeighborJoining, "upgma": UPGMA,
	"quartet": func(ctx context.Context, d [][]float64) (Tree, error) {
		return Quartet(ctx, d, 1, DefaultSteps(len(d)))
	},
}

func grow(t testing.TB, method string, d [][]float64) Tree {
	t.Helper()
	grown, err := methods[method](context.Background(), d)
	if err != nil {
		t.Fatal(err)
	}
	return grown
}

func square(n int, cell func(i, j int) float64) [][]float64 {
	d := make([][]float64, n)
	for i := range d {
		d[i] = make([]float64, n)
		for j := range i {
			d[i][j] = cell(i, j)
			d[j][i] = d[i][j]
		}
	}
	return d
}

func randomSquare(seed, n int) [][]float64 {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	return square(n, func(int, int) float64 { return 0.5 + random.Float64()/2 })
}

// paths returns the sum of weight over the branches between each two leaves.
func paths(t Tree, weight func(Node) float64) [][]float64 {
	leafAt := map[int]int{}
	for at, node := range t.Nodes {
		if node.Item >= 0 {
			leafAt[node.Item] = at
		}
	}
	return square(len(leafAt), func(i, j int) (sum float64) {
		for a, b := leafAt[i], leafAt[j]; a != b; a = t.Nodes[a].Parent {
			a, b = max(a, b), min(a, b)
			sum += weight(t.Nodes[a])
		}
		return sum
	})
}

func length(node Node) float64 { return node.Length }

func TestATreesOwnDistancesGiveItBack(t *testing.T) {
	for n := 2; n < 24; n++ {
		for method := range methods {
			source := map[string]string{"nj": "nj", "quartet": "nj", "upgma": "upgma"}[method]
			want := paths(grow(t, source, randomSquare(n, n)), length)
			got := paths(grow(t, method, want), length)
			near := func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }
			if !slices.EqualFunc(slices.Concat(got...), slices.Concat(want...), near) {
				t.Fatalf("%s, %d items: got %v, want %v", method, n, got, want)
			}
		}
	}
}

func TestEveryItemIsOneLeafAndNoBranchIsNegative(t *testing.T) {
	for n := 2; n < 14; n++ {
		random := rand.New(rand.NewPCG(uint64(n), 0))
		for _, cell := range []func(i, j int) float64{
			func(int, int) float64 { return 0 },
			func(i, j int) float64 { return float64((i + j) % 2) },
			func(int, int) float64 { return random.Float64() - 0.1 },
		} {
			d := square(n, cell)
			for method := range methods {
				grown, seen := grow(t, method, d), make([]int, n)
				for at, node := range grown.Nodes {
					if node.Item >= 0 {
						seen[node.Item]++
					}
					if node.Parent >= at || node.Length < 0 || math.IsNaN(node.Length) {
						t.Fatalf("%s: %+v", method, grown)
					}
				}
				if slices.Min(seen) != 1 || slices.Max(seen) != 1 || !reflect.DeepEqual(grown, grow(t, method, d)) {
					t.Fatalf("%s: %+v", method, grown)
				}
			}
		}
	}
}

func scoreByDefinition(d [][]float64, t Tree) float64 {
	hops := paths(t, func(Node) float64 { return 1 })
	var cost, best, worst float64
	for a := range d {
		for b := range a {
			for c := range b {
				for e := range c {
					pairings := func(m [][]float64) []float64 {
						return []float64{m[a][b] + m[c][e], m[a][c] + m[b][e], m[a][e] + m[b][c]}
					}
					costs := pairings(d)
					cost += costs[slices.Index(pairings(hops), slices.Min(pairings(hops)))]
					best, worst = best+slices.Min(costs), worst+slices.Max(costs)
				}
			}
		}
	}
	return (worst - cost) / (worst - best)
}

func TestScoreAgreesWithItsDefinitionAndQuartetScoresBest(t *testing.T) {
	for n := 4; n < 20; n++ {
		d, scores := randomSquare(n, n), map[string]float64{}
		for method := range methods {
			grown := grow(t, method, d)
			got, ok, err := Score(t.Context(), d, grown)
			scores[method] = got
			if !ok || err != nil || math.Abs(got-scoreByDefinition(d, grown)) > 1e-8 {
				t.Fatalf("%s, %d items: got %v, want %v", method, n, got, scoreByDefinition(d, grown))
			}
		}
		if scores["quartet"] < max(scores["nj"], scores["upgma"]) {
			t.Errorf("%d items: %v", n, scores)
		}
	}
}

func TestNewick(t *testing.T) {
	grown := grow(t, "upgma", [][]float64{{0, 1, 4}, {1, 0, 4}, {4, 4, 0}})
	const want = "((кот:0.50000000,'it''s (a)':0.50000000):1.50000000,a_b:2.00000000);"
	if got := grown.Newick([]string{"кот", "it's (a)", "a_b"}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for name, method := range methods {
		if _, err := method(ctx, randomSquare(1, 9)); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func BenchmarkNeighborJoining5000(b *testing.B) {
	d := randomSquare(1, 5000)
	for b.Loop() {
		grow(b, "nj", d)
	}
}
