package request

import (
	"bytes"
	"encoding/base64"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ncdserver/ncdserver/internal/engine"
	"github.com/ncdserver/ncdserver/internal/engine/role"
	"github.com/ncdserver/ncdserver/internal/fault"
)

// jsonReader walks a JSON body once. The body's shape is fixed, so it never descends further than that shape.
type jsonReader struct {
	*decoder
	text   []byte
	tokens *jsontext.Decoder
}

func (d *decoder) readJSON() error {
	text, err := d.body.ReadAll(d.body, d.body.limit)
	if err != nil {
		return err
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	j := newJSONReader(d, text)
	if err = j.eachMember(j.readMember); err == nil {
		if _, end := j.tokens.ReadToken(); !errors.Is(end, io.EOF) {
			return fault.New(fault.Invalid, "broken_json", "the JSON goes on after its object ends; send one object")
		}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fault.New(fault.Invalid, "broken_json", "the JSON is broken at byte %d, near %.100q: %v", syntax.ByteOffset, syntax.JSONPointer, syntax.Err)
	}
	if errors.Is(err, io.EOF) {
		return fault.New(fault.Invalid, "broken_json", "the JSON body is blank; send an object")
	}
	return err
}

func newJSONReader(d *decoder, text []byte) *jsonReader {
	return &jsonReader{decoder: d, text: text, tokens: jsontext.NewDecoder(bytes.NewBuffer(text))}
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
	var words []string
	readWord := func() error {
		word, err := j.scalar()
		if words = append(words, word); len(words) > maxOptionBytes {
			return AddOption(j.Options, key, strings.Join(words, ","))
		}
		return err
	}
	var err error
	if j.tokens.PeekKind() == '[' {
		err = j.eachElement(readWord)
	} else {
		err = readWord()
	}
	if err != nil {
		return err
	}
	return j.addField(key, strings.Join(words, ","))
}

// readMatrix takes an input that holds a matrix's text, or the very JSON that /v1/matrix answered.
func (j *jsonReader) readMatrix() error {
	value, err := j.value()
	if err != nil {
		return err
	}
	if err := newJSONReader(j.decoder, value).readInput(role.Matrix); err == nil {
		return nil
	}
	return j.addSource(role.Matrix, engine.Source{Data: value})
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
			if source.Ref, err = j.scalar(); source.Ref != "" {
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
	if err := j.ticket.Reserve(j.body.ctx, int64(len(quoted))); err != nil {
		return nil, err
	}
	return jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted)
}

func (j *jsonReader) base64() ([]byte, error) {
	encoded, err := j.content()
	if err != nil {
		return nil, err
	}
	if err := j.ticket.Reserve(j.body.ctx, int64(len(encoded))*3/4); err != nil {
		return nil, err
	}
	data, err := base64.RawStdEncoding.AppendDecode([]byte{}, bytes.TrimRight(encoded, "=\r\n"))
	if err != nil {
		return nil, fault.New(fault.Invalid, "broken_base64", "%.100s: %v; send standard base64", j.tokens.StackPointer(), err)
	}
	return data, nil
}

// value returns the next value's own text, which outlives the decoder's view of it.
func (j *jsonReader) value() ([]byte, error) {
	value, err := j.tokens.ReadValue()
	end := int(j.tokens.InputOffset())
	return j.text[end-len(value) : end : end], err
}

func (j *jsonReader) scalar() (string, error) {
	if kind := j.tokens.PeekKind(); kind == '{' || kind == '[' {
		return "", j.refuseNext("a string, a number, true or false")
	}
	token, err := j.tokens.ReadToken()
	if err != nil {
		return "", err
	}
	return token.String(), nil
}

// eachMember calls read at the value of each member that is not null.
func (j *jsonReader) eachMember(read func(key string) error) error {
	return j.within('{', '}', "an object", func() error {
		key, err := j.scalar()
		if err != nil {
			return err
		}
		if j.tokens.PeekKind() == 'n' {
			return j.tokens.SkipValue()
		}
		return read(key)
	})
}

func (j *jsonReader) eachElement(read func() error) error {
	return j.within('[', ']', "an array", read)
}

func (j *jsonReader) within(opening, closing jsontext.Kind, wanted string, read func() error) error {
	if j.tokens.PeekKind() != opening {
		return j.refuseNext(wanted)
	}
	_, err := j.tokens.ReadToken()
	for err == nil && j.tokens.PeekKind() != closing {
		err = read()
	}
	if err == nil {
		_, err = j.tokens.ReadToken()
	}
	return err
}

// refuseNext refuses the next value, or gives the syntax error that stands in its place.
func (j *jsonReader) refuseNext(wanted string) error {
	if _, err := j.tokens.ReadToken(); err != nil {
		return err
	}
	return j.refuse(wanted)
}

func (j *jsonReader) refuse(wanted string) error {
	place := string(j.tokens.StackPointer())
	if place == "" {
		place = "the body"
	}
	return fault.New(fault.Invalid, "bad_json", "in the JSON, %.100s must be %s", place, wanted)
}
