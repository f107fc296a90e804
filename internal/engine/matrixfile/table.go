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

// tableDelimiter reports whether text is a table, whose first column and first row are for the same name.
func tableDelimiter(text []byte) (rune, bool) {
	for _, delimiter := range ",;\t" {
		rows := newTable(text, delimiter)
		header, _ := rows.Read()
		first, _ := rows.Read()
		if len(header) > 2 && len(first) > 1 && sheet.Read(strings.TrimSpace(header[1])) == sheet.Read(strings.TrimSpace(first[0])) {
			// CompLearn's rows, with tabs and numbers for names, could pass for a header.
			if delimiter != '\t' || !isNumber(header[1]) || len(header[0]) == 0 || header[0] == "name" {
				return delimiter, true
			}
		}
	}
	return 0, false
}

func newTable(text []byte, delimiter rune) *csv.Reader {
	rows := csv.NewReader(bytes.NewReader(text))
	rows.Comma, rows.FieldsPerRecord = delimiter, -1
	return rows
}

// parseTable reads a header of names, and then a row for each that starts with its name.
func parseTable(text []byte, delimiter rune) (m Matrix, err error) {
	rows := newTable(text, delimiter)
	blank := func(cell string) bool { return strings.TrimSpace(cell) == "" }
	var header []string
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return m, bad("the CSV is broken: %v", err)
		}
		for len(row) > 0 && blank(row[len(row)-1]) {
			row = row[:len(row)-1]
		}
		if len(row) == 0 {
			continue
		}
		if header == nil {
			header = slices.Clone(row[1:])
			if err := checkCount(len(header)); err != nil {
				return m, err
			}
			continue
		}
		line, _ := rows.FieldPos(0)
		if at := len(m.Names); at >= len(header) || strings.TrimSpace(header[at]) != strings.TrimSpace(row[0]) {
			return m, bad("line %d is for %.100q, which is not the header's name number %d; a tree needs a square with its rows and columns in one order", line, row[0], at+1)
		}
		if len(row)-1 != len(header) {
			return m, bad("line %d (%.100q) has %d distances, and there are %d names", line, row[0], len(row)-1, len(header))
		}
		distances := make([]float64, len(header))
		for i, cell := range row[1:] {
			// Where a comma does not part the cells, spreadsheets write it for the decimal point.
			if delimiter != ',' {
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
