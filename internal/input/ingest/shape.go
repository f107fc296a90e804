package ingest

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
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
	// steady says that all the first rows have as many cells, and more than one.
	steady bool
	// err says why the reading is no good.
	err error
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
		if numbered {
			return cmp.Or(compareBools(a.err == nil, b.err == nil), compareBools(a.steady, b.steady))
		}
		return cmp.Or(a.layout.found()-b.layout.found(), a.width-b.width)
	})
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func (f *source) shapeOf(table *rows) shape {
	places, numbered := f.options.numbered()
	best := shape{delimiter: table.delimiter, layout: layout{absent, absent, absent}, err: badLine(1, "ambiguous_table", "the table is empty")}
	if !numbered && f.options.header != nil && !*f.options.header {
		best.err = badLine(1, "ambiguous_table", "without a header, text_column and the other columns must be numbers from 1")
		return best
	}
	var first []shape
	for len(first) < mostTitleRows && table.nextRow() == nil {
		first = append(first, shape{delimiter: table.delimiter, header: slices.Clone(table.cells), lastSkipped: table.start, width: len(table.cells)})
	}
	if numbered && first != nil {
		return f.numberedShape(first, places)
	}
	titleWidth := 0
	for row, s := range first {
		s.layout, s.err = f.options.layoutOf(s.header)
		s.err = atLine(s.lastSkipped, s.err)
		if row == 0 || s.isBelowTitles(titleWidth) && s.layout.found() > best.layout.found() {
			best = s
		}
		if best.err == nil && best.width > 1 {
			break
		}
		titleWidth = max(titleWidth, width(s.header))
	}
	return best
}

// isBelowTitles takes rows above a header for titles only if they are narrower. Otherwise they are data, which must not
// be dropped.
func (s shape) isBelowTitles(titleWidth int) bool {
	return titleWidth <= 1 || titleWidth < width(s.header)
}

// numberedShape reads a table whose columns are given by number, from a shape for each of its first rows.
func (f *source) numberedShape(first []shape, places layout) shape {
	most, told, titleWidth := slices.Max(places[:]), f.options.header, 0
	at := slices.IndexFunc(first, func(s shape) bool {
		if told != nil {
			return *told && width(s.header) > most
		}
		isHeader := places.isHeaded(s.header) && titleWidth < width(s.header)
		titleWidth = max(titleWidth, width(s.header))
		return isHeader
	})
	s, below := first[max(at, 0)], first[max(at, 0):]
	s.layout = places
	s.steady = s.width > 1 && !slices.ContainsFunc(below, func(row shape) bool { return row.width != s.width })
	if most >= s.width {
		s.err = badLine(s.lastSkipped, "ambiguous_table", "it has %d cells, and column %d is asked for; check the numbers, or send delimiter", s.width, most+1)
	}
	if at < 0 && (told == nil || !*told) {
		s.header, s.lastSkipped = nil, 0
	}
	return s
}

// isHeaded reports whether a row has "text" over the texts, or a usual heading over each column.
func (l layout) isHeaded(row []string) bool {
	for _, column := range []int{textColumn, nameColumn, labelColumn} {
		heading := strings.ToLower(strings.TrimSpace(l.cell(row, column)))
		if column == textColumn && heading == headings[textColumn][0] {
			return true
		}
		if l[column] != absent && !slices.Contains(headings[column], heading) {
			return false
		}
	}
	return true
}
