package compute

import (
	"fmt"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/analysis/classify"
)

// unlearntLabels warns of the queries that could not get their own label, since no item taught it.
func (p *classifyPlan) unlearntLabels() []answer.Warning {
	warning := answer.Warning{Code: answer.LabelNotLearnt}
	for _, query := range p.queries {
		name, label := query.Input.Name, query.Input.Label
		teachers := p.corpus.itemsOf[label]
		if p.crossValidation {
			teachers--
		}
		if label == "" || teachers > 0 {
			continue
		}
		if warning.Count == 0 {
			warning.Message = fmt.Sprintf("%q has the label %.200q, which no other item of the corpus has, "+
				"so it counts as wrong; check the spelling, or add items of that label", name, label)
		}
		addItem(&warning, name)
	}
	if warning.Count == 0 {
		return nil
	}
	return []answer.Warning{warning}
}

// closeCallWarnings names the queries whose label hardly leads the next, as when none of the labels is right. Any large
// batch has a few, so they spoil the result only where they are most. Queries that have their own labels are left to
// the grades.
func closeCallWarnings(queries []classify.Query) []answer.Warning {
	const clearLeadBits = 1 // twice the runner-up's score
	warning, judged := answer.Warning{Code: answer.CloseCall}, 0
	for _, query := range queries {
		if query.Expected != "" || len(query.Candidates) < 2 {
			continue
		}
		judged++
		first, second := query.Candidates[0], query.Candidates[1]
		if second.Bits-first.Bits >= clearLeadBits {
			continue
		}
		if warning.Count == 0 {
			warning.Message = fmt.Sprintf("%q fits %.60q hardly better than %.60q, and may belong to no label of the "+
				"corpus; use search to see whether any item is near it", query.Name, first.Label, second.Label)
		}
		addItem(&warning, query.Name)
	}
	if warning.Count == 0 {
		return nil
	}
	if 2*warning.Count > judged {
		warning.Code = answer.MostlyCloseCalls
	}
	return []answer.Warning{warning}
}

// addItem counts one more item that a warning concerns, and names it if there is room.
func addItem(warning *answer.Warning, name string) {
	warning.Count++
	if warning.Count <= answer.MaxNamedItems {
		warning.Items = append(warning.Items, name)
	}
}
