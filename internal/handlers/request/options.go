package request

import (
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/options"
)

const (
	maxOptions     = 100
	maxOptionBytes = 64 << 10
)

// Options parses the options in the query string, and refuses any that is not declared.
func Options(r *http.Request, declared ...options.Option) (options.Set, error) {
	values, err := Query(r)
	if err != nil {
		return options.Set{}, err
	}
	return options.Parse(values, declared...)
}

func parseForm(text string) (url.Values, error) {
	// ParseQuery refuses a semicolon, which here is as good a value as any: delimiter=;
	form, err := url.ParseQuery(strings.ReplaceAll(text, ";", "%3B"))
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad_query", "the options are not URL-encoded: %v", err)
	}
	return form, nil
}

// Query returns the options in the query string.
func Query(r *http.Request) (options.Values, error) {
	values := options.Values{}
	return values, eachField(r.URL.RawQuery, func(name, value string) error { return AddOption(values, name, value) })
}

func eachField(encoded string, take func(name, value string) error) error {
	form, err := parseForm(encoded)
	for name, values := range form {
		for _, value := range values {
			if err := take(name, value); err != nil {
				return err
			}
		}
	}
	return err
}

// AddOption sets an option, within the limits on their size and number.
func AddOption(values options.Values, name, value string) error {
	if err := checkOptionSize(name, len(value)); err != nil {
		return err
	}
	if len(values) >= maxOptions {
		return fault.New(fault.TooLarge, "too_many_options",
			"the request has over %d options, which is the limit; files go in parts named files", maxOptions)
	}
	return values.Add(name, value)
}

func checkOptionSize(name string, bytes int) error {
	if bytes <= maxOptionBytes {
		return nil
	}
	return fault.New(fault.TooLarge, "option_too_long",
		"option %.60q is over %s, the limit for an option", name, fault.Bytes(maxOptionBytes))
}

// ReadOption reads a form field's value, and one byte more than an option may have.
func ReadOption(part io.Reader) (string, error) {
	value, err := io.ReadAll(io.LimitReader(part, maxOptionBytes+1))
	return string(value), err
}
