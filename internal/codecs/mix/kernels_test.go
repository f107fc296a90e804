package mix

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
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
			table := r.table(t.Context())
			got, want := mixtureGain(table, y.data, costs, from, to), mixtureGainGo(table, y.data, costs, from, to)
			if got != want {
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
		want := int64(mixtureGainGo(r.table(t.Context()), y.data, y.costs, 9, to)) * fine
		if got := r.parser.mixtureSaving(9, to); got != want {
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
		to = min(to, from+maxRun)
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

func TestVotesEqualPortable(t *testing.T) {
	data, fast, portable := medley(1)[80_000:], new(ballot), new(ballot)
	stretches(len(data), func(from, to int) {
		piece := data[from-2 : min(to, from+sampleBytes)]
		got, want := vote(fast, 0, piece), voteGo(portable, 0, piece)
		if !slices.Equal(fast.used[:got], portable.used[:want]) {
			t.Fatalf("from %d, the used slots differ", from)
		}
	})
	if fast.votes != portable.votes {
		t.Error("the votes differ")
	}
}

func TestCompareAndSkimEqualPortable(t *testing.T) {
	y := medley(1)
	a := alignment{x: testkit.Edited(1, y, 60), y: y, costs: testkit.Noise(1, len(y))}
	stretches(len(y), func(from, to int) {
		if got, want := a.compare(from, to), a.compareGo(from, to); got != want {
			t.Fatalf("%d to %d: %v, want %v", from, to, got, want)
		}
		for direction, at := range map[int]int{forwards: from, backwards: to} {
			length, sum := a.skim(at, to-from, direction, to%4)
			if wantLength, want := a.skimGo(at, to-from, direction, to%4); length != wantLength || sum != want {
				t.Fatalf("%d by %d: %d and %v, want %d and %v", at, direction, length, sum, wantLength, want)
			}
		}
	})
}

func TestFindAndPassEqualPortable(t *testing.T) {
	r, keys := primed(t, medley(1)[:50_000]), analyzed(t, medley(2)).short.keys
	defer r.Close()
	x := r.index(shortKeys)
	var f filter
	f.fill(r.x.short.keys, x.bits)
	if passed := f.pass(r.x.short.keys[:64]); passed != math.MaxUint64 {
		t.Errorf("only %b of the filter's own keys pass", passed)
	}
	stretches(len(keys), func(from, to int) {
		batch := keys[from : from+(to-from)%65]
		if got, want := x.find(batch), x.findGo(batch); got != want {
			t.Fatalf("from %d: %b, want %b", from, got, want)
		}
		if got, want := f.pass(batch), f.passGo(batch); got != want {
			t.Fatalf("from %d: %b pass, want %b", from, got, want)
		}
	})
}

func TestBestDiagonalEqualsPortable(t *testing.T) {
	x := testkit.DNA(1, 3000)
	for at := 0; at < 2900; at++ {
		xs, ys := (*[windowBytes + 2*maxGap]byte)(x[at:]), (*[windowBytes]byte)(x[at+at%50:])
		diagonal, hits := bestDiagonal(xs, ys)
		if wantDiagonal, want := bestDiagonalGo(xs, ys); diagonal != wantDiagonal || hits != want {
			t.Fatalf("at %d: %d and %b, want %d and %b", at, diagonal, hits, wantDiagonal, want)
		}
	}
}

func TestTranslateEqualsPortable(t *testing.T) {
	data := testkit.Letters(1, 9000, strings.Repeat(bases, 100)+"Nacgt\n\x00\xff")
	table := (*[256]uint8)(testkit.Noise(1, 256))
	stretches(len(data), func(from, to int) {
		got, want := make([]uint8, to-from), make([]uint8, to-from)
		translate(got, data[from:to], table)
		translateGo(want, data[from:to], table)
		if !slices.Equal(got, want) {
			t.Fatalf("%d to %d differ", from, to)
		}
	})
}

func TestBaseTallyEqualsPortable(t *testing.T) {
	letters := strings.Repeat(bases, 100) + "Nacgt\n\x00\xff"
	a := alignment{
		x:     testkit.Letters(1, 9000, letters),
		y:     testkit.Letters(2, 9000, letters),
		costs: testkit.Noise(1, 9000),
	}
	stretches(len(a.x), func(from, to int) {
		var got, want baseTally
		got.add(&a, from, to)
		want.addGo(&a, from, to)
		if got != want {
			t.Fatalf("%d to %d: %v, want %v", from, to, got, want)
		}
	})
}

func TestCommonPrefixEqualsPortable(t *testing.T) {
	y := medley(1)
	x := testkit.Edited(1, y, 200)
	stretches(len(y), func(from, to int) {
		if got, want := commonPrefix(x[from:to], y[from:]), codec.CommonPrefix(x[from:to], y[from:]); got != want {
			t.Fatalf("%d to %d: %d, want %d", from, to, got, want)
		}
	})
}

func TestGrowEqualsPortable(t *testing.T) {
	y := analyzed(t, medley(1))
	// Where bytes cost nothing, only the room ends the growth after a miss. Where they cost a miss, scores tie.
	ties := slices.Repeat([]uint8{uint8(byteScoring.missPenalty)}, len(y.data))
	for _, costs := range [][]uint8{y.costs, make([]uint8, len(y.data)), testkit.Noise(1, len(y.data)), ties} {
		for oneIn, s := range map[int]*scoring{2: &byteScoring, 8: &sequenceScoring, 300: &byteScoring} {
			x := testkit.Edited(1, y.data, oneIn)
			stretches(len(x), func(from, to int) {
				for _, low := range []int{0, from} {
					a := alignment{x: x[low:to], y: y.data[low:to], costs: costs[low:to]}
					checkGrow(t, &a, from-low, to-from, forwards, s)
					checkGrow(t, &a, to-low, to-from, backwards, s)
				}
			})
		}
	}
}

func checkGrow(t *testing.T, a *alignment, at, room, direction int, s *scoring) {
	for _, room := range []int{room, room / 2} {
		length, sum := a.grow(at, room, direction, s)
		if wantLength, want := a.growGo(at, room, direction, s); length != wantLength || sum != want {
			t.Fatalf("%d from %d by %d: %d and %v, want %d and %v", room, at, direction, length, sum, wantLength, want)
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
		var got blockAnchors
		got.reset(nil, len(data))
		got.extend(data[:len(data)/2])
		got.extend(data)
		short, long := make([]uint32, shortKeyCount(len(data))), make([]uint32, longKeyCount(len(data)))
		ranks := make([]uint32, 4*len(short))
		lowestRanksGo(ranks, data)
		blockKeysGo(short, long, ranks, data)
		if !slices.Equal(got.short, short) || !slices.Equal(got.long, long) {
			t.Fatalf("%d to %d differ", from, to)
		}
	})
}

// A cost below the truth would make probabilities add up to more than 1.
func TestCostsNeverFallShort(t *testing.T) {
	least, most := 0.0, 0.0
	for n := int64(1); n < 1<<44; n += 1 + n>>16 {
		miss := float64(log2(n)) - math.Log2(float64(n))*fineBit
		least, most = min(least, miss), max(most, miss)
	}
	if most-least > logSlack {
		t.Errorf("log2 errs by %v to %v", least, most)
	}
	for d := -32 * fineBit; d < 32*fineBit; d++ {
		short := math.Log2(1+math.Exp2(float64(d)/fineBit))*fineBit - float64(softplus(d))
		if short < 0 || short > 0.07*fineBit {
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
		if probability(float64(hitFlagCosts[rarity]), bit)+probability(float64(rarity), raritySteps) > 1 {
			t.Errorf("a hit and a miss of rarity %d pass 1", rarity)
		}
	}
}
