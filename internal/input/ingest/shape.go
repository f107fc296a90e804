package ingest

import (
	"slices"
	"strings"

	"github.com/ncdserver/ncdserver/internal/input/delimited"
)

// shape is one reading of a table's first rows.
type shape struct {
	delimited.Dialect
	layout layout
	// header is nil in a table that has none.
	header           []string
	firstLine, width int
	// steady says that all the first rows have as many cells, and more than one.
	steady bool
	// err says why the reading is no good.
	err error
}

// delimiters returns those that a table may have, the likeliest first.
func (o Options) delimiters(extension string) string {
	switch {
	case o.delimiter != "":
		return o.delimiter
	case extension == ".csv":
		return ",;\t|"
	}
	return "\t,;|"
}

// bestShape tries each delimiter on the sample, and takes the one under which most columns are known. A guessed file
// is not named as a table, and must look like one.
func (f *source) bestShape(sample []byte, extension string, guessed bool) shape {
	_, numbered := f.Options.numbered()
	if !numbered && f.Options.header != nil && !*f.Options.header {
		return shape{err: delimited.Ambiguous(1,
			"without a header, text_column and the other columns must be numbers from 1")}
	}
	var best *shape
	for _, delimiter := range f.Options.delimiters(extension) {
		starts := delimited.Starts(sample, string(delimiter), f.Options.quoting)
		if len(starts) == 0 {
			continue
		}
		var s shape
		if numbered {
			s = f.numberedShape(starts, guessed)
		} else {
			s = f.headedShape(starts, guessed)
		}
		if best == nil || s.beats(*best, numbered) {
			best = &s
		}
	}
	if best != nil {
		return *best
	}
	first := delimited.NewRows(delimited.LinesOf(sample), delimited.Dialect{Delimiter: ',', Quoting: f.Options.quoting})
	if !first.Next() && first.Err() != nil {
		return shape{err: first.Err()}
	}
	return shape{err: delimited.Ambiguous(1, "the table is empty")}
}

func (s shape) beats(other shape, numbered bool) bool {
	switch {
	case numbered && (s.err == nil) != (other.err == nil):
		return s.err == nil
	case numbered:
		return s.steady && !other.steady
	case s.layout.found() != other.layout.found():
		return s.layout.found() > other.layout.found()
	}
	return s.width > other.width
}

// headedShape takes the first row that has the headings that are needed, or else the one that has most.
func (f *source) headedShape(starts []delimited.Start, guessed bool) (best shape) {
	for i, start := range starts {
		header := start.Rows[0]
		s := shape{Dialect: start.Dialect, header: header.Cells, firstLine: header.Line + 1, width: len(header.Cells)}
		if s.layout, s.err = f.Options.layoutOf(s.header); s.err == nil {
			s.err = f.missingColumn(s.layout, s.header)
		}
		// In prose, a word between two commas or on a line of its own may be a heading by chance.
		byChance := isProse(start) && (len(start.Rows) == 1 || !isSteady(start.Rows)) ||
			s.width == 1 && start.Titles > 0
		if s.err == nil && guessed && byChance {
			s.err = errProse(header.Line)
		} else {
			s.err = delimited.AtLine(header.Line, s.err)
		}
		if i == 0 || s.layout.found() > best.layout.found() {
			best = s
		}
		if best.err == nil && best.width > 1 {
			break
		}
	}
	return best
}

// numberedShape reads a table whose columns are given by number.
func (f *source) numberedShape(starts []delimited.Start, guessed bool) shape {
	places, _ := f.Options.numbered()
	needed, told := slices.Max(places[:]), f.Options.header
	if f.Use.Queries && !guessed {
		needed = places[textColumn]
	}
	at := slices.IndexFunc(starts, func(start delimited.Start) bool {
		if told != nil {
			return *told && delimited.Width(start.Rows[0].Cells) > needed
		}
		return places.isHeaded(start.Rows[0].Cells) && (start.Titles == 0 || len(start.Rows[0].Cells) > 1)
	})
	start := starts[max(at, 0)]
	first := start.Rows[0]
	s := shape{Dialect: start.Dialect, layout: places, width: len(first.Cells), steady: isSteady(start.Rows)}
	if at >= 0 || told != nil && *told {
		s.header, s.firstLine = first.Cells, first.Line+1
	} else {
		s.Padded = false // a text may start with a space
	}
	trusted := !guessed || at >= 0 && told == nil || s.Delimiter == '\t' || f.Options.delimiter != "" && !f.Use.Queries
	switch {
	case needed >= s.width:
		s.err = delimited.Ambiguous(first.Line,
			"it has %d cells, and column %d is asked for; check the numbers, or send delimiter", s.width, needed+1)
	case !trusted && (isProse(start) || len(start.Rows) == 1 || !s.steady && f.Use.Queries):
		s.err = errProse(first.Line)
	}
	return s
}

func isSteady(rows []delimited.Row) bool {
	width := len(rows[0].Cells)
	return width > 1 && !slices.ContainsFunc(rows, func(row delimited.Row) bool { return len(row.Cells) != width })
}

// isProse reports whether there are commas or semicolons, and each is followed by a space or the end of its line.
func isProse(start delimited.Start) bool {
	marks := 0
	for _, row := range start.Rows {
		for _, cell := range row.Cells[1:] {
			marks++
			if !start.Padded && cell != "" && cell[0] != ' ' {
				return false
			}
		}
	}
	return marks > 0 && strings.ContainsRune(",;", rune(start.Delimiter))
}

func errProse(line int) error {
	return delimited.Ambiguous(line, "it looks like running text; if it is a table, name it .csv or send delimiter")
}
