package sweep

import "slices"

// Spacing says which lengths to measure. One of its fields is set.
type Spacing struct {
	Points, Step int
	Lengths      []int
}

// Count returns at least the number of lengths for an input of a size.
func (s Spacing) Count(size int) int {
	if s.Step > 0 {
		return max(size-1, 0)/s.Step + 1
	}
	return max(min(s.Points, size), len(s.Lengths), 1)
}

// For returns the lengths for an input of a size, ascending. The whole input stands in for any length past its end.
func (s Spacing) For(size int) []int {
	lengths := make([]int, s.Count(size))
	for i := range lengths {
		switch {
		case s.Step > 0:
			lengths[i] = min((i+1)*s.Step, size)
		case s.Points > 0:
			lengths[i] = (i + 1) * size / len(lengths)
		default:
			lengths[i] = min(s.Lengths[i], size)
		}
	}
	return Union(lengths)
}

// Union returns the lengths of all the lists, ascending and each once.
func Union(lists ...[]int) []int {
	lengths := slices.Concat(lists...)
	slices.Sort(lengths)
	return slices.Compact(lengths)
}
