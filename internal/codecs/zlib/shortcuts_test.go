package zlib

import (
	"bytes"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func TestACancelledSweepStops(t *testing.T) {
	x, y := testkit.Text(1, 60_000), testkit.Text(2, 60_000)
	for checks := 0; checks < 80; checks += 7 {
		_, err := levels[5].Sweep(testkit.CancelAfter(t.Context(), checks), x, y, []int{1000, 50_000, len(x)})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled at check %d: error %v", checks, err)
		}
	}
}

func TestPairsGoOnPastTheEndOfATrail(t *testing.T) {
	// No three bytes in a window of this are alike, so the step log ends in it.
	var literals []byte
	for i := range maxLoggedLiterals {
		literals = append(literals, byte(i%128), byte(128+i/128%128))
	}
	x, text := testkit.Text(1, 5000), testkit.Text(1, 60_000)
	y := slices.Concat(text, literals, text)
	c := Family.New(6)
	second := analyze(t, c, y)
	if end := second.(*object).stepLog.end; end <= len(text) || end >= len(text)+len(literals) {
		t.Fatalf("the trail ends at %d, outside the literals", end)
	}
	got, want := joints(t, c, analyze(t, c, x), second)[0],
		testkit.CSizes(t, "zlib", 6, [][]byte{slices.Concat(x, y)})[0]
	if got != float64(want) {
		t.Errorf("size %v, but zlib gives %d", got, want)
	}
}

func TestAParserOutlivesItsClock(t *testing.T) {
	l, text := &levels[8], testkit.Text(1, 3000)
	want := analyze(t, l, text).Size()
	p := &parser{level: l}
	p.latest = math.MaxInt32 - 2*ringBytes
	for range 4 {
		p.open(text, nil, 0)
		p.tally = tally{}
		if err := p.parse(t.Context(), len(text)); err != nil {
			t.Fatal(err)
		}
		if got := p.finish(l, &p.huffman); got != want {
			t.Errorf("size %v from origin %d, want %v", got, p.origin, want)
		}
	}
	if p.latest > math.MaxInt32 {
		t.Error("the clock was not set back")
	}
}

func TestRowsShareObjectsWhileTheyGetTheirOwnMatches(t *testing.T) {
	c, text := Family.New(9), testkit.Text(1, 8000)
	x, y := analyze(t, c, text[:3000]), analyze(t, c, text[3000:])
	want := analyze(t, c, text).Size()
	var rows sync.WaitGroup
	for range 8 {
		rows.Go(func() {
			if got, err := codec.Joint(t.Context(), c, x, y); got != want || err != nil {
				t.Errorf("size %v and error %v, want %v", got, err, want)
			}
		})
	}
	rows.Wait()
	if y.(*object).own.Load() == nil {
		t.Error("y has no own matches after eight pairs")
	}
}

func TestACancelledPairSpoilsNeitherRowNorObject(t *testing.T) {
	text := testkit.Text(1, 50_000)
	for _, number := range []int{1, 9} {
		c := Family.New(number)
		row, err := c.Prime(t.Context(), analyze(t, c, text[:5000]))
		if err != nil {
			t.Fatal(err)
		}
		ys, want, got := []codec.Object{analyze(t, c, text[5000:])}, analyze(t, c, text).Size(), []float64{0}
		for checks := range 6 {
			if err := row.Joint(testkit.CancelAfter(t.Context(), checks), ys, got); !errors.Is(err, context.Canceled) {
				t.Errorf("level %d, cancelled at check %d: error %v", number, checks, err)
			}
			if err := row.Joint(t.Context(), ys, got); err != nil || got[0] != want {
				t.Errorf("level %d, after a cancellation at check %d: size %v and error %v, want %v", number, checks,
					got[0], err, want)
			}
		}
		row.Close()
	}
}

func liveBytes() int64 {
	// The second collection empties the pool of parsers.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestFootprintAndCostCoverWhatObjectsKeep(t *testing.T) {
	for _, number := range []int{1, 4} {
		c := Family.New(number)
		for _, n := range []int{600, 33_100, 300_000} {
			data := testkit.DNA(1, n)
			objects := make([]codec.Object, 1+100_000/n)
			before, claimed := liveBytes(), int64(0)
			for i := range objects {
				objects[i] = analyze(t, c, data)
				joints(t, c, objects[0], objects[i])
				claimed += objects[i].Footprint()
			}
			const noise = 16 << 10
			if kept := liveBytes() - before; kept > claimed+noise || kept < claimed/2-noise {
				t.Errorf("level %d, %d bytes: objects keep %d bytes and claim %d", number, n, kept, claimed)
			}
			if footprint, cost := objects[0].Footprint(), c.Cost(n, n).ObjectBytes; 2*footprint > cost {
				t.Errorf("level %d, %d bytes: two footprints of %d pass the cost of %d", number, n, footprint, cost)
			}
			runtime.KeepAlive(data)
		}
	}
}

func TestReachIsWhereACopyGoesOutOfSight(t *testing.T) {
	for number := 1; number <= Family.Levels; number++ {
		c, reach := Family.New(number), int(Family.Reach(number))
		// The copy of a block at the start of x lies at the end of y, as far away as two inputs of this size allow.
		saving := func(together int) float64 {
			data := testkit.Noise(1, together)
			copied := bytes.Clone(data)
			copy(copied[together-500:], data[:500])
			return analyze(t, c, data).Size() - analyze(t, c, copied).Size()
		}
		if inside, outside := saving(reach), saving(reach+510); inside < 400 || outside > 10 {
			t.Errorf("level %d: a copy of 500 bytes saves %v inside the reach and %v outside", number, inside, outside)
		}
	}
}
