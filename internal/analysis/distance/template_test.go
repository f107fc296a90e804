package distance

import (
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

func measureGiven(t *testing.T, entry codecs.Entry, template []byte) *Measure {
	t.Helper()
	m := &Measure{Entry: entry, Formula: Max}
	if err := m.SetTemplate(t.Context(), Template{Data: template}); err != nil {
		t.Fatal(err)
	}
	return m
}

func sizesOf(t *testing.T, c codec.Codec, x, y []byte) codec.Sizes {
	t.Helper()
	sizes, err := codec.Pair(t.Context(), c, x, y)
	if err != nil {
		t.Fatal(err)
	}
	return sizes
}

func codesOf(warnings []answer.Warning) (codes []answer.Code) {
	for _, warning := range warnings {
		codes = append(codes, warning.Code)
	}
	return codes
}

// bestLevels returns each codec at its default level.
func bestLevels() []codecs.Entry {
	return slices.DeleteFunc(slices.Clone(codecs.All()), func(e codecs.Entry) bool { return e.Level < e.Family.Levels })
}

func TestATemplateIsPutBeforeEveryStream(t *testing.T) {
	g := testkit.Text(1, 3000)
	x, y := slices.Concat(g[:2000], testkit.Text(2, 900), g[2000:]), slices.Concat(testkit.Text(3, 700), g)
	for _, entry := range bestLevels() {
		if entry.Name == codecs.Default {
			continue // its pairs are not streams
		}
		size := func(parts ...[]byte) float64 {
			return sizesOf(t, entry.Codec, slices.Concat(g, slices.Concat(parts...)), nil).X - sizesOf(t, entry.Codec,
				g, nil).X
		}
		want := codec.Sizes{X: size(x), Y: size(y), XY: size(x, y), YX: size(y, x)}
		if got := sizesOf(t, measureGiven(t, entry, g), x, y); got != want {
			t.Errorf("%s: sizes %+v, want %+v", entry.Name, got, want)
		}
	}
}

func TestAnInputThatIsAllTemplateIsFlagged(t *testing.T) {
	g := testkit.Text(1, 6000)
	for _, entry := range bestLevels() {
		m := measureGiven(t, entry, g)
		for name, work := range map[string][]byte{"bare": g, "filled": slices.Concat(g, testkit.Text(2, 1500))} {
			subject := Subject{Name: name, Bytes: len(work), Size: sizesOf(t, m, work, nil).X, PartnerSize: 1000}
			codes := codesOf(m.Warnings([]Subject{subject}))
			if slices.Contains(codes, answer.AllTemplate) != (name == "bare") {
				t.Errorf("%s, %s, of %g bytes: warnings %v", entry.Name, name, subject.Size, codes)
			}
		}
	}
}

func TestATemplateCountsAgainstTheReach(t *testing.T) {
	entry, err := codecs.Lookup("zlib")
	if err != nil {
		t.Fatal(err)
	}
	m := measureGiven(t, entry, testkit.Text(1, 20_000))
	if !m.Reaches(6000, 6000) || m.Reaches(7000, 7000) {
		t.Error("the reach does not end where the template and a pair fill the window")
	}
}

func TestContainedIsNearZeroForAnExcerptEitherWayRound(t *testing.T) {
	whole, other := testkit.Text(1, 20_000), testkit.Noise(2, 2000)
	for _, name := range []string{"mix", "ppmz", "zlib"} {
		entry, err := codecs.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		m := &Measure{Entry: entry, Formula: Contained}
		between := func(x, y []byte) float64 { return m.NCD(sizesOf(t, m, x, y)) }
		part := whole[9000:12_000]
		if near, far := between(part, whole), between(other, whole); near > 0.06 || near != between(whole, part) ||
			far < 0.9 {
			t.Errorf("%s: an excerpt is at %.3f, and other bytes at %.3f", name, near, far)
		}
	}
}
