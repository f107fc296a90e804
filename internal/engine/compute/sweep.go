package compute

import (
	"context"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Sweep is the distance of growing prefixes.
var Sweep = &Computation{
	Name:    "sweep",
	Summary: "Up to what size each codec can be trusted on these files.",
	Inputs: []Input{
		{Role: role.X, Help: "One input"},
		{Role: role.Y, Help: "Sweep against this input's prefixes, and not against each one's own"},
		{Role: role.Items, Help: "Many inputs", Corpus: "corpus"},
	},
	Options:   manyMeasures(pointsOption, stepOption, lengthsOption, editsOption, seedOption),
	NewResult: func() answer.Result { return new(sweep.Result) },
	Plan:      planSweep,
}

var (
	pointsOption = options.Int{
		Name: "points", Default: 64, Min: 1,
		Help: "How many evenly spaced lengths to measure.",
	}
	stepOption    = options.Int{Name: "step", Min: 1, Help: "Or measure every multiple of so many bytes."}
	lengthsOption = options.Custom[[]int]{
		Name: "lengths", Parse: parseLengths,
		Help: "Or measure these lengths in bytes, separated by commas.",
	}
	editsOption = options.Number{
		Name: "edits", Min: 0, Max: 1,
		Help: "Sweep against a seeded copy with this share of its bytes changed.",
	}
)

const (
	maxSeriesPoints = 4096
	maxSweepPoints  = 2_000_000
	pointBytes      = 200
)

type sweepPlan struct {
	measures []*distance.Measure
	spacing  sweep.Spacing
	edits    float64
	seed     uint64

	against string
	items   []plan.Item
	y       *plan.Item
	series  [][]*series // by item, then by codec
}

func planSweep(b *plan.Builder) (plan.Finisher, error) {
	spacing, err := readSpacing(b)
	if err != nil {
		return plan.Finisher{}, err
	}
	p := &sweepPlan{
		measures: readMeasures(b), spacing: spacing,
		edits: editsOption.Get(b.Options), seed: uint64(seedOption.Get(b.Options)),
	}
	if err := p.load(b); err != nil {
		return plan.Finisher{}, err
	}
	if err := p.addTiles(b); err != nil {
		return plan.Finisher{}, err
	}
	return plan.Finisher{ResultBytes: p.resultBytes(), Make: p.finish}, nil
}

func parseLengths(text string) ([]int, error) {
	var lengths []int
	for _, word := range options.Words(text) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 {
			return nil, options.Refuse("lengths", "whole numbers of bytes from 1 up, separated by commas", text)
		}
		lengths = append(lengths, n)
	}
	return lengths, nil
}

// readSpacing lets step and lengths stand beside the default of points, which generated clients send unasked.
func readSpacing(b *plan.Builder) (sweep.Spacing, error) {
	s := sweep.Spacing{Step: stepOption.Get(b.Options), Lengths: lengthsOption.Get(b.Options)}
	points := pointsOption.Get(b.Options)
	switch {
	case s.Step == 0 && len(s.Lengths) == 0:
		s.Points = points
	case s.Step > 0 && len(s.Lengths) > 0, points != pointsOption.Default:
		return s, fault.New(fault.Invalid, "conflicting_option",
			"points, step and lengths each choose the lengths; send only one of them")
	default:
		b.Unused(pointsOption)
	}
	return s, checkPoints(max(s.Points, len(s.Lengths)))
}

func (p *sweepPlan) resultBytes() (bytes int64) {
	const seriesFieldBytes, pointFieldBytes = 400, 2 * 50 // a point may be in two curves
	for _, row := range p.series {
		for _, s := range row {
			bytes += seriesFieldBytes + plan.TextBytes(s.item.Input.Name) + int64(len(s.lengths))*pointFieldBytes
		}
	}
	return bytes
}

func checkPoints(count int) error {
	if count <= maxSeriesPoints {
		return nil
	}
	return fault.New(fault.TooLarge, "too_many_points",
		"a series may have %d points, and this one would have %d; send fewer points or a longer step",
		maxSeriesPoints, count)
}

