package compute

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/options"
)

const (
	maxSeparatorBytes = 1024
	maxOffsetBytes    = 1_000_000
)

var (
	codecOption = options.Custom[[]codecs.Entry]{
		Name: "codec", Default: codecs.Default, Parse: parseCodec,
		Help: "NAME or NAME:LEVEL, where a level is a number, best or fast.",
	}
	// codecsOption stands in for codecOption where a computation takes several.
	codecsOption = options.Custom[[]codecs.Entry]{
		Name: "codec", Default: codecs.Default, Parse: parseCodecs,
		Help: "One or more of NAME or NAME:LEVEL, separated by commas.",
	}
	formulaOption = options.Choice{
		Name: "formula", Default: string(distance.Max),
		Choices: []string{
			string(distance.Max), string(distance.Classic), string(distance.Min), string(distance.Mean),
			string(distance.Contained),
		},
		Help: "How the compressed sizes make a distance.",
	}
	separatorOption = options.Custom[[]byte]{
		Name: "separator", Parse: parseSeparator,
		Help: "Text put between x and y.",
	}
	overheadOption = options.Custom[overhead]{
		Name: "overhead", Default: "include", Parse: parseOverhead,
		Help: "include or exclude the container's fixed bytes, or a number of bytes to add to every size.",
	}
	seedOption = options.Int{Name: "seed", Default: 1, Min: 0, Help: "The same seed gives the same answer."}
)

// givenInput is the template. Builder.AddAnalysisTiles applies it to a measure.
var givenInput = Input{Role: role.Given, Help: "A template, which counts for nothing", Corpus: "given_corpus"}

// oneMeasure returns the options that readMeasure needs, and then a computation's others.
func oneMeasure(others ...options.Option) options.List {
	return append(options.List{codecOption, formulaOption, separatorOption, overheadOption}, others...)
}

// manyMeasures returns the options that readMeasures needs, and then a computation's others.
func manyMeasures(others ...options.Option) options.List {
	return append(options.List{codecsOption, formulaOption, separatorOption, overheadOption}, others...)
}

func readMeasure(b *plan.Builder) *distance.Measure { return readMeasures(b)[0] }

// readMeasures returns a measure for each codec that is named.
func readMeasures(b *plan.Builder) []*distance.Measure {
	var measures []*distance.Measure
	for _, entry := range codecsOption.Get(b.Options) {
		measures = append(measures, &distance.Measure{
			Entry:     entry,
			Formula:   distance.Formula(formulaOption.Get(b.Options)),
			Separator: separatorOption.Get(b.Options),
			Offset:    overheadOption.Get(b.Options).offset(entry),
		})
	}
	return measures
}

// parseCodecs returns each codec that is named, once.
func parseCodecs(text string) ([]codecs.Entry, error) {
	var entries []codecs.Entry
	for _, name := range options.Words(text) {
		entry, err := codecs.Lookup(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(entries, func(earlier codecs.Entry) bool { return earlier.Name == entry.Name }) {
			entries = append(entries, entry)
		}
	}
	if len(entries) == 0 {
		return nil, options.Refuse("codec", "NAME or NAME:LEVEL", text)
	}
	return entries, nil
}

func parseCodec(text string) ([]codecs.Entry, error) {
	entries, err := parseCodecs(text)
	if len(entries) > 1 {
		return nil, options.Refuse("codec", "one codec here (a sweep or an audit takes several)", text)
	}
	return entries, err
}

func parseSeparator(text string) ([]byte, error) {
	if len(text) > maxSeparatorBytes {
		return nil, options.Refuse("separator", fmt.Sprintf("at most %d bytes", maxSeparatorBytes), text)
	}
	return []byte(text), nil
}

// overhead says what is added to every size: a number of bytes, or minus the codec's own fixed bytes.
type overhead struct {
	bytes   float64
	exclude bool
}

func (o overhead) offset(entry codecs.Entry) float64 {
	if o.exclude {
		return -float64(entry.Family.OverheadBytes)
	}
	return o.bytes
}

func parseOverhead(text string) (overhead, error) {
	word := strings.ToLower(strings.TrimSpace(text)) // an unescaped plus sign arrives as a space
	if word == "include" || word == "exclude" {
		return overhead{exclude: word == "exclude"}, nil
	}
	bytes, err := strconv.ParseFloat(word, 64)
	if err == nil && math.Abs(bytes) <= maxOffsetBytes {
		return overhead{bytes: bytes}, nil
	}
	wanted := fmt.Sprintf("include, exclude, or a number of bytes from -%[1]d to %[1]d", maxOffsetBytes)
	return overhead{}, options.Refuse("overhead", wanted, text)
}
