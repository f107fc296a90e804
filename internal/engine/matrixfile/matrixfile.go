// Package matrixfile reads a finished distance matrix: ours as JSON or CSV, PHYLIP's, or CompLearn's.
package matrixfile

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	// Larger distances could overflow the sums that trees are made of.
	largestDistance = 1e100
	// MostItems keeps a short triangle from asking for a vast square.
	MostItems = 10_000
)

// Matrix is a square of finite numbers, which need not be symmetric.
type Matrix struct {
	Names, Labels []string
	Distances     [][]float64
}

// Parse reads UTF-8 text in any of the formats.
func Parse(text []byte) (m Matrix, err error) {
	text = bytes.TrimLeft(text, "\r\n")
	switch delimiter, isTable := tableDelimiter(text); {
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")):
		m, err = parseJSON(text)
	case isTable:
		m, err = parseTable(text, delimiter)
	default:
		m, err = parseRows(text)
	}
	if err != nil {
		return Matrix{}, err
	}
	rows := map[string]int{}
	for i, name := range m.Names {
		if first, doubled := rows[name]; doubled {
			return Matrix{}, fault.New(fault.Unprocessable, "doubled_name", "rows %d and %d are both named %.200q; give each its own name", first+1, i+1, name)
		}
		if rows[name] = i; name == "" {
			return Matrix{}, bad("row %d has no name; give it one", i+1)
		}
	}
	return m, nil
}

func bad(format string, args ...any) error {
	return fault.New(fault.Unprocessable, "bad_matrix", format, args...)
}

func checkCount(items int) error {
	if items > MostItems {
		return fault.New(fault.TooLarge, "too_many_items", "the matrix has %d items, and the limit is %d; send fewer", items, MostItems)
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

// mirror completes a square whose row i has only its first i cells, or i + 1.
func mirror(triangle [][]float64) [][]float64 {
	square := make([][]float64, len(triangle))
	for i, row := range triangle {
		square[i] = make([]float64, len(triangle))
		for j, distance := range row {
			square[i][j], square[j][i] = distance, distance
		}
	}
	return square
}

func parseJSON(text []byte) (Matrix, error) {
	var file struct {
		Names     []string `json:"names"`
		Labels    []string `json:"labels"`
		Columns   []string `json:"columns"`
		Distances [][]cell `json:"distances"`
		Condensed []cell   `json:"condensed"`
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return Matrix{}, badJSON(err)
	}
	n := len(file.Names)
	m := Matrix{Names: file.Names, Labels: file.Labels}
	switch {
	case n > MostItems:
		return m, checkCount(n)
	case len(file.Columns) > 0:
		return m, bad("the matrix is a rectangle, and a tree needs a square; make it without against")
	case len(m.Labels) > 0 && len(m.Labels) != n:
		return m, bad("there are %d names and %d labels; give a label for each, or none", n, len(m.Labels))
	case file.Condensed != nil && len(file.Condensed) != n*(n-1)/2:
		return m, bad("condensed has %d distances, and %d names need %d", len(file.Condensed), n, n*(n-1)/2)
	case file.Condensed != nil:
		m.Distances = mirror(make([][]float64, n))
		for i, at := 0, 0; i < n; i++ {
			for j := i + 1; j < n; j, at = j+1, at+1 {
				m.Distances[i][j], m.Distances[j][i] = float64(file.Condensed[at]), float64(file.Condensed[at])
			}
		}
		return m, nil
	case n == 0 || len(file.Distances) != n:
		return m, bad("the JSON has %d names and %d rows of distances; send what /v1/matrix answers", n, len(file.Distances))
	}
	for i, cells := range file.Distances {
		if len(cells) != n {
			return m, bad("row %d (%.100q) has %d distances, and there are %d names", i+1, m.Names[i], len(cells), n)
		}
		row := make([]float64, n)
		for j, value := range cells {
			row[j] = float64(value)
		}
		m.Distances, file.Distances[i] = append(m.Distances, row), nil
	}
	return m, nil
}

// cell is a number. Unlike a float64, it does not take null for 0.
type cell float64

func (c *cell) UnmarshalJSON(text []byte) error {
	value, err := number(string(text), 0, 0)
	*c = cell(value)
	return err
}

func badJSON(err error) error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return bad("in the JSON, %.100q is of the wrong kind; names are strings, and distances are rows of finite numbers", wrong.JSONPointer)
	}
	return bad("the JSON is broken: %.200v", err)
}
