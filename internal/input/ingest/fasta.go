package ingest

import (
	"bytes"
	"cmp"
	"strings"
)

// readFASTA makes an item of each record, named by the first word of its header. A file of one record is one item, as it
// was sent.
func (f *source) readFASTA(text *lines) error {
	var record []byte
	var name string
	start, records := 0, 0
	flush := func() error { return f.emitRow(start, records, name, "", bytes.Clone(record)) }
	for text.next() {
		line := bytes.TrimSpace(text.Bytes())
		if header, ok := bytes.CutPrefix(line, []byte(">")); ok {
			if records > 0 {
				f.sent.stop()
				if err := flush(); err != nil {
					return err
				}
			}
			record, name, start, records = record[:0], "", text.number, records+1
			for word := range strings.FieldsSeq(string(header)) {
				name = word
				break
			}
			line = append([]byte(">"), bytes.TrimSpace(header)...)
		}
		if len(line) > 0 {
			record = append(append(record, line...), '\n')
		}
		if err := cmp.Or(f.checkSize(int64(len(record))), f.need("record", 2*int64(cap(record)))); err != nil {
			return atLine(start, err)
		}
	}
	if err := text.Err(); err != nil {
		return err
	}
	if records == 1 {
		return f.readWhole(bytes.NewReader(nil))
	}
	return flush()
}
