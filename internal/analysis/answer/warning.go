package answer

import (
	"maps"
	"slices"
)

// MaxNamedItems is how many of the items that it concerns a warning names.
const MaxNamedItems = 20

// Warning is something to know about a result.
type Warning struct {
	Code Code `json:"code"`
	// Message says what happened, and what to send instead.
	Message string `json:"message"`
	Codec   string `json:"codec,omitempty"`
	// Items are the first of the Count items that are concerned.
	Items []string `json:"items,omitempty"`
	Count int      `json:"count,omitzero"`
}

// Code is the kind of a warning. It is stable, for programs.
type Code string

// The codes. Each is also in spoilsResult, and in openapi.yaml.
const (
	WindowExceeded    Code = "window_exceeded"
	CodecBlind        Code = "codec_blind"
	OverheadDominates Code = "overhead_dominates"
	AlreadyCompressed Code = "already_compressed"
	OppositeStrands   Code = "opposite_strands"
	MissingBases      Code = "missing_bases"
	MostlyMissing     Code = "mostly_missing"
	AllTemplate       Code = "all_template"
	UnreadFormat      Code = "unread_format"
	NotUTF8           Code = "not_utf8"
	UnassembledReads  Code = "unassembled_reads"
	UnknownLanguage   Code = "unknown_language"
	NotSourceCode     Code = "not_source_code"
	LittleAligned     Code = "little_aligned"
	PassagesLeftOut   Code = "passages_left_out"
	EmptyInput        Code = "empty_input"
	Renamed           Code = "renamed"

	// These say what became of the files that were sent.
	LeftOut         Code = "left_out"
	KeptWhole       Code = "kept_whole"
	LabelsNotFound  Code = "labels_not_found"
	SimilarLabels   Code = "similar_labels"
	UnmatchedLabels Code = "unmatched_labels"

	Crowded          Code = "crowded"
	PairsLeftOut     Code = "pairs_left_out"
	PairsMissed      Code = "pairs_missed"
	NegativeBranches Code = "negative_branches"
	LabelNotLearnt   Code = "label_not_learnt"
	CloseCall        Code = "close_call"
	MostlyCloseCalls Code = "mostly_close_calls"
)

// spoilsResult says of each code whether it makes a result unreliable.
var spoilsResult = map[Code]bool{
	WindowExceeded:    true,
	CodecBlind:        true,
	OverheadDominates: true,
	AlreadyCompressed: true,
	OppositeStrands:   true,
	MissingBases:      true,
	MostlyMissing:     true,
	AllTemplate:       true,
	UnreadFormat:      true,
	NotUTF8:           true,
	UnassembledReads:  true,
	UnknownLanguage:   true,
	NotSourceCode:     false,
	LittleAligned:     false,
	PassagesLeftOut:   false,
	EmptyInput:        false,
	Renamed:           false,
	LeftOut:           false,
	KeptWhole:         false,
	LabelsNotFound:    false,
	SimilarLabels:     false,
	UnmatchedLabels:   false,
	Crowded:           false,
	PairsLeftOut:      false,
	PairsMissed:       true,
	NegativeBranches:  false,
	LabelNotLearnt:    false,
	CloseCall:         false,
	MostlyCloseCalls:  true,
}

// Codes returns all the codes, sorted.
func Codes() []Code { return slices.Sorted(maps.Keys(spoilsResult)) }

// Valid reports whether the code is one of Codes.
func (c Code) Valid() bool {
	_, known := spoilsResult[c]
	return known
}

// SpoilsResult reports whether the warning makes its result unreliable, as one of an unknown code does.
func (w Warning) SpoilsResult() bool { return spoilsResult[w.Code] || !w.Code.Valid() }

// Reliable reports whether a result with these warnings can be trusted.
func Reliable(warnings []Warning) bool { return !slices.ContainsFunc(warnings, Warning.SpoilsResult) }
