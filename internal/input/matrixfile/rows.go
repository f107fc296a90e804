package matrixfile

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// strictNameBytes is the width of a name in strict PHYLIP.
const strictNameBytes = 10

// row is one item's text, which in PHYLIP may run over several lines.
type row struct {
	line int
	text []byte
}

// shapeOf tells a triangle by its short row, which has no distance, or only the one on the diagonal.
func shapeOf(rows []row) shape {
	n := len(rows)
	short, long := strings.Fields(string(rows[0].text)), strings.Fields(string(rows[n-1].text))
	found, corner := shape{lower: true}, long[len(long)-1]
	if len(short) > len(long) {
		short, long = long, short
		found, corner = shape{upper: true}, long[max(len(long)-n, 0)]
	}
	last := short[len(short)-1]
	value, err := strconv.ParseFloat(last, 64)
	found.diagonal = len(short) > 1 && err == nil && (value == 0 || last == corner)
	if found.diagonal {
		short = short[:len(short)-1]
	}
	if decimals(short[1:]) > 0 || len(short) > max(n-1, 2) || len(short) >= len(long) || n < 2 || len(long) < n {
		return wholeSquare
	}
	return found
}

// parseRows reads rows of a name and its distances. PHYLIP puts their number first, and CompLearn does not.
func parseRows(text []byte) (m Matrix, err error) {
	if m, ok := parseStrict(text); ok {
		return m, nil
	}
	rows, err := splitRows(text)
	if err != nil {
		return m, err
	}
	shape := shapeOf(rows)
	for i, r := range rows {
		from, to := shape.span(i, len(rows))
		name, distances, err := r.parse(to - from)
		if err != nil {
			return m, err
		}
		m.Names, m.Distances = append(m.Names, name), append(m.Distances, distances)
	}
	if err := checkNameEnds(rows, m); err != nil {
		return m, err
	}
	m.Distances = shape.square(m.Distances)
	return m, nil
}

// parseStrict reads what PHYLIP's own programs write: a name of any ten characters at the start of a line, and then
// distances with points, on lines that are indented. Only the columns tell a name such as "HIV 1" from its distances.
func parseStrict(text []byte) (m Matrix, ok bool) {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	n, err := strconv.Atoi(string(bytes.TrimSpace(first)))
	if err != nil || n > MaxItems {
		return m, false
	}
	withDecimals := 0 // names such as "clade 2.3"
	for line := range bytes.Lines(rest) {
		line = bytes.TrimRight(line, " \r\n")
		if len(line) > 0 && line[0] != ' ' {
			end := min(len(line), strictNameBytes)
			name := strings.TrimSpace(string(line[:end]))
			line = line[end:]
			words := strings.Fields(name)
			if len(m.Names) == n || len(words) == 0 || strings.Contains(name, "\t") {
				return m, false
			}
			withDecimals += min(decimals(words[1:]), 1)
			m.Names, m.Distances = append(m.Names, name), append(m.Distances, nil)
		}
		if len(line) > 0 && (line[0] != ' ' || len(m.Names) == 0) {
			return m, false
		}
		for word := range bytes.FieldsSeq(line) {
			row := &m.Distances[len(m.Names)-1]
			distance, err := number(string(word), 0, 0)
			if err != nil || bytes.IndexByte(word, '.') < 0 || len(*row) == n {
				return m, false
			}
			*row = append(*row, distance)
		}
	}
	for _, s := range shapes {
		// A relaxed row can have distances in its first ten characters, and would then pass for a shorter one.
		isClear := withDecimals == 0 || s == wholeSquare || !s.upper && !s.diagonal && withDecimals < n
		fits := len(m.Names) == n && n > 0 && isClear
		for i, cells := range m.Distances {
			from, to := s.span(i, n)
			fits = fits && len(cells) == to-from
		}
		if fits {
			m.Distances = s.square(m.Distances)
			return m, true
		}
	}
	return m, false
}

