package sequence

import (
	"bytes"
	"slices"
)

// alignmentStarts are those of Clustal and the programs that write as it does, Stockholm, NEXUS, MEGA and MSF.
var alignmentStarts = []string{
	"CLUSTAL ", "MUSCLE (", "# STOCKHOLM 1", "#NEXUS", "#nexus", "#MEGA", "#mega",
	"!!NA_MULTIPLE_ALIGNMENT", "!!AA_MULTIPLE_ALIGNMENT",
}

// IsAlignment reports whether a text is a file of aligned sequences in a format that is not read.
func IsAlignment(text []byte) bool {
	return isPHYLIP(text) || slices.ContainsFunc(alignmentStarts, func(start string) bool {
		_, found := cutKeyword(text, start)
		return found
	})
}

// isPHYLIP knows the format by a first line with the numbers of sequences and of sites, and then a name and residues.
func isPHYLIP(text []byte) bool {
	const maxCountsBytes, nameBytes = 24, 10
	counts, _ := cutLine(text[:min(len(text), maxCountsBytes)])
	if len(bytes.Trim(counts, " \t0123456789")) > 0 || len(bytes.Fields(counts)) != 2 {
		return false
	}
	_, rest := cutLine(text)
	first, _ := cutLine(rest)
	var residues wordCensus
	residues.addLine(first[min(nameBytes, len(first)):min(judgedBytes, len(first))])
	return residues.isSurelyResidues()
}
