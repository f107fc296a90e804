package options

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Int is a whole number from Min to Max. A Max of 0 is no bound, and a Default under Min is no default.
type Int struct {
	Name, Help        string
	Default, Min, Max int
}

// Get returns the option's value, which is 0 where it has none.
func (o Int) Get(s Set) int { return get[int](s, o.Name) }

// Spec describes the option.
func (o Int) Spec() Spec {
	spec := Spec{Name: o.Name, Help: o.Help, Type: "integer", Min: new(float64(o.Min))}
	if o.Max != 0 {
		spec.Max = new(float64(o.Max))
	}
	if o.Default >= o.Min {
		spec.Default = strconv.Itoa(o.Default)
	}
	return spec
}

func (o Int) parse(text string) (any, error) {
	value, err := strconv.Atoi(strings.TrimSpace(text))
	switch {
	case err == nil && value >= o.Min && (o.Max == 0 || value <= o.Max):
		return value, nil
	case o.Max == 0:
		return nil, Refuse(o.Name, fmt.Sprintf("a whole number from %d up", o.Min), text)
	}
	return nil, Refuse(o.Name, fmt.Sprintf("a whole number from %d to %d", o.Min, o.Max), text)
}

// Number is a real number from Min to Max. A Default of 0 is no default.
type Number struct {
	Name, Help        string
	Default, Min, Max float64
}

// Get returns the option's value, which is 0 where it has none.
func (o Number) Get(s Set) float64 { return get[float64](s, o.Name) }

// Spec describes the option.
func (o Number) Spec() Spec {
	spec := Spec{Name: o.Name, Help: o.Help, Type: "number", Min: new(o.Min), Max: new(o.Max)}
	if o.Default != 0 {
		spec.Default = strconv.FormatFloat(o.Default, 'g', -1, 64)
	}
	return spec
}

func (o Number) parse(text string) (any, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err == nil && value >= o.Min && value <= o.Max {
		return value, nil
	}
	return nil, Refuse(o.Name, fmt.Sprintf("a number from %g to %g", o.Min, o.Max), text)
}

// Bool is true or false, and false by default.
type Bool struct {
	Name, Help string
	// NoDefault is set where leaving the option out means something else than false.
	NoDefault bool
}

// Get returns the option's value.
func (o Bool) Get(s Set) bool { return get[bool](s, o.Name) }

// Spec describes the option.
func (o Bool) Spec() Spec {
	spec := Spec{Name: o.Name, Help: o.Help, Type: "boolean"}
	if !o.NoDefault {
		spec.Default = "false"
	}
	return spec
}

func (o Bool) parse(text string) (any, error) {
	value, err := strconv.ParseBool(strings.TrimSpace(text))
	if err != nil {
		return nil, Refuse(o.Name, "true or false", text)
	}
	return value, nil
}

// Choice is one of some words, in any case.
type Choice struct {
	Name, Help, Default string
	Choices             []string
}

// Get returns the option's value, in lower case.
func (o Choice) Get(s Set) string { return get[string](s, o.Name) }

// Spec describes the option.
func (o Choice) Spec() Spec {
	return Spec{Name: o.Name, Help: o.Help, Type: "string", Default: o.Default, Choices: o.Choices}
}

func (o Choice) parse(text string) (any, error) {
	word := strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(o.Choices, word) {
		return nil, Refuse(o.Name, "one of "+strings.Join(o.Choices, ", "), text)
	}
	return word, nil
}

// Text is any text, taken as it was sent.
type Text struct {
	Name, Help string
	// Unstated is as in Spec.
	Unstated bool
}

// Get returns the option's value, which is empty where it has none.
func (o Text) Get(s Set) string { return get[string](s, o.Name) }

// Spec describes the option.
func (o Text) Spec() Spec {
	return Spec{Name: o.Name, Help: o.Help, Type: "string", Unstated: o.Unstated}
}

func (o Text) parse(text string) (any, error) { return text, nil }

// Custom is text with a syntax of its own. Parse is never given empty text, and words its errors with Refuse.
type Custom[T any] struct {
	Name, Help, Default string
	Parse               func(text string) (T, error)
}

// Get returns the option's value, which is the zero value where it has none.
func (o Custom[T]) Get(s Set) T { return get[T](s, o.Name) }

// Spec describes the option.
func (o Custom[T]) Spec() Spec {
	return Spec{Name: o.Name, Help: o.Help, Type: "string", Default: o.Default}
}

func (o Custom[T]) parse(text string) (any, error) { return o.Parse(text) }

// Words returns the parts of a list that is separated by commas or spaces.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == ',' || c == ' ' })
}
