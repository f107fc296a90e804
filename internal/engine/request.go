package engine

import (
	"maps"
	"strings"

	"github.com/ncdserver/ncdserver/internal/engine/compute"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

// Request is a computation as it was sent.
type Request struct {
	// Kind is the computation's name, such as "matrix".
	Kind    string
	Options options.Values
	Sources map[role.Role][]Source
}

// Source is an input as a request gives it: its data, or else a reference.
type Source struct {
	Name, Label string
	Data        []byte
	Ref         string
}

// sourcesFor returns the request's sources, once they fit the computation's inputs.
func (r Request) sourcesFor(c *compute.Computation, set options.Set) (map[role.Role][]Source, error) {
	sources := maps.Clone(r.Sources)
	if !c.Takes(role.X) && sources[role.Items] == nil && sources[role.X] != nil {
		// One query or one archive is as naturally sent as x.
		sources[role.Items] = sources[role.X]
		delete(sources, role.X)
	}
	for _, sent := range role.All {
		if len(sources[sent]) > 0 && !c.Takes(sent) {
			var taken []string
			for _, input := range c.Inputs {
				taken = append(taken, input.Role.AsSent())
			}
			return nil, fault.New(fault.Invalid, "unexpected_input",
				"%s takes no %s; its inputs are: %s", c.Name, sent.AsSent(), strings.Join(taken, ", "))
		}
	}
	for _, input := range c.Inputs {
		switch count, corpus := len(sources[input.Role]), input.CorpusOption().Get(set); {
		case count > 1 && input.Role.Single:
			return nil, fault.New(fault.Invalid, "doubled_input",
				"%s is given %d times; send it once", input.Role, count)
		case count > 0 && corpus != "":
			return nil, fault.New(fault.Invalid, "doubled_input",
				"both %s and the corpus %q are given; send one or the other", input.Role.AsSent(), corpus)
		}
	}
	return sources, nil
}
