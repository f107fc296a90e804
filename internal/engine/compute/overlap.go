package compute

import (
	"context"
	"sync"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/overlap"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Overlap finds the passages that two inputs share.
var Overlap = &Computation{
	Name:    "overlap",
	Summary: "The passages that two files share, how much of each they cover, and how alike they are.",
	Inputs: []Input{
		{Role: role.X, Help: "The first input"},
		{Role: role.Y, Help: "The second input"},
		givenInput,
	},
	Options:   options.List{minBytesOption, maxPassagesOption, excerptOption(passageExcerpt), textsOption},
	NewResult: func() answer.Result { return new(overlap.Result) },
	Plan:      planOverlap,
}

const passageExcerpt = 80

var (
	minBytesOption = options.Int{
		Name: "min_bytes", Min: overlap.MinPassageBytes,
		Help: "The shortest passage. By default it is whatever is more than a stock phrase or a chance match.",
	}
	maxPassagesOption = options.Int{
		Name: "max_passages", Default: 1000, Min: 0, Max: overlap.MaxListed,
		Help: "How many of the longest passages to list. The figures count them all.",
	}
	textsOption = options.Bool{
		Name: overlap.TextsOption,
		Help: "Give both prepared texts in JSON too, cut at the passages.",
	}
)

func planOverlap(b *plan.Builder) (plan.Finisher, error) {
	items, err := loadPair(b)
	if err != nil {
		return plan.Finisher{}, err
	}
	template, err := b.Template()
	if err != nil {
		return plan.Finisher{}, err
	}
	xBytes, yBytes := len(items[0].Data()), len(items[1].Data())
	cost := overlap.Cost(xBytes+len(template.Data), yBytes)
	b.AddFinishingWork(cost.Time)
	if err := b.Admit(0); err != nil {
		return plan.Finisher{}, err
	}
	maxPassages, excerpt := maxPassagesOption.Get(b.Options), excerptOption(passageExcerpt).Get(b.Options)
	finish := func(ctx context.Context, _ plan.Outputs) (answer.Result, error) {
		shared, err := newOverlapFinder(items, template.Data).find(ctx, 0, 1, minBytesOption.Get(b.Options))
		if err != nil {
			return nil, err
		}
		result := shared.Result(items[0].Info(), items[1].Info(), maxPassages, excerpt)
		result.Warnings = append(plan.InputWarnings(items), result.Warnings...)
		return result, nil
	}
	resultBytes := overlapResultBytes(items, maxPassages, excerpt)
	return plan.Finisher{ResultBytes: resultBytes, Make: finish}, b.Reserve(cost.ScratchBytes + resultBytes)
}

// overlapFinder works once on the template and once on each item, whatever the number of pairs.
type overlapFinder struct {
	items    []plan.Item
	template func(context.Context, plan.Outputs) (*overlap.Template, error)
	inputs   sync.Map // of *overlap.Input, by item
}

func newOverlapFinder(items []plan.Item, template []byte) *overlapFinder {
	analyze := func(ctx context.Context, _ plan.Outputs) (*overlap.Template, error) {
		return overlap.NewTemplate(ctx, template)
	}
	return &overlapFinder{items: items, template: plan.Once(analyze)}
}

func (f *overlapFinder) find(ctx context.Context, x, y, minBytes int) (*overlap.Shared, error) {
	first, err := f.input(ctx, x)
	if err != nil {
		return nil, err
	}
	second, err := f.input(ctx, y)
	if err != nil {
		return nil, err
	}
	return overlap.Find(ctx, first, second, minBytes)
}

func (f *overlapFinder) input(ctx context.Context, item int) (*overlap.Input, error) {
	if known, found := f.inputs.Load(item); found {
		return known.(*overlap.Input), nil
	}
	template, err := f.template(ctx, nil)
	if err != nil {
		return nil, err
	}
	input, err := overlap.NewInput(ctx, f.items[item].Data(), f.items[item].Content.Records, template)
	if err == nil {
		f.inputs.Store(item, input)
	}
	return input, err
}

func overlapResultBytes(items []plan.Item, maxPassages, excerpt int) int64 {
	const fieldBytes, passageFieldBytes = 1000, 250
	passages := min(maxPassages, (len(items[0].Data())+len(items[1].Data()))/overlap.MinPassageBytes+2)
	bytes, _ := plan.NameBytes(items)
	for _, it := range items {
		var longestName int64
		for _, record := range it.Content.Records {
			longestName = max(longestName, plan.TextBytes(record.Name))
		}
		bytes += int64(passages)*longestName + overlap.StretchesBytes(len(it.Data()), passages)
	}
	return bytes + fieldBytes + int64(passages)*(passageFieldBytes+answer.ExcerptBytes(excerpt))
}
