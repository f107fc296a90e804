// Package sweep chooses the prefix lengths to measure, and finds where a curve of distance against length breaks.
package sweep

import (
	"maps"
	"slices"
)

const (
	// Ceiling is the highest acceptable distance of an input from itself. Working block sorters stay under 0.4.
	Ceiling = 0.45
	// ShortestJudged is where the paper's curves start. Shorter prefixes measure the container more than the codec.
	ShortestJudged = 1024

	// The plateau's level is read at this share of the length where the curve passes the ceiling. A block sorter gets
	// from its knee to the ceiling within a third of its length.
	plateauShare = 0.72
	// The knee is where the curve has made this share of its climb. Less is at the mercy of the plateau's ripple.
	kneeShare = 0.25
	// Bisection stops at one part in this many of the length: first for the ceiling, and then for the knee.
	coarseParts, fineParts = 16, 1024
)

// NoBreak is what AcceptableUpTo returns for a curve that ends under the ceiling.
const NoBreak = -1

// Probes returns the lengths that the rule needs measured for an input tested up to a length: they double.
func Probes(testedUpTo int) []int {
	var lengths []int
	for n := ShortestJudged; n < testedUpTo; n *= 2 {
		lengths = append(lengths, n)
	}
	return append(lengths, testedUpTo)
}

// Curve is the distance of x from itself or a near-copy, by length: the points known so far, and a way to get more.
type Curve struct {
	Known   map[int]float64
	Measure func(n int) (float64, error)
}

// AcceptableUpTo returns the length at the knee of the curve's last climb past the ceiling, 0 where the curve is above
// the ceiling throughout, or NoBreak. Known must hold the Probes.
func (c Curve) AcceptableUpTo() (int, error) {
	lengths := slices.Sorted(maps.Keys(c.Known))
	end := lengths[len(lengths)-1]
	if c.Known[end] <= Ceiling {
		return NoBreak, nil
	}
	low, high, err := c.lastCrossing(Ceiling, min(ShortestJudged, end), end, coarseParts)
	if low == 0 || err != nil {
		return 0, err
	}
	before := int(plateauShare * float64(low))
	if err := c.learn(before); err != nil {
		return 0, err
	}
	plateau := c.Known[before]
	if plateau > Ceiling { // the curve only dipped under the ceiling, and has no plateau to leave
		plateau = c.Known[low]
	}
	level := min(Ceiling, plateau+float64(kneeShare*(c.Known[high]-plateau)))
	knee, _, err := c.lastCrossing(level, before, high, fineParts)
	return knee, err
}

// lastCrossing brackets the last place in [from, to] where the curve rises past a level. It is above the level at to.
// low is 0 if no known point is under the level.
func (c Curve) lastCrossing(level float64, from, to, parts int) (low, high int, err error) {
	high = to
	for _, n := range slices.Backward(slices.Sorted(maps.Keys(c.Known))) {
		if n < from || n > to {
			continue
		}
		if c.Known[n] <= level {
			low = n
			break
		}
		high = n
	}
	for low > 0 && high-low > max(1, low/parts) {
		middle := (low + high) / 2
		if err := c.learn(middle); err != nil {
			return 0, 0, err
		}
		if c.Known[middle] <= level {
			low = middle
		} else {
			high = middle
		}
	}
	return low, high, nil
}

func (c Curve) learn(n int) (err error) {
	if _, known := c.Known[n]; !known {
		c.Known[n], err = c.Measure(n)
	}
	return err
}

// MedianBreak returns the median of the lengths that are not NoBreak, or NoBreak where all are.
func MedianBreak(acceptable []int) int {
	breaks := slices.DeleteFunc(slices.Clone(acceptable), func(n int) bool { return n == NoBreak })
	if len(breaks) == 0 {
		return NoBreak
	}
	slices.Sort(breaks)
	return (breaks[(len(breaks)-1)/2] + breaks[len(breaks)/2]) / 2
}
