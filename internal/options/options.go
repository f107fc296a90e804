// Package options declares the options of a request, and parses them.
//
// An option is declared once, as an Int, Number, Bool, Choice, Text or Custom. Parse checks a request against a list of
// declarations, and each declaration then gets its own value from the Set. Flags and help are made from their Specs.
package options

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// Values are options by name, as they were sent.
type Values map[string]string

// Add sets an option, unless it already has another value.
func (v Values) Add(name, value string) error {
	if old, ok := v[name]; ok && old != value {
		return fault.New(fault.Invalid, "conflicting_option",
			"option %.60q is given as both %.60q and %.60q; send one", name, old, value)
	}
	v[name] = value
	return nil
}

// Option is the declaration of one option.
type Option interface {
	Spec() Spec
	parse(text string) (any, error)
}

// List is the options that something takes.
type List []Option

// Spec describes an option of any type.
type Spec struct {
	Name, Help string
	// Type is as in JSON Schema: "string", "integer", "number" or "boolean".
	Type string
	// Default is empty where there is none.
	Default string
	Choices []string
	// Min and Max are nil where there is no bound.
	Min, Max *float64
	// Unstated is set for an option that does not shape the result, which therefore leaves it out.
	Unstated bool
}

// Set is a request's options, parsed. It is safe for concurrent use.
type Set struct {
	declared List
	sent     Values
	parsed   map[string]any
}

// Parse checks values against the declared options. An empty value, as from a blank form field, counts as none.
func Parse(values Values, declared ...Option) (Set, error) {
	set := Set{declared: declared, sent: values, parsed: make(map[string]any, len(declared))}
	names := make([]string, len(declared))
	for i, option := range declared {
		spec := option.Spec()
		names[i] = spec.Name
		text := cmp.Or(values[spec.Name], spec.Default)
		if text == "" {
			continue
		}
		value, err := option.parse(text)
		if err != nil {
			return Set{}, err
		}
		set.parsed[spec.Name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !slices.Contains(names, name) {
			slices.Sort(names)
			return Set{}, fault.New(fault.Invalid, "unknown_option",
				"there is no option %.60q here; the options are: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	return set, nil
}

// Sent returns the options as they were sent. They must not be changed.
func (s Set) Sent() Values { return s.sent }

// Given reports whether an option was sent.
func (s Set) Given(option Option) bool { return s.sent[option.Spec().Name] != "" }

// Stated returns the options that shape a result, defaults too, as text that could be sent again.
func (s Set) Stated() Values {
	stated := make(Values, len(s.parsed))
	for _, option := range s.declared {
		spec := option.Spec()
		text := cmp.Or(s.sent[spec.Name], spec.Default)
		if spec.Type != "string" || spec.Choices != nil {
			text = strings.ToLower(strings.TrimSpace(text))
		}
		if text != "" && !spec.Unstated {
			stated[spec.Name] = text
		}
	}
	return stated
}

// Refuse returns the error for an option that is not what it must be.
func Refuse(name, wanted, sent string) error {
	return fault.New(fault.Invalid, "bad_option", "option %s must be %s, not %.60q", name, wanted, sent)
}

// get returns the zero value for an option that was neither sent nor has a default.
func get[T any](s Set, name string) T {
	value, _ := s.parsed[name].(T)
	return value
}