// checkNameEnds refuses a ragged row that has passed for whole, by lending a cell to its name or taking a word from it.
func checkNameEnds(rows []row, m Matrix) error {
	spaced := 0
	for _, name := range m.Names {
		spaced += min(strings.Count(name, " "), 1)
	}
	for i := 0; i < len(rows) && spaced > 0; i++ {
		words, name := strings.Fields(string(rows[i].text)), strings.Split(m.Names[i], " ")
		cells, last := words[len(words)-len(m.Distances[i]):], name[len(name)-1]
		lent := spaced == 1 && len(name) > 1 && (isNumber(last) || last == "NA")
		taken := len(cells) > 1 && m.Distances[i][0] != 0 && isNumber(cells[0]) &&
			decimals(cells[:1]) == 0 && decimals(cells) > 0
		if lent || taken {
			return bad("line %d (%.100q) has too many or too few distances, or a name whose end cannot be told; "+
				"mend the row, or write _ for spaces in names", rows[i].line, words[0])
		}
	}
	return nil
}

func splitRows(text []byte) ([]row, error) {
	var rows []row
	declared, line := 0, 0
	for content := range bytes.Lines(text) {
		line++
		trimmed := bytes.TrimSpace(content)
		if len(trimmed) == 0 {
			continue
		}
		if len(rows) == 0 && declared == 0 {
			if count, err := strconv.Atoi(string(trimmed)); err == nil && count > 0 {
				declared = count
				continue
			}
		}
		first := trimmed
		if end := bytes.IndexAny(first, " \t"); end >= 0 {
			first = first[:end]
		}
		if last := len(rows) - 1; declared > 0 && last >= 0 && decimals([]string{string(first)}) == 1 {
			rows[last].text = append(rows[last].text, content...)
			if len(rows[last].text) > maxRowBytes {
				return nil, rowTooLong(rows[last].line)
			}
			continue
		}
		rows = append(rows, row{line, slices.Clip(content)})
		if len(rows) > MaxItems {
			return nil, checkCount(max(declared, len(rows)))
		}
	}
	switch {
	case len(rows) == 0:
		return nil, bad("the matrix has no rows; send JSON or CSV from /v1/matrix, PHYLIP, or CompLearn's text")
	case declared > 0 && declared != len(rows):
		return nil, bad("the first line says %d items, and there are %d rows", declared, len(rows))
	}
	return rows, nil
}

// decimals counts the words that are numbers with a point. A whole number may be part of a name.
func decimals(words []string) (count int) {
	for _, word := range words {
		if _, err := strconv.ParseFloat(word, 64); err == nil && strings.Contains(word, ".") {
			count++
		}
	}
	return count
}

func (r row) parse(count int) (string, []float64, error) {
	words := strings.Fields(string(r.text))
	// In strict PHYLIP the first distance may follow a name of full width without a space.
	if len(r.text) > strictNameBytes+1 && r.text[strictNameBytes-1] != ' ' && r.text[strictNameBytes] != ' ' {
		after := strings.Fields(string(r.text[strictNameBytes:]))
		if len(after) == count && decimals(after[:min(count, 1)]) == 1 && decimals(words) < count {
			words = append([]string{string(r.text[:strictNameBytes])}, after...)
		}
	}
	// A name may have several words. Where the distances have no point either, that cannot be told from a ragged row.
	nameWords := len(words) - count
	unclear := nameWords > 1 && count > 0 && decimals(words[nameWords:]) == 0 && isNumber(words[nameWords-1])
	if nameWords < 1 || decimals(words[1:nameWords]) > 0 || unclear {
		return "", nil, bad("line %d (%.100q) has %d distances, and should have %d", r.line, words[0], len(words)-1,
			count)
	}
	distances := make([]float64, count)
	for i, word := range words[nameWords:] {
		var err error
		if distances[i], err = number(word, r.line, i); err != nil {
			return "", nil, err
		}
	}
	return strings.Clone(strings.Join(words[:nameWords], " ")), distances, nil
}

func isNumber(word string) bool {
	_, err := strconv.ParseFloat(word, 64)
	return err == nil
}
