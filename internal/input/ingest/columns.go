package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// headings are what people call each column. The first wins over the others.
var headings = [...][]string{
	nameColumn:  {"name", "id", "filename", "file", "key", "accession"},
	textColumn:  {"text", "content", "body", "sequence", "seq", "document", "message", "sentence"},
	labelColumn: {"label", "class", "category", "group", "topic", "target"},
}

const absent = -1

// layout is the place of each column in a row.
type layout [3]int

func (l layout) found() (count int) {
	for _, place := range l {
		if place != absent {
			count++
		}
	}
	return count
}

func (l layout) cell(row []string, column int) string {
	if l[column] == absent || l[column] >= len(row) {
		return ""
	}
	return row[l[column]]
}

// place returns the place of a column that is given by its number.
func (o Options) place(column int) (int, bool) {
	number, err := strconv.Atoi(o.columns[column])
	return number - 1, err == nil && number > 0
}

// numbered returns the layout of a table without a header, if the options give one.
func (o Options) numbered() (l layout, complete bool) {
	complete = o.columns[textColumn] != ""
	for column := range l {
		place, ok := o.place(column)
		if l[column] = place; !ok {
			l[column], complete = absent, complete && o.columns[column] == ""
		}
	}
	return l, complete
}

// layoutOf finds the columns in a header, or among the keys of an object. Beside an error it gives those that it found.
func (o Options) layoutOf(header []string) (layout, error) {
	l, _ := o.numbered()
	var failure error
	// Columns that are asked for by name come first, so that no guess takes one of them.
	for _, asked := range []bool{true, false} {
		for column, wanted := range o.columns {
			if l[column] != absent || (wanted != "") != asked {
				continue
			}
			matches := l.matching(header, wanted)
			if !asked {
				if matches = l.matching(header, headings[column][0]); matches == nil {
					matches = l.matching(header, headings[column][1:]...)
				}
			}
			if matches != nil {
				l[column] = matches[0]
			}
			switch option := columnOptions[column]; {
			case failure != nil:
			case len(matches) > 1:
				failure = fault.New(fault.Unprocessable, "ambiguous_table", "both %q (column %d) and %q (column %d) could be the %s; choose with %s",
					header[matches[0]], matches[0]+1, header[matches[1]], matches[1]+1, headings[column][0], option)
			case matches == nil && (asked || column == textColumn):
				failure = fault.New(fault.Unprocessable, "ambiguous_table",
					"no column is headed %q among %.200s; give %s a heading or a number from 1, or send split=none to take the file whole",
					cmp.Or(wanted, "text"), fmt.Sprintf("%.30q", header[:min(len(header), 10)]), option)
			}
		}
	}
	return l, failure
}

// matching returns the places that are not yet taken and have one of the headings.
func (l layout) matching(header []string, wanted ...string) (places []int) {
	for place, cell := range header {
		cell = strings.TrimSpace(cell)
		if !slices.Contains(l[:], place) && slices.ContainsFunc(wanted, func(heading string) bool { return strings.EqualFold(heading, cell) }) {
			places = append(places, place)
		}
	}
	return places
}
