package arith

import (
	"math"
	"math/rand/v2"
	"testing"
)

type interval struct{ low, width, total uint64 }

// randomInterval favours the ends of the total, where carries and rounding go wrong.
func randomInterval(random *rand.Rand) interval {
	total := max(1, MaxTotal>>random.IntN(33)-random.Uint64N(2))
	width := 1 + random.Uint64N(total)>>random.IntN(33)
	if random.IntN(4) == 0 {
		width = total + 1 - width
	}
	lows := [...]uint64{0, total - width, random.Uint64N(total - width + 1)}
	return interval{lows[random.IntN(len(lows))], width, total}
}

func roundTrip(t *testing.T, symbols []interval) {
	t.Helper()
	encoder, idealBytes := NewEncoder(), 0.0
	for _, s := range symbols {
		encoder.Encode(s.low, s.width, s.total)
		idealBytes += math.Log2(float64(s.total)/float64(s.width)) / 8
	}
	stream := encoder.Finish()
	if excess := float64(len(stream)) - idealBytes; excess < -0.001 || excess > 1.001 {
		t.Fatalf("%d bytes for an ideal length of %.3f", len(stream), idealBytes)
	}
	decoder := NewDecoder(stream)
	for i, s := range symbols {
		if target := decoder.Target(s.total); target < s.low || target >= s.low+s.width {
			t.Fatalf("symbol %d: target %d is outside %+v", i, target, s)
		}
		decoder.Consume(s.low, s.width, s.total)
	}
}

func TestRoundTripWithinOneByteOfIdeal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for count := range 600 {
		symbols := make([]interval, count)
		for i := range symbols {
			symbols[i] = randomInterval(random)
		}
		roundTrip(t, symbols)
	}
}

func TestRunsOfOneInterval(t *testing.T) {
	for _, s := range []interval{
		{0, 1, 1}, {0, 1, MaxTotal}, {MaxTotal - 1, 1, MaxTotal}, {1, MaxTotal - 1, MaxTotal}, {1, 1, 3},
	} {
		symbols := make([]interval, 5000)
		for i := range symbols {
			symbols[i] = s
		}
		roundTrip(t, symbols)
	}
}

func TestRefusesWhatIsNoInterval(t *testing.T) {
	for _, s := range []interval{{0, 0, 4}, {3, 2, 4}, {5, 1, 4}, {0, 1, MaxTotal + 1}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%+v was encoded", s)
				}
			}()
			NewEncoder().Encode(s.low, s.width, s.total)
		}()
	}
}
