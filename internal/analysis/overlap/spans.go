package overlap

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// span is the bytes from start up to, but not including, end.
type span struct{ start, end int }

func (s span) bytes() int { return s.end - s.start }

func (s span) widened(before, after int) span { return span{s.start - before, s.end + after} }

// spans are in order and do not overlap. They may touch, and a passage ends where they do.
type spans []span

// unionOf sorts a list in place, and merges those that overlap or touch.
func unionOf(list []span) spans {
	slices.SortFunc(list, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	merged := list[:0]
	for _, s := range list {
		if last := len(merged) - 1; last >= 0 && s.start <= merged[last].end {
			merged[last].end = max(merged[last].end, s.end)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func (ss spans) bytes() (total int) {
	for _, s := range ss {
		total += s.bytes()
	}
	return total
}

// without returns what is left outside the holes.
func (ss spans) without(holes spans) (rest spans) {
	for _, s := range ss {
		for len(holes) > 0 && holes[0].end <= s.start {
			holes = holes[1:]
		}
		for i := 0; i < len(holes) && holes[i].start < s.end; i++ {
			if s.start < holes[i].start {
				rest = append(rest, span{s.start, holes[i].start})
			}
			s.start = holes[i].end
		}
		if s.start < s.end {
			rest = append(rest, s)
		}
	}
	return rest
}

// mirrored returns the spans as they lie on the other strand of a sequence of some length.
func (ss spans) mirrored(length int) spans {
	other := make(spans, len(ss))
	for i, s := range ss {
		other[len(ss)-1-i] = span{length - s.end, length - s.start}
	}
	return other
}

// outside is the index of a place that lies in no span.
const outside = -1

// locate returns the index of the span that holds a place, and for how many bytes from there that stays so.
func (ss spans) locate(place int) (index, bytes int) {
	index = sort.Search(len(ss), func(i int) bool { return ss[i].end > place })
	switch {
	case index == len(ss):
		return outside, math.MaxInt
	case place < ss[index].start:
		return outside, ss[index].start - place
	}
	return index, ss[index].end - place
}
