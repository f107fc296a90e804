package export

import (
	"bytes"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/analysis/tree"
)

// everydayNames are such as files and species have. awkwardNames add what some format gives a meaning to.
var (
	everydayNames = []string{"Homo sapiens", "Homo_sapiens", "chapter-1.txt", "Ελληνικά", "日本語", "a,b", "c(d)", "7"}
	awkwardNames  = slices.Concat([]string{
		"{braces}", `it's "quoted"`, "[bracket];", "<b>&amp;</b>", "=1+1", "x;=2", "-minus", `back\N`,
		"tab\tline\nend\x1b[0m", "1.5", "end", "End", "a:b", " padded ",
	}, everydayNames)
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, "item"+strconv.Itoa(i))
	}
	return names
}

// sampleMatrix has three families, by turns. Under classic it is not symmetric.
func sampleMatrix(names []string, formula string) *matrix.Result {
	random := rand.New(rand.NewPCG(1, uint64(len(names))))
	m := &matrix.Result{
		Codec: "mix", Formula: formula, Names: names, Self: make([]float64, len(names)),
		Common: answer.Common{Reliable: true, Warnings: []answer.Warning{}},
	}
	for i := range names {
		row := make([]float64, len(names))
		for j := range row {
			row[j] = 0.8 + random.Float64()/10
			if i%3 == j%3 {
				row[j] -= 0.5
			}
		}
		row[i] = 0
		m.Distances, m.Labels = append(m.Distances, row), append(m.Labels, "<family> "+strconv.Itoa(i%3))
	}
	if formula != "classic" {
		matrix.Symmetrize(m.Distances)
	}
	return m
}

func condensed(m *matrix.Result) *matrix.Result {
	vector := *m
	vector.Condensed, vector.Distances = matrix.Condensed(m.Distances), nil
	return &vector
}

func sampleTree(t testing.TB, m *matrix.Result) *tree.Result {
	grown, err := tree.NeighborJoining(t.Context(), m.Distances)
	must(t, err)
	result := &tree.Result{Method: "nj", Newick: grown.Newick(m.Names), Common: answer.Common{Reliable: true}}
	for _, node := range grown.Nodes {
		written := tree.NamedNode{Parent: node.Parent, Length: node.Length}
		if node.Item >= 0 {
			written.Name, written.Label = m.Names[node.Item], m.Labels[node.Item]
		}
		result.Nodes = append(result.Nodes, written)
	}
	return result
}

func written[Result any](t testing.TB, write func(io.Writer, *Result) error, result *Result) []byte {
	t.Helper()
	var out bytes.Buffer
	must(t, write(&out, result))
	return out.Bytes()
}

func leafNames(t *tree.Result) []string {
	_, names := shapeOf(t)
	return names
}
