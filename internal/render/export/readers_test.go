package export

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncdserver/ncdserver/internal/analysis/matrix"
	"github.com/ncdserver/ncdserver/internal/analysis/tree"
	"github.com/ncdserver/ncdserver/internal/testkit"
)

// reading is what a reader finds in a file. Either part may be missing.
type reading struct {
	Names     []string
	Distances [][]float64
}

// pathLengths returns the length of the way between each two leaves.
func pathLengths(t *tree.Result) (lengths [][]float64) {
	var leaves []int
	for at, node := range t.Nodes {
		if node.Name != "" {
			leaves = append(leaves, at)
		}
	}
	for _, from := range leaves {
		row := make([]float64, len(leaves))
		for j, to := range leaves {
			for a, b := from, to; a != b; a = t.Nodes[a].Parent {
				a, b = max(a, b), min(a, b)
				row[j] += t.Nodes[a].Length
			}
		}
		lengths = append(lengths, row)
	}
	return lengths
}

func checkReaders(
	t *testing.T, names []string, wanted func(m *matrix.Result, leaves []string, paths [][]float64) map[string]reading,
) {
	python, folder := testkit.Python(t, "dendropy", "Bio", "scipy"), t.TempDir()
	m := sampleMatrix(names, "max")
	grown := sampleTree(t, m)
	for name, data := range map[string][]byte{
		"matrix.csv": written(t, MatrixCSV, m), "matrix.phylip": written(t, MatrixPHYLIP, m),
		"matrix.nexus":     written(t, MatrixNexus, m),
		"matrix.complearn": written(t, MatrixCompLearn, m), "matrix.npy": written(t, MatrixNPY, m),
		"condensed.npy": written(t, MatrixNPY, condensed(m)),
		"tree.newick":   written(t, TreeNewick, grown), "tree.nexus": written(t, TreeNexus, grown),
	} {
		must(t, os.WriteFile(filepath.Join(folder, name), data, 0o600))
	}
	wants := wanted(m, leafNames(grown), pathLengths(grown))
	var found map[string]reading
	must(t, json.Unmarshal(run(t, nil, python,
		append([]string{"testdata/read.py", folder}, slices.Collect(maps.Keys(wants))...)...), &found))
	for reader, want := range wants {
		got, tolerance := found[reader], 0.0
		if strings.HasSuffix(reader, "tree") {
			tolerance = 1e-6
		}
		if !slices.Equal(got.Names, want.Names) {
			t.Errorf("%s found the names\n%q, want\n%q", reader, got.Names, want.Names)
		}
		if !slices.EqualFunc(slices.Concat(got.Distances...), slices.Concat(want.Distances...),
			func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
			t.Errorf("%s found the distances %v, want %v", reader, got.Distances, want.Distances)
		}
	}
}

func run(t *testing.T, input []byte, program string, args ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), program, args...)
	command.Stdin = bytes.NewReader(input)
	command.Stderr = &complaints
	command.Env = append(os.Environ(), "PYTHONUTF8=1")
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return output
}

func TestRealReadersOpenAwkwardNames(t *testing.T) {
	t.Parallel()
	checkReaders(t, awkwardNames, func(m *matrix.Result, leaves []string, paths [][]float64) map[string]reading {
		return map[string]reading{
			"Python csv":           {InSheet.Of(m.Names), m.Distances},
			"DendroPy phylip":      {InPHYLIP.Of(m.Names), m.Distances},
			"DendroPy complearn":   {InCompLearn.Of(m.Names), m.Distances},
			"DendroPy nexus":       {InNexus.Of(m.Names), m.Distances},
			"NumPy npy":            {nil, m.Distances},
			"SciPy condensed":      {nil, m.Distances},
			"DendroPy newick tree": {InQuotes.Of(leaves), paths},
			"DendroPy nexus tree":  {InNexus.Of(leaves), paths},
		}
	})
}

// Biopython does not follow the standards on quotes inside names, so it gets the everyday ones.
func TestBiopythonOpensEverydayNames(t *testing.T) {
	t.Parallel()
	checkReaders(t, everydayNames, func(_ *matrix.Result, leaves []string, paths [][]float64) map[string]reading {
		return map[string]reading{
			"Biopython newick tree": {leaves, paths},
			"Biopython nexus tree":  {leaves, paths},
		}
	})
}

func TestPHYLIPsNeighborTakesEveryName(t *testing.T) {
	t.Parallel()
	names := []string{"a,b", "c(d)", "[e];", "f:g", "HIV 1", "кот"}
	neighbor := exec.CommandContext(t.Context(), testkit.Tool(t, "phylip"), "neighbor")
	neighbor.Dir, neighbor.Stdin = t.TempDir(), strings.NewReader("Y\n")
	must(t, os.WriteFile(filepath.Join(neighbor.Dir, "infile"), written(t, MatrixPHYLIP, sampleMatrix(names, "max")),
		0o600))
	must(t, neighbor.Run())
	newick, err := os.ReadFile(filepath.Join(neighbor.Dir, "outtree"))
	must(t, err)
	for _, name := range InPHYLIP.Of(names) {
		if !bytes.Contains(newick, []byte(name+":")) {
			t.Errorf("%s is not in %s", name, newick)
		}
	}
}

func TestApeFindsFileNamesWithoutQuotes(t *testing.T) {
	t.Parallel()
	grown := sampleTree(t, sampleMatrix([]string{"NC_005816.1", "set/chapter-1.txt", "t.csv#0000001", "gi|42"}, "max"))
	const script = `cat(ape::read.tree(file("stdin"))$tip.label, sep = "\n")`
	found := strings.Fields(string(run(t, written(t, TreeNewick, grown), testkit.Tool(t, "Rscript"), "-e", script)))
	if _, want := shapeOf(grown); !slices.Equal(found, want) {
		t.Errorf("found %q, want %q", found, want)
	}
}

func TestGraphvizDrawsEveryName(t *testing.T) {
	t.Parallel()
	grown := sampleTree(t, sampleMatrix(awkwardNames, "max"))
	var graph struct {
		Objects []struct {
			Draw []struct{ Text string } `json:"_ldraw_"`
		}
		Edges []struct{ Tail, Head int }
	}
	must(t, json.Unmarshal(run(t, written(t, TreeDOT, grown), testkit.Tool(t, "dot"), "-Tjson"), &graph))
	var drawn []string
	for _, node := range graph.Objects {
		if len(node.Draw) > 0 {
			drawn = append(drawn, node.Draw[len(node.Draw)-1].Text)
		}
	}
	if want := InQuotes.Of(leafNames(grown)); !slices.Equal(drawn, want) || len(graph.Edges) != len(grown.Nodes)-1 {
		t.Errorf("drew %d edges and\n%q, want\n%q", len(graph.Edges), drawn, want)
	}
	for _, edge := range graph.Edges {
		if grown.Nodes[edge.Head].Parent != edge.Tail {
			t.Errorf("the edge %v is no branch", edge)
		}
	}
}
