package mix

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

// medley has every kind of stretch that the loops treat differently.
func medley(seed int) []byte {
	text := testkit.Text(1, 90_000+seed)[seed:]
	return slices.Concat(text, make([]byte, 300), testkit.Noise(seed, 3000), text[:2000], testkit.DNA(seed, 3000))
}

// stretches yields every short length at the start and the end of n bytes, the whole, and some at random.
func stretches(n int, visit func(from, to int)) {
	random := rand.New(rand.NewPCG(1, 2))
	for length := 1; length < 600; length++ {
		from := 2 + random.IntN(n-2-length)
		visit(2, 2+length)
		visit(n-length, n)
		visit(from, from+length)
	}
	visit(2, n)
}

func TestMixtureGainEqualsPortable(t *testing.T) {
	r, y := primed(t, medley(1)[60_000:]), analyzed(t, medley(2))
	defer r.Close()
	for _, costs := range [][]uint8{y.costs, testkit.Noise(3, len(y.data))} {
		stretches(len(y.data), func(from, to int) {
			if got, want := mixtureGain(r.table(), y.data, costs, from, to), mixtureGainGo(r.table(), y.data, costs, from, to); got != want {
				t.Fatalf("%d to %d: %d, want %d", from, to, got, want)
			}
		})
	}
}

func TestMixtureInStepsEqualsOnePass(t *testing.T) {
	text := testkit.Text(1, 6*pollBytes)
	r, y := primed(t, text[:pollBytes]), analyzed(t, text[pollBytes:])
	defer r.Close()
	r.parser.start(t.Context(), r, y)
	for _, to := range []int{9 + pollBytes, 10 + pollBytes, len(y.data)} {
		if got, want := r.parser.mixtureSaving(9, to), int64(mixtureGainGo(r.table(), y.data, y.costs, 9, to))*fine; got != want {
			t.Errorf("up to %d: %d, want %d", to, got, want)
		}
	}
}

func TestGuessRunEqualsPortable(t *testing.T) {
	data := medley(1)
	got, want := make([]uint8, len(data)), make([]uint8, len(data))
	var fast guesser
	fast.reset()
	fast.read(data, got, 0, 5000)
	portable := fast
	stretches(len(data), func(from, to int) {
		to = min(to, from+maxInterval)
		history := uint8(to) & historyMask
		guessRun(&fast.guessTables, data, got, from, to, history)
		guessRunGo(&portable.guessTables, data, want, from, to, history)
		fast.sums, fast.costs = portable.sums, portable.costs
		clear(fast.histories[to-from:])
		clear(portable.histories[to-from:])
		if fast != portable || !slices.Equal(got[from:to], want[from:to]) {
			t.Fatalf("%d to %d differ", from, to)
		}
	})
}

func TestCountTrigramsEqualsPortable(t *testing.T) {
	data, fast, portable := medley(1)[80_000:], new(trigramCounts), new(trigramCounts)
	stretches(len(data), func(from, to int) {
		run := data[from-2 : from+(to-from)%65]
		if got, want := countTrigrams(fast, run), countTrigramsGo(portable, run); got != want {
			t.Fatalf("from %d: claims %b, want %b", from, got, want)
		}
	})
	if *fast != *portable {
		t.Error("the counts differ")
	}
}

func TestCompareEqualsPortable(t *testing.T) {
	y := medley(1)
	a := alignment{x: testkit.Edited(1, y, 60), y: y, costs: testkit.Noise(1, len(y))}
	stretches(len(y), func(from, to int) {
		for _, most := range []int{0, maxBridgedMisses, len(y)} {
			if got, want := a.compare(from, to, most), a.compareGo(from, to, most); got != want && min(got.misses, want.misses) <= most {
				t.Fatalf("%d to %d: %v, want %v", from, to, got, want)
			}
		}
	})
}

