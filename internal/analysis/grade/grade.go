// Package grade compares the labels that queries were given with their own.
package grade

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Grades are over the queries that have labels of their own. A query that was given no label counts as wrong.
type Grades struct {
	// Scored is the number of those queries. Where it is 0, there are no other grades.
	Scored   int      `json:"scored"`
	Accuracy *float64 `json:"accuracy,omitempty"`
	// MacroF1 is the mean F1 of the labels that were expected or given, so a rare label counts as much as a common one.
	MacroF1   *float64    `json:"macro_f1,omitempty"`
	Confusion []Confusion `json:"confusion,omitempty"`
}

// Confusion counts the queries with one label that were given another, or the same, or none.
type Confusion struct {
	Expected  string `json:"expected"`
	Predicted string `json:"predicted"`
	Count     int    `json:"count"`
}

// Tally collects queries. Its zero value is ready for use.
type Tally struct{ counts map[Confusion]int }

// Add notes one query. An empty string is no label.
func (t *Tally) Add(expected, predicted string) {
	if expected == "" {
		return
	}
	if t.counts == nil {
		t.counts = map[Confusion]int{}
	}
	t.counts[Confusion{Expected: expected, Predicted: predicted}]++
}

// Grades returns the grades so far.
func (t *Tally) Grades() Grades {
	var g Grades
	// By label: how often it was given rightly, and how often it was expected plus how often it was given.
	right, named := map[string]int{}, map[string]int{}
	for cell, count := range t.counts {
		cell.Count = count
		g.Confusion = append(g.Confusion, cell)
		g.Scored += count
		named[cell.Expected] += count
		named[cell.Predicted] += count
		if cell.Expected == cell.Predicted {
			right[cell.Expected] = count
		}
	}
	if g.Scored == 0 {
		return g
	}
	slices.SortFunc(g.Confusion, func(a, b Confusion) int {
		return cmp.Or(strings.Compare(a.Expected, b.Expected), strings.Compare(a.Predicted, b.Predicted))
	})
	delete(named, "")
	allRight, sumF1 := 0, 0.0
	for _, label := range slices.Sorted(maps.Keys(named)) {
		allRight += right[label]
		sumF1 += float64(2*right[label]) / float64(named[label])
	}
	g.Accuracy, g.MacroF1 = new(float64(allRight)/float64(g.Scored)), new(sumF1/float64(len(named)))
	return g
}
