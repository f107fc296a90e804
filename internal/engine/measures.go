package engine

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/engine/options"
)

const (
	mostSeparatorBytes = 1024
	mostOffsetBytes    = 1e6
)

func readFormula(r *options.Reader) distance.Formula {
	return distance.Formula(r.Choice("formula", string(distance.Max), string(distance.Classic), string(distance.Min), string(distance.Mean)))
}

func readSeed(r *options.Reader) uint64 { return uint64(r.Int("seed", 1, 0, math.MaxInt)) }

// readMeasures returns a measure for each codec that is named, once. There is at least one, even after an error.
func readMeasures(r *options.Reader) []*distance.Measure {
	formula, separator := readFormula(r), []byte(r.Text("separator", ""))
	if len(separator) > mostSeparatorBytes {
		r.Refuse("separator", "at most "+strconv.Itoa(mostSeparatorBytes)+" bytes")
	}
	var measures []*distance.Measure
	for _, name := range r.List("codec", codecs.Default) {
		entry, err := codecs.Lookup(name)
		r.Fail(err)
		if !slices.ContainsFunc(measures, func(m *distance.Measure) bool { return m.Name == entry.Name }) {
			measures = append(measures, &distance.Measure{Entry: entry, Formula: formula, Separator: separator, Offset: readOffset(r, entry)})
		}
	}
	if len(measures) == 0 {
		r.Refuse("codec", "NAME or NAME:LEVEL")
		return []*distance.Measure{{}}
	}
	return measures
}

func readMeasure(r *options.Reader) *distance.Measure {
	measures := readMeasures(r)
	if len(measures) > 1 {
		r.Refuse("codec", "one codec here (a sweep or an audit takes several)")
	}
	return measures[0]
}

func readOffset(r *options.Reader, entry codecs.Entry) float64 {
	// An unescaped plus sign arrives as a space.
	switch word := strings.ToLower(strings.TrimSpace(r.Text("overhead", "include"))); word {
	case "include":
		return 0
	case "exclude":
		return -float64(entry.Family.OverheadBytes)
	default:
		offset, err := strconv.ParseFloat(word, 64)
		if err == nil && math.Abs(offset) <= mostOffsetBytes {
			return offset
		}
		r.Refuse("overhead", "include, exclude, or a number of bytes from -1000000 to 1000000")
		return 0
	}
}
