// Package answer has what the results of all computations share.
//
// Each analysis declares its own result, with the JSON names that the API gives it. A test holds those types to
// openapi.yaml, from which the types of package api are generated.
package answer

// Common is embedded in every result. A computation sets Warnings, and the engine fills in the rest.
type Common struct {
	// Options are those that made the result, defaults too, as they would be sent.
	Options  map[string]string `json:"options,omitempty"`
	Reliable bool              `json:"reliable"`
	Warnings []Warning         `json:"warnings"`
	Intake
}

// Shared returns the part that every result has.
func (c *Common) Shared() *Common { return c }

// Result is a pointer to a struct that embeds Common.
type Result interface{ Shared() *Common }

// Upgrader is a result with fields that an earlier release did not store, and that follow from those that it did.
type Upgrader interface {
	// Upgrade fills those in, and leaves a result of this release as it is.
	Upgrade()
}

// Numeric is a result that is mostly rows of numbers, which a job stores in binary beside the JSON of the rest.
type Numeric interface {
	// SplitRows returns a copy of the result without its numbers, and the numbers.
	SplitRows() (rest Result, rows [][]float64)
	// JoinRows puts the numbers back.
	JoinRows(rows [][]float64)
}
