package distance

import (
	"fmt"
	"math"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/input/reading"
)

// Subject is what the warnings need to know about one input.
type Subject struct {
	Name string
	// Data is the content, and Bytes its length.
	Data  []byte
	Bytes int
	// Size is the codec's own C(x).
	Size float64
	// SelfNCD is measured within the codec's reach, and is 0 where it was not measured.
	SelfNCD float64
	// Compressed names the compressed format that the input is still in.
	Compressed string
	// Doubts are those of its preparation.
	Doubts []reading.Doubt
	// Of the inputs that this one was compared with: the longest length, and the smallest compressed size.
	PartnerBytes int
	PartnerSize  float64
	// AcceptableUpTo is where a sweep found the codec to break, if it did.
	AcceptableUpTo *int

	turned bool
}

// PairAcross sets the partners where each of rows was compared with each of columns.
func PairAcross(rows, columns []Subject) {
	for _, sides := range [][2][]Subject{{rows, columns}, {columns, rows}} {
		longest, smallest := 0, math.Inf(1)
		for i := range sides[1] {
			longest, smallest = max(longest, sides[1][i].Bytes), min(smallest, sides[1][i].Size)
		}
		for i := range sides[0] {
			sides[0][i].PartnerBytes, sides[0][i].PartnerSize = longest, smallest
		}
	}
}

// PairAmong sets the partners where each subject was compared with each of the others.
func PairAmong(subjects []Subject) {
	longest, smallest := 0, math.Inf(1)
	for i := range subjects {
		s := &subjects[i]
		s.PartnerBytes, s.PartnerSize = longest, smallest
		longest, smallest = max(longest, s.Bytes), min(smallest, s.Size)
	}
	longest, smallest = 0, math.Inf(1)
	for i := range slices.Backward(subjects) {
		s := &subjects[i]
		s.PartnerBytes, s.PartnerSize = max(s.PartnerBytes, longest), min(s.PartnerSize, smallest)
		longest, smallest = max(longest, s.Bytes), min(smallest, s.Size)
	}
}

// rule is one kind of warning. Its message is worded on the first subject that it concerns.
type rule struct {
	code     answer.Code
	concerns func(*Subject) bool
	message  func(*Subject) string
}

// InputWarnings returns the warnings that hold under any codec.
func InputWarnings(subjects []Subject) []answer.Warning {
	return append(doubtWarnings(subjects), apply("", subjects, rule{
		answer.AlreadyCompressed,
		func(s *Subject) bool { return s.Compressed != "" },
		func(s *Subject) string {
			return fmt.Sprintf("%q is compressed as %s, which hides what it shares with other inputs; "+
				"send its decoded content (prepare=auto unpacks gzip, bzip2, zstd, xz and zip)",
				s.Name, s.Compressed)
		},
	}, mostlyMissingRule(), rule{
		answer.EmptyInput,
		func(s *Subject) bool { return s.Bytes == 0 },
		func(s *Subject) string {
			return fmt.Sprintf("%q is empty, so it shares nothing with any other input; "+
				"check that the right file was sent",
				s.Name)
		},
	})...)
}

// doubtWarnings returns a warning for each kind of doubt that preparation had.
func doubtWarnings(subjects []Subject) []answer.Warning {
	var rules []rule
	for i := range subjects {
		for _, doubt := range subjects[i].Doubts {
			if slices.ContainsFunc(rules, func(r rule) bool { return string(r.code) == doubt.Code }) {
				continue
			}
			sameCode := func(other reading.Doubt) bool { return other.Code == doubt.Code }
			rules = append(rules, rule{
				answer.Code(doubt.Code),
				func(s *Subject) bool { return slices.ContainsFunc(s.Doubts, sameCode) },
				func(s *Subject) string { return fmt.Sprintf("%q %s", s.Name, doubt.Message) },
			})
		}
	}
	return apply("", subjects, rules...)
}

// Warnings returns all the warnings for a result under one codec.
func (m *Measure) Warnings(subjects []Subject) []answer.Warning {
	warnings := append(m.CodecWarnings(subjects), InputWarnings(subjects)...)
	// Reads explain their genome, though not each other.
	return slices.DeleteFunc(warnings, func(w answer.Warning) bool {
		return w.Code == answer.UnassembledReads && w.Count == 1 && m.Formula == Contained
	})
}

func apply(codecName string, subjects []Subject, rules ...rule) []answer.Warning {
	warnings := []answer.Warning{}
	for _, rule := range rules {
		warning := answer.Warning{Code: rule.code, Codec: codecName}
		for i := range subjects {
			subject := &subjects[i]
			if !rule.concerns(subject) {
				continue
			}
			warning.Count++
			if warning.Count == 1 {
				warning.Message = rule.message(subject)
			}
			if warning.Count <= answer.MaxNamedItems {
				warning.Items = append(warning.Items, subject.Name)
			}
		}
		if warning.Count > 0 {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}
