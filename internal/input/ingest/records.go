package ingest

import (
	"bytes"
	"hash/maphash"

	"github.com/ncdserver/ncdserver/internal/input/delimited"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
)

const (
	// Records wait until there are this many bytes of them, so that the first of a repeated name is renamed too.
	maxWaitingBytes = 4 << 20
	// So many names are remembered, at about 40 bytes each.
	maxCountedNames = 1 << 20
	recordBytes     = 100
)

// record is a sequence with its header.
type record struct {
	name, description string
	line, place       int
	data              []byte
}

// records gathers the records that a kind finds in a text. It is the sequence.Lines of that text.
type records struct {
	*delimited.Lines
	source  *source
	present record

	waiting      []record
	waitingBytes int
	// uses counts the records of each name, by its hash.
	uses map[uint64]int
	seed maphash.Seed
}

// readRecords makes an item of each record. A file of one record is one item, as it was sent.
func (f *source) readRecords(kind *kinds.Kind, text *delimited.Lines) error {
	r := &records{Lines: text, source: f, uses: map[uint64]int{}, seed: maphash.MakeSeed()}
	if err := kind.Split(r); err != nil {
		return err
	}
	if err := text.Err(); err != nil {
		return err
	}
	if r.present.place <= 1 {
		return f.emitWhole()
	}
	if err := r.endRecord(); err != nil {
		return err
	}
	return r.emitWaiting()
}

func (r *records) Start() error {
	if r.present.place > 0 {
		if err := r.endRecord(); err != nil {
			return err
		}
	}
	r.present = record{line: r.Number(), place: r.present.place + 1, data: r.present.data[:0]}
	return nil
}

func (r *records) Name(name, description string) {
	r.present.name, r.present.description = name, description
}

func (r *records) Add(line []byte) error {
	r.present.data = append(append(r.present.data, line...), '\n')
	if err := r.source.checkSize(int64(len(r.present.data))); err != nil {
		return delimited.AtLine(r.present.line, err)
	}
	return delimited.AtLine(r.present.line, r.source.need("record", 2*int64(cap(r.present.data))))
}

func (r *records) endRecord() error {
	ended := r.present
	ended.data = bytes.Clone(ended.data)
	r.waiting = append(r.waiting, ended)
	r.waitingBytes += recordBytes + len(ended.data) + len(ended.description)
	if key := maphash.String(r.seed, ended.name); len(r.uses) < maxCountedNames || r.uses[key] > 0 {
		r.uses[key]++
	}
	if err := r.source.need("names", int64(min(r.waitingBytes, maxWaitingBytes)+40*len(r.uses))); err != nil {
		return err
	}
	if r.waitingBytes < maxWaitingBytes {
		return nil
	}
	return r.emitWaiting()
}

// emitWaiting names a record by its whole header where its first word is not enough, as in "Pan paniscus".
func (r *records) emitWaiting() error {
	for _, waiting := range r.waiting {
		name := waiting.name
		if r.uses[maphash.String(r.seed, name)] > 1 {
			name += " " + waiting.description
		}
		if err := r.source.emitRow(waiting.line, waiting.place, name, "", waiting.data); err != nil {
			return err
		}
	}
	r.waiting, r.waitingBytes = nil, 0
	return nil
}
