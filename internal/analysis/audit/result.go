package audit

import "github.com/ncdserver/ncdserver/internal/analysis/answer"

// Result holds the axioms, as tried on real inputs.
type Result struct {
	Formula   string `json:"formula"`
	Allowance string `json:"allowance"`
	// Items counts the inputs that were given, and Names are those that were audited.
	Items   int          `json:"items"`
	Names   []string     `json:"names"`
	Sampled bool         `json:"sampled"`
	Seed    int64        `json:"seed"`
	Results []CodecAudit `json:"results"`
	answer.Common
}

// CodecAudit is one codec's audit.
type CodecAudit struct {
	Codec        string `json:"codec"`
	CodecVersion string `json:"codec_version"`
	// Normal says that the four axioms hold, and Metric that the properties of a distance do.
	Normal     bool       `json:"normal"`
	Metric     bool       `json:"metric"`
	Properties []Property `json:"properties"`
}

// Property is the trials of one property. The worst is the one that uses most of its allowance, and Witnesses are its
// inputs.
type Property struct {
	Property       string   `json:"property"`
	Statement      string   `json:"statement"`
	Unit           Unit     `json:"unit"`
	WorstDeviation float64  `json:"worst_deviation"`
	Allowance      float64  `json:"allowance"`
	Witnesses      []string `json:"witnesses"`
	Trials         int      `json:"trials"`
	Failures       int      `json:"failures"`
	Verdict        Verdict  `json:"verdict"`
	// Failing has every input that is in a failed trial, the one in most of them first.
	Failing []FailingInput `json:"failing,omitempty"`
	// EmptyFails says that one of the failed trials is that of the empty string, which is no input.
	EmptyFails bool `json:"empty_fails,omitzero"`
}

// ShowsWorst reports whether the witnesses say more than Failing does, which a result of format 1 lacks.
func (p Property) ShowsWorst() bool {
	return len(p.Witnesses) > 0 && (p.Failures > 1 || p.Failures == 1 && len(p.Failing) == 0 && !p.EmptyFails)
}

// FailingInput is an input, and the number of a property's failed trials that it is in.
type FailingInput struct {
	Name     string `json:"name"`
	Failures int    `json:"failures"`
}

// Unit is that of a property's deviation and allowance.
type Unit string

// The units.
const (
	InBytes Unit = "bytes"
	InNCD   Unit = "ncd"
)

// Verdict says whether a property held in every trial.
type Verdict string

// The verdicts.
const (
	Holds Verdict = "holds"
	Fails Verdict = "fails"
)
