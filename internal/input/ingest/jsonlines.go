package ingest

import (
	"bytes"
	"slices"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/delimited"
	"github.com/ncdserver/ncdserver/internal/input/jsonlines"
)

// objects finds the columns among the keys of each line, which are mostly those of the line before.
type objects struct {
	*source
	fields []jsonlines.Field
	// written are the keys that columns is for, as they are written, and keys the same as text.
	written, keys []string
	columns       layout
	// seen has each column that any line has had, and seenKeys the keys of the first line that had a text.
	seen     layout
	seenKeys []string
}

// readJSONLines makes an item of each line, which is an object whose keys are the columns. A line may lack any of them.
// A guessed file is one that only starts as if it were JSON Lines.
func (f *source) readJSONLines(text *delimited.Lines, guessed bool) error {
	o := &objects{source: f, seen: noColumns, columns: noColumns}
	place := 0
	for text.Next() {
		if len(bytes.TrimSpace(text.Line())) == 0 {
			continue
		}
		cells, err := o.cells(text.Line())
		if err != nil && guessed && !f.hasText {
			return misfit{delimited.AtLine(text.Number(), err)}
		}
		if err != nil {
			return delimited.AtLine(text.Number(), err)
		}
		place++
		if err := f.emitCells(text.Number(), place, cells, text.Lasting()); err != nil {
			return err
		}
	}
	if err := text.Err(); err != nil {
		return err
	}
	if o.seenKeys == nil {
		o.seenKeys = o.keys
	}
	missing := f.missingColumn(o.seen, o.seenKeys)
	switch {
	case place > 0 && o.seen[textColumn] == absent:
		return misfit{missing}
	case !f.hasText:
		return misfit{noTexts(place, "the text")}
	case missing != nil:
		return missing
	}
	columns, _ := f.Options.layoutOf(o.seenKeys) // it was found before
	columns[labelColumn] = o.seen[labelColumn]
	f.remarkOnLabels(columns, o.seenKeys)
	return nil
}

func (o *objects) cells(line []byte) (cells [3][]byte, err error) {
	if o.fields, err = jsonlines.AppendFields(o.fields[:0], line); err != nil {
		return cells, brokenJSON(err)
	}
	sameKey := func(field jsonlines.Field, key string) bool { return string(field.Key) == key }
	if !slices.EqualFunc(o.fields, o.written, sameKey) {
		if err := o.findColumns(); err != nil {
			return cells, err
		}
	}
	for column, place := range o.columns {
		if place == absent || place >= len(o.fields) {
			continue
		}
		if o.fields[place].Nested {
			return cells, fault.New(fault.Unprocessable, "ambiguous_table",
				"%.60q is a list or an object; make it a string", o.keys[place])
		}
		if cells[column], err = jsonlines.Text(o.fields[place].Value); err != nil {
			return cells, brokenJSON(err)
		}
	}
	return cells, nil
}

func (o *objects) findColumns() (err error) {
	o.written, o.keys = nil, nil
	for _, field := range o.fields {
		key, err := jsonlines.Text(field.Key)
		if err != nil {
			return brokenJSON(err)
		}
		o.written, o.keys = append(o.written, string(field.Key)), append(o.keys, string(key))
	}
	if o.columns, err = o.Options.layoutOf(o.keys); err != nil {
		return err
	}
	if o.seenKeys == nil && o.columns[textColumn] != absent {
		o.seenKeys = o.keys
	}
	for column, place := range o.columns {
		o.seen[column] = max(o.seen[column], place)
	}
	return nil
}

func brokenJSON(err error) error {
	return fault.New(fault.Unprocessable, "broken_json",
		"it is not one JSON object (%v); write each object on a line of its own", err)
}
