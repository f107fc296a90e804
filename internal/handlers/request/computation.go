// Package request reads what clients send: bodies, forms, JSON, options and preferences.
package request

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"strings"

	"github.com/ncdserver/ncdserver/internal/arena"
	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/plan"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// MaxNameBytes bounds a name or a label.
const MaxNameBytes = 1024

// decoder gathers a computation's inputs and options from wherever the request has them.
type decoder struct {
	engine.Request
	engine *engine.Engine
	ticket *pool.Ticket
	body   *Body
	inputs int
	// reserve adds to the ticket's memory, and may wait for it.
	reserve func(bytes int64) error
}

// Computation reads the request for a computation into the ticket's memory, and in an arena unless that is nil.
func Computation(
	r *http.Request, e *engine.Engine, ticket *pool.Ticket, in *arena.Arena, kind string,
) (engine.Request, error) {
	values, err := Query(r)
	if err != nil {
		return engine.Request{}, err
	}
	d := &decoder{
		Request: engine.Request{Kind: kind, Options: values, Sources: map[role.Role][]engine.Source{}},
		engine:  e, ticket: ticket,
	}
	d.reserve = func(bytes int64) error { return ticket.Reserve(r.Context(), bytes) }
	if r.ContentLength == 0 {
		return d.Request, nil
	}
	limit := e.Limits.RequestBytes
	tooLarge := fault.RequestSize.Fault(fault.TooLarge, "request_too_large",
		"the body is over %s, the limit for one computation; import the files into a corpus first", fault.Bytes(limit))
	if d.body, err = NewBody(r, ticket, limit, tooLarge); err != nil {
		return engine.Request{}, err
	}
	d.body.arena = in
	mediaType, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // what is malformed is unsupported
	switch mediaType {
	case "multipart/form-data":
		err = EachPart(d.body, parameters["boundary"], d.readPart)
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
		"this body cannot be read as %.100q; "+
			"send files as multipart/form-data (curl -F), or JSON as application/json (curl --json)",
		mediaType)
}

func (d *decoder) readForm() error {
	form, err := d.body.ReadAll(d.body, maxOptionBytes)
	if err != nil {
		return err
	}
	if len(form) > maxOptionBytes || bytes.HasPrefix(bytes.TrimSpace(form), []byte("{")) {
		return unsupported("application/x-www-form-urlencoded")
	}
	return eachField(string(form), d.addField)
}

func (d *decoder) addField(name, value string) error {
	if r, isRef := referencedRole(name); isRef {
		if value == "" {
			return nil
		}
		return d.addSource(r, engine.Source{Ref: value})
	}
	return AddOption(d.Options, name, value)
}

// referencedRole returns the role of a field such as x_ref.
func referencedRole(field string) (role.Role, bool) {
	part, isRef := strings.CutSuffix(field, "_ref")
	r, known := role.OfPart(part)
	return r, isRef && known && r.Single
}

func (d *decoder) readPart(part Part) error {
	r, isContent := role.OfPart(part.Field)
	if !isContent {
		if part.FileName != "" {
			return fault.New(fault.Invalid, "unknown_part",
				"a file is sent as %.60q; name its part x or y for one input, and files for many", part.Field)
		}
		if err := d.count(); err != nil {
			return err
		}
		value, err := ReadOption(part)
		if err != nil {
			return err
		}
		return d.addField(part.Field, value)
	}
	data, err := d.body.ReadAll(part, d.engine.Limits.ObjectBytes)
	if err != nil {
		return err
	}
	if err := d.engine.CheckObjectSize(cmp.Or(part.FileName, part.Field), int64(len(data))); err != nil {
		return err
	}
	return d.addSource(r, engine.Source{Name: part.FileName, Data: data})
}

func (d *decoder) count() error {
	d.inputs++
	if d.inputs > d.engine.Limits.Items {
		return fault.Items.Fault(fault.TooLarge, "too_many_items",
			"the request has over %d parts or inputs, which is the limit; import them into a corpus first",
			d.engine.Limits.Items)
	}
	return nil
}

func (d *decoder) addSource(r role.Role, source engine.Source) error {
	if err := d.count(); err != nil {
		return err
	}
	if max(len(source.Name), len(source.Label)) > MaxNameBytes {
		return fault.New(fault.TooLarge, "name_too_long",
			"the name or label of %.60q is over %d bytes, which is the limit", source.Name, MaxNameBytes)
	}
	d.Sources[r] = append(d.Sources[r], source)
	return d.reserve(int64(plan.ItemBytes + len(source.Name) + len(source.Label)))
}
