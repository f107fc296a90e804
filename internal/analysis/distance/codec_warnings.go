package distance

import (
	"bytes"
	"fmt"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/codecs"
	"github.com/ncdserver/ncdserver/internal/nucleotide"
)

const (
	// BlindAbove is the distance of an input from itself past which a codec tells nothing about it.
	BlindAbove = 0.6
	// FixedShare bounds the fixed costs: over one part in so many of a size brings unrelated inputs under about 0.75.
	FixedShare = 4
	// A codec that takes N for a base adds the share of N to a distance. That counts from one base in missingShare.
	missingShare = 200

	useDefault = "send codec=" + codecs.Default
)

// CodecWarnings returns the warnings that depend on the codec.
func (m *Measure) CodecWarnings(subjects []Subject) []answer.Warning {
	return m.codecWarnings(subjects, m.windowRule(), m.blindRule())
}

// SweepWarnings is CodecWarnings for a sweep, whose measured breaks stand in for the reach and for SelfNCD. A sweep
// against another input keeps the reach: what the two share need not lie at the same place in both.
func (m *Measure) SweepWarnings(subjects []Subject, againstOther bool) []answer.Warning {
	pastWindow := func(s *Subject) bool {
		return s.AcceptableUpTo != nil && *s.AcceptableUpTo > 0 && !m.Reaches(s.Bytes, s.Bytes)
	}
	partner := "itself"
	if m.Family.KnowsEqualInputs {
		partner = "a near-copy"
	}
	window := rule{answer.WindowExceeded, pastWindow, func(s *Subject) string {
		return fmt.Sprintf("%s puts %q far from %s past its first %d bytes; %s, which has no window",
			m.Name, s.Name, partner, *s.AcceptableUpTo, useDefault)
	}}
	if againstOther {
		window = m.windowRule()
	}
	return m.codecWarnings(subjects, window, rule{
		answer.CodecBlind,
		func(s *Subject) bool { return s.Bytes > 0 && s.AcceptableUpTo != nil && !pastWindow(s) },
		func(s *Subject) string {
			where := "at every length"
			if *s.AcceptableUpTo > 0 {
				where = fmt.Sprintf("past its first %d bytes", *s.AcceptableUpTo)
			}
			return fmt.Sprintf("%s puts %q far from %s %s, so it cannot see what such inputs share; %s",
				m.Name, s.Name, partner, where, m.cureForBlindness())
		},
	})
}

func (m *Measure) codecWarnings(subjects []Subject, window, blind rule) []answer.Warning {
	rules := []rule{window, blind, m.fixedCostRule(), m.templateRule()}
	if !m.Family.KnowsNucleotides {
		markTurned(subjects)
		rules = append(rules, m.strandRule(), m.missingRule())
	}
	return apply(m.Name, subjects, rules...)
}

func (m *Measure) windowRule() rule {
	inputs := "two inputs"
	if len(m.Template.Data) > 0 {
		inputs = "the template and two inputs"
	}
	return rule{
		answer.WindowExceeded,
		func(s *Subject) bool { return !m.Reaches(s.Bytes, s.PartnerBytes) },
		func(s *Subject) string {
			return fmt.Sprintf("%s sees %d bytes at a time, and %s here have %d together, "+
				"so alike ones can look unrelated; %s, which has no window",
				m.Name, m.Reach, inputs, m.streamBytes(s.Bytes, s.PartnerBytes), useDefault)
		},
	}
}

func (m *Measure) blindRule() rule {
	return rule{
		answer.CodecBlind,
		func(s *Subject) bool { return s.Bytes > 0 && s.SelfNCD > BlindAbove && !m.isAllTemplate(s) },
		func(s *Subject) string {
			return fmt.Sprintf("%s puts %q at %.2f from itself, so it cannot see what such inputs share; %s",
				m.Name, s.Name, s.SelfNCD, m.cureForBlindness())
		},
	}
}

func (m *Measure) cureForBlindness() string {
	switch {
	case m.Name != codecs.Default:
		return useDefault
	case len(m.Separator) > 0 || m.Offset != 0:
		return "send no separator and no overhead"
	}
	return "the input holds so little that a few changes outweigh it"
}

func (m *Measure) fixedCostRule() rule {
	fixed, cure := float64(m.Family.FixedBytes)+m.Offset, useDefault
	if m.Family.FixedBytes == 0 {
		cure = "send overhead=include"
	}
	return rule{
		answer.OverheadDominates,
		func(s *Subject) bool { return fixed > 0 && FixedShare*fixed > m.divisor(s)+m.Offset },
		func(*Subject) string {
			return fmt.Sprintf("about %g bytes of every size under %s are fixed costs, "+
				"so inputs that compress to so little look alike even where they are not; %s", fixed, m.Name, cure)
		},
	}
}

// divisor returns the least size by which any distance of a subject is divided.
func (m *Measure) divisor(s *Subject) float64 {
	if m.Formula == Contained {
		return s.Size
	}
	return max(s.Size, s.PartnerSize)
}

func (m *Measure) templateRule() rule {
	return rule{answer.AllTemplate, m.isAllTemplate, func(s *Subject) string {
		return fmt.Sprintf("%q adds next to nothing to the template, so its distances mean nothing; leave it out",
			s.Name)
	}}
}

func (m *Measure) strandRule() rule {
	return rule{answer.OppositeStrands, func(s *Subject) bool { return s.turned }, func(s *Subject) string {
		return fmt.Sprintf("%q shares much with another sequence on the opposite strand, which %s cannot see; %s",
			s.Name, m.Name, useDefault)
	}}
}

func (m *Measure) missingRule() rule {
	return rule{
		answer.MissingBases,
		func(s *Subject) bool { return missingShare*s.missing() > len(s.Data) && !s.isMostlyMissing() },
		func(s *Subject) string {
			return fmt.Sprintf("%q has %d N, which %s takes for bases, so sequences can group by what was not read; %s",
				s.Name, s.missing(), m.Name, useDefault)
		},
	}
}

// missing returns the number of N in a sequence, and 0 for other content.
func (s *Subject) missing() int {
	if !nucleotide.Is(s.Data) {
		return 0
	}
	return bytes.Count(s.Data, []byte{nucleotide.Missing})
}

// isMostlyMissing starts at a third. Up to there, two sequences have at least as many bases in common as either lacks.
func (s *Subject) isMostlyMissing() bool { return 3*s.missing() > len(s.Data) }

func mostlyMissingRule() rule {
	return rule{answer.MostlyMissing, (*Subject).isMostlyMissing, func(s *Subject) string {
		return fmt.Sprintf("%d of the %d bases of %q are N, which leaves too little to compare; leave it out",
			s.missing(), len(s.Data), s.Name)
	}}
}
