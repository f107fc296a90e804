package ingest

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

const mostTitleRows = 20

// shape is one reading of a table's first rows.
type shape struct {
	delimiter string
	layout    layout
	// header is nil in a table that has none. Rows start after line lastSkipped.
	header      []string
	lastSkipped int
	width       int
	// err says why the reading is no good.
	err error
}

func (f *source) readTable(text *lines, sample []byte, extension string) error {
	s := f.bestShape(sample, extension)
	if s.err != nil {
		return s.err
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
		case width(row) > s.width:
			return badLine(table.start, "ambiguous_table", "it has %d cells, and the table %d columns; put a cell that holds %q in quotes", width(row), s.width, s.delimiter)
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

// bestShape tries each delimiter on the sample, and takes the one under which most columns are known.
func (f *source) bestShape(sample []byte, extension string) shape {
	delimiters := []string{"\t", ",", ";", "|"}
	if extension == ".csv" {
		delimiters = []string{",", ";", "\t", "|"}
	}
	if f.options.delimiter != "" {
		delimiters = []string{f.options.delimiter}
	}
	if end := bytes.LastIndexAny(sample, "\r\n"); len(sample) == sampleBytes && end > 0 {
		sample = sample[:end]
	}
	// The sample is read several times, so it counts against no limit.
	unlimited := Limits{ObjectBytes: math.MaxInt64, TotalBytes: math.MaxInt64, Reserve: func(int64) error { return nil }}
	trial := &source{Reader: NewReader(f.options, unlimited, Sink{}), ctx: f.ctx}
	var shapes []shape
	for _, delimiter := range delimiters {
		shapes = append(shapes, f.shapeOf(&rows{lines: trial.newLines(bytes.NewReader(sample)), source: trial, delimiter: delimiter}))
	}
	_, numbered := f.options.numbered()
	return slices.MaxFunc(shapes, func(a, b shape) int {
		if numbered { // the first delimiter that gives enough columns
			return cmp.Compare(fits(a), fits(b))
		}
		return cmp.Or(a.layout.found()-b.layout.found(), a.width-b.width)
	})
}

func fits(s shape) int {
	if s.err == nil {
		return 1
	}
	return 0
}

func (f *source) shapeOf(table *rows) shape {
	places, numbered := f.options.numbered()
	best := shape{delimiter: table.delimiter, layout: layout{absent, absent, absent}, err: badLine(1, "ambiguous_table", "the table is empty")}
	if !numbered && f.options.header != nil && !*f.options.header {
		best.err = badLine(1, "ambiguous_table", "without a header, text_column and the other columns must be numbers from 1")
		return best
	}
	titleWidth := 0
	for row := 0; row < mostTitleRows && table.nextRow() == nil; row++ {
		s := shape{delimiter: table.delimiter, header: slices.Clone(table.cells), lastSkipped: table.start, width: len(table.cells)}
		if numbered {
			return f.numberedShape(s, places)
		}
		s.layout, s.err = f.options.layoutOf(s.header)
		s.err = atLine(table.start, s.err)
		// Rows above a header are titles only if they are narrower. Otherwise they are data, which must not be dropped.
		if belowTitles := titleWidth <= 1 || titleWidth < width(s.header); row == 0 || belowTitles && s.layout.found() > best.layout.found() {
			best = s
		}
		if best.err == nil && best.width > 1 {
			break
		}
		titleWidth = max(titleWidth, width(s.header))
	}
	return best
}

// numberedShape reads a table whose columns are given by number, of which s holds the first row.
func (f *source) numberedShape(s shape, places layout) shape {
	s.layout = places
	if most := slices.Max(places[:]); most >= s.width {
		s.err = badLine(s.lastSkipped, "ambiguous_table", "it has %d cells, and column %d is asked for; check the numbers, or send delimiter", s.width, most+1)
	}
	hasHeader := strings.EqualFold(strings.TrimSpace(places.cell(s.header, textColumn)), headings[textColumn][0])
	if f.options.header != nil {
		hasHeader = *f.options.header
	}
	if !hasHeader {
		s.header, s.lastSkipped = nil, 0
	}
	return s
}
