package groups

import (
	"fmt"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/distance"
)

// Where many of the pairs were only just found, many others were only just missed. That is said from minFaintPairs and
// one pair in faintOneIn.
const minFaintPairs, faintOneIn = 3, 5

// Unmeasured returns the subject of an item that no codec has read, with its length for its C(x).
func Unmeasured(s distance.Subject) distance.Subject {
	s.Size = float64(s.Bytes)
	return s
}

// Onto returns an item's subject with what was measured of it.
func (measured Self) Onto(s distance.Subject, m *distance.Measure) distance.Subject {
	s.Size = measured.Size
	if m.Reaches(s.Bytes, s.Bytes) {
		s.SelfNCD = measured.NCD
	}
	return s
}

func (j *Join) warnings(found *Found, items Items, result *Result) []answer.Warning {
	warnings := j.Measure.Warnings(j.subjects(found, items))
	if len(found.Crowded) > 0 {
		name := func(item int32) string { return items.Subject(int(item)).Name }
		warnings = append(warnings, CrowdedWarning(found.Crowded, name))
	}
	edges := int64(len(found.Edges)) + found.Dropped
	if found.Faint >= minFaintPairs && found.Faint*faintOneIn >= edges {
		warnings = append(warnings, answer.Warning{
			Code: answer.PairsMissed,
			Message: fmt.Sprintf("the index only just found %d of %d pairs, so it has probably missed others: "+
				"these items differ in many scattered places; to measure every pair, send exhaustive=true",
				found.Faint, edges),
		})
	}
	if result.PairsFound > int64(len(result.Pairs)) {
		warnings = append(warnings, answer.Warning{
			Code: answer.PairsLeftOut,
			Message: fmt.Sprintf("%d pairs were found, and %d of the closest are listed; the groups follow them all. "+
				"For more, raise max_pairs; for fewer, lower threshold", result.PairsFound, len(result.Pairs)),
		})
	}
	return warnings
}

// CrowdedWarning says that some items had more near-copies than were measured.
func CrowdedWarning(crowded []int32, name func(item int32) string) answer.Warning {
	warning := answer.Warning{
		Code: answer.Crowded, Count: len(crowded),
		Message: fmt.Sprintf("%q has so many near-copies that only the likeliest were measured, so some of its pairs "+
			"are missing; to measure every pair, send exhaustive=true", name(crowded[0])),
	}
	for _, item := range crowded[:min(len(crowded), answer.MaxNamedItems)] {
		warning.Items = append(warning.Items, name(item))
	}
	return warning
}

// subjects returns the items that a warning may concern: those that were assessed, and the doubtful ones.
func (j *Join) subjects(found *Found, items Items) []distance.Subject {
	selves := make(map[int32]Self, len(found.Selves))
	for _, self := range found.Selves {
		selves[self.Item] = self
	}
	var subjects []distance.Subject
	rows := 0
	for item, first := range j.equals.first {
		subject := items.Subject(item)
		if self, assessed := selves[first]; assessed {
			subjects = append(subjects, self.Onto(subject, j.Measure))
		} else if subject.Doubtful() {
			subjects = append(subjects, Unmeasured(subject))
		}
		if item < j.rows() {
			rows = len(subjects)
		}
	}
	if j.Against > 0 {
		distance.PairAcross(subjects[:rows], subjects[rows:])
	} else {
		distance.PairAmong(subjects)
	}
	return subjects
}
