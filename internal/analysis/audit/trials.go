package audit

import (
	"math"
	"slices"
)

// trials collects the trials of one property.
type trials struct {
	property Property
	names    []string
	// failures counts the failed trials that each input is in.
	failures []int
	// maxUsed is the share of its allowance that the worst trial uses.
	maxUsed float64
}

func (e Evidence) newTrials(property string, unit Unit, statement string) *trials {
	return &trials{
		property: Property{Property: property, Unit: unit, Statement: statement, Verdict: Holds},
		names:    e.Names, failures: make([]int, len(e.Names)), maxUsed: math.Inf(-1),
	}
}

// add notes one trial. A negative deviation is room to spare. A trial without inputs is of the empty string.
func (t *trials) add(deviation, allowed float64, inputs ...int) {
	p := &t.property
	p.Trials++
	if deviation > allowed {
		p.Failures++
		p.Verdict = Fails
		p.EmptyFails = p.EmptyFails || len(inputs) == 0
		for _, input := range inputs {
			t.failures[input]++
		}
	}
	if used := deviation / allowed; used > t.maxUsed {
		t.maxUsed, p.WorstDeviation, p.Allowance = used, max(deviation, 0), allowed
		p.Witnesses = []string{}
		for _, input := range inputs {
			p.Witnesses = append(p.Witnesses, t.names[input])
		}
	}
}

func (t *trials) end() Property {
	p := t.property
	for input, failures := range t.failures {
		if failures > 0 {
			p.Failing = append(p.Failing, FailingInput{t.names[input], failures})
		}
	}
	slices.SortStableFunc(p.Failing, func(a, b FailingInput) int { return b.Failures - a.Failures })
	return p
}
