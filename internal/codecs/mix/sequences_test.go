package mix

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

const bases, residues = testkit.Bases, testkit.Residues

// masked writes runs of N, each given by its place and its length.
func masked(genome []byte, runs ...int) []byte {
	genome = bytes.Clone(genome)
	for run := range slices.Chunk(runs, 2) {
		copy(genome[run[0]:], bytes.Repeat([]byte("N"), run[1]))
	}
	return genome
}

func TestOneDivergenceGivesOneDistanceAtAnySize(t *testing.T) {
	cuts := map[string]func([]byte, int) []byte{bases: testkit.Assembled, residues: testkit.Shuffled}
	for letters, pieces := range cuts {
		for _, rate := range []float64{0.01, 0.1, 0.2} {
			for _, n := range []int{20_000, 1_200_000} {
				x, best := testkit.Letters(n, n, letters), testkit.PerfectDistance(rate, letters)
				y := pieces(testkit.Mutated(1, x, rate, letters), 5000)
				within(t, fmt.Sprint(letters, rate, n), ncd(t, x, y), best-0.02, best+0.05)
			}
		}
	}
}

func TestTheOtherStrandIsTheSameSequence(t *testing.T) {
	for n, most := range map[int]float64{25: 0.25, 300: 0.03, 100_000: 0.0002} {
		x := testkit.DNA(1, n)
		within(t, "upper case", ncd(t, x, testkit.OtherStrand(x)), 0, most)
		within(t, "lower case", ncd(t, bytes.ToLower(x), bytes.ToLower(testkit.OtherStrand(x))), 0, most)
	}
	x := testkit.DNA(1, 100_000)
	inverted := slices.Concat(x[:30_000], testkit.OtherStrand(x[30_000:70_000]), x[70_000:])
	within(t, "an inversion", ncd(t, x, inverted), 0, 0.001)
	bothStrands := slices.Concat(x, testkit.OtherStrand(x))
	within(t, "an inverted repeat", analyzed(t, bothStrands).Size()/analyzed(t, x).Size(), 1, 1.005)
}

func TestShortSequencesAreSeldomMissed(t *testing.T) {
	missed := 0
	for seed := range 100 {
		x := testkit.DNA(seed, 320)
		if ncd(t, x[:300], testkit.Mutated(seed, x[20:], 0.12, bases)) > 0.8 {
			missed++
		}
	}
	within(t, "of 100", float64(missed), 0, 4)
}

func TestUnrelatedSequencesAreFarWhateverTheirComposition(t *testing.T) {
	for _, letters := range []string{bases, "AATTCG", "AAAATTTTCG", "AAAAAAAAATTTTTTTTTCG", "AT", "AC", "acgt"} {
		for _, n := range []int{100, 50_000} {
			x, y := testkit.Letters(1, n, letters), testkit.Letters(2, n, letters)
			within(t, fmt.Sprint(letters, n), ncd(t, x, y), 0.8+0.15*float64(n)/50_000, 1)
		}
	}
}

func TestMissingBasesChangeNoDistance(t *testing.T) {
	const n = 60_000
	x := testkit.DNA(1, n)
	for _, y := range [][]byte{testkit.Edited(1, x, 1000), testkit.Mutated(1, x, 0.05, bases)} {
		whole := ncd(t, x, y)
		for _, runs := range [][]int{
			{100, 1, 7000, 3, 9000, 12, 20_000, 40, 30_000, 100},
			{5000, 300, 20_000, 300},
			{0, 500, n - 700, 700},
			{10_000, 3000, 13_030, 3000},
			{20_000, 20_000},
		} {
			for name, d := range map[string]float64{
				"in x":    ncd(t, masked(x, runs...), y),
				"in y":    ncd(t, x, masked(y, runs...)),
				"in both": ncd(t, masked(x, runs...), masked(y, runs...)),
			} {
				within(t, fmt.Sprint(runs, " ", name), d/whole, 0.85, 1.15)
			}
		}
	}
}

func TestMostlyMissingIsCloseToNothing(t *testing.T) {
	x := testkit.DNA(1, 20_000)
	scant := masked(x, 2000, 18_000)
	within(t, "its own genome", ncd(t, scant, x), 0.85, 1)
	within(t, "another such", ncd(t, scant, masked(testkit.DNA(2, 20_000), 2000, 18_000)), 0.99, 1)
	within(t, "only N", ncd(t, scant, masked(x, 0, 20_000)), 0.99, 1)
}

