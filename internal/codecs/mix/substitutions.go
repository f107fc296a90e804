package mix

import "github.com/ncdserver/ncdserver/internal/nucleotide"

// substitution is what stands in a column of two sequences.
type substitution uint8

const (
	// transition swaps A and G, or C and T. Most mutations are of this kind.
	transition substitution = iota
	// transversion is either of the two other bases.
	transversion
	// oddMiss has a byte on either side that is no base, or another case. The own model then codes y's byte.
	oddMiss
	// hiddenBase is a byte of y that faces N, and missingBase an N of y. Neither is coded.
	hiddenBase
	missingBase
	sameBase
	substitutionKinds
)

// baseNumbers are 0 for a byte that is no base. Halving leaves the chemical class, and halving again the case.
var baseNumbers = [256]uint8{'A': 4, 'G': 5, 'C': 6, 'T': 7, 'a': 8, 'g': 9, 'c': 10, 't': 11}

func substitutionOf(x, y byte) substitution {
	switch from, to := baseNumbers[x], baseNumbers[y]; {
	case y == nucleotide.Missing:
		return missingBase
	case x == y:
		return sameBase
	case x == nucleotide.Missing:
		return hiddenBase
	case from == 0 || from/4 != to/4:
		return oddMiss
	case from/2 == to/2:
		return transition
	}
	return transversion
}

// baseTally counts the columns of a copy between sequences, with their own costs in coarse units. The costs of
// transitions and transversions are among those of sameBase: the copy spares all three.
type baseTally struct{ counts, costs [substitutionKinds]int }

// addGo tallies the columns from one place to another.
func (t *baseTally) addGo(a *alignment, from, to int) {
	for at := from; at < to; at++ {
		kind := substitutionOf(a.x[at], a.y[at])
		t.counts[kind]++
		if kind <= transversion {
			kind = sameBase
		}
		t.costs[kind] += int(a.costs[at])
	}
}