func TestCommonPrefixEqualsPortable(t *testing.T) {
	y := medley(1)
	x := testkit.Edited(1, y, 200)
	stretches(len(y), func(from, to int) {
		if got, want := commonPrefix(x[from:to], y[from:]), commonPrefixGo(x[from:to], y[from:]); got != want {
			t.Fatalf("%d to %d: %d, want %d", from, to, got, want)
		}
	})
}

func TestGrowEqualsPortable(t *testing.T) {
	y := analyzed(t, medley(1))
	// Where bytes cost nothing, only the overshoot ends the growth after a miss. Where they cost a miss, scores tie.
	for _, costs := range [][]uint8{y.costs, make([]uint8, len(y.data)), testkit.Noise(1, len(y.data)), slices.Repeat([]uint8{missPenalty}, len(y.data))} {
		for _, oneIn := range []int{2, 8, 300} {
			x := testkit.Edited(1, y.data, oneIn)
			stretches(len(x), func(from, to int) {
				for _, low := range []int{0, from} {
					a := alignment{x: x[low:to], y: y.data[low:to], costs: costs[low:to]}
					for direction, at := range map[int]int{1: from - low, -1: to - low} {
						for _, room := range []int{to - from, (to - from) / 2} {
							length, sum := a.grow(at, room, direction)
							if wantLength, want := a.growGo(at, room, direction); length != wantLength || sum != want {
								t.Fatalf("%d from %d by %d: %d and %v, want %d and %v", room, at, direction, length, sum, wantLength, want)
							}
						}
					}
				}
			})
		}
	}
}

func TestLowestRanksEqualsPortable(t *testing.T) {
	data := medley(1)
	stretches(len(data), func(from, to int) {
		n := max(to-from-4, 0) / 4
		got, want := make([]uint32, n), make([]uint32, n)
		lowestRanks(got, data[from:to])
		lowestRanksGo(want, data[from:to])
		if !slices.Equal(got, want) {
			t.Fatalf("%d to %d differ", from, to)
		}
	})
}

func TestKeysEqualPortable(t *testing.T) {
	whole := medley(1)
	stretches(len(whole), func(from, to int) {
		data := whole[from:to:to]
		short, long := make([]uint32, shortAnchorCount(len(data))), make([]uint32, longAnchorCount(len(data)))
		wantShort, wantLong := slices.Clone(short), slices.Clone(long)
		shortAnchors(short, data)
		longAnchors(long, data)
		lowestRanksGo(wantShort, data)
		longKeysGo(wantLong, wantShort, data)
		shortKeysGo(wantShort, data)
		if !slices.Equal(short, wantShort) || !slices.Equal(long, wantLong) {
			t.Fatalf("%d to %d differ", from, to)
		}
	})
}

// A cost below the truth would make probabilities add up to more than 1.
func TestCostsNeverFallShort(t *testing.T) {
	least, most := 0.0, 0.0
	for n := uint32(1); n < 1<<30; n += 1 + n>>16 {
		miss := float64(log2(n)) - math.Log2(float64(n))*fineBit
		least, most = min(least, miss), max(most, miss)
	}
	if most-least > logSlack {
		t.Errorf("log2 errs by %v to %v", least, most)
	}
	for d := -32 * fineBit; d < 32*fineBit; d++ {
		if short := math.Log2(1+math.Exp2(float64(d)/fineBit))*fineBit - float64(softplus(d)); short < 0 || short > 0.07*fineBit {
			t.Fatalf("softplus(%d) is short by %v", d, short)
		}
	}
	probability := func(cost, unit float64) float64 { return math.Exp2(-cost / unit) }
	for class, own := range weights.own {
		if probability(float64(own), fineBit)+probability(float64(weights.other[class]), coarseBit) > 1 {
			t.Errorf("the weights of class %d pass 1", class)
		}
	}
	for rarity := minRarity; rarity < minRarity+1<<rarityBits; rarity++ {
		if probability(float64(hitFlagCost(rarity)), bit)+probability(float64(rarity), 1) > 1 {
			t.Errorf("a hit and a miss of rarity %d pass 1", rarity)
		}
	}
}
