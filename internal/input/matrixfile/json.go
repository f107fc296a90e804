package matrixfile

import (
	"bytes"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/fault"
)

func parseJSON(text []byte) (Matrix, error) {
	var file struct {
		Names     []string `json:"names"`
		Labels    []string `json:"labels"`
		Columns   []string `json:"columns"`
		Distances [][]cell `json:"distances"`
		Condensed []cell   `json:"condensed"`
		Origin
	}
	if err := checkLists(text); err != nil {
		return Matrix{}, err
	}
	if err := json.Unmarshal(text, &file); err != nil {
		return Matrix{}, badJSON(err)
	}
	n := len(file.Names)
	m := Matrix{Names: file.Names, Labels: file.Labels, Origin: file.Origin}
	switch {
	case n > MaxItems:
		return m, checkCount(n)
	case slices.ContainsFunc(m.Warnings, func(w answer.Warning) bool { return !w.Code.Valid() }):
		return m, bad("one of the matrix's warnings has a code that this server does not know; take it out")
	case len(file.Columns) > 0:
		return m, bad("the matrix is a rectangle, and a tree needs a square; make it without against")
	case len(m.Labels) > 0 && len(m.Labels) != n:
		return m, bad("there are %d names and %d labels; give a label for each, or none", n, len(m.Labels))
	case file.Condensed != nil && len(file.Condensed) != n*(n-1)/2:
		return m, bad("condensed has %d distances, and %d names need %d", len(file.Condensed), n, n*(n-1)/2)
	case file.Condensed != nil:
		for range n {
			m.Distances = append(m.Distances, make([]float64, n))
		}
		for i, at := 0, 0; i < n; i++ {
			for j := i + 1; j < n; j, at = j+1, at+1 {
				m.Distances[i][j], m.Distances[j][i] = float64(file.Condensed[at]), float64(file.Condensed[at])
			}
		}
		return m, nil
	case n == 0 || len(file.Distances) != n:
		return m, bad("the JSON has %d names and %d rows of distances; send what /v1/matrix answers", n,
			len(file.Distances))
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

// checkLists refuses a list that is too long before it is decoded, which takes far more memory than its text.
func checkLists(text []byte) error {
	const maxWarnings, maxMembers, maxStringBytes = 64, 200, 32 << 10
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true))
	var key string
	for {
		start := decoder.InputOffset()
		token, err := decoder.ReadToken()
		if err != nil {
			return nil //nolint:nilerr // the text has ended, or is for Unmarshal to refuse
		}
		if token.Kind() == '"' && decoder.InputOffset()-start > maxStringBytes {
			return fault.New(fault.TooLarge, "name_too_long",
				"in the JSON, the string at byte %d is over %s, which is the limit", start,
				fault.Bytes(maxStringBytes))
		}
		depth := decoder.StackDepth()
		kind, count := decoder.StackIndex(depth)
		if depth == 1 && count%2 == 1 {
			key = token.String()
		}
		most := int64(MaxItems)
		switch {
		case key == "warnings" && depth == 2:
			most = maxWarnings
		case key == "warnings":
			most = answer.MaxNamedItems
		case key == "condensed":
			most = MaxItems * MaxItems / 2
		}
		if kind == '{' && count > 2*maxMembers { // keys and values are counted apart
			return bad("an object in the JSON has over %d keys; send what /v1/matrix answers", maxMembers)
		}
		if kind == '[' && count > most {
			return fault.New(fault.TooLarge, "too_many_items",
				"in the JSON, a list in %.60q has over %d entries, which is the limit; send fewer", key, most)
		}
	}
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
		return bad(
			"in the JSON, %.100q is of the wrong kind; names are strings, and distances are rows of finite numbers",
			wrong.JSONPointer)
	}
	return bad("the JSON is broken: %.200v", err)
}
