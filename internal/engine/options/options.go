// Package options reads a request's options, and says what is wrong with them.
//
// Getters do not return errors. They note the first one and return the default, so that a caller reads all that it
// knows and then asks Err once. An option that nothing read is unknown.
package options

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// Values are options by name, as text.
type Values map[string]string

// Add sets an option, unless it already has another value.
func (v Values) Add(name, value string) error {
	if old, ok := v[name]; ok && old != value {
		return fault.New(fault.Invalid, "conflicting_option", "option %.60q is given as both %.60q and %.60q; send one", name, old, value)
	}
	v[name] = value
	return nil
}

// Reader reads Values.
type Reader struct {
	values Values
	known  []string
	err    error
}

// NewReader returns a reader of values.
func NewReader(values Values) *Reader { return &Reader{values: values} }

// Has reports whether an option was given.
func (r *Reader) Has(name string) bool { return r.Text(name, "") != "" }

// Text returns an option as it was given. An empty value, as from a blank form field, counts as none.
func (r *Reader) Text(name, fallback string) string {
	if !slices.Contains(r.known, name) {
		r.known = append(r.known, name)
	}
	if value := r.values[name]; value != "" {
		return value
	}
	return fallback
}

// Choice returns one of choices, of which the first is the default.
func (r *Reader) Choice(name string, choices ...string) string {
	value := strings.ToLower(strings.TrimSpace(r.Text(name, choices[0])))
	if !slices.Contains(choices, value) {
		r.Refuse(name, "one of "+strings.Join(choices, ", "))
		return choices[0]
	}
	return value
}

// Bool returns an option that is true or false.
func (r *Reader) Bool(name string, fallback bool) bool {
	value, err := strconv.ParseBool(r.Text(name, strconv.FormatBool(fallback)))
	if err != nil {
		r.Refuse(name, "true or false")
		return fallback
	}
	return value
}

// Int returns a whole number from least to most. The fallback may lie outside that range.
func (r *Reader) Int(name string, fallback, least, most int) int {
	if !r.Has(name) {
		return fallback
	}
	value, err := strconv.Atoi(strings.TrimSpace(r.values[name]))
	if err == nil && value >= least && value <= most {
		return value
	}
	if most == math.MaxInt {
		r.Refuse(name, "a whole number from "+strconv.Itoa(least)+" up")
	} else {
		r.Refuse(name, "a whole number from "+strconv.Itoa(least)+" to "+strconv.Itoa(most))
	}
	return fallback
}

// Share returns a number from 0 to 1, and 0 by default.
func (r *Reader) Share(name string) float64 {
	value, err := strconv.ParseFloat(strings.TrimSpace(r.Text(name, "0")), 64)
	if err == nil && value >= 0 && value <= 1 {
		return value
	}
	r.Refuse(name, "a number from 0 to 1")
	return 0
}

// List returns the parts of a comma-separated option.
func (r *Reader) List(name, fallback string) []string {
	return strings.FieldsFunc(r.Text(name, fallback), func(c rune) bool { return c == ',' || c == ' ' })
}

// Refuse notes that an option is not what it must be.
func (r *Reader) Refuse(name, wanted string) {
	r.Fail(fault.New(fault.Invalid, "bad_option", "option %s must be %s, not %.60q", name, wanted, r.values[name]))
}

// Fail notes err, unless it is nil or an earlier error stands.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// Known returns the names that were read, sorted.
func (r *Reader) Known() []string { return slices.Sorted(slices.Values(r.known)) }

// Err returns the first error or, failing that, names an option that nothing read.
func (r *Reader) Err() error {
	if r.err != nil {
		return r.err
	}
	for _, name := range slices.Sorted(maps.Keys(r.values)) {
		if !slices.Contains(r.known, name) {
			return fault.New(fault.Invalid, "unknown_option", "there is no option %.60q here; the options are: %s", name, strings.Join(r.Known(), ", "))
		}
	}
	return nil
}
