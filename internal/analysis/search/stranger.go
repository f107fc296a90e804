package search

import (
	"bytes"
	"encoding/binary"
)

const (
	// runBytes in a row are the least that inputs can be said to have in common.
	runBytes = 4

	// Any two texts in one alphabet share a few runs. A query is a stranger where its voters are past strangerNCD, and
	// under one in strangerOneIn of the runs are shared. German has about one in nine with English news.
	strangerNCD, strangerOneIn = 0.95, 5
	// Past maxStrangerBytes, a runSet is too full to tell.
	maxStrangerBytes = 64 << 10
)

// isStranger reports whether a query shares no more with its voters, which are in order, than chance would give.
// The distance alone does not tell: a sentence is as far from a long text in its own language.
func isStranger(query []byte, voters []Voter) bool {
	if voters[0].NCD <= strangerNCD || len(query) > maxStrangerBytes {
		return false
	}
	var theirs []byte
	for _, voter := range voters {
		if len(theirs)+len(voter.Data) > maxStrangerBytes {
			return false
		}
		theirs = append(theirs, voter.Data...)
	}
	shorter, longer := byLength(query, theirs)
	var seen runSet
	seen.addAll(longer)
	runs, shared := len(shorter)-runBytes+1, 0
	for i := range runs {
		if seen.mayHave(shorter[i:]) {
			shared++
		}
	}
	return shared*strangerOneIn < runs
}

// overlap reports whether two inputs have a run in common, or all of a shorter one. A codec with a header puts a short
// input well under 1 from everything, so the distance alone does not tell. Long inputs are taken to.
func overlap(a, b []byte) bool {
	const longBytes = 4096
	shorter, longer := byLength(a, b)
	switch {
	case len(shorter) > longBytes:
		return true
	case len(shorter) <= runBytes:
		return len(shorter) > 0 && bytes.Contains(longer, shorter)
	}
	var seen runSet
	seen.addAll(shorter)
	for i := range len(longer) - runBytes + 1 {
		if seen.mayHave(longer[i:]) && bytes.Contains(shorter, longer[i:i+runBytes]) {
			return true
		}
	}
	return false
}

func byLength(a, b []byte) (shorter, longer []byte) {
	if len(a) > len(b) {
		return b, a
	}
	return a, b
}

const runHashBits = 18

// runSet is a Bloom filter of runs, with one hash.
type runSet [1 << runHashBits / 8]byte

// runHash is that of the run with which data starts.
func runHash(data []byte) uint32 {
	return binary.LittleEndian.Uint32(data) * 0x9e3779b1 >> (32 - runHashBits)
}

func (s *runSet) addAll(data []byte) {
	for i := range len(data) - runBytes + 1 {
		hash := runHash(data[i:])
		s[hash/8] |= 1 << (hash % 8)
	}
}

func (s *runSet) mayHave(data []byte) bool {
	hash := runHash(data)
	return s[hash/8]>>(hash%8)&1 != 0
}
