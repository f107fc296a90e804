package ingest

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

func (f *source) readTable(text *lines, sample []byte, extension string) error {
	s := f.bestShape(sample, extension)
	if err := cmp.Or(f.ctx.Err(), s.err); err != nil {
		return err
	}
	table := &rows{lines: text, source: f, delimiter: s.delimiter, padded: len(s.header) > 1 && strings.HasPrefix(s.header[1], " ")}
	for place := 1; ; {
		if err := table.nextRow(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		row := table.cells
		content := s.layout.cell(row, textColumn)
		switch {
		case table.start <= s.lastSkipped || slices.Equal(row, s.header):
			continue
		case len(row) > s.width && width(row) > cmp.Or(width(s.header), s.width):
			return badLine(table.start, "ambiguous_table", "it has %d cells, and the table %d columns; put a cell that holds %q in quotes", width(row), cmp.Or(width(s.header), s.width), s.delimiter)
		case len(row) <= s.layout[textColumn]:
			return badLine(table.start, "ambiguous_table", "it has %d cells, and the text is in column %d; mend or remove the line", len(row), s.layout[textColumn]+1)
		case !utf8.ValidString(content):
			return badLine(table.start, "not_utf8", "it is not UTF-8; save the file as UTF-8")
		}
		if err := f.emitRow(table.start, place, s.layout.cell(row, nameColumn), s.layout.cell(row, labelColumn), []byte(content)); err != nil {
			return err
		}
		place++
	}
}
