package ingest

import (
	"strings"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
)

// Spellings finds labels that differ only in case or in spaces, which are seldom meant to be two.
type Spellings struct {
	Report *Report
	// first has the first spelling of each label, by its plain one.
	first map[string]string
	seen  map[string]bool
	last  string
}

// See takes the label of one item.
func (s *Spellings) See(label string) {
	const maxLabels = 10_000
	if label == s.last || s.seen[label] || len(s.seen) == maxLabels {
		s.last = label
		return
	}
	if s.seen == nil {
		s.first, s.seen = map[string]string{}, map[string]bool{}
	}
	s.last, s.seen[label] = label, true
	plain := strings.ToLower(strings.Join(strings.Fields(label), ""))
	if first, found := s.first[plain]; found {
		s.Report.remark(answer.SimilarLabels, label, "the labels %.60q and %.60q differ only in case or in spaces, "+
			"and count as two; spell them alike if they are one", first, label)
	} else {
		s.first[plain] = label
	}
}
