// Package matrixfile reads a finished distance matrix: ours as JSON or CSV, PHYLIP's, or CompLearn's.
package matrixfile

import (
	"bytes"
	"math"
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	// Larger distances could overflow the sums that trees are made of.
	largestDistance = 1e100
	// MaxItems keeps a short triangle from asking for a vast square.
	MaxItems    = 10_000
	maxRowBytes = 2 << 20
)

// Matrix is a square of finite numbers, which need not be symmetric.
type Matrix struct {
	Names, Labels []string
	Distances     [][]float64
	Origin
}

// Origin is what our JSON says of how its distances were measured. The other formats say nothing.
type Origin struct {
	Codec        string           `json:"codec"`
	CodecVersion string           `json:"codec_version"`
	Formula      string           `json:"formula"`
	Warnings     []answer.Warning `json:"warnings"`
}

// Memory returns about the most that Parse takes for text. A triangle of short numbers takes many times its length.
func Memory(text []byte) int64 {
	const cellBytes = 24
	cells := 1
	for _, separator := range []byte(" \t,;\n") {
		cells += bytes.Count(text, []byte{separator})
	}
	return int64(len(text)) + cellBytes*int64(min(cells, len(text)/2+1))
}

// Parse reads UTF-8 text in any of the formats.
func Parse(text []byte) (m Matrix, err error) {
	if isJSON.Match(text) {
		m, err = parseJSON(text)
	} else {
		m, err = parseLines(text)
	}
	if err == nil && m.Codec == "" { // our own have distances, however poor the codec
		err = checkDistances(m.Distances)
	}
	if err != nil {
		return Matrix{}, err
	}
	rows := map[string]int{}
	for i, name := range m.Names {
		if first, doubled := rows[name]; doubled {
			return Matrix{}, fault.New(fault.Unprocessable, "doubled_name",
				"rows %d and %d are both named %.200q; give each its own name", first+1, i+1, name)
		}
		rows[name] = i
		if name == "" {
			return Matrix{}, bad("row %d has no name; give it one", i+1)
		}
		if !utf8.ValidString(name) {
			return Matrix{}, bad("the name of row %d is not UTF-8; save the file as UTF-8", i+1)
		}
	}
	return m, nil
}

// isJSON leaves out a row whose name starts with a brace.
var isJSON = regexp.MustCompile(`^\s*\{\s*["}]`)

// isClustal finds the title that Clustal puts above its identities.
var isClustal = regexp.MustCompile(`^[#\s]*Percent Identity`)

func parseLines(text []byte) (Matrix, error) {
	if isClustal.Match(text) {
		return Matrix{}, fault.New(fault.Unprocessable, "similarity_matrix", "these are percent identities, and a "+
			"tree needs distances; subtract each cell from 100, and send them as CSV")
	}
	if !bytes.Contains(text, []byte("\n")) {
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if len(line) > maxRowBytes {
			return Matrix{}, rowTooLong(number)
		}
	}
	table, found := findTable(text)
	if !found {
		return parseRows(text)
	}
	m, err := table.parse(text)
	if err != nil { // commas in names can make rows look like a table
		if asRows, notRows := parseRows(text); notRows == nil {
			return asRows, nil
		}
	}
	return m, err
}

func rowTooLong(line int) error {
	return fault.New(fault.TooLarge, "bad_matrix",
		"line %d starts a row of over %s, which is the limit; put each row on a line of its own", line,
		fault.Bytes(maxRowBytes))
}

func bad(format string, args ...any) error {
	return fault.New(fault.Unprocessable, "bad_matrix", format, args...)
}

func checkCount(items int) error {
	if items > MaxItems {
		return fault.New(fault.TooLarge, "too_many_items",
			"the matrix has %d items, and the limit is %d; send fewer", items, MaxItems)
	}
	return nil
}

func number(word string, line, column int) (float64, error) {
	value, err := strconv.ParseFloat(word, 64)
	if err == nil && math.Abs(value) <= largestDistance {
		return value, nil
	}
	return 0, bad("line %d, distance %d: %.40q is not a finite number, such as 0.25", line, column+1, word)
}
