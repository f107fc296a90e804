package ingest

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/delimited"
)

// Labels is a table of names and labels, which was sent beside the items.
type Labels struct {
	rows   []labelRow
	byName map[string]int
	// mayBeHeaded says that the first row is a header if it names no item.
	mayBeHeaded bool
	// unlabelled counts the items that have no label even now.
	unlabelled      int
	firstUnlabelled string
}

type labelRow struct {
	name, label string
	used        bool
}

// ReadLabels reads a file of labels. Without a text_column, the options for tables are about this file alone, so it
// takes them out of r.Options.
func (r *Reader) ReadLabels(ctx context.Context, file File) (*Labels, error) {
	f := &source{Reader: &Reader{Options: r.Options, Limits: r.Limits}, ctx: ctx, file: file}
	if r.Options.columns[textColumn] == "" {
		r.Options.columns, r.Options.delimiter, r.Options.header = [3]string{}, "", nil
	} else {
		f.Options = Options{encoding: r.Options.encoding}
		for _, column := range []int{nameColumn, labelColumn} {
			if numbers, _ := r.Options.numbered(); numbers[column] == absent {
				f.Options.columns[column] = r.Options.columns[column]
			}
		}
	}
	labels, err := f.readLabels()
	return labels, fault.In(file.Name, err)
}

func (f *source) readLabels() (*Labels, error) {
	content, file, kind, err := f.open()
	if err != nil {
		return nil, err
	}
	if kind.Packing != "" {
		return nil, badLabels("labels_file takes a table, and this is a %s file; save a workbook as CSV", kind.Name)
	}
	s, err := f.shapeOfLabels(f.sample(file), file.Extension)
	if err != nil {
		return nil, err
	}
	labels := &Labels{byName: map[string]int{}, mayBeHeaded: s.header == nil}
	table := delimited.NewRows(f.newLines(content, file), s.Dialect)
	for table.Next() {
		if table.Start < s.firstLine {
			continue
		}
		if delimited.Width(table.Cells) > s.width {
			return nil, delimited.Ambiguous(table.Start, "it has %d cells, and the table %d columns; "+
				"put a cell that holds %q in quotes", delimited.Width(table.Cells), s.width, string(s.Delimiter))
		}
		if err := f.addLabel(labels, s.layout, table.Cells); err != nil {
			return nil, delimited.AtLine(table.Start, err)
		}
	}
	if err := table.Err(); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(labels.rows, func(row labelRow) bool { return row.label != "" }) {
		return nil, badLabels("no row has a label; fill column %d, or give label_column another",
			s.layout[labelColumn]+1)
	}
	return labels, nil
}

func badLabels(format string, args ...any) error {
	return fault.New(fault.Unprocessable, "bad_labels", format, args...)
}

// shapeOfLabels looks for a heading over the labels, and failing that for two columns: a name, and then its label.
func (f *source) shapeOfLabels(sample []byte, extension string) (shape, error) {
	starts := delimited.Starts(sample, f.Options.delimiters(extension), f.Options.quoting)
	starts = append(starts, delimited.Starts(sample, " ", f.Options.quoting)...)
	starts = slices.DeleteFunc(starts, func(start delimited.Start) bool {
		return delimited.Width(start.Rows[0].Cells) < 2
	})
	if len(starts) == 0 {
		return shape{}, badLabels("labels_file needs a column of names and one of labels, as in: a.txt,sport")
	}
	numbers, _ := f.Options.numbered()
	for _, start := range starts {
		first := start.Rows[0]
		s := shape{Dialect: start.Dialect, header: first.Cells, firstLine: first.Line + 1, width: len(first.Cells)}
		s.layout, s.err = f.Options.layoutOf(first.Cells)
		if s.layout[labelColumn] == absent || s.layout[labelColumn] >= s.width {
			continue
		}
		if s.layout[nameColumn] == absent { // the first other column
			s.layout[nameColumn] = 1 - min(s.layout[labelColumn], 1)
		}
		if numbers[labelColumn] != absent {
			s.header, s.firstLine = nil, first.Line
		}
		return s, delimited.AtLine(first.Line, s.err)
	}
	for _, start := range starts {
		if first := start.Rows[0]; delimited.Width(first.Cells) == 2 && start.Delimiter == starts[0].Delimiter {
			columns := layout{nameColumn: 0, textColumn: absent, labelColumn: 1}
			if named, _ := f.Options.layoutOf(first.Cells); named[nameColumn] == 1 {
				columns[nameColumn], columns[labelColumn] = 1, 0
			}
			return shape{Dialect: start.Dialect, layout: columns, firstLine: first.Line, width: 2}, nil
		}
	}
	return shape{}, badLabels(
		"no column is known to hold labels among %s; give label_column a heading or a number from 1",
		listed(starts[0].Rows[0].Cells))
}

