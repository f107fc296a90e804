package search

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Voter is a neighbour that has a label.
type Voter struct {
	Label string
	NCD   float64
	Data  []byte
}

// Winner is a label. An empty one is null in JSON, so that a program finds the key in every result.
type Winner string

// MarshalJSON implements json.Marshaler.
func (w Winner) MarshalJSON() ([]byte, error) {
	if w == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(w))
}

// Outcome is the result of a vote.
type Outcome struct {
	// Label has the most weight. It is empty where nobody voted.
	Label Winner `json:"label"`
	// Votes counts the neighbours that voted for each label, and Weights has each label's share of their weight.
	Votes   map[string]int     `json:"votes"`
	Weights map[string]float64 `json:"weights,omitempty"`
}

// Vote labels a query by voters, which are in order. Each weighs ((1-d)/d)², so one at 0.5 weighs as much as 81 at 0.9,
// and one at 1 has no vote. Where some have the query's very content, only they vote. Of labels with equal weights, the
// one that has the nearest voter wins.
func Vote(query []byte, voters []Voter) Outcome {
	outcome := Outcome{Votes: map[string]int{}}
	if !slices.ContainsFunc(voters, func(v Voter) bool { return overlap(query, v.Data) }) || isStranger(query, voters) {
		return outcome
	}
	isExact := func(v Voter) bool { return bytes.Equal(v.Data, query) }
	anyExact := slices.ContainsFunc(voters, isExact)
	weights, total := map[string]float64{}, 0.0
	for _, voter := range voters {
		var weight float64
		if !anyExact {
			weight = weightAt(voter.NCD)
		} else if isExact(voter) {
			weight = 1
		}
		if weight > 0 {
			outcome.Votes[voter.Label]++
			weights[voter.Label] += weight
			total += weight
		}
	}
	for _, voter := range voters {
		if weights[voter.Label] > weights[string(outcome.Label)] {
			outcome.Label = Winner(voter.Label)
		}
	}
	for label := range weights {
		weights[label] /= total
	}
	outcome.Weights = weights
	return outcome
}

func weightAt(ncd float64) float64 {
	const nearest = 1e-6 // keeps the weight finite
	odds := max(1-ncd, 0) / max(ncd, nearest)
	return float64(odds * odds)
}
