package grade

import (
	"math"
	"testing"
)

// The figures are scikit-learn's accuracy_score, and its f1_score with average="macro" and labels a to d.
func TestGradesAreThoseOfScikitLearn(t *testing.T) {
	var tally Tally
	for _, query := range [][2]string{
		{"a", "a"}, {"a", "a"}, {"a", "b"}, {"b", "b"}, {"b", ""}, {"c", "d"}, {"", "a"},
	} {
		tally.Add(query[0], query[1])
	}
	g := tally.Grades()
	if g.Scored != 6 || *g.Accuracy != 0.5 || math.Abs(*g.MacroF1-0.325) > 1e-12 {
		t.Errorf("%d scored, accuracy %v, macro F1 %v", g.Scored, *g.Accuracy, *g.MacroF1)
	}
	if len(g.Confusion) != 5 || g.Confusion[0] != (Confusion{"a", "a", 2}) ||
		g.Confusion[2] != (Confusion{"b", "", 1}) {
		t.Error(g.Confusion)
	}
}

func TestQueriesWithoutLabelsGetNoGrades(t *testing.T) {
	var tally Tally
	tally.Add("", "a")
	if g := tally.Grades(); g.Scored != 0 || g.Accuracy != nil || g.MacroF1 != nil {
		t.Error(g)
	}
}
