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

// Property is the worst trial of one property, which is the one that uses most of its allowance.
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