func (p *sweepPlan) load(b *plan.Builder) (err error) {
	x, y, many := b.Inputs(role.X), b.Inputs(role.Y), b.Inputs(role.Items)
	switch {
	case len(x) > 0 && len(many) > 0:
		return fault.New(fault.Invalid, "doubled_input", "both x and many inputs are given; send one or the other")
	case len(y) > 0 && p.edits > 0:
		return fault.New(fault.Invalid, "conflicting_option",
			"edits makes y of x, and y is given too; send one or the other")
	case len(many) == 0:
		if err := b.Need(role.X, 1); err != nil {
			return err
		}
	}
	if p.items, err = b.Load(x, many, y); err != nil {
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
func (p *sweepPlan) size(it plan.Item) int {
	if p.y != nil {
		return min(len(it.Data()), len(p.y.Data()))
	}
	return len(it.Data())
}

func (p *sweepPlan) addTiles(b *plan.Builder) error {
	points := 0
	for _, it := range p.items {
		count := p.spacing.Count(p.size(it))
		if err := checkPoints(count); err != nil {
			return fault.In(it.Input.Name, err)
		}
		points += count * len(p.measures)
	}
	if points > maxSweepPoints {
		return fault.New(fault.TooLarge, "too_many_points",
			"a sweep may have %d points in all, and this one would have %d; send fewer points, inputs or codecs",
			maxSweepPoints, points)
	}
	for _, m := range p.measures {
		b.Use(m)
	}
	memory := int64(points) * pointBytes
	for _, it := range p.items {
		row, copyBytes := p.seriesOf(b, it)
		p.series, memory = append(p.series, row), memory+copyBytes
		if err := b.Admit(0); err != nil {
			return err
		}
	}
	b.EndStage()
	for _, row := range p.series {
		for _, s := range row {
			s.kneeTile = b.Add(s.findingKnee())
		}
	}
	if err := b.Admit(0); err != nil {
		return err
	}
	return b.Reserve(memory)
}

// seriesOf adds the curves of one item, and returns the memory that its near-copies will take.
func (p *sweepPlan) seriesOf(b *plan.Builder, it plan.Item) (row []*series, copyBytes int64) {
	lengths := p.spacing.For(p.size(it))
	x, probes := it.Data(), sweep.Probes(lengths[len(lengths)-1])
	edited := func(share float64) func() []byte {
		return sync.OnceValue(func() []byte { return sweep.NearCopy(x, share, p.seed) })
	}
	asked, nearCopy := edited(p.edits), edited(sweep.NearCopyShare)
	alone := len(p.items)*len(p.measures) == 1
	for _, m := range p.measures {
		s := &series{measure: m, item: it, lengths: lengths, partner: it.Data}
		if m.Family.KnowsEqualInputs {
			s.partner = nearCopy
		}
		add := func(y func() []byte, lengths []int) *curve { return addCurve(b, m, x, y, lengths, alone) }
		switch {
		case p.y != nil:
			s.shown, s.judged = add(p.y.Data, lengths), add(s.partner, probes)
		case p.edits > 0:
			s.shown, s.judged = add(asked, lengths), add(s.partner, probes)
		case m.Family.KnowsEqualInputs:
			s.shown, s.judged = add(it.Data, lengths), add(s.partner, sweep.Union(lengths, probes))
			s.nearCopy = s.judged
		default:
			s.judged = add(it.Data, sweep.Union(lengths, probes))
			s.shown = s.judged
		}
		row = append(row, s)
	}
	if p.edits > 0 {
		copyBytes += int64(len(x))
	}
	if slices.ContainsFunc(p.measures, func(m *distance.Measure) bool { return m.Family.KnowsEqualInputs }) {
		copyBytes += int64(len(x))
	}
	return row, copyBytes
}

func (p *sweepPlan) finish(_ context.Context, outputs plan.Outputs) (answer.Result, error) {
	result := &sweep.Result{Formula: string(p.measures[0].Formula), Against: p.against, Edits: p.edits}
	var subjects []distance.Subject
	for i, m := range p.measures {
		summary, breaks := sweep.Summary{Codec: m.Name}, []int{}
		var compressedBytes, testedBytes float64
		subjects = subjects[:0]
		for _, row := range p.series {
			written, subject := row[i].gather(outputs)
			result.Series, subjects = append(result.Series, written), append(subjects, subject)
			breaks = append(breaks, int(outputs[row[i].kneeTile][0]))
			compressedBytes += m.AdjustedSize(subject.Size)
			testedBytes += float64(subject.Bytes)
			summary.TestedUpTo = max(summary.TestedUpTo, written.TestedUpTo)
		}
		summary.Ratio = ratio(compressedBytes, testedBytes)
		summary.AcceptableUpTo = breakOrNil(sweep.MedianBreak(breaks))
		result.Summary = append(result.Summary, summary)
		if p.y != nil {
			subjects = append(subjects, p.subjectOfY())
		}
		result.Warnings = append(result.Warnings, m.SweepWarnings(subjects, p.y != nil)...)
	}
	inputs := slices.Clone(p.items)
	if p.y != nil {
		inputs = append(inputs, *p.y)
	}
	result.Warnings = append(plan.InputWarnings(inputs), result.Warnings...)
	return result, nil
}

// subjectOfY lets the warnings see y's strand and its N. It has no curve of its own, so its sizes raise none.
func (p *sweepPlan) subjectOfY() distance.Subject {
	return distance.Subject{Name: p.y.Input.Name, Data: p.y.Data(), Size: math.Inf(1)}
}
