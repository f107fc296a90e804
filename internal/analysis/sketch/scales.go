package sketch

import (
	"bytes"
	"math"

	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

// scale is a way to sample items of some kind and size. A longer k-mer is shared by chance less often, and survives
// fewer edits.
type scale struct {
	// level is the place among the scales of its kind.
	level   int8
	k       int
	strands strands
	// minSize is the size of the smallest item that the scale suits.
	minSize float32
	// An item of n k-mers gets about density·√n anchors. More of them cost time, and find pairs that share less.
	density float64
	// minShare is the share of its anchors that an item must have in common with a candidate, at a threshold of 0.5.
	// It lies well under what survives where edits are spread evenly, and above what chance gives.
	minShare float32
}

// strands says which k-mers a scale chooses from, and whether a reverse complement is the same k-mer.
type strands int8

const (
	oneStrand strands = iota
	bothStrands
	// bothStrandsSparse chooses among those centred on package nucleotide's anchors, which is much faster.
	bothStrandsSparse
)

const (
	maxScales, minK = 3, 4
	// An item up to finerOverlap times as large as the smallest of its scale is sampled at the next finer one too.
	finerOverlap = 2.5
	// minAnchors is the fewest that an item is meant to get, if it has that many k-mers.
	minAnchors = 32
	// A part needs partAnchors to find its whole. maxPartRate bounds what that costs in the large items.
	partAnchors, maxPartRate = 48, 1.0 / 8
	// sparseRate is the share of a sequence's k-mers that package nucleotide makes anchors.
	sparseRate = 1.0 / 16
)

// Each kind of content has its scales, from the coarsest. Under mix, a distance of 0.5 is about 14% of changed bases,
// 25% of changed amino acids, or 30% of changed words.
var (
	byteScales = []scale{
		{level: 0, k: 16, minSize: 200, density: 1.1, minShare: 0.05},
		{level: 1, k: 8, minSize: 32, density: 5, minShare: 0.15},
		{level: 2, k: minK, density: 8, minShare: 0.25},
	}
	proteinScales = []scale{
		{level: 0, k: 7, minSize: 64, density: 8, minShare: 0.02},
		{level: 1, k: 5, density: 8, minShare: 0.1},
	}
	nucleotideScales = []scale{
		{level: 0, k: 21, strands: bothStrandsSparse, minSize: 100_000, density: 4, minShare: 0.008},
		{level: 1, k: nucleotide.AnchorBases, strands: bothStrandsSparse, minSize: 2000, density: 6, minShare: 0.015},
		{level: 2, k: 12, strands: bothStrands, density: 6, minShare: 0.03},
	}
)

func scalesFor(content []byte) []scale {
	switch {
	case !mayBeSequence(content):
		return byteScales
	case nucleotide.Is(content):
		return nucleotideScales
	case isProtein(content):
		return proteinScales
	}
	return byteScales
}

// mayBeSequence spares short prose the full tests: a sequence has next to no spaces.
// A long one may have a wordy header.
func mayBeSequence(content []byte) bool {
	const sampleBytes, maxSpaces, longBytes = 128, 8, 4096
	return len(content) > longBytes || bytes.Count(content[:min(len(content), sampleBytes)], []byte(" ")) <= maxSpaces
}

// isProtein reports whether content is nearly all upper-case letters, as prepared amino acids are.
func isProtein(content []byte) bool {
	odd := 0
	for _, b := range content {
		if b < 'A' || b > 'Z' {
			odd++
		}
		if !nucleotide.Allows(odd, len(content)) {
			return false
		}
	}
	return true
}

func (s *scale) maxRate() float64 {
	if s.strands == bothStrandsSparse {
		return sparseRate
	}
	return 1
}

// rate returns the share of its k-mers to sample in an item that has so many.
func (s *scale) rate(kmers float64, settings Settings) float64 {
	rate := max(s.density/math.Sqrt(kmers), minAnchors/kmers)
	if settings.findsParts() {
		part := float64(settings.PartBytes)
		rate = max(rate, min(max(s.density/math.Sqrt(part), partAnchors/part), maxPartRate))
	}
	return min(rate, s.maxRate())
}
