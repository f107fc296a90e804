package ingest

import (
	"bytes"

	"github.com/ncdserver/ncdserver/internal/input/kinds"
)

// records gathers the records that a kind finds in a text. It is the kinds.Records of that text.
type records struct {
	*lines
	source *source
	record []byte
	name   string
	// start is the record's first line, and count the records so far.
	start, count int
}

// readRecords makes an item of each record. A file of one record is one item, as it was sent.
func (f *source) readRecords(kind *kinds.Kind, text *lines) error {
	r := &records{lines: text, source: f}
	if err := kind.Split(r); err != nil {
		return err
	}
	if err := text.Err(); err != nil {
		return err
	}
	if r.count <= 1 {
		return f.readWhole(bytes.NewReader(nil))
	}
	return r.flush()
}

func (r *records) Next() bool   { return r.next() }
func (r *records) Line() []byte { return r.Bytes() }

func (r *records) Start(name string) error {
	if r.count > 0 {
		r.source.sent.stop()
		if err := r.flush(); err != nil {
			return err
		}
	}
	r.record, r.name, r.start = r.record[:0], name, r.number
	r.count++
	return nil
}

func (r *records) Add(line []byte) error {
	r.record = append(append(r.record, line...), '\n')
	if err := r.source.checkSize(int64(len(r.record))); err != nil {
		return atLine(r.start, err)
	}
	return atLine(r.start, r.source.need("record", 2*int64(cap(r.record))))
}

func (r *records) flush() error {
	return r.source.emitRow(r.start, r.count, r.name, "", bytes.Clone(r.record))
}
