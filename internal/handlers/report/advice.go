package report

import (
	"fmt"
	"strings"

	"github.com/ncdserver/ncdserver/api"
	"github.com/ncdserver/ncdserver/internal/engine/sweep"
)

// codecRow is a row of the paper's Figure 15.
type codecRow struct {
	Codec, Ratio, Acceptable, Bad string
	Breaks, Inputs                int
}

func codecRows(s *api.Sweep) (rows []codecRow) {
	for _, summary := range s.Summary {
		tested := size(summary.TestedUpTo)
		row := codecRow{Codec: summary.Codec, Ratio: fmt.Sprintf("%.1f%%", 100*summary.Ratio), Acceptable: "(0, " + tested + "]", Bad: "none found"}
		if limit := summary.AcceptableUpTo; limit != nil && *limit == 0 {
			row.Acceptable, row.Bad = "none", row.Acceptable
		} else if limit != nil {
			row.Acceptable, row.Bad = "(0, "+size(*limit)+"]", "("+size(*limit)+", "+tested+"]"
		}
		for _, series := range s.Series {
			if series.Codec == summary.Codec {
				if row.Inputs++; series.AcceptableUpTo != nil {
					row.Breaks++
				}
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// advice says which codecs suit the inputs, and claims nothing past the size that was tested.
func advice(s *api.Sweep) string {
	var suited, limited, blind, sentences []string
	for _, summary := range s.Summary {
		switch limit := summary.AcceptableUpTo; {
		case limit == nil:
			suited = append(suited, summary.Codec)
		case *limit == 0:
			blind = append(blind, summary.Codec)
		default:
			limited = append(limited, size(*limit)+" for "+summary.Codec)
		}
	}
	inputs, tested := "these inputs", size(s.Summary[0].TestedUpTo)
	if len(s.Series) == len(s.Summary) {
		inputs = "this input"
	}
	if len(suited) > 0 {
		sentences = append(sentences, fmt.Sprintf("Up to %s, the largest size tested, %s %s %s.", tested, list(suited), agree(suited, "suits", "suit"), inputs))
	} else {
		sentences = append(sentences, fmt.Sprintf("No codec that was tried suits %s all the way to %s, the largest size tested.", inputs, tested))
	}
	if len(limited) > 0 {
		sentences = append(sentences, "Distances stop being meaningful past about "+list(limited)+".")
	}
	if len(blind) > 0 {
		sentences = append(sentences, fmt.Sprintf("Of the inputs that %s %s on, most are acceptable at no size.", list(blind), agree(blind, "breaks", "break")))
	}
	return strings.Join(append(sentences, nearCopyAdvice(s)...), " ")
}

// nearCopyAdvice keeps a codec that knows equal inputs at sight from being praised for that alone.
func nearCopyAdvice(s *api.Sweep) []string {
	codec, farthest := "", 0.0
	for _, series := range s.Series {
		for _, point := range series.NearCopyPoints {
			if point.N >= min(sweep.ShortestJudged, series.TestedUpTo) {
				codec, farthest = series.Codec, max(farthest, point.NCD)
			}
		}
	}
	if codec == "" {
		return nil
	}
	return []string{fmt.Sprintf("The farthest that %s puts a near-copy is %.3f.", codec, farthest)}
}

func list(words []string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " and " + words[last]
}

func agree(subjects []string, singular, plural string) string {
	if len(subjects) == 1 {
		return singular
	}
	return plural
}
