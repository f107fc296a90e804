// Package groups finds the pairs of items that lie within a threshold, and the groups that those pairs join.
//
// A small set is measured in full. In a large one, package sketch gives each item its candidates, and only those are
// measured. Either way, every pair that is reported has its exact distance.
package groups

import (
	"context"
	"slices"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/sketch"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/codecs/mix"
)

// Version changes whenever a join's steps or what they find do.
const Version = "2"

const (
	// maxExhaustiveWork is the estimated time up to which measuring every pair is the default.
	maxExhaustiveWork = 2 * time.Second

	// A join measures at most candidatesPerItem for each item on average, and as many more as fit in both
	// spareCandidates and spareWork. This keeps the time linear in a crowd of near-copies.
	candidatesPerItem, spareCandidates, spareWork = 64, 500_000, time.Minute
	// An item with under fewOwnBytes beside the template is assessed, so that a warning can name it.
	fewOwnBytes = 200
	// maxKeptEdges bounds what the steps put out between them, beside the edges that hold groups together.
	maxKeptEdges = 4_000_000
)

// Method says how a join finds its pairs.
type Method int

// The methods.
const (
	// Auto is Exhaustive where that is quick or the index does not suit the measure, and otherwise Indexed.
	Auto Method = iota
	Exhaustive
	Indexed
)

// Request is what a join needs.
type Request struct {
	// Contents are the prepared items. The last Against of them are compared only with the others, and where there are
	// any, the others are not compared with each other.
	Contents  [][]byte
	Against   int
	Measure   *distance.Measure
	Threshold float64
	Method    Method

	// Analyze returns an item as the measure analyzes it. It may be asked for the same item many times.
	Analyze func(ctx context.Context, item int) (codec.Object, error)
	Runner
}

// Join is the work of finding pairs, as a list of independent steps. It is the same on every machine, and safe for
// concurrent use.
//
// Items are known by their places in Contents. Of items with equal content, only the first takes part.
type Join struct {
	Request
	equals equals
	// probes are the items whose partners are looked for: among the later probes, or among targets if there are any.
	probes, targets []int32
	// assessed are the items that are measured against themselves. Their steps come after those of the probes.
	assessed []int32

	// finder is nil where every pair is measured.
	finder   *finder
	settings sketch.Settings
	// partners is the most that each probe measures.
	partners []int32
	// partnerBytes is the mean length of a partner.
	partnerBytes int
	keptShare    float64
}

// NewJoin does the work that comes before any measuring: it finds equal items, and makes the index if one is needed.
func NewJoin(r Request) (*Join, error) {
	j := &Join{Request: r}
	var err error
	if j.equals, err = findEquals(r); err != nil {
		return nil, err
	}
	j.probes, j.targets = j.equals.firsts(0, j.rows()), j.equals.firsts(j.rows(), len(r.Contents))
	distinct := slices.Concat(j.probes, j.targets)
	j.partnerBytes = j.meanBytes(distinct)

	if r.Method == Indexed || r.Method == Auto && Indexable(r.Measure, r.Threshold) && !j.isQuickInFull() {
		err = j.planIndexed(distinct)
	} else {
		j.planExhaustive(distinct)
	}
	j.keptShare = min(maxKeptEdges/float64(j.MaxMeasured()+1), 1)
	return j, err
}

// Indexable reports whether the index is known to find what lies within a threshold. That takes a measure under which
// a small distance comes from copies alone, with no fixed bytes to make short items look alike.
func Indexable(m *distance.Measure, threshold float64) bool {
	return threshold <= sketch.MaxThreshold && IndexSuits(m)
}

// IndexSuits is Indexable for a threshold that is low enough.
func IndexSuits(m *distance.Measure) bool {
	return m.Family.Name == mix.Family.Name && m.Offset == 0 && len(m.Separator) == 0
}

// PairCount returns the number of pairs among some items, or between them and others.
func PairCount(items, against int) int64 {
	if against > 0 {
		return int64(items) * int64(against)
	}
	return int64(items) * int64(items-1) / 2
}

