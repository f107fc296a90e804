package tree

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"testing"

	"github.com/ncdserver/ncdserver/internal/testkit"
)

// peers reads cases, and prints for each peer the most by which a path between two leaves differs from ours.
// Biopython's upgma is no peer: it averages two clades whatever their sizes, which is WPGMA.
const peers = `
import io, json, sys
import dendropy, numpy as np
from Bio import Phylo
from Bio.Phylo.TreeConstruction import DistanceMatrix, DistanceTreeConstructor
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

def paths(newick, names):
    tree = dendropy.Tree.get(data=newick, schema="newick")
    for edge in tree.edges():
        edge.length = max(edge.length or 0, 0)
    between, taxa = tree.phylogenetic_distance_matrix(), [tree.taxon_namespace.get_taxon(name) for name in names]
    return np.array([[between(a, b) for b in taxa] for a in taxa])

worst = {}
for case in json.load(sys.stdin):
    names, d = case["names"], case["distances"]
    table = "\n".join(",".join(map(str, row)) for row in [[""] + names] + [[name] + row for name, row in zip(names, d)])
    matrix = dendropy.PhylogeneticDistanceMatrix.from_csv(io.StringIO(table))
    biopython = io.StringIO()
    joined = DistanceTreeConstructor().nj(DistanceMatrix(names, [row[:i + 1] for i, row in enumerate(d)]))
    Phylo.write(joined, biopython, "newick", format_branch_length="%.10f")
    for peer, method, theirs in [
        ("DendroPy", "nj", paths(matrix.nj_tree().as_string("newick"), names)),
        ("Biopython", "nj", paths(biopython.getvalue(), names)),
        ("DendroPy", "upgma", paths(matrix.upgma_tree().as_string("newick"), names)),
        ("SciPy", "upgma", squareform(cophenet(linkage(squareform(d), "average")))),
    ]:
        key = peer + " " + method
        worst[key] = max(worst.get(key, 0), np.abs(paths(case[method], names) - theirs).max())
json.dump(worst, sys.stdout)
`

func TestTreesAgreeWithDendroPyBiopythonAndSciPy(t *testing.T) {
	python := exec.Command(testkit.Python(t, "dendropy", "Bio", "scipy"), "-c", peers)
	var cases []map[string]any
	for _, n := range []int{3, 4, 5, 9, 20, 45} {
		random, names := rand.New(rand.NewPCG(uint64(n), 1)), make([]string, n)
		for i := range names {
			names[i] = fmt.Sprint("item", i)
		}
		clustered := square(n, func(i, j int) float64 {
			return 0.2 + math.Abs(float64(i%4-j%4))/5 + random.Float64()/10
		})
		for _, d := range [][][]float64{randomSquare(n, n), clustered} {
			cases = append(cases, map[string]any{
				"names": names, "distances": d,
				"nj": grow(t, "nj", d).Newick(names), "upgma": grow(t, "upgma", d).Newick(names),
			})
		}
	}
	input, _ := json.Marshal(cases)
	python.Stdin, python.Stderr = bytes.NewReader(input), t.Output()
	output, err := python.Output()
	var worst map[string]float64
	if err != nil || json.Unmarshal(output, &worst) != nil || len(worst) != 4 {
		t.Fatalf("%s: %v", output, err)
	}
	for peer, difference := range worst {
		t.Logf("%s: %.1g", peer, difference)
		if difference > 1e-6 {
			t.Errorf("a path differs from that of %s by %g", peer, difference)
		}
	}
}
