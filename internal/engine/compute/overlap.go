package compute

import (
	"context"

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
		shared, err := findShared(ctx, items[0], items[1], template.Data, minBytesOption.Get(b.Options))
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

func findShared(ctx context.Context, x, y plan.Item, template []byte, minBytes int) (*overlap.Shared, error) {
	var inputs [2]*overlap.Input
	for i, it := range []plan.Item{x, y} {
		var err error
		if inputs[i], err = overlap.NewInput(ctx, it.Data(), it.Content.Records, template); err != nil {
			return nil, err
		}
	}
	return overlap.Find(ctx, inputs[0], inputs[1], minBytes)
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
