package export

import (
	"cmp"
	"context"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/analysis/tree"
)

// clusterOrder returns the rows and the columns with like beside like. A square follows the leaves of its UPGMA tree. A
// rectangle has no distances among its columns, so they are grouped by label, and each row follows its nearest column.
func clusterOrder(m *matrix.Result) (rows, columns []int, err error) {
	if len(m.Columns) > 0 {
		rows, columns = rectangleOrder(m)
		return rows, columns, nil
	}
	square := m.Distances
	if square == nil || !isSymmetric(m) {
		row := symmetricRowsOf(m)
		square = make([][]float64, len(m.Names))
		for i := range square {
			square[i] = slices.Clone(row(i))
		}
	}
	// It takes less time than writing the same matrix as text, so nothing needs to stop it.
	clusters, err := tree.UPGMA(context.Background(), square)
	for _, node := range clusters.Nodes {
		if node.Item >= 0 {
			rows = append(rows, node.Item)
		}
	}
	return rows, rows, err
}

func rectangleOrder(m *matrix.Result) (rows, columns []int) {
	columns = count(len(m.Columns))
	if len(m.ColumnLabels) > 0 {
		slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(m.ColumnLabels[a], m.ColumnLabels[b]) })
	}
	nearest := make([]int, len(m.Names))
	for i, row := range m.Distances {
		for place, column := range columns {
			if row[column] < row[columns[nearest[i]]] {
				nearest[i] = place
			}
		}
	}
	rows = count(len(m.Names))
	slices.SortStableFunc(rows, func(a, b int) int { return nearest[a] - nearest[b] })
	return rows, columns
}

func count(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// inOrder returns nothing for no texts.
func inOrder(texts []string, order []int) (ordered []string) {
	if len(texts) > 0 {
		for _, i := range order {
			ordered = append(ordered, texts[i])
		}
	}
	return ordered
}
