package matrixfile

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/internal/input/delimited"
	"github.com/ncdserver/ncdserver/internal/sheet"
)

// table is how a matrix lies in a CSV file.
type table struct {
	delimited.Dialect
	// names are nil where there is no header.
	names []string
	// firstLine is where the rows start, and named says that each starts with its name.
	firstLine int
	named     bool
}

// findTable looks for a header whose first name is also the next row's, and then for rows without names. Failing that,
// it takes any delimited numbers for a table, so that what is wrong with it is said in a table's terms.
func findTable(text []byte) (table, bool) {
	starts := delimited.Starts(text, ",;\t ", delimited.QuotesEnclose)
	for _, read := range []func(delimited.Start) (table, bool){withRowNames, withoutRowNames, withAnyNumbers} {
		for _, start := range starts {
			if found, ok := read(start); ok {
				return found, true
			}
		}
	}
	return table{}, false
}

func trimmed(row delimited.Row) []string { return row.Cells[:delimited.Width(row.Cells)] }

func sameName(a, b string) bool { return strings.EqualFold(strings.TrimSpace(a), strings.TrimSpace(b)) }

// withRowNames finds a header over named rows. A row that is in the way, such as one of units, is for parse to name.
func withRowNames(start delimited.Start) (table, bool) {
	header := trimmed(start.Rows[0])
	found := table{Dialect: start.Dialect, firstLine: start.Rows[0].Line + 1, named: true}
	// Rows of PHYLIP or CompLearn, with numbers for names, could pass for a header.
	spaced := start.Delimiter == '\t' || start.Delimiter == ' '
	if len(header) < 2 || spaced && isNumber(header[1]) && header[0] != "" && header[0] != "name" {
		return found, false
	}
	if header[0] != "" && found.holdsDistances(header) { // so could rows without names
		return found, false
	}
	for _, row := range start.Rows[1:min(len(start.Rows), 3)] {
		switch first := row.Cells; {
		case len(header) > 2 && len(first) > 1 && sameName(header[1], first[0]):
			found.names = header[1:]
			return found, true
		case len(first) == len(header)+1 && sameName(header[0], first[0]) && !found.holdsDistances(header[1:]):
			found.names = header // R's write.table leaves out the corner
			return found, true
		}
	}
	return found, false
}

// withoutRowNames finds rows that hold only distances, with or without a header.
func withoutRowNames(start delimited.Start) (table, bool) {
	found := table{Dialect: start.Dialect, firstLine: start.Rows[0].Line}
	header := trimmed(start.Rows[0])
	if len(header) < 2 || len(start.Rows) < 2 || header[0] == "" {
		return found, false
	}
	for _, row := range start.Rows[1:] {
		fits := len(row.Cells) >= len(header) && delimited.Width(row.Cells) <= len(header)
		if !fits || !found.holdsDistances(row.Cells) {
			return found, false
		}
	}
	spaced := start.Delimiter == '\t' || start.Delimiter == ' '
	if isCounting(header) && start.Delimiter != ' ' || !found.holdsDistances(header) {
		found.names, found.firstLine = header, found.firstLine+1
		return found, true
	}
	// Spaced rows that start with a whole number are CompLearn's or PHYLIP's, with numbers for names.
	return found, !spaced || start.Titles == 0 && strings.Contains(header[0], ".")
}

// isCounting reports whether more than two cells count up from 0 or 1, as pandas heads unnamed columns.
func isCounting(cells []string) bool {
	first, err := strconv.Atoi(cells[0])
	for i, cell := range cells {
		if err != nil || cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return first <= 1 && len(cells) > 2
}

func withAnyNumbers(start delimited.Start) (table, bool) {
	header := trimmed(start.Rows[0])
	found := table{Dialect: start.Dialect, firstLine: start.Rows[0].Line + 1, named: true}
	if len(header) < 3 || start.Delimiter == ' ' || start.Delimiter == '\t' && slices.ContainsFunc(header, isNumber) {
		return found, false
	}
	found.names = header[1:]
	if len(start.Rows) == 1 {
		return found, start.Titles == 0
	}
	first := trimmed(start.Rows[1])
	return found, len(first) > 1 && found.holdsDistances(first[1:2])
}

// holdsDistances reports whether each cell is a number or blank.
func (t table) holdsDistances(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool {
		_, err := t.number(cell, 0, 0)
		return err != nil
	})
}

