package matrixfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/sheet"
)

const mostTitleRows = 20

// table is where a table's header is, and how its cells are parted.
type table struct {
	delimiter rune
	titleRows int
}

// findTable looks for a header whose first name is also the next row's. Failing that, it takes any delimited numbers
// for a table, so that what is wrong with it is said in a table's terms.
func findTable(text []byte) (likeliest table, found bool) {
	for _, delimiter := range ",;\t" {
		rows := newTable(text, delimiter)
		header, _ := nextRow(rows)
		for titleRows, titleWidth := 0, 0; titleRows < mostTitleRows && header != nil; titleRows++ {
			first, _ := nextRow(rows)
			// Rows above a header are titles only if they are narrower.
			if len(header) > max(2, titleWidth) && len(first) > 1 {
				// Rows of PHYLIP or CompLearn, with tabs and numbers for names, could pass for a header.
				if sameName(header[1], first[0]) && (delimiter != '\t' || !isNumber(header[1]) || header[0] == "" || header[0] == "name") {
					return table{delimiter, titleRows}, true
				}
				if !found && delimiter != '\t' && isNumber(strings.TrimSpace(first[1])) && isNumber(strings.TrimSpace(first[len(first)-1])) {
					likeliest, found = table{delimiter, titleRows}, true
				}
			}
			header, titleWidth = first, max(titleWidth, len(header))
		}
	}
	return likeliest, found
}

func sameName(a, b string) bool { return strings.TrimSpace(a) == strings.TrimSpace(b) }

// nextRow returns the next row that holds something, without the empty cells at its end.
func nextRow(rows *csv.Reader) ([]string, error) {
	for {
		row, err := rows.Read()
		if err != nil {
			return nil, err
		}
		for len(row) > 0 && strings.TrimSpace(row[len(row)-1]) == "" {
			row = row[:len(row)-1]
		}
		if len(row) > 0 {
			return row, nil
		}
	}
}

func newTable(text []byte, delimiter rune) *csv.Reader {
	rows := csv.NewReader(bytes.NewReader(text))
	rows.Comma, rows.FieldsPerRecord = delimiter, -1
	rows.LazyQuotes, rows.TrimLeadingSpace = true, delimiter != '\t'
	return rows
}

// parse reads a header of names, and then a row for each that starts with its name.
func (t table) parse(text []byte) (m Matrix, err error) {
	rows := newTable(text, t.delimiter)
	var header []string
	for read := 0; ; read++ {
		row, err := nextRow(rows)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return m, bad("the CSV is broken: %v", err)
		}
		if read < t.titleRows {
			continue
		}
		if header == nil {
			if !slices.ContainsFunc(row, func(cell string) bool { return !isNumber(strings.Replace(strings.TrimSpace(cell), ",", ".", 1)) }) {
				return m, bad("the first row is all numbers, so the matrix has no names; add a header of names, and start each row with its name")
			}
			header = slices.Clone(row[1:])
			if err := checkCount(len(header)); err != nil {
				return m, err
			}
			continue
		}
		line, _ := rows.FieldPos(0)
		if at := len(m.Names); at >= len(header) || !sameName(header[at], row[0]) {
			return m, bad("line %d is for %.100q, which is not the header's name number %d; a tree needs a square with its rows and columns in one order", line, row[0], at+1)
		}
		if len(row)-1 != len(header) {
			return m, bad("line %d (%.100q) has %d distances, and there are %d names", line, row[0], len(row)-1, len(header))
		}
		distances := make([]float64, len(header))
		for i, cell := range row[1:] {
			// Where a comma does not part the cells, spreadsheets write it for the decimal point.
			if t.delimiter != ',' {
				cell = strings.Replace(cell, ",", ".", 1)
			}
			if distances[i], err = number(strings.TrimSpace(cell), line, i); err != nil {
				return m, err
			}
		}
		m.Names, m.Distances = append(m.Names, strings.Clone(sheet.Read(row[0]))), append(m.Distances, distances)
	}
	if len(m.Names) != len(header) {
		return m, bad("the header has %d names, and there are %d rows; a tree needs a square", len(header), len(m.Names))
	}
	return m, nil
}
