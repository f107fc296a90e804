package handlers

import (
	"bytes"
	"cmp"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/options"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	mostOptions     = 100
	mostOptionBytes = 64 << 10
	mostNameBytes   = 1024
)

// decoder gathers a computation's inputs and options from wherever the request has them.
type decoder struct {
	engine.Request
	engine *engine.Engine
	ticket *pool.Ticket
	body   *arena
	inputs int
}

func (s *Server) decode(r *http.Request, ticket *pool.Ticket, kind string) (engine.Request, error) {
	values, err := queryOptions(r)
	if err != nil {
		return engine.Request{}, err
	}
	d := &decoder{Request: engine.Request{Kind: kind, Options: values, Sources: map[engine.Role][]engine.Source{}}, engine: s.Engine, ticket: ticket}
	if r.ContentLength == 0 {
		return d.Request, nil
	}
	limit := s.Engine.Limits.RequestBytes
	tooLarge := fault.New(fault.TooLarge, "request_too_large",
		"the body is over %s, the limit for one computation (--max-request-size); import the files into a corpus first", fault.Bytes(limit))
	if d.body, err = newArena(r, ticket, limit, tooLarge); err != nil {
		return engine.Request{}, err
	}
	mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // what is malformed is unsupported
	switch mediaType {
	case "multipart/form-data":
		err = eachPart(d.body, parameters["boundary"], d.readPart)
	case "application/json":
		err = d.readJSON()
	case "application/x-www-form-urlencoded":
		err = d.readForm()
	default:
		err = unsupported(mediaType)
	}
	return d.Request, err
}

func unsupported(mediaType string) error {
	return fault.New(fault.Unsupported, "unsupported_type",
		"this body cannot be read as %.100q; send files as multipart/form-data (curl -F), or JSON as application/json (curl --json)", mediaType)
}

func parseForm(text string) (url.Values, error) {
	// ParseQuery refuses a semicolon, which here is as good a value as any: delimiter=;
	form, err := url.ParseQuery(strings.ReplaceAll(text, ";", "%3B"))
	if err != nil {
		return nil, fault.New(fault.Invalid, "bad_query", "the options are not URL-encoded: %v", err)
	}
	return form, nil
}

// queryOptions returns the options in the query string.
func queryOptions(r *http.Request) (options.Values, error) {
	values := options.Values{}
	return values, eachField(r.URL.RawQuery, func(name, value string) error { return addOption(values, name, value) })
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

func addOption(values options.Values, name, value string) error {
	switch {
	case len(value) > mostOptionBytes:
		return fault.New(fault.TooLarge, "option_too_long", "option %.60q is over %s, the limit for an option", name, fault.Bytes(mostOptionBytes))
	case len(values) >= mostOptions:
		return fault.New(fault.TooLarge, "too_many_options", "the request has over %d options, which is the limit; files go in parts named files", mostOptions)
	}
	return values.Add(name, value)
}

// readOption reads a form field's value, and one byte more than an option may have.
func readOption(part io.Reader) (string, error) {
	value, err := io.ReadAll(io.LimitReader(part, mostOptionBytes+1))
	return string(value), err
}

func (d *decoder) readForm() error {
	form, err := d.body.readAll(d.body, mostOptionBytes)
	if err != nil {
		return err
	}
	if len(form) > mostOptionBytes || bytes.HasPrefix(bytes.TrimSpace(form), []byte("{")) {
		return unsupported("application/x-www-form-urlencoded")
	}
	return eachField(string(form), d.addField)
}

func (d *decoder) addField(name, value string) error {
	if name == "x_ref" || name == "y_ref" {
		if value == "" {
			return nil
		}
		return d.addSource(engine.Role(name[:1]), engine.Source{Ref: value})
	}
	return addOption(d.Options, name, value)
}

// partRoles gives the role of each part that holds content.
var partRoles = map[string]engine.Role{
	"x": engine.RoleX, "y": engine.RoleY, "files": engine.RoleItems,
	"against_files": engine.RoleAgainst, "corpus_files": engine.RoleCorpus, "matrix": engine.RoleMatrix,
}

func (d *decoder) readPart(part formPart) error {
	role, isContent := partRoles[part.field]
	if !isContent {
		if part.fileName != "" {
			return fault.New(fault.Invalid, "unknown_part", "a file is sent as %.60q; name its part x or y for one input, and files for many", part.field)
		}
		if err := d.count(); err != nil {
			return err
		}
		value, err := readOption(part)
		if err != nil {
			return err
		}
		return d.addField(part.field, value)
	}
	data, err := d.body.readAll(part, d.engine.Limits.ObjectBytes)
	if err != nil {
		return err
	}
	if err := d.engine.CheckObjectSize(cmp.Or(part.fileName, part.field), int64(len(data))); err != nil {
		return err
	}
	return d.addSource(role, engine.Source{Name: part.fileName, Data: data})
}

func (d *decoder) count() error {
	if d.inputs++; d.inputs > d.engine.Limits.Items {
		return fault.New(fault.TooLarge, "too_many_items",
			"the request has over %d parts or inputs, which is the limit (--max-items); import them into a corpus first", d.engine.Limits.Items)
	}
	return nil
}

func (d *decoder) addSource(role engine.Role, source engine.Source) error {
	if err := d.count(); err != nil {
		return err
	}
	if max(len(source.Name), len(source.Label)) > mostNameBytes {
		return fault.New(fault.TooLarge, "name_too_long", "the name or label of %.60q is over %d bytes, which is the limit", source.Name, mostNameBytes)
	}
	d.Sources[role] = append(d.Sources[role], source)
	return d.ticket.Reserve(d.body.ctx, int64(engine.ItemBytes+len(source.Name)+len(source.Label)))
}
