package export

import (
	"io"

	"github.com/ncdserver/ncdserver/internal/analysis/distance"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
)

// rowReader returns row i of a matrix. The row may be overwritten by the next call.
type rowReader func(i int) []float64

// rowsOf reads the rows as they were measured, also from the condensed form.
func rowsOf(m *matrix.Result) rowReader {
	if m.Condensed == nil {
		return func(i int) []float64 { return m.Distances[i] }
	}
	n := len(m.Names)
	row, start := make([]float64, n), func(i int) int { return i*n - i*(i+1)/2 }
	return func(i int) []float64 {
		for j := range i {
			row[j] = m.Condensed[start(j)+i-j-1]
		}
		row[i] = 0
		copy(row[i+1:], m.Condensed[start(i):])
		return row
	}
}

func isSymmetric(m *matrix.Result) bool {
	return m.Condensed != nil || distance.Formula(m.Formula).NeedsBothOrders()
}

// symmetricRowsOf reads a square's rows with each cell the mean of itself and its mirror.
func symmetricRowsOf(m *matrix.Result) rowReader {
	if isSymmetric(m) {
		return rowsOf(m)
	}
	row := make([]float64, len(m.Names))
	return func(i int) []float64 {
		for j, cell := range m.Distances[i] {
			row[j] = (cell + m.Distances[j][i]) / 2
		}
		return row
	}
}

func columnsOf(m *matrix.Result) []string {
	if len(m.Columns) > 0 {
		return m.Columns
	}
	return m.Names
}

// stream writes a head, count pieces and a tail. It holds one piece at a time, and stops when the reader has gone.
func stream(w io.Writer, head string, count int, piece func(text []byte, i int) []byte, tail string) error {
	_, err := io.WriteString(w, head)
	var text []byte
	for i := 0; i < count && err == nil; i++ {
		text = piece(text[:0], i)
		_, err = w.Write(text)
	}
	if err == nil {
		_, err = io.WriteString(w, tail)
	}
	return err
}

func appendCells(text []byte, cells []float64, separator byte) []byte {
	for i, cell := range cells {
		if i > 0 {
			text = append(text, separator)
		}
		text = appendDistance(text, cell)
	}
	return text
}
