package groups

import (
	"iter"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
)

// Items says what the result needs to know of each item, beside its content.
type Items interface {
	Label(item int) string
	// Subject has no sizes yet.
	Subject(item int) distance.Subject
}

// Shape says how much a result shows.
type Shape struct{ MaxPairs, ExcerptCharacters int }

// Listed returns the closest pairs of all that the steps found, in order, and how many there are in all.
func (j *Join) Listed(found *Found, maxPairs int) (listed []Edge, count int64) {
	trim := func() {
		slices.SortFunc(listed, ClosestFirst)
		listed = listed[:min(len(listed), maxPairs)]
	}
	count = found.Dropped
	for edge := range j.withCopies(found) {
		listed = append(listed, edge)
		count++
		if len(listed) > 2*maxPairs {
			trim()
		}
	}
	trim()
	return listed, count
}

// withCopies yields the edges that were found, and those of the items that were left out for being equal to another.
func (j *Join) withCopies(found *Found) iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		// The callers read to the end.
		for _, edge := range found.Edges {
			yield(edge)
			if j.Against == 0 {
				continue
			}
			for _, x := range j.equals.copies[edge.X] {
				yield(Edge{x, edge.Y, edge.NCD})
			}
			for _, y := range j.equals.copies[edge.Y] {
				yield(Edge{edge.X, y, edge.NCD})
			}
		}
		for _, self := range found.Selves {
			if j.Against > 0 || self.NCD > j.Threshold {
				continue
			}
			for _, item := range j.equals.copies[self.Item] {
				yield(Edge{self.Item, item, self.NCD})
			}
		}
	}
}

// Result makes the result of all that the steps found. Its pairs are those of Listed.
func (j *Join) Result(found *Found, shape Shape, items Items) *Result {
	m := j.Measure
	listed, count := j.Listed(found, shape.MaxPairs)
	components, degrees := j.components(found)
	result := &Result{
		Codec: m.Name, CodecVersion: m.Family.Version, Formula: string(m.Formula), Threshold: j.Threshold,
		Items: len(j.Contents), Exhaustive: j.Exhaustive(), PairsMeasured: found.Measured, PairsFound: count,
		Pairs: make([]Pair, len(listed)), Groups: make([]Group, len(components)),
	}
	name := func(item int32) string { return items.Subject(int(item)).Name }
	groupOf := make([]int32, len(j.Contents))
	for number, members := range components {
		group := &result.Groups[number]
		group.Representative = name(j.representative(members, degrees))
		for _, item := range members {
			groupOf[item] = int32(number)
			group.Names, group.Labels = append(group.Names, name(item)), append(group.Labels, items.Label(int(item)))
			if shape.ExcerptCharacters > 0 {
				group.Excerpts = append(group.Excerpts, answer.Excerpt(j.Contents[item], shape.ExcerptCharacters))
			}
		}
		if slices.Max(group.Labels) == "" {
			group.Labels = nil
		}
	}
	for i, edge := range listed {
		result.Pairs[i] = Pair{X: name(edge.X), Y: name(edge.Y), NCD: edge.NCD, Group: int(groupOf[edge.X])}
	}
	result.Warnings = j.warnings(found, items, result)
	return result
}

// components returns the members of each group, the largest group first, and how many pairs each item is in.
func (j *Join) components(found *Found) (members [][]int32, degrees []int32) {
	joined, degrees := forest{}, make([]int32, len(j.Contents))
	for edge := range j.withCopies(found) {
		joined.join(edge.X, edge.Y)
		degrees[edge.X]++
		degrees[edge.Y]++
	}
	numbers := map[int32]int{}
	for item, degree := range degrees {
		if degree == 0 {
			continue
		}
		root := joined.root(int32(item))
		if root == int32(item) {
			numbers[root], members = len(members), append(members, nil)
		}
		members[numbers[root]] = append(members[numbers[root]], int32(item))
	}
	slices.SortStableFunc(members, func(a, b []int32) int { return len(b) - len(a) })
	return members, degrees
}

func (j *Join) representative(members, degrees []int32) int32 {
	return slices.MaxFunc(members, func(a, b int32) int {
		if degrees[a] != degrees[b] {
			return int(degrees[a] - degrees[b])
		}
		return len(j.Contents[a]) - len(j.Contents[b])
	})
}
