package engine

import (
	"context"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	defaultPoints    = 64
	mostSeriesPoints = 4096
	mostSweepPoints  = 2_000_000
	pointBytes       = 200
)

type sweepPlan struct {
	measures []*distance.Measure
	spacing  sweep.Spacing
	edits    float64
	seed     uint64

	against string
	items   []item
	y       *item
	series  [][]*series // by item, then by codec
}

func readSweep(r *options.Reader) planner {
	p := &sweepPlan{measures: readMeasures(r), spacing: readSpacing(r), edits: r.Share("edits"), seed: readSeed(r)}
	return func(b *builder) error {
		if err := p.load(b); err != nil {
			return err
		}
		b.finish = p.finish
		return p.addTiles(b)
	}
}

func readSpacing(r *options.Reader) sweep.Spacing {
	s := sweep.Spacing{Points: r.Int("points", 0, 1, math.MaxInt), Step: r.Int("step", 0, 1, math.MaxInt)}
	for _, word := range r.List("lengths", "") {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 {
			r.Refuse("lengths", "whole numbers of bytes from 1 up, separated by commas")
		}
		s.Lengths = append(s.Lengths, n)
	}
	switch min(s.Points, 1) + min(s.Step, 1) + min(len(s.Lengths), 1) {
	case 0:
		s.Points = defaultPoints
	case 2, 3:
		r.Fail(fault.New(fault.Invalid, "conflicting_option", "points, step and lengths each choose the lengths; send only one of them"))
	}
	r.Fail(checkPoints(max(s.Points, len(s.Lengths))))
	return s
}

func checkPoints(count int) error {
	if count <= mostSeriesPoints {
		return nil
	}
	return fault.New(fault.TooLarge, "too_many_points", "a series may have %d points, and this one would have %d; send fewer points or a longer step", mostSeriesPoints, count)
}

func (p *sweepPlan) load(b *builder) (err error) {
	x, y, many := b.inputs[RoleX], b.inputs[RoleY], b.inputs[RoleItems]
	switch {
	case len(x) > 0 && len(many) > 0:
		return fault.New(fault.Invalid, "doubled_input", "both x and many inputs are given; send one or the other")
	case len(y) > 0 && p.edits > 0:
		return fault.New(fault.Invalid, "conflicting_option", "edits makes y of x, and y is given too; send one or the other")
	case len(many) == 0:
		if err := b.need(RoleX, 1); err != nil {
			return err
		}
	}
	if p.items, err = b.load(x, many, y); err != nil {
		return err
	}
	switch last := len(p.items) - 1; {
	case len(y) > 0:
		p.against, p.y, p.items = "y", &p.items[last], p.items[:last]
	case p.edits > 0:
		p.against = "edits"
	default:
		p.against = "self"
	}
	return nil
}

// size returns the longest prefix of an item that has a partner.
func (p *sweepPlan) size(it item) int {
	if p.y != nil {
		return min(len(it.data()), len(p.y.data()))
	}
	return len(it.data())
}

func (p *sweepPlan) addTiles(b *builder) error {
	points := 0
	for _, it := range p.items {
		count := p.spacing.Count(p.size(it))
		if err := checkPoints(count); err != nil {
			return fault.In(it.input.Name, err)
		}
		points += count * len(p.measures)
	}
	if points > mostSweepPoints {
		return fault.New(fault.TooLarge, "too_many_points", "a sweep may have %d points in all, and this one would have %d; send fewer points, inputs or codecs", mostSweepPoints, points)
	}
	for _, m := range p.measures {
		b.use(m)
	}
	memory := int64(points) * pointBytes
	for _, it := range p.items {
		row, copyBytes := p.seriesOf(b, it)
		p.series, memory = append(p.series, row), memory+copyBytes
		if err := b.admit(0); err != nil {
			return err
		}
	}
	b.endStage()
	for _, row := range p.series {
		for _, s := range row {
			s.kneeTile = b.add(s.findingKnee())
		}
	}
	if err := b.admit(0); err != nil {
		return err
	}
	return b.reserve(memory)
}

// seriesOf adds the curves of one item, and returns the memory that its near-copy will take.
func (p *sweepPlan) seriesOf(b *builder, it item) (row []*series, copyBytes int64) {
	lengths := p.spacing.For(p.size(it))
	x, probes := it.data(), sweep.Probes(lengths[len(lengths)-1])
	share := p.edits
	if share == 0 {
		share = sweep.NearCopyShare
	}
	nearCopy := sync.OnceValue(func() []byte { return sweep.NearCopy(x, share, p.seed) })
	alone := len(p.items)*len(p.measures) == 1
	for _, m := range p.measures {
		s := &series{measure: m, item: it, lengths: lengths}
		add := func(y func() []byte, lengths []int) *curve { return b.addCurve(m, x, y, lengths, alone) }
		switch {
		case p.y != nil:
			s.shown, s.self = add(p.y.data, lengths), add(it.data, probes)
		case p.edits > 0:
			s.shown, s.self, copyBytes = add(nearCopy, lengths), add(it.data, probes), int64(len(x))
		default:
			s.self = add(it.data, sweep.Union(lengths, probes))
			s.shown = s.self
			// The default codec knows equal inputs at sight, so its flat curve alone would prove nothing.
			if m.Name == codecs.Default {
				s.nearCopy, copyBytes = add(nearCopy, lengths), int64(len(x))
			}
		}
		row = append(row, s)
	}
	return row, copyBytes
}

func (p *sweepPlan) finish(_ context.Context, outputs Outputs) (any, []api.Warning, error) {
	result := &api.Sweep{Formula: string(p.measures[0].Formula), Against: p.against, Edits: p.edits}
	var subjects []distance.Subject
	for i, m := range p.measures {
		summary, breaks := api.SweepSummary{Codec: m.Name}, []int{}
		var compressedBytes, testedBytes float64
		subjects = subjects[:0]
		for _, row := range p.series {
			written, subject := row[i].gather(outputs)
			result.Series, subjects = append(result.Series, written), append(subjects, subject)
			breaks = append(breaks, int(outputs[row[i].kneeTile][0]))
			compressedBytes, testedBytes = compressedBytes+m.AdjustedSize(subject.Size), testedBytes+float64(subject.Bytes)
			summary.TestedUpTo = max(summary.TestedUpTo, written.TestedUpTo)
		}
		summary.Ratio, summary.AcceptableUpTo = ratio(compressedBytes, testedBytes), breakOrNil(sweep.MedianBreak(breaks))
		result.Summary = append(result.Summary, summary)
		result.Warnings = append(result.Warnings, m.CodecWarnings(subjects)...)
	}
	inputs := slices.Clone(p.items)
	if p.y != nil {
		inputs = append(inputs, *p.y)
	}
	result.Warnings = append(inputWarnings(inputs), result.Warnings...)
	result.Reliable = distance.Reliable(result.Warnings)
	return result, result.Warnings, nil
}
