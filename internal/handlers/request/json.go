package request

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/pool"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// jsonReader walks a JSON body once. The body's shape is fixed, so it never descends further than that shape.
type jsonReader struct {
	*decoder
	*jsonWalker
}

func (d *decoder) readJSON() error {
	text, err := d.body.ReadAll(d.body, d.body.limit)
	if err != nil {
		return err
	}
	j := &jsonReader{d, newJSONWalker(bytes.TrimPrefix(text, []byte("\uFEFF")))}
	err = d.ticket.DoWithPauses(d.body.ctx, func(pause pool.Pause) error {
		waitForMemory := d.reserve
		d.reserve = func(bytes int64) error {
			if err := d.ticket.TryReserve(bytes); fault.KindOf(err) != fault.Busy {
				return err
			}
			return pause(func() error { return waitForMemory(bytes) })
		}
		return j.readBody()
	})
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fault.New(fault.Invalid, "broken_json",
			"the JSON is broken at byte %d, near %.100q: %v", syntax.ByteOffset, syntax.JSONPointer, syntax.Err)
	}
	if errors.Is(err, io.EOF) {
		return fault.New(fault.Invalid, "broken_json", "the JSON body is blank; send an object")
	}
	return err
}

func (j *jsonReader) readBody() error {
	if err := j.eachMember(j.readMember); err != nil {
		return err
	}
	if _, err := j.tokens.ReadToken(); !errors.Is(err, io.EOF) {
		return fault.New(fault.Invalid, "broken_json", "the JSON goes on after its object ends; send one object")
	}
	return nil
}

func (j *jsonReader) readMember(key string) error {
	r, isInput := role.OfKey(key)
	switch {
	case !isInput:
		return j.readOption(key)
	case r == role.Matrix:
		return j.readMatrix()
	case r.Single:
		return j.readInput(r)
	}
	return j.eachElement(func() error { return j.readInput(r) })
}

func (j *jsonReader) readOption(key string) error {
	if j.tokens.PeekKind() != '[' {
		value, err := j.scalar()
		if err != nil {
			return err
		}
		return j.addField(key, value)
	}
	var list []byte
	err := j.eachElement(func() error {
		word, err := j.scalar()
		if err != nil {
			return err
		}
		list = append(append(list, ','), word...)
		return checkOptionSize(key, len(list)-len(","))
	})
	if err != nil {
		return err
	}
	return j.addField(key, strings.TrimPrefix(string(list), ","))
}

// readMatrix takes an input that holds a matrix's text, or the very JSON that /v1/matrix answered.
func (j *jsonReader) readMatrix() error {
	var hasContent, hasNames bool
	value, err := j.wholeValue(j.body.ctx, func(key string) {
		hasContent = hasContent || key == "text" || key == "base64" || key == "ref"
		hasNames = hasNames || key == "names"
	})
	if err != nil {
		return err
	}
	if hasNames || !hasContent {
		return j.addSource(role.Matrix, engine.Source{Data: value})
	}
	input := &jsonReader{j.decoder, newJSONWalker(value)}
	input.prefix = j.place()
	return input.readInput(role.Matrix)
}

func (j *jsonReader) readInput(r role.Role) error {
	const shape = `an input, such as {"text": …}, {"base64": …} or {"ref": …}, with an optional name and label`
	if j.tokens.PeekKind() != '{' {
		return j.refuseNext(shape)
	}
	var source engine.Source
	forms := 0
	err := j.eachMember(func(key string) (err error) {
		switch key {
		case "name":
			source.Name, err = j.scalar()
		case "label":
			source.Label, err = j.scalar()
		case "ref":
			source.Ref, err = j.scalar()
			if source.Ref != "" {
				forms++
			}
		case "text":
			source.Data, err = j.content()
			forms++
		case "base64":
			source.Data, err = j.base64()
			forms++
		default:
			err = j.refuse("left out: an input has only text, base64, ref, name and label")
		}
		return err
	})
	if err != nil {
		return err
	}
	if forms != 1 {
		return j.refuse("an input with exactly one of text, base64 and ref")
	}
	return j.addSource(r, source)
}

// content returns a string's bytes, without a copy where it has no escapes.
func (j *jsonReader) content() ([]byte, error) {
	if j.tokens.PeekKind() != '"' {
		return nil, j.refuseNext("a string")
	}
	quoted, err := j.value()
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1 : len(quoted)-1], nil
	}
	if err := j.reserve(int64(len(quoted))); err != nil {
		return nil, err
	}
	return jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted)
}

func (j *jsonReader) base64() ([]byte, error) {
	encoded, err := j.content()
	if err != nil {
		return nil, err
	}
	if err := j.reserve(int64(len(encoded)) * 3 / 4); err != nil {
		return nil, err
	}
	data, err := base64.RawStdEncoding.AppendDecode([]byte{}, bytes.TrimRight(encoded, "=\r\n"))
	if err != nil {
		return nil, fault.New(fault.Invalid, "broken_base64", "%.100s: %v; send standard base64", j.place(), err)
	}
	return data, nil
}
