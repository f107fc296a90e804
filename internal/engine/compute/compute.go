// Package compute has one file and one row for each computation.
//
// A row declares the computation's inputs, options and result, and plans its work. Its route and its command's flags
// are made from the row, and tests hold openapi.yaml and the web page to it.
package compute

import (
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/ingest"
	"github.com/ncdserver/ncdserver/internal/options"
)

// All is the table of computations.
var All = []*Computation{
	Pair,
	Sweep,
	Audit,
	Explain,
	Matrix,
	Tree,
	Search,
	Classify,
	Groups,
	Overlap,
}

// Computation is one row of the table.
type Computation struct {
	// Name is the last part of the endpoint's path, and the command. Jobs store it.
	Name string
	// Summary says in one sentence what the computation gives.
	Summary string
	Inputs  []Input
	// Options are the computation's own. AllOptions adds those that follow from its inputs.
	Options options.List
	// NewResult returns an empty result of the type that Plan makes.
	NewResult func() answer.Result
	// NewOutline does the same where a job's plan may make an outline instead.
	NewOutline func() answer.Outline
	Plan       plan.Planner
}

// Input is one role that a computation takes.
type Input struct {
	Role role.Role
	// Help names it in a phrase, such as "What is searched".
	Help string
	// Corpus is the name of the option that gives it as a corpus, if there is one.
	Corpus string
	// Splits says that an archive, sequence file or table stands for its items.
	Splits bool
	// KeepsRows makes an empty item of a row without text, so that the result lines up with the table. The queries
	// of a corpus always do.
	KeepsRows bool
	// Optional is set for the y of a pair that may be left out.
	Optional bool
}

// manyItems is the input of a computation on one set.
var manyItems = Input{Role: role.Items, Help: "The items", Corpus: "corpus", Splits: true}

// FormatOption is for whoever writes the result. Package render knows its values.
var FormatOption = options.Text{Name: "format", Help: "The form of the answer.", Unstated: true}

// Find returns the computation that has a name.
func Find(name string) (*Computation, error) {
	for _, c := range All {
		if c.Name == name {
			return c, nil
		}
	}
	return nil, fault.New(fault.NotFound, "unknown_computation",
		"this version of the server has no computation %q", name)
}

// Takes reports whether the computation has an input in a role.
func (c *Computation) Takes(r role.Role) bool {
	return slices.ContainsFunc(c.Inputs, func(input Input) bool { return input.Role == r })
}

// Splits reports whether any of the computation's inputs does.
func (c *Computation) Splits() bool {
	return slices.ContainsFunc(c.Inputs, func(input Input) bool { return input.Splits })
}

// AllOptions returns every option that the computation takes.
func (c *Computation) AllOptions() options.List {
	var all options.List
	for _, input := range c.Inputs {
		if input.Corpus != "" {
			all = append(all, input.CorpusOption())
		}
	}
	all = append(all, c.Options...)
	all = append(all, plan.PreparationOptions...)
	if c.Splits() {
		all = append(all, ingest.Declared...)
	}
	return append(all, FormatOption)
}

// ParseOptions checks the options of a request.
func (c *Computation) ParseOptions(values options.Values) (options.Set, error) {
	return options.Parse(values, c.AllOptions()...)
}

// CorpusOption returns the option that gives the input as a corpus.
func (in Input) CorpusOption() options.Text {
	return options.Text{Name: in.Corpus, Help: in.Help + ", as a stored or mounted corpus.", Unstated: true}
}
