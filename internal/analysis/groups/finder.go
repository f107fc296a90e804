package groups

import (
	"context"
	"math"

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
}

// Settings returns how to sketch for a measure. partBytes is the size of the smallest part that must find its whole.
func Settings(m *distance.Measure, given [][]byte, partBytes int) sketch.Settings {
	settings := sketch.Settings{Template: sketch.NewTemplate(given...)}
	if m.Formula == "contained" {
		settings.PartBytes = max(partBytes, 1)
	}
	return settings
}

func (j *Join) sketchAll(distinct []int32) ([]sketch.Sketch, error) {
	smallest := math.MaxInt
	for _, item := range distinct {
		if length := len(j.Contents[item]); length > 0 {
			smallest = min(smallest, length)
		}
	}
	for _, content := range j.Given {
		smallest -= len(content)
	}
	j.settings = Settings(j.Measure, j.Given, smallest)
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

func (f *finder) candidates(prober *sketch.Prober, step int) (candidates []sketch.Candidate, complete bool) {
	if f.outside != nil {
		return prober.Candidates(&f.outside[step])
	}
	return prober.Later(step)
}

// countCandidates returns how many each probe has. Keeping the candidates themselves could take quadratic memory.
func (f *finder) countCandidates(r Runner) ([]int32, error) {
	// A probe takes from under a microsecond to a millisecond, which is that of probeBytes in between.
	const probeBytes = 8 << 10
	counts := make([]int32, f.query.Probes)
	return counts, eachRun(r, len(counts), func(int) int { return probeBytes }, func(ctx context.Context, from, to int) error {
		prober := f.index.Prober(f.query)
		for step := from; step < to && ctx.Err() == nil; step++ {
			candidates, _ := f.candidates(prober, step)
			counts[step] = int32(len(candidates))
		}
		prober.Close()
		return ctx.Err()
	})
}