func (j *Join) rows() int { return len(j.Contents) - j.Against }

func (j *Join) meanBytes(items []int32) int {
	total := 0
	for _, item := range items {
		total += len(j.Contents[item])
	}
	return total / max(len(items), 1)
}

func (j *Join) pairWork() time.Duration { return j.Measure.Cost(j.partnerBytes, j.partnerBytes).Time }

func (j *Join) isQuickInFull() bool {
	return float64(PairCount(len(j.probes), len(j.targets)))*j.pairWork().Seconds() <= maxExhaustiveWork.Seconds()
}

// planExhaustive puts the shorter item of each pair first. That order alone rules out most pairs.
func (j *Join) planExhaustive(distinct []int32) {
	slices.SortStableFunc(j.probes, func(a, b int32) int { return len(j.Contents[a]) - len(j.Contents[b]) })
	j.assessed, j.partners = distinct, make([]int32, len(j.probes))
	for step := range j.probes {
		j.partners[step] = int32(len(j.allPartners(step)))
	}
}

func (j *Join) allPartners(step int) []int32 {
	if j.Against > 0 {
		return j.targets
	}
	return j.probes[step+1:]
}

func (j *Join) planIndexed(distinct []int32) error {
	sketches, err := j.sketchAll(distinct)
	if err != nil {
		return err
	}
	for i, item := range distinct {
		mayBeTemplate := j.settings.Template != nil && sketches[i].Size < fewOwnBytes
		if mayBeTemplate || j.Against == 0 && j.equals.hasCopies(item) || !IndexSuits(j.Measure) {
			j.assessed = append(j.assessed, item)
		}
	}
	if j.finder, err = j.newFinder(sketches); err != nil {
		return err
	}
	if j.partners, err = j.finder.countCandidates(j.Runner); err != nil {
		return err
	}
	spare := min(spareCandidates, int64(spareWork/max(j.pairWork(), 1)))
	limit := fairLimit(j.partners, candidatesPerItem*int64(len(j.probes))+spare)
	for step, count := range j.partners {
		j.partners[step] = min(count, limit)
	}
	return nil
}

// fairLimit returns the largest limit under which counts add up to at most budget.
func fairLimit(counts []int32, budget int64) int32 {
	low, high := int32(0), slices.Max(counts)
	for limit := high; low < high; limit = low + (high-low+1)/2 {
		var total int64
		for _, count := range counts {
			total += int64(min(count, limit))
		}
		if total <= budget {
			low = limit
		} else {
			high = limit - 1
		}
	}
	return low
}

// Exhaustive reports whether every pair is measured.
func (j *Join) Exhaustive() bool { return j.finder == nil }

// MaxMeasured returns the most pairs that the steps measure.
func (j *Join) MaxMeasured() int64 {
	var total int64
	for _, count := range j.partners {
		total += int64(count)
	}
	return total
}

// MaxEdges returns about the most edges that the steps put out.
func (j *Join) MaxEdges() int64 { return min(j.MaxMeasured(), maxKeptEdges+int64(len(j.Contents))) }

// MaxPairs returns the most pairs that there can be, with those of equal items.
func (j *Join) MaxPairs() int64 {
	copies := int64(len(j.Contents) - len(j.probes) - len(j.targets))
	if j.Against > 0 {
		return j.MaxMeasured() + copies*min(j.MaxMeasured(), int64(len(j.Contents)))
	}
	return j.MaxMeasured() + copies
}

// Steps returns the number of steps.
func (j *Join) Steps() int { return len(j.probes) + len(j.assessed) }

// Work estimates the time of a step on one core.
func (j *Join) Work(step int) time.Duration {
	if step >= len(j.probes) {
		length := len(j.Contents[j.assessed[step-len(j.probes)]])
		return j.Measure.Cost(length, length).Time
	}
	if j.partners[step] == 0 {
		return 0
	}
	return time.Duration(j.partners[step]) * j.Measure.Cost(len(j.Contents[j.probes[step]]), j.partnerBytes).Time
}
