package delimited

import (
	"strings"
)

// maxFirstRows is how far down a table may start.
const maxFirstRows = 20

// Row is one of a table's first rows.
type Row struct {
	Cells []string
	Line  int
}

// Start is one way in which a table could start.
type Start struct {
	Dialect
	// Rows are the header, or else the first data, and some of the rows below. Those above are titles.
	Rows []Row
	// Titles is the number of rows above.
	Titles int
}

// Starts returns the ways to read the start of a text, by delimiter and then from the top. The caller knows what its
// header looks like, and chooses. Rows count as titles only above a wider one: otherwise they are data, which must not
// be dropped.
func Starts(text []byte, delimiters string, quoting Quoting) (starts []Start) {
	for _, delimiter := range []byte(delimiters) {
		first := firstRows(text, Dialect{Delimiter: delimiter, Quoting: quoting})
		var padded []Row
		titleWidth := 0
		for i, row := range first {
			width := Width(row.Cells)
			isBelowTitles := titleWidth <= 1 || titleWidth < width
			titleWidth = max(titleWidth, width)
			if !isBelowTitles {
				continue
			}
			start := Start{Dialect: Dialect{Delimiter: delimiter, Quoting: quoting}, Rows: first[i:], Titles: i}
			start.Padded = delimiter != '\t' && len(row.Cells) > 1 && strings.HasPrefix(row.Cells[1], " ")
			if start.Padded && padded == nil { // only then does a quote after a space open a cell
				padded = firstRows(text, start.Dialect)
			}
			if start.Padded && i < len(padded) {
				start.Rows = padded[i:]
			}
			starts = append(starts, start)
		}
	}
	return starts
}

// firstRows stops short at a row that cannot be read, which is for the reader of the whole table to report.
func firstRows(text []byte, dialect Dialect) (first []Row) {
	rows := NewRows(LinesOf(text), dialect)
	for len(first) < maxFirstRows && rows.Next() {
		cells := make([]string, len(rows.Cells))
		for i, cell := range rows.Cells {
			cells[i] = string(cell)
		}
		first = append(first, Row{cells, rows.Start})
	}
	return first
}
