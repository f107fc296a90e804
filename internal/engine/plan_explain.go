package engine

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/explain"
	"github.com/ncdserver/ncdserver/internal/codecs/codec"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	mostExplainedCharacters = 256
	mostExplainedReach      = 1 << 20
	// explanationBytes covers the rotations of the longest strings in one block.
	explanationBytes = 3 << 20
)

func readExplain(r *options.Reader) planner {
	formula := readFormula(r)
	result := api.Explanation{Model: r.Choice("model", "lz77", "blocksort"), Formula: string(formula)}
	window, lookahead := r.Int("window", 32, 1, mostExplainedReach), r.Int("lookahead", 16, 1, mostExplainedReach)
	block := r.Int("block", 16, 1, mostExplainedReach)
	var compress func(text []rune, step *api.ExplainedString)
	if result.Model == "lz77" {
		result.Window, result.Lookahead, result.Unit = window, lookahead, "bytes"
		compress = func(text []rune, step *api.ExplainedString) {
			step.Tokens, step.Size = explain.LZ77(text, window, lookahead)
		}
	} else {
		result.Block, result.Unit = block, "bits"
		compress = func(text []rune, step *api.ExplainedString) { step.Blocks, step.Size = explain.BlockSort(text, block) }
	}

	return func(b *builder) error {
		items, err := b.loadShortTexts()
		if err != nil {
			return err
		}
		x, y := []rune(string(items[0].data())), []rune(string(items[len(items)-1].data()))
		b.finish = func(context.Context, Outputs) (any, []api.Warning, error) {
			result := result
			size := func(of api.ExplainedStringOf, text []rune) float64 {
				step := api.ExplainedString{Of: of, Text: string(text)}
				compress(text, &step)
				result.Steps = append(result.Steps, step)
				return float64(step.Size)
			}
			var c codec.Sizes
			if slices.Equal(x, y) {
				c.X, c.XY = size(api.ExplainedStringOfX, x), size(api.ExplainedStringOfXy, slices.Concat(x, x))
				c.Y, c.YX = c.X, c.XY
			} else {
				c.X, c.Y = size(api.ExplainedStringOfX, x), size(api.ExplainedStringOfY, y)
				c.XY, c.YX = size(api.ExplainedStringOfXy, slices.Concat(x, y)), size(api.ExplainedStringOfYx, slices.Concat(y, x))
			}
			result.NCD, result.Compressed = formula.NCD(c), compressed(c)
			result.Warnings = explanationWarnings(&result, items, len(x)+len(y))
			result.Reliable = distance.Reliable(result.Warnings)
			return &result, result.Warnings, nil
		}
		return b.reserve(explanationBytes)
	}
}

func (b *builder) loadShortTexts() ([]item, error) {
	if err := b.need(RoleX, 1); err != nil {
		return nil, err
	}
	items, err := b.load(b.inputs[RoleX], b.inputs[RoleY])
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		if count := utf8.RuneCount(it.data()); count > mostExplainedCharacters {
			return nil, fault.New(fault.TooLarge, "too_long_to_explain",
				"%.200q has %d characters, and an explanation takes up to %d; send a shorter one, or use /v1/ncd", it.input.Name, count, mostExplainedCharacters)
		}
		if !utf8.Valid(it.data()) {
			return nil, fault.New(fault.Unprocessable, "not_text", "%.200q is not UTF-8, and an explanation works on characters; send text", it.input.Name)
		}
	}
	return items, nil
}

func explanationWarnings(result *api.Explanation, items []item, characters int) []api.Warning {
	warnings := inputWarnings(items)
	option, reach := "window", result.Window
	if result.Block > 0 {
		option, reach = "block", result.Block
	}
	if characters > reach {
		warnings = append(warnings, api.Warning{
			Code: api.WarningCodeWindowExceeded, Items: namesOf(items), Count: len(items),
			Message: fmt.Sprintf("the %[1]s holds %[2]d characters, and x and y have %[3]d together, so the model may miss what they share; send %[1]s=%[3]d",
				option, reach, characters),
		})
	}
	return warnings
}