func (t table) number(cell string, line, column int) (float64, error) {
	cell = strings.TrimSpace(cell)
	if cell == "" {
		return blank, nil
	}
	// Where a comma does not part the cells, spreadsheets write it for the decimal point.
	if t.Delimiter != ',' {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	return number(cell, line, column)
}

// parse reads a row for each of the header's names. Without any names, the items are numbered from 0, as in NumPy.
func (t table) parse(text []byte) (m Matrix, err error) {
	var lines []int
	delimiters := bytes.Count(text, []byte{t.Delimiter})
	rows := delimited.NewRows(delimited.LinesOf(text), t.Dialect)
	for rows.Next() {
		cells := rows.Cells[:delimited.Width(rows.Cells)]
		if rows.Start < t.firstLine || len(cells) == 0 {
			continue
		}
		if t.names == nil {
			for i := range cells {
				t.names = append(t.names, strconv.Itoa(i))
			}
		}
		if err := checkCount(len(t.names)); err != nil {
			return m, err
		}
		// Each row takes its full width in memory, however little of it the file holds.
		if n := len(t.names); delimiters < n*(n-1)/2 {
			return m, bad("there are %d columns, and too few distances for them; a tree needs a square or a triangle",
				n)
		}
		name, distances, err := t.row(cells, len(m.Names), rows.Start)
		if err != nil {
			return m, err
		}
		m.Names, m.Distances = append(m.Names, sheet.Read(name)), append(m.Distances, distances)
		lines = append(lines, rows.Start)
	}
	if err := rows.Err(); err != nil {
		return m, bad("the CSV is broken: %v", err)
	}
	if len(m.Names) != len(t.names) {
		return m, bad("the header has %d names, and there are %d rows; a tree needs a square", len(t.names),
			len(m.Names))
	}
	if row, column, found := fillTriangle(m.Distances); found {
		return m, bad("line %d (%.100q) lacks distance %d of %d; fill the whole square, or one whole triangle",
			lines[row], m.Names[row], column+1, len(t.names))
	}
	return m, nil
}

// row reads the row that is for item number at.
func (t table) row(cells [][]byte, at, line int) (name string, distances []float64, err error) {
	if t.named {
		name, cells = string(cells[0]), cells[1:]
	} else if at < len(t.names) {
		name = strings.TrimSpace(t.names[at])
	}
	if at >= len(t.names) || !sameName(t.names[at], name) {
		isDistance := func(cell []byte) bool {
			return len(bytes.TrimSpace(cell)) > 0 && t.holdsDistances([]string{string(cell)})
		}
		switch {
		case !slices.ContainsFunc(cells, isDistance):
			return "", nil, bad("line %d holds no distances; if it is a row of units or a note, remove it", line)
		case at >= len(t.names):
			return "", nil, bad("line %d is row %d, and there are %d columns; a tree needs a square", line, at+1,
				len(t.names))
		}
		return "", nil, bad("line %d is for %.100q, which is not the header's name number %d; "+
			"start each row with its name, and put the rows and the columns in one order", line, name, at+1)
	}
	if len(cells) > len(t.names) {
		return "", nil, bad("line %d (%.100q) has %d distances, and there are %d names", line, name, len(cells),
			len(t.names))
	}
	if name != t.names[at] { // spaces belong to a name only if the header has them too
		name = strings.TrimSpace(name)
	}
	distances = blanks(len(t.names))
	for i, cell := range cells {
		if distances[i], err = t.number(string(cell), line, i); err != nil {
			return "", nil, err
		}
	}
	return name, distances, nil
}
