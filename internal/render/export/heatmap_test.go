package export

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
)

// class has unrelated items at 0.91 to 0.97, of which the first so many pairs are copies at 0.15.
func class(items, copies int) *matrix.Result {
	random := rand.New(rand.NewPCG(2, uint64(items)))
	m := sampleMatrix(numbered(items), "max")
	for i := range items {
		for j := range i {
			distance := 0.91 + 0.06*random.Float64()
			if i == j+1 && j%2 == 0 && j < 2*copies {
				distance = 0.15
			}
			m.Distances[i][j], m.Distances[j][i] = distance, distance
		}
	}
	return m
}

func TestCopiesStandOutAndTheRestKeepTheirStructure(t *testing.T) {
	for _, size := range []struct{ items, copies int }{{30, 3}, {30, 1}, {600, 1}, {30, 0}} {
		s := shadingOf(class(size.items, size.copies))
		copied, nearest, farthest := int(s.of(0.15)), int(s.of(0.91)), int(s.of(0.97))
		if copied > 10 || nearest < shadeCount/2 || farthest-nearest < shadeCount/4 {
			t.Errorf("%+v: a copy has shade %d, and the others %d to %d", size, copied, nearest, farthest)
		}
	}
}

func TestShadesGrowLighterWithDistance(t *testing.T) {
	for _, distance := range []float64{-0.01, 0, 0.002, 0.5, 1, 1.1} {
		m := sampleMatrix(numbered(2), "max")
		m.Distances[0][1], m.Distances[1][0] = distance, distance
		s := shadingOf(m)
		if !(s.low < s.knee && s.knee < s.high) || s.of(s.low) != 0 || s.of(s.high+0.001) != shadeCount-1 {
			t.Errorf("for one pair at %g: %+v", distance, s)
		}
	}
}

func TestShortNamesShowWhatDiffers(t *testing.T) {
	const course = "Earth science 101, spring term/Homework 3 (tides)/"
	got := shortNames([]string{
		course + "Ada Lind_attempt_2026-03-01.docx",
		course + "Ben Roy_attempt_2026-03-01.docx",
		course + "Ben Roy_attempt_2026-03-02.docx",
	}, 24)
	want := []string{"…Ada Lind_attempt_2026-…", "…Ben Roy_…01.docx", "…Ben Roy_…02.docx"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShortNamesFitAndStayApartWhereOnePlaceDiffers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 500 {
		start, end := strings.Repeat("aé/", random.IntN(40)), strings.Repeat("z", random.IntN(60))
		names := []string{"short", start + end}
		for i := range 2 + random.IntN(20) {
			names = append(names, fmt.Sprint(start, i, end))
		}
		short := shortNames(names[random.IntN(3):], 24)
		tooLong := slices.ContainsFunc(short, func(name string) bool { return utf8.RuneCountInString(name) > 24 })
		if tooLong || len(slices.Compact(slices.Sorted(slices.Values(short)))) != len(short) {
			t.Fatalf("%q became %q", names, short)
		}
	}
}
