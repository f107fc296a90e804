"""Opens the exports in a folder with other people's readers, and prints what each of them found as JSON."""
import csv
import json
import os
import sys

import dendropy
import numpy
from Bio import Phylo
from scipy.spatial.distance import squareform

os.chdir(sys.argv[1])


def found(names, distance):
    return {"names": names, "distances": [[distance(i, j) for j in range(len(names))] for i in range(len(names))]}


def dendropy_distances(matrix):
    taxa = list(matrix.taxon_namespace)
    return found([taxon.label for taxon in taxa], lambda i, j: matrix.distance(taxa[i], taxa[j]))


def dendropy_table(path, skip_lines=0, **options):
    with open(path, encoding="utf-8", newline="") as lines:
        for _ in range(skip_lines):
            lines.readline()
        taxa = dendropy.TaxonNamespace(is_case_sensitive=True)
        return dendropy_distances(dendropy.PhylogeneticDistanceMatrix.from_csv(lines, taxa, is_allow_new_taxa=True, **options))


def dendropy_tree(path, schema, **options):
    with open(path, encoding="utf-8") as text:
        return dendropy_distances(dendropy.Tree.get(file=text, schema=schema, preserve_underscores=True, **options).phylogenetic_distance_matrix())


def biopython_tree(path, schema):
    with open(path, encoding="utf-8") as text:
        tree = Phylo.read(text, schema)
    leaves = tree.get_terminals()
    # Biopython puts quotes back around a translated name.
    return found([leaf.name.strip("'") for leaf in leaves], lambda i, j: tree.distance(leaves[i], leaves[j]))


def nexus_triangle(path):
    """Neither library knows a DISTANCES block, so DendroPy reads the taxa and parts the block into tokens."""
    with open(path, encoding="utf-8") as text:
        names = [taxon.label for taxon in dendropy.DataSet.get(file=text, schema="nexus", preserve_underscores=True).taxon_namespaces[0]]
        text.seek(0)
        tokens = list(dendropy.dataio.nexusprocessing.NexusTokenizer(text, preserve_unquoted_underscores=True))
    cells = iter(tokens[tokens.index("MATRIX") + 1:])
    rows = []
    for name in names:
        assert next(cells) == name
        rows.append([float(next(cells)) for _ in range(len(rows) + 1)])
    assert list(cells) == [";", "END", ";"]
    return found(names, lambda i, j: rows[max(i, j)][min(i, j)])


def python_csv(path):
    with open(path, encoding="utf-8", newline="") as lines:
        header, *rows = csv.reader(lines)
    assert header[1:] == [row[0] for row in rows]
    return found(header[1:], lambda i, j: float(rows[i][j + 1]))


words = {"delimiter": " ", "skipinitialspace": True, "quoting": csv.QUOTE_NONE, "is_first_row_column_names": False}
keeping_case = {"case_sensitive_taxon_labels": True, "taxon_namespace": dendropy.TaxonNamespace(is_case_sensitive=True)}
readers = {
    "Python csv": lambda: python_csv("matrix.csv"),
    "DendroPy phylip": lambda: dendropy_table("matrix.phylip", 1, **words),
    "DendroPy complearn": lambda: dendropy_table("matrix.complearn", **words),
    "DendroPy nexus": lambda: nexus_triangle("matrix.nexus"),
    "NumPy npy": lambda: {"distances": numpy.load("matrix.npy").tolist()},
    "SciPy condensed": lambda: {"distances": squareform(numpy.load("condensed.npy")).tolist()},
    "DendroPy newick tree": lambda: dendropy_tree("tree.newick", "newick", **keeping_case),
    "DendroPy nexus tree": lambda: dendropy_tree("tree.nexus", "nexus"),
    "Biopython newick tree": lambda: biopython_tree("tree.newick", "newick"),
    "Biopython nexus tree": lambda: biopython_tree("tree.nexus", "nexus"),
}
json.dump({name: readers[name]() for name in sys.argv[2:]}, sys.stdout)