func TestARunOfNHidesNothingThatXHasElsewhere(t *testing.T) {
	repeat, rest := testkit.DNA(1, 1000), testkit.DNA(2, 30_000)
	x := slices.Concat(repeat, bytes.Repeat([]byte("N"), 30_000), rest)
	within(t, "a scaffold", ncd(t, x, slices.Concat(repeat, rest)), 0, 0.002)
}

func TestOneByteDoesNotPartASequenceFromItsCopy(t *testing.T) {
	x := slices.Concat(testkit.DNA(1, 7500), testkit.Noise(1, 500))
	for i := 7500; i < len(x); i++ {
		x[i] |= 0x80
	}
	y := slices.Concat(x[7700:], []byte("?"), x[:7700])
	if !analyzed(t, x).sequence || analyzed(t, y).sequence {
		t.Fatal("the two do not lie on either side of the edge")
	}
	within(t, "across the edge", ncd(t, x, y), 0, 0.005)
}

func TestACopyMovesToTheBetterOfTwoSources(t *testing.T) {
	for _, letters := range []string{bases, residues} {
		y := testkit.Letters(1, 100_000, letters)
		s := sizesOf(t, slices.Concat(testkit.Edited(1, y, 50), y), y)
		within(t, letters, (s.XY-s.X)/s.Y, 0, 0.005)
	}
}

func TestATandemRepeatIsCopiedFromTheStrandThatFitsBest(t *testing.T) {
	for _, unit := range []string{"CAG", "AAT", "ACGTT", "AC", "GGGTTA"} {
		x, equal := bytes.Repeat([]byte(unit), 10_000), 0
		err := eachCopy(t.Context(), x, testkit.Edited(1, x[1:], 1000), func(c Copy) bool {
			equal += c.Equal
			return true
		})
		if err != nil {
			t.Fatal(err)
		}
		within(t, unit, float64(equal)/float64(len(x)), 0.9, 1)
	}
}

func TestAMicrosatelliteIsCloseToItsOwnTail(t *testing.T) {
	for _, unit := range []string{"A", "AT", "CAG"} {
		for rate, cut := range map[float64]int{0.001: 5, 0.02: 777} {
			x := testkit.Mutated(1, bytes.Repeat([]byte(unit), 200_000/len(unit)), rate, bases)
			within(t, fmt.Sprint(unit, rate), ncd(t, x, x[cut:]), 0, 0.05)
			within(t, fmt.Sprint(unit, rate, " turned"), ncd(t, x, testkit.OtherStrand(x)), 0, 0.05)
		}
	}
}

func TestCopiesSayWhereAndHowAlike(t *testing.T) {
	x := testkit.DNA(1, 30_000)
	changed := testkit.Mutated(1, x[20_000:25_000], 0.05, bases)
	y := slices.Concat(x[3000:8000], testkit.DNA(2, 1000), testkit.OtherStrand(changed), x[3000:8000])
	want := []Copy{
		{XStart: 3000, XEnd: 8000, YEnd: 5000},
		{XStart: 20_000, XEnd: 25_000, YStart: 6000, YEnd: len(y) - 5000, Reverse: true},
		{XStart: 3000, XEnd: 8000, YStart: len(y) - 5000, YEnd: len(y)},
	}
	found := 0
	err := eachCopy(t.Context(), x, y, func(c Copy) bool {
		w, equal := want[found], 0
		for _, off := range []int{c.XStart - w.XStart, c.XEnd - w.XEnd, c.YStart - w.YStart, c.YEnd - w.YEnd} {
			within(t, "an end", float64(off), -16, 16)
		}
		for _, p := range c.Pieces {
			source := x[p.XStart:][:p.Bytes]
			if w.Reverse {
				source = testkit.OtherStrand(source)
			}
			for i, b := range source {
				equal += 1 - differs(b, y[p.YStart+i])
			}
		}
		if c.Reverse != w.Reverse || c.Equal != equal {
			t.Errorf("copy %d: reverse %v, %d equal bytes, but its pieces have %d", found, c.Reverse, c.Equal, equal)
		}
		if w.Reverse {
			within(t, "identity", float64(c.Equal)/float64(c.Columns), 0.935, 0.955)
		}
		found++
		return found < len(want)
	})
	if err != nil || found != len(want) {
		t.Errorf("%d copies, and %v", found, err)
	}
}

func eachCopy(ctx context.Context, x, y []byte, yield func(Copy) bool) error {
	first, err := NewContent(ctx, x)
	if err != nil {
		return err
	}
	second, err := NewContent(ctx, y)
	if err != nil {
		return err
	}
	return second.CopiesFrom(ctx, first, yield)
}
