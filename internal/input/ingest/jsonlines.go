package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// readJSONLines makes an item of each line, which is an object whose keys are the columns.
func (f *source) readJSONLines(text *lines) error {
	var buffer bytes.Buffer
	decoder := jsontext.NewDecoder(&buffer)
	var keys, values, knownKeys []string
	var columns layout
	for place := 1; text.next(); {
		if len(bytes.TrimSpace(text.Bytes())) == 0 {
			continue
		}
		buffer = *bytes.NewBuffer(text.Bytes())
		decoder.Reset(&buffer)
		keys, values = keys[:0], values[:0]
		var nested []int
		err := eachKey(decoder, func(key, value string, isNested bool) {
			if isNested {
				nested = append(nested, len(keys))
			}
			keys, values = append(keys, key), append(values, value)
		})
		if err != nil {
			return badLine(text.number, "broken_json", "it is not one JSON object (%.150v); write each object on a line of its own", err)
		}
		if len(keys) == 0 {
			continue
		}
		if !slices.Equal(keys, knownKeys) {
			if columns, err = f.options.layoutOf(keys); err != nil {
				return atLine(text.number, err)
			}
			knownKeys = slices.Clone(keys)
		}
		for _, at := range nested {
			if slices.Contains(columns[:], at) {
				return badLine(text.number, "ambiguous_table", "%q is a list or an object; make it a string", keys[at])
			}
		}
		err = f.emitRow(text.number, place, columns.cell(values, nameColumn), columns.cell(values, labelColumn), []byte(columns.cell(values, textColumn)))
		if err != nil {
			return err
		}
		place++
	}
	return text.Err()
}

// eachKey reads one object, and nothing after it. A null is an empty value.
func eachKey(decoder *jsontext.Decoder, take func(key, value string, nested bool)) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return cmp.Or(err, errors.New("it does not start with {"))
	}
	for count := 0; ; count++ {
		token, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		if token.Kind() == '}' {
			break
		}
		if count == mostCells {
			return fmt.Errorf("it has over %d keys, which is the limit", mostCells)
		}
		key, value, kind := token.String(), "", decoder.PeekKind()
		if kind == '{' || kind == '[' || kind == 'n' {
			err = decoder.SkipValue()
		} else if token, err = decoder.ReadToken(); err == nil {
			value = token.String()
		}
		if err != nil {
			return err
		}
		take(key, value, kind == '{' || kind == '[')
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the object")
	}
	return nil
}