func (f *source) addLabel(labels *Labels, columns layout, cells [][]byte) error {
	const rowBytes = 150
	var texts [3]string
	for _, column := range []int{nameColumn, labelColumn} {
		cell, err := f.asUTF8(cellOf(columns, cells, column))
		if err != nil {
			return err
		}
		texts[column] = strings.TrimSpace(string(cell))
	}
	row := labelRow{name: texts[nameColumn], label: texts[labelColumn]}
	if err := f.checkRow(Item{Name: row.name, Label: row.label}); err != nil {
		return err
	}
	at, doubled := labels.byName[row.name]
	if doubled && labels.rows[at].label != row.label {
		return badLabels("%.200q is labelled both %.60q and %.60q; keep one", row.name, labels.rows[at].label,
			row.label)
	}
	if doubled {
		return nil
	}
	if err := f.count(); err != nil {
		return err
	}
	labels.byName[row.name] = len(labels.rows)
	labels.rows = append(labels.rows, row)
	return f.Limits.Reserve(int64(rowBytes + len(row.name) + len(row.label)))
}

// Of returns an item's label, which is its own unless the table has one. The table may leave out the item's folders
// and its extensions. A nil table has no labels.
func (l *Labels) Of(name, own string) string {
	if l == nil {
		return own
	}
	const maxExtensions = 3
	for _, known := range []string{name, path.Base(name)} {
		for range maxExtensions + 1 {
			if at, found := l.byName[known]; found {
				l.rows[at].used = true
				return cmp.Or(l.rows[at].label, own)
			}
			extension := path.Ext(known)
			// The end of "NC_001.2" or "t.csv#0000001" tells items apart, and is no extension.
			if strings.Contains(extension, "#") || !strings.ContainsFunc(extension, unicode.IsLetter) {
				break
			}
			known = strings.TrimSuffix(known, extension)
		}
	}
	if own == "" {
		l.unlabelled++
		l.firstUnlabelled = cmp.Or(l.firstUnlabelled, name)
	}
	return own
}

// Check reports the names that matched no item, once Of has been asked about all of them. It refuses a table of which
// none did.
func (l *Labels) Check(report *Report) error {
	if l == nil {
		return nil
	}
	var unmatched []string
	for i, row := range l.rows {
		if !row.used && (i > 0 || !l.mayBeHeaded) {
			unmatched = append(unmatched, row.name)
		}
	}
	hint := ""
	if l.unlabelled > 0 {
		hint = fmt.Sprintf("; items without a label: %d, such as %.200q", l.unlabelled, l.firstUnlabelled)
	}
	if !slices.ContainsFunc(l.rows, func(row labelRow) bool { return row.used }) {
		return badLabels("no item has any of the names in labels_file, %s%s", listed(unmatched), hint)
	}
	for _, name := range unmatched {
		report.remark(answer.UnmatchedLabels, name, "no item is named %.200q, which labels_file labels%s", name, hint)
	}
	return nil
}
