package matrixfile

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// strictNameBytes is the width of a name in strict PHYLIP, which the first distance may follow without a space.
const strictNameBytes = 10

// row is one item's text, which in PHYLIP may run over several lines.
type row struct {
	line int
	text []byte
}

// parseRows reads rows of a name and its distances. PHYLIP puts their number first, and CompLearn does not.
func parseRows(text []byte) (m Matrix, err error) {
	rows, err := splitRows(text)
	if err != nil {
		return m, err
	}
	// The first row tells the shape: a lower triangle has no distance there, or only its diagonal.
	words := strings.Fields(string(rows[0].text))
	onDiagonal := 0
	if last, err := strconv.ParseFloat(words[len(words)-1], 64); len(words) > 1 && err == nil && last == 0 {
		onDiagonal = 1
	}
	triangular := decimals(words[1:]) <= onDiagonal && len(words) <= len(rows) && len(strings.Fields(string(rows[len(rows)-1].text))) > len(words)
	for i, r := range rows {
		count := len(rows)
		if triangular {
			count = i + onDiagonal
		}
		name, distances, err := r.parse(count)
		if err != nil {
			return m, err
		}
		m.Names, m.Distances = append(m.Names, name), append(m.Distances, distances)
	}
	if err := checkNameEnds(rows, m); err != nil {
		return m, err
	}
	if triangular {
		m.Distances = mirror(m.Distances)
	}
	return m, nil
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
		taken := len(cells) > 1 && m.Distances[i][0] != 0 && isNumber(cells[0]) && decimals(cells[:1]) == 0 && decimals(cells) > 0
		if lent || taken {
			return bad("line %d (%.100q) has too many or too few distances, or a name whose end cannot be told; mend the row, or write _ for spaces in names", rows[i].line, words[0])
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
			if rows[last].text = append(rows[last].text, content...); len(rows[last].text) > mostRowBytes {
				return nil, rowTooLong(rows[last].line)
			}
			continue
		}
		if rows = append(rows, row{line, slices.Clip(content)}); len(rows) > MostItems {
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
	if len(r.text) > strictNameBytes+1 && r.text[strictNameBytes-1] != ' ' {
		if after := strings.Fields(string(r.text[strictNameBytes:])); len(after) == count && r.text[strictNameBytes] != ' ' &&
			decimals(after[:min(count, 1)]) == 1 && decimals(words) < count {
			words = append([]string{string(r.text[:strictNameBytes])}, after...)
		}
	}
	// A name may have several words. Where the distances have no point either, that cannot be told from a ragged row.
	nameWords := len(words) - count
	if nameWords < 1 || nameWords > 1 && (decimals(words[1:nameWords]) > 0 || count > 0 && decimals(words[nameWords:]) == 0 && isNumber(words[nameWords-1])) {
		return "", nil, bad("line %d (%.100q) has %d distances, and should have %d", r.line, words[0], len(words)-1, count)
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
