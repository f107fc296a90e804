package audit

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
)

// ideal is a normal compressor by construction: an input is a set of parts, and each part costs the same, once.
func ideal() (Evidence, map[[2]int]float64) {
	parts, skews := []uint{0b0011, 0b0110, 0b1100, 0b0111}, map[[2]int]float64{}
	size := func(set uint) float64 { return 10_000 * float64(bits.OnesCount(set)) }
	e := Evidence{
		Measure: &distance.Measure{Formula: distance.Max}, Names: []string{"a", "b", "c", "d"},
		Bytes: []int{1 << 16, 1 << 16, 1 << 16, 1 << 16}, Edits: []int{66, 66, 66, 66},
		Sizes: func(x, y int) codec.Sizes {
			both := size(parts[x] | parts[y])
			return codec.Sizes{
				X: size(parts[x]), Y: size(parts[y]),
				XY: both + skews[[2]int{x, y}], YX: both + skews[[2]int{y, x}],
			}
		},
	}
	for x := range parts {
		e.NearCopies = append(e.NearCopies, e.Sizes(x, x))
	}
	return e, skews
}

func TestAnIdealCompressorPassesEverything(t *testing.T) {
	e, _ := ideal()
	result := e.Judge()
	if !result.Normal || !result.Metric || len(result.Properties) != 9 {
		t.Errorf("%+v", result)
	}
	for _, p := range result.Properties {
		if p.WorstDeviation > 1e-15 || p.Trials == 0 {
			t.Errorf("%+v", p)
		}
	}
}

func TestEachFaultIsCaughtWithItsWitnesses(t *testing.T) {
	for _, c := range []struct {
		property  string
		pair      [2]int
		skew      float64
		deviation float64
		witnesses []string
	}{
		{"idempotency", [2]int{1, 1}, 257, 257, []string{"b"}},
		{"identity", [2]int{1, 1}, 5000, 0.25, []string{"b"}},
		{"monotonicity", [2]int{3, 0}, -300, 300, []string{"d", "a"}},
		{"symmetry", [2]int{2, 0}, 300, 300, []string{"a", "c"}},
		{"distributivity", [2]int{0, 2}, 300, 300, []string{"a", "c", "b"}},
		{"triangle_inequality", [2]int{0, 2}, 5000, 0.25, []string{"a", "c"}},
		{"range", [2]int{0, 2}, 5000, 0.25, []string{"a", "c"}},
	} {
		e, skews := ideal()
		skews[c.pair] = c.skew
		properties := e.Judge().Properties
		got := properties[slices.IndexFunc(properties, func(p Property) bool { return p.Property == c.property })]
		if got.Verdict != "fails" || math.Abs(got.WorstDeviation-c.deviation) > 1e-9 ||
			!slices.Equal(got.Witnesses[:len(c.witnesses)], c.witnesses) {
			t.Errorf("%s: %+v", c.property, got)
		}
	}
}

func TestAShortcutForEqualInputsProvesNothing(t *testing.T) {
	e, _ := ideal()
	e.NearCopies[2].XY *= 2
	if result := e.Judge(); !result.Normal || result.Metric {
		t.Errorf("%+v", result)
	}
}

func TestTheAllowanceIs16BytesForEachDoubling(t *testing.T) {
	e, skews := ideal()
	skews[[2]int{1, 1}] = 256
	if got := e.Judge().Properties[0]; got.Verdict != "holds" || got.Allowance != 256 {
		t.Errorf("%+v", got)
	}
}

func TestEveryInputThatFailsIsNamed(t *testing.T) {
	e, skews := ideal()
	skews[[2]int{0, 0}], skews[[2]int{3, 3}], e.Empty = 300, 900, 300
	skews[[2]int{2, 0}], skews[[2]int{2, 1}] = 300, 300
	properties := e.Judge().Properties
	idempotency, monotonicity, symmetry := properties[0], properties[1], properties[2]
	if want := []FailingInput{{"a", 1}, {"d", 1}}; !slices.Equal(idempotency.Failing, want) || !idempotency.EmptyFails {
		t.Errorf("%+v", idempotency)
	}
	if want := []FailingInput{{"c", 2}, {"a", 1}, {"b", 1}}; !slices.Equal(symmetry.Failing, want) ||
		symmetry.EmptyFails {
		t.Errorf("%+v", symmetry)
	}
	if len(monotonicity.Failing) > 0 {
		t.Errorf("%+v", monotonicity)
	}
}
