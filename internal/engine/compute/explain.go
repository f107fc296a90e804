package compute

import (
	"context"
	"fmt"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/explain"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Explain is a distance under a teaching model.
var Explain = &Computation{
	Name:    "explain",
	Summary: "A distance under a teaching model, step by step.",
	Inputs: []Input{
		{Role: role.X, Help: "A short text"},
		{Role: role.Y, Help: "Another, which is otherwise the first again", Optional: true},
	},
	Options:   options.List{modelOption, windowOption, lookaheadOption, blockOption, formulaOption},
	NewResult: func() answer.Result { return new(explain.Result) },
	Plan:      planExplain,
}

const (
	maxExplainedCharacters = 256
	maxExplainedReach      = 1 << 20
	// explanationBytes covers the rotations of the longest strings in one block.
	explanationBytes = 3 << 20
)

var (
	modelOption = options.Choice{
		Name: "model", Default: "lz77", Choices: []string{"lz77", "blocksort"},
		Help: "The teaching model.",
	}
	windowOption = options.Int{
		Name: "window", Default: 32, Min: 1, Max: maxExplainedReach,
		Help: "How far back lz77 looks, in characters.",
	}
	lookaheadOption = options.Int{
		Name: "lookahead", Default: 16, Min: 1, Max: maxExplainedReach,
		Help: "The longest match of lz77, in characters.",
	}
	blockOption = options.Int{
		Name: "block", Default: 16, Min: 1, Max: maxExplainedReach,
		Help: "The block length of blocksort, in characters.",
	}
)

func planExplain(b *plan.Builder) (plan.Finisher, error) {
	items, err := loadShortTexts(b)
	if err != nil {
		return plan.Finisher{}, err
	}
	model := explain.Result{Model: modelOption.Get(b.Options), Formula: formulaOption.Get(b.Options)}
	if model.Model == "lz77" {
		model.Window, model.Lookahead, model.Unit = windowOption.Get(b.Options), lookaheadOption.Get(b.Options), "bytes"
		b.Unused(blockOption)
	} else {
		model.Block, model.Unit = blockOption.Get(b.Options), "bits"
		b.Unused(windowOption, lookaheadOption)
	}
	x, y := string(items[0].Data()), string(items[len(items)-1].Data())
	finish := func(context.Context, plan.Outputs) (answer.Result, error) {
		result := model
		var c codec.Sizes
		if x == y {
			c.X, c.XY = addStep(&result, "x", x), addStep(&result, "xy", x+x)
			c.Y, c.YX = c.X, c.XY
		} else {
			c.X, c.Y = addStep(&result, "x", x), addStep(&result, "y", y)
			c.XY, c.YX = addStep(&result, "xy", x+y), addStep(&result, "yx", y+x)
		}
		result.NCD, result.Compressed = distance.Formula(result.Formula).NCD(c), distance.Compressed(c)
		result.Warnings = explanationWarnings(&result, items, utf8.RuneCountInString(x+y))
		return &result, nil
	}
	// Each character of the four strings has a token or two rotations, which hold up to twice the longest string.
	const tokenBytes = 200
	characters := int64(3 * utf8.RuneCountInString(x+y))
	resultBytes := characters * (tokenBytes + 2*plan.TextBytes(x+y))
	return plan.Finisher{ResultBytes: resultBytes, Make: finish}, b.Reserve(explanationBytes)
}

// addStep compresses one string under the result's model, and returns its size.
func addStep(result *explain.Result, of, text string) float64 {
	step := explain.Step{Of: of, Text: text}
	if result.Block > 0 {
		step.Blocks, step.Size = explain.BlockSort([]rune(text), result.Block)
	} else {
		step.Tokens, step.Size = explain.LZ77([]rune(text), result.Window, result.Lookahead)
	}
	result.Steps = append(result.Steps, step)
	return float64(step.Size)
}

func loadShortTexts(b *plan.Builder) ([]plan.Item, error) {
	if err := b.Need(role.X, 1); err != nil {
		return nil, err
	}
	if b.Preparation.Mode == prepare.Auto { // the string is explained as it was typed
		b.Preparation.Mode = prepare.Decoded
	}
	items, err := b.Load(b.Inputs(role.X), b.Inputs(role.Y))
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		if count := utf8.RuneCount(it.Data()); count > maxExplainedCharacters {
			return nil, fault.New(fault.TooLarge, "too_long_to_explain",
				"%.200q has %d characters, and an explanation takes up to %d; send a shorter one, or use ncd",
				it.Input.Name, count, maxExplainedCharacters)
		}
		if !utf8.Valid(it.Data()) {
			return nil, fault.New(fault.Unprocessable, "not_text",
				"%.200q is not UTF-8, and an explanation works on characters; send text", it.Input.Name)
		}
	}
	return items, nil
}

func explanationWarnings(result *explain.Result, items []plan.Item, characters int) []answer.Warning {
	warnings := plan.InputWarnings(items)
	option, reach := "window", result.Window
	if result.Block > 0 {
		option, reach = "block", result.Block
	}
	if characters > reach {
		warnings = append(warnings, answer.Warning{
			Code: answer.WindowExceeded, Items: plan.Names(items), Count: len(items),
			Message: fmt.Sprintf("the %[1]s holds %[2]d characters, and x and y have %[3]d together, "+
				"so the model may miss what they share; send %[1]s=%[3]d",
				option, reach, characters),
		})
	}
	return warnings
}
