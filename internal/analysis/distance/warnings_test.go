package distance

import (
	"bytes"
	"slices"
	"strconv"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func measureOf(t *testing.T, name string) *Measure {
	t.Helper()
	entry, err := codecs.Lookup(name)
	if err != nil {
		t.Fatal(err)
	}
	return &Measure{Entry: entry, Formula: Max}
}

// flagged returns the indexes, as names, of the contents that get a warning.
func flagged(t *testing.T, m *Measure, code answer.Code, contents ...[]byte) []string {
	t.Helper()
	subjects := make([]Subject, len(contents))
	for i, data := range contents {
		subjects[i] = Subject{Name: strconv.Itoa(i), Data: data, Bytes: len(data), Size: sizesOf(t, m, data, nil).X}
	}
	PairAmong(subjects)
	for _, warning := range m.Warnings(subjects) {
		if warning.Code == code {
			return warning.Items
		}
	}
	return nil
}

func otherStrand(sequence []byte) []byte {
	other := make([]byte, len(sequence))
	nucleotide.ReverseComplement(other, sequence)
	return other
}

func TestOppositeStrandsAreFlaggedWhereTheyMatter(t *testing.T) {
	x := testkit.DNA(1, 100_000)
	inverted := func(bases int) []byte { return slices.Concat(otherStrand(x[:bases]), x[bases:]) }
	both := slices.Concat(x, otherStrand(x))
	var unrelated [][]byte
	for seed := range 300 {
		unrelated = append(unrelated, testkit.DNA(seed, 30_000))
	}
	for name, c := range map[string]struct {
		contents [][]byte
		want     []string
	}{
		"the other strand":     {[][]byte{x, otherStrand(x)}, []string{"0", "1"}},
		"the odd one of three": {[][]byte{x, otherStrand(testkit.Edited(2, x, 15)), x}, []string{"1"}},
		"a short gene":         {[][]byte{x, otherStrand(x[5000:5300])}, []string{"1"}},
		"a large inversion":    {[][]byte{x, inverted(20_000)}, []string{"0", "1"}},
		"a small inversion":    {[][]byte{x, inverted(1000)}, nil},
		"the same strand":      {[][]byte{x, testkit.Edited(2, x, 50)}, nil},
		"inverted repeats":     {[][]byte{both, both}, nil},
		"many unrelated":       {unrelated, nil},
	} {
		if got := flagged(t, measureOf(t, "s2:1"), answer.OppositeStrands, c.contents...); !slices.Equal(got, c.want) {
			t.Errorf("%s: flagged %v, want %v", name, got, c.want)
		}
	}
	if got := flagged(t, measureOf(t, "mix"), answer.OppositeStrands, x, otherStrand(x)); got != nil {
		t.Errorf("mix reads both strands, and yet %v are flagged", got)
	}
}

func TestRunsOfNAreFlagged(t *testing.T) {
	x := testkit.DNA(1, 10_000)
	masked := func(bases int) []byte { return slices.Concat(bytes.Repeat([]byte("N"), bases), x[bases:]) }
	contents := [][]byte{masked(5), masked(300), masked(3500), []byte("NO NEWS IN NOVEMBER, NONE")}
	for name, some := range map[string][]string{"mix": nil, "ppmz": {"1"}} {
		m := measureOf(t, name)
		got, mostly := flagged(t, m, answer.MissingBases, contents...), flagged(t, m, answer.MostlyMissing, contents...)
		if !slices.Equal(got, some) || !slices.Equal(mostly, []string{"2"}) {
			t.Errorf("%s: flagged %v for some N, and %v for mostly N", name, got, mostly)
		}
	}
}

// This is the measurement behind each family's FixedBytes.
func TestUnrelatedShortTextsAreFarApartOrFlagged(t *testing.T) {
	const pairs = 12
	for _, entry := range codecs.All() {
		m := &Measure{Entry: entry, Formula: Max}
		if entry.Level > 1 && entry.Level < entry.Family.Levels {
			continue
		}
		text, other := testkit.Text(1, 10_000), testkit.Text(2, 10_000)
		for _, n := range []int{3, 25, 60, 120, 250, 600} {
			sum, trusted := 0.0, 0
			for i := range pairs {
				x, y := text[i*n:][:n], other[i*n:][:n]
				if flagged(t, m, answer.OverheadDominates, x, y) == nil {
					sum, trusted = sum+m.NCD(sizesOf(t, m, x, y)), trusted+1
				}
			}
			if trusted > 0 && sum/float64(trusted) < 0.7 || n == 600 && trusted < pairs {
				t.Errorf("%s, %d bytes: %d of %d pairs pass, at a mean of %.2f",
					m.Name, n, trusted, pairs, sum/float64(trusted))
			}
		}
	}
}
