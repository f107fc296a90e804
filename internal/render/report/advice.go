package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
)

// codecRow is a row of the paper's Figure 15.
type codecRow struct {
	Codec, Ratio, Acceptable, Bad string
	Breaks, Inputs                int
}

func codecRows(s *sweep.Result) (rows []codecRow) {
	for _, summary := range s.Summary {
		tested := size(summary.TestedUpTo)
		row := codecRow{
			Codec: summary.Codec, Ratio: fmt.Sprintf("%.1f%%", 100*summary.Ratio), Acceptable: "(0, " + tested + "]",
			Bad: "none found",
		}
		if limit := summary.AcceptableUpTo; limit != nil && *limit == 0 {
			row.Acceptable, row.Bad = "none", row.Acceptable
		} else if limit != nil {
			row.Acceptable, row.Bad = "(0, "+size(*limit)+"]", "("+size(*limit)+", "+tested+"]"
		}
		row.Breaks, row.Inputs = len(s.Breaks(summary.Codec)), len(s.Series)/len(s.Summary)
		rows = append(rows, row)
	}
	return rows
}

// SweepAdvice says which codecs suit every input. It claims nothing past the size tested, or against a warning.
func SweepAdvice(s *sweep.Result) string {
	if s.Summary[0].TestedUpTo == 0 {
		return "There was nothing to measure, so no codec can be advised."
	}
	var suited, doubted, limited, blind, sentences []string
	for _, summary := range s.Summary {
		switch breaks := s.Breaks(summary.Codec); {
		case breaks == nil && isDoubted(s, summary.Codec):
			doubted = append(doubted, summary.Codec)
		case breaks == nil:
			suited = append(suited, summary.Codec)
		case slices.Min(breaks) == 0:
			blind = append(blind, summary.Codec)
		default:
			limited = append(limited, summary.Codec+" past "+size(slices.Min(breaks)))
		}
	}
	inputs, tested := "these inputs", size(s.Summary[0].TestedUpTo)
	if len(s.Series) == len(s.Summary) {
		inputs = "this input"
	}
	if len(suited) > 0 {
		verb := "suit"
		if len(suited) == 1 {
			verb = "suits"
		}
		sentences = append(sentences,
			fmt.Sprintf("Up to %s, the largest size tested, %s %s %s.", tested, list(suited), verb, inputs))
	} else if len(doubted) == 0 {
		sentences = append(sentences,
			fmt.Sprintf("No codec that was tried suits %s all the way to %s, the largest size tested.", inputs, tested))
	}
	if len(doubted) > 0 {
		sentences = append(sentences, "No break was found under "+list(doubted)+", but see the warnings.")
	}
	if len(limited) > 0 {
		sentences = append(sentences, "Do not trust "+list(limited)+".")
	}
	if len(blind) > 0 {
		sentences = append(sentences, fmt.Sprintf("At least one input is acceptable at no size under %s.", list(blind)))
	}
	return strings.Join(append(sentences, nearCopyAdvice(s)...), " ")
}

func isDoubted(s *sweep.Result, codec string) bool {
	return slices.ContainsFunc(s.Warnings, func(w answer.Warning) bool {
		return w.SpoilsResult() && (w.Codec == "" || w.Codec == codec)
	})
}

// nearCopyAdvice reports on near-copies for a codec that special-cases C(xx), since x against x says nothing of it.
func nearCopyAdvice(s *sweep.Result) []string {
	codec, farthest := "", 0.0
	for _, series := range s.Series {
		if points := series.NearCopyPoints; len(points) > 0 {
			codec, farthest = series.Codec, max(farthest, points[len(points)-1].NCD)
		}
	}
	if codec == "" {
		return nil
	}
	return []string{fmt.Sprintf("At their full length, %s puts near-copies up to %.3f apart.", codec, farthest)}
}

func list(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}
