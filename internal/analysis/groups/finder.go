package groups

import (
	"context"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/sketch"
)

// finder gives the probes of a join their candidates.
type finder struct {
	index *sketch.Index
	query sketch.Query
	// indexed is the item of each of the index's sketches.
	indexed []int32
	// outside has the sketches of the probes, unless the probes are the index's own items in the order of its ranks.
	outside []sketch.Sketch
	// kept has the candidates of some probes, which spares looking for them again. The others are nil.
	kept []*candidateList
}

// candidateList is what a probe finds. complete says that these are all the items that might be close.
type candidateList struct {
	candidates []sketch.Candidate
	complete   bool
}

// FindsParts reports whether a measure puts a part close to its whole.
func FindsParts(m *distance.Measure) bool { return m.Formula == distance.Contained }

// Settings returns how to sketch for a measure. partBytes is the size of the smallest part that must find its whole.
func Settings(r Runner, m *distance.Measure, partBytes int) (settings sketch.Settings, err error) {
	if FindsParts(m) {
		settings.PartBytes = max(partBytes, 1)
	}
	template := m.Template.Data
	if len(template) == 0 {
		return settings, nil
	}
	if err := r.TryReserve(sketch.TemplateBytes(len(template))); err != nil {
		return settings, err
	}
	err = r.Each(1, time.Duration(len(template))*anchorWork, func(ctx context.Context, _ int) (err error) {
		settings.Template, err = sketch.NewTemplate(ctx, template)
		return err
	})
	return settings, err
}

func (j *Join) sketchAll(distinct []int32) ([]sketch.Sketch, error) {
	smallest := math.MaxInt
	for _, item := range distinct {
		if length := len(j.Contents[item]); length > 0 {
			smallest = min(smallest, length)
		}
	}
	var err error
	if j.settings, err = Settings(j.Runner, j.Measure, smallest-len(j.Measure.Template.Data)); err != nil {
		return nil, err
	}
	return SketchAll(j.Runner, j.settings, len(distinct), func(i int) []byte { return j.Contents[distinct[i]] })
}

// newFinder takes the sketches of the probes and then the targets. Without targets, it puts the probes in its order.
func (j *Join) newFinder(sketches []sketch.Sketch) (*finder, error) {
	err := j.Each(1, indexWork(sketches), func(ctx context.Context, _ int) error {
		return sketch.DropUnshared(ctx, sketches)
	})
	if err != nil {
		return nil, err
	}
	f := &finder{query: sketch.Query{Settings: j.settings, Threshold: j.Threshold, Probes: len(j.probes)}}
	if j.Against > 0 {
		f.indexed, f.outside = j.targets, sketches[:len(j.probes)]
		f.index, err = BuildIndex(j.Runner, sketches[len(j.probes):])
		return f, err
	}
	if f.index, err = BuildIndex(j.Runner, sketches); err != nil {
		return nil, err
	}
	f.indexed, j.probes = j.probes, make([]int32, len(j.probes))
	for rank := range j.probes {
		j.probes[rank] = f.indexed[f.index.Item(rank)]
	}
	return f, nil
}

// candidates returns those of a probe. They are valid until the prober's next use.
func (f *finder) candidates(prober *sketch.Prober, step int) (list candidateList) {
	switch {
	case f.kept[step] != nil:
		return *f.kept[step]
	case f.outside != nil:
		list.candidates, list.complete = prober.Candidates(&f.outside[step])
	default:
		list.candidates, list.complete = prober.Later(step)
	}
	return list
}

// countCandidates returns how many each probe has. All the candidates could take quadratic memory, so it keeps only
// short lists, up to a total. Which those are changes no result.
func (f *finder) countCandidates(r Runner) ([]int32, error) {
	const maxKeptLength, keptBytesPerProbe, listBytes, candidateBytes = 256, 200, 32, 12
	var room atomic.Int64
	room.Store(keptBytesPerProbe * int64(f.query.Probes))
	if err := r.TryReserve(room.Load()); err != nil {
		return nil, err
	}
	counts := make([]int32, f.query.Probes)
	f.kept = make([]*candidateList, f.query.Probes)
	return counts, eachProbe(r, f.index, f.query, func(prober *sketch.Prober, step int) error {
		list := f.candidates(prober, step)
		count := len(list.candidates)
		counts[step] = int32(count)
		if count > 0 && count <= maxKeptLength && room.Add(-int64(listBytes+count*candidateBytes)) >= 0 {
			f.kept[step] = &candidateList{slices.Clone(list.candidates), list.complete}
		}
		return nil
	})
}
