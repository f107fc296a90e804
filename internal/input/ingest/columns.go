package ingest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// The columns of a table.
const (
	nameColumn = iota
	textColumn
	labelColumn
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

var noColumns = layout{absent, absent, absent}

func (l layout) found() (count int) {
	for _, place := range l {
		if place != absent {
			count++
		}
	}
	return count
}

func cellOf[Cell any](l layout, row []Cell, column int) (cell Cell) {
	if l[column] == absent || l[column] >= len(row) {
		return cell
	}
	return row[l[column]]
}

// numbered returns the places of the columns that are given by number. It is complete if a table needs no header.
func (o Options) numbered() (l layout, complete bool) {
	l, complete = noColumns, o.columns[textColumn] != ""
	for column, given := range o.columns {
		if number, err := strconv.Atoi(given); err == nil && number > 0 {
			l[column] = number - 1
		} else if given != "" {
			complete = false
		}
	}
	return l, complete
}

// layoutOf finds the columns in a header, or among the keys of an object. Beside an error it gives those that it found.
func (o Options) layoutOf(header []string) (l layout, err error) {
	l, _ = o.numbered()
	// Columns that are asked for by name come first, so that no guess takes one of them.
	for _, asked := range []bool{true, false} {
		for column, wanted := range o.columns {
			if l[column] != absent || (wanted != "") != asked {
				continue
			}
			var matches []int
			if asked {
				matches = l.matching(header, wanted)
			} else {
				matches = l.matching(header, headings[column][0])
			}
			if !asked && matches == nil {
				matches = l.matching(header, headings[column][1:]...)
			}
			if matches != nil {
				l[column] = matches[0]
			}
			if len(matches) > 1 && err == nil {
				err = fault.New(fault.Unprocessable, "ambiguous_table",
					"both %q (column %d) and %q (column %d) could be the %s; choose with %s",
					header[matches[0]], matches[0]+1,
					header[matches[1]], matches[1]+1, headings[column][0], columnOptions[column].Name)
			}
		}
	}
	return l, err
}

// missingColumn names a column that is needed and was not found. Queries need only their texts.
func (r *Reader) missingColumn(l layout, header []string) error {
	for _, column := range []int{textColumn, nameColumn, labelColumn} {
		wanted := r.Options.columns[column]
		if l[column] != absent || column != textColumn && (wanted == "" || r.Use.Queries) {
			continue
		}
		if wanted == "" {
			wanted = headings[column][0]
		}
		return fault.New(fault.Unprocessable, "ambiguous_table", "no column is headed %q among %s; give %s a heading "+
			"or a number from 1, or send split=none to take the file whole", wanted, listed(header),
			columnOptions[column].Name)
	}
	return nil
}

func listed(headings []string) string {
	return fmt.Sprintf("%.30q", headings[:min(len(headings), 10)])
}

// matching returns the places that are not yet taken and have one of the headings.
func (l layout) matching(header []string, wanted ...string) (places []int) {
	for place, cell := range header {
		heads := func(heading string) bool { return strings.EqualFold(heading, strings.TrimSpace(cell)) }
		if !slices.Contains(l[:], place) && slices.ContainsFunc(wanted, heads) {
			places = append(places, place)
		}
	}
	return places
}

// isHeaded reports whether a row has "text" over the texts, or a usual heading over each column that it has.
func (l layout) isHeaded(row []string) bool {
	for _, column := range []int{textColumn, nameColumn, labelColumn} {
		heading := strings.ToLower(strings.TrimSpace(cellOf(l, row, column)))
		if column == textColumn && heading == headings[textColumn][0] {
			return true
		}
		present := l[column] != absent && (column == textColumn || l[column] < len(row))
		if present && !slices.Contains(headings[column], heading) {
			return false
		}
	}
	return true
}
