package request

import (
	"bytes"
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ncdserver/ncdserver/internal/fault"
)

const (
	// maxMembers is more than the options and the inputs of any request.
	maxMembers = 2 * maxOptions
	// maxKeyBytes and maxScalarBytes bound a key and a value that is no content, as they are written.
	maxKeyBytes    = 1024
	maxScalarBytes = len(`\u0000`)*maxOptionBytes + len(`""`)
)

// jsonWalker reads JSON that is in memory, and copies nothing of unbounded size.
type jsonWalker struct {
	text   []byte
	tokens *jsontext.Decoder
	// prefix is the place of text in the body.
	prefix string
}

func newJSONWalker(text []byte) *jsonWalker {
	// To find duplicates, the decoder would keep a copy of every key. eachMember finds them among its few.
	return &jsonWalker{
		text: text, tokens: jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)),
	}
}

// place returns the JSON pointer of what was last read.
func (j *jsonWalker) place() string { return j.prefix + string(j.tokens.StackPointer()) }

// wholeValue returns the text of the next value, and shows seeKey the keys of its outermost object.
func (j *jsonWalker) wholeValue(ctx context.Context, seeKey func(string)) ([]byte, error) {
	const tokensPerCheck = 1 << 16
	start, outside := j.tokens.InputOffset(), j.tokens.StackDepth()
	for count := 1; ; count++ {
		depth := j.tokens.StackDepth()
		within, read := j.tokens.StackIndex(depth)
		var err error
		switch {
		case count%tokensPerCheck == 0 && ctx.Err() != nil:
			err = ctx.Err()
		case within == '{' && read%2 == 0 && j.tokens.PeekKind() == '"':
			var key string
			key, err = j.shortScalar(maxKeyBytes)
			if depth == outside+1 {
				seeKey(key)
			}
		default:
			_, err = j.tokens.ReadToken()
		}
		if err != nil {
			return nil, err
		}
		if j.tokens.StackDepth() == outside {
			return bytes.TrimLeft(j.text[start:j.tokens.InputOffset()], ": \t\r\n"), nil
		}
	}
}

// value returns the next value's own text, which outlives the decoder's view of it.
func (j *jsonWalker) value() ([]byte, error) {
	value, err := j.tokens.ReadValue()
	end := int(j.tokens.InputOffset())
	return j.text[end-len(value) : end : end], err
}

func (j *jsonWalker) scalar() (string, error) {
	if kind := j.tokens.PeekKind(); kind == '{' || kind == '[' {
		return "", j.refuseNext("a string, a number, true or false")
	}
	return j.shortScalar(maxScalarBytes)
}

func (j *jsonWalker) shortScalar(maxBytes int) (string, error) {
	written, err := j.value()
	switch {
	case err != nil:
		return "", err
	case len(written) > maxBytes:
		return "", fault.New(fault.TooLarge, "option_too_long",
			"in the JSON, %.30q… is too long for a key, an option or a name; content goes in text or base64",
			bytes.TrimPrefix(written[:maxBytes], []byte(`"`)))
	case written[0] != '"':
		return string(written), nil
	}
	unquoted, err := jsontext.AppendUnquote(nil, written)
	return string(unquoted), err
}

// eachMember calls read at the value of each member that is not null.
func (j *jsonWalker) eachMember(read func(key string) error) error {
	var keys []string
	return j.within('{', '}', "an object", func() error {
		key, err := j.shortScalar(maxKeyBytes)
		switch {
		case err != nil:
			return err
		case slices.Contains(keys, key):
			return fault.New(fault.Invalid, "broken_json",
				"in the JSON, %.100s is a duplicate key; send it once", j.place())
		case len(keys) == maxMembers:
			return fault.New(fault.TooLarge, "too_many_options",
				"an object in the JSON has over %d keys, which is the limit; inputs go in the list items", maxMembers)
		}
		keys = append(keys, key)
		if j.tokens.PeekKind() == 'n' {
			return j.tokens.SkipValue()
		}
		return read(key)
	})
}

func (j *jsonWalker) eachElement(read func() error) error {
	return j.within('[', ']', "an array", read)
}

func (j *jsonWalker) within(opening, closing jsontext.Kind, wanted string, read func() error) error {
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
func (j *jsonWalker) refuseNext(wanted string) error {
	if _, err := j.tokens.ReadToken(); err != nil {
		return err
	}
	return j.refuse(wanted)
}

func (j *jsonWalker) refuse(wanted string) error {
	place := j.place()
	if place == "" {
		place = "the body"
	}
	return fault.New(fault.Invalid, "bad_json", "in the JSON, %.100s must be %s", place, wanted)
}
