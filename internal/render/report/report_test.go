package report

import (
	"bytes"
	"encoding/xml"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/audit"
	"github.com/ncdserver/ncdserver/internal/analysis/explain"
	"github.com/ncdserver/ncdserver/internal/analysis/sweep"
)

const markup = `</text><script>alert("x")</script>`

// sweepOf has a series for each codec and each of its breaks, where -1 is none.
func sweepOf(breaks ...[]int) *sweep.Result {
	result := &sweep.Result{Formula: "max", Against: "self"}
	for i, lengths := range breaks {
		summary := sweep.Summary{Codec: []string{"mix", "gzip:9", "zlib:1"}[i], Ratio: 0.326, TestedUpTo: 100 << 10}
		for _, length := range lengths {
			series := sweep.Series{
				Name: markup, Codec: summary.Codec, TestedUpTo: summary.TestedUpTo,
				Points: []sweep.Point{{N: 1024, NCD: -0.1}, {N: 100 << 10, NCD: 1.2}},
			}
			if length >= 0 {
				series.AcceptableUpTo, summary.AcceptableUpTo = &length, &length
			} else if i == 0 {
				series.NearCopyPoints = []sweep.Point{{N: 1024, NCD: 0.2}, {N: 100 << 10, NCD: 0.02}}
			}
			result.Series = append(result.Series, series)
		}
		result.Summary = append(result.Summary, summary)
	}
	return result
}

// check wants a page to have the given text, and neither a script nor a link to another file.
func check[Result any](t *testing.T, write func(io.Writer, *Result) error, result *Result, wants ...string) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, result); err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`<script|src=|href="[^d]|ZgotmplZ|NaN|Inf`).Find(out.Bytes()); found != nil {
		t.Errorf("found %s", found)
	}
	for _, want := range wants {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
	return out.String()
}

func TestAdviceClaimsOnlyWhatWasTested(t *testing.T) {
	for want, result := range map[string]*sweep.Result{
		"Up to 100 KiB, the largest size tested, mix suits these inputs. Do not trust gzip:9 past 14 KiB. " +
			"At least one input is acceptable at no size under zlib:1. " +
			"At their full length, mix puts near-copies up to 0.020 apart.": sweepOf(
			[]int{-1, -1}, []int{14 << 10, 32 << 10}, []int{0, -1}),
		"Up to 100 KiB, the largest size tested, gzip:9 and zlib:1 suit this input. " +
			"Do not trust mix past 2 KiB.": sweepOf([]int{2048}, []int{-1}, []int{-1}),
		"No codec that was tried suits this input all the way to 100 KiB, the largest size tested. " +
			"Do not trust mix past 2 KiB.": sweepOf([]int{2048}),
	} {
		if got := SweepAdvice(result); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestTheSweepHasItsTableAndAPanelForEachSeries(t *testing.T) {
	result := sweepOf([]int{-1, -1}, []int{-1, 50 << 10}, []int{0, 0})
	page := check(t, SweepHTML, result, "32.6%", "<td>(0, 100 KiB]</td><td>none found</td>",
		"<td>(0, 50 KiB]</td><td>(50 KiB, 100 KiB]</td>",
		"<td>none</td><td>(0, 100 KiB]</td>", "1 of 2", "0.1% of its bytes", "&lt;script&gt;")
	drawing := check(t, SweepSVG, result, "&lt;/script&gt; under gzip:9: acceptable up to 50 KiB</title>")
	if err := xml.Unmarshal([]byte(drawing), new(any)); err != nil {
		t.Error(err)
	}
	for _, text := range []string{page, drawing} {
		var shaded []string
		bars := regexp.MustCompile(`width="([\d.]+)" height="\d+" ` + acceptableFill)
		for _, match := range bars.FindAllStringSubmatch(text, -1) {
			shaded = append(shaded, match[1])
		}
		// The legend's swatch, and then each input's codecs.
		if got := strings.Join(shaded, " "); got != "24 234 234 0 234 117 0" ||
			strings.Count(text, nearCopyDashes) != 3 {
			t.Errorf("the shaded widths are %s, with %d dashed lines", got, strings.Count(text, nearCopyDashes))
		}
	}
}

func TestASweepOfAnEmptyInput(t *testing.T) {
	result := sweepOf([]int{-1})
	result.Series[0] = sweep.Series{Name: "empty", Codec: "mix", Points: []sweep.Point{{}}}
	check(t, SweepSVG, result, "n, bytes", "<circle")
}

func TestTheAuditShowsVerdictsAndWitnesses(t *testing.T) {
	check(t, AuditHTML, &audit.Result{
		Items: 40, Names: []string{markup, "b", "c"}, Sampled: true, Seed: 7,
		Common: answer.Common{Warnings: []answer.Warning{{Code: "window_exceeded", Message: markup}}},
		Results: []audit.CodecAudit{{Codec: "gzip:9", Metric: true, Properties: []audit.Property{
			{
				Property: "idempotency", Unit: "bytes", WorstDeviation: 512, Verdict: "fails",
				Witnesses: []string{markup}, Failures: 1, Trials: 4,
			},
			{Property: "triangle_inequality", Unit: "ncd", WorstDeviation: 0.01, Verdict: "holds"},
		}}},
	}, "3 of the 40 inputs, drawn with seed 7", "fails</span></td>\n<td class=\"number\">512.0 bytes",
		"holds</span></td>\n<td class=\"number\">0.0100",
		"triangle inequality", "1 of 4", "<bdi>&lt;/text&gt;", "window_exceeded")
}

func TestExplanationsMarkEachStep(t *testing.T) {
	text := []rune("é <script>é <")
	tokens, _ := explain.LZ77(text, 12, 8)
	check(t, ExplanationHTML,
		&explain.Result{NCD: 0.25, Window: 12, Steps: []explain.Step{{Text: string(text), Tokens: tokens}}},
		"0.2500", "<mark>é␣&lt;</mark>script&gt;", "copy 3 from 10 back")
	blocks, _ := explain.BlockSort([]rune("drdobbs\n"), 7)
	check(t, ExplanationHTML, &explain.Result{Block: 7, Steps: []explain.Step{{Blocks: blocks}}},
		"bbsdrd<mark>o</mark>", "obrsddb", "2 1 3 4 4 0 3", "16 bits", "<mark>␊</mark>")
}
