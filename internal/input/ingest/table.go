package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/delimited"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
)

var startsObject = regexp.MustCompile(`^\s*\{\s*"`)

// misfit says why a file is no table of texts. It is found before any item has been handed on.
type misfit struct{ error }

// readRows reads a table or JSON Lines. A file that turns out to be neither is refused if it must be one, and is
// otherwise taken whole.
func (f *source) readRows(content io.Reader, file *kinds.File, kind *kinds.Kind) (err error) {
	sample := f.sample(file)
	if kind.Rows == kinds.JSONLines || f.Options.delimiter == "" && startsObject.Match(sample) {
		err = f.readJSONLines(f.newLines(content, file), kind.Rows == 0)
	} else {
		err = f.readTable(f.newLines(content, file), f.bestShape(sample, file.Extension, kind.Rows == 0))
	}
	if err == nil {
		f.Report.tables++
		f.Report.noteSplit(f.file.Name, "rows", f.items)
	}
	cause, isMisfit := errors.AsType[misfit](err)
	if !isMisfit {
		return err
	}
	mustFit := !f.several && !f.Use.Queries
	if kind.Rows != 0 {
		mustFit = !f.several || f.Use.Import || f.Use.Queries || f.Options.describesTable()
	}
	if mustFit {
		return cause.error
	}
	if f.Options.describesTable() {
		f.Report.noteMisfit(fault.In(f.file.Name, cause.error))
	}
	f.Report.remark(answer.KeptWhole, f.file.Name,
		"%.200q is taken as one item, and not as a table: %v", f.file.Name, cause)
	return f.readWhole(content)
}

func (f *source) readTable(text *delimited.Lines, s shape) error {
	if s.err != nil {
		return misfit{s.err}
	}
	table := delimited.NewRows(text, s.Dialect)
	place, isSpaced := 0, false
	for table.Next() {
		row := table.Cells
		if table.Start < s.firstLine {
			continue
		}
		isHeader := s.isHeader(row)
		if isHeader && !f.Use.KeepsRows {
			where := fmt.Sprintf("%s, line %d", f.file.Name, table.Start)
			if err := f.skip(where, "it repeats the header"); err != nil {
				return err
			}
			continue
		}
		if err := s.checkWidth(row, table.Start); err != nil {
			return err
		}
		// A blank line below the header is layout, and then so are the others.
		isSpaced = isSpaced || place == 0 && table.BlankLines > 0
		for above := f.blanksAbove(s, table, isSpaced); above > 0; above-- {
			place++
			if err := f.emitRow(table.Start-above, place, "", "", nil); err != nil {
				return err
			}
		}
		var cells [3][]byte
		for column := 0; column < len(cells) && !isHeader; column++ {
			cells[column] = cellOf(s.layout, row, column)
		}
		place++
		if err := f.emitCells(table.Start, place, cells, text.Lasting()); err != nil {
			return err
		}
	}
	if err := table.Err(); err != nil {
		return err
	}
	if !f.hasText {
		return misfit{noTexts(place, s.textHeading())}
	}
	f.remarkOnLabels(s.layout, s.header)
	return nil
}

// isHeader finds it again where tables were pasted together.
func (s shape) isHeader(row [][]byte) bool {
	return slices.EqualFunc(row, s.header, func(cell []byte, heading string) bool { return string(cell) == heading })
}

// blanksAbove counts the blank rows that stand for rows without text. They do where only its place tells a row, and
// among queries, whose answers are pasted beside them. A spreadsheet writes them as empty cells or, in a table of one
// column, as empty lines.
func (f *source) blanksAbove(s shape, table *delimited.Rows, isSpaced bool) int {
	switch {
	case s.layout[nameColumn] != absent && (!f.Use.Queries || !f.Use.KeepsRows):
		return 0
	case s.width == 1 && s.header != nil && !isSpaced:
		return table.BlankLines
	}
	return table.BlankRows
}

func (s shape) checkWidth(row [][]byte, line int) error {
	columns := s.width
	if s.header != nil {
		columns = delimited.Width(s.header)
	}
	if len(row) > s.width && delimited.Width(row) > columns {
		return delimited.Ambiguous(line,
			"it has %d cells, and the table %d columns; put a cell that holds %q in quotes",
			delimited.Width(row), columns, string(s.Delimiter))
	}
	if len(row) <= s.layout[textColumn] {
		return delimited.Ambiguous(line, "it has %d cells, and the text is in column %d; mend or remove the line",
			len(row), s.layout[textColumn]+1)
	}
	return nil
}

func (s shape) textHeading() string {
	if s.header == nil {
		return fmt.Sprint("column ", s.layout[textColumn]+1)
	}
	return fmt.Sprintf("the column %.60q", cellOf(s.layout, s.header, textColumn))
}

func noTexts(rows int, column string) error {
	if rows == 0 {
		return fault.New(fault.Unprocessable, "no_items",
			"the table has no rows; add some, or check that it is the right file")
	}
	return fault.New(fault.Unprocessable, "no_items",
		"%s is empty in all %d rows; fill it, or give text_column the column that has the texts", column, rows)
}

// emitCells makes an item of a row's name, text and label. Unless they are lasting, the next line overwrites them.
func (f *source) emitCells(line, place int, cells [3][]byte, lasting bool) (err error) {
	for column := range cells {
		if cells[column], err = f.asUTF8(cells[column]); err != nil {
			return delimited.AtLine(line, err)
		}
	}
	if !lasting {
		cells[textColumn] = bytes.Clone(cells[textColumn])
	}
	return f.emitRow(line, place, string(cells[nameColumn]), string(cells[labelColumn]), cells[textColumn])
}

// remarkOnLabels speaks of a table without a column of labels, if it has one that could be it.
func (f *source) remarkOnLabels(columns layout, header []string) {
	if !f.Use.WantsLabels || columns[labelColumn] != absent || f.Options.label(f.file.Name) != "" {
		return
	}
	var unused []string
	for place, heading := range header {
		if heading != "" && !slices.Contains(columns[:], place) {
			unused = append(unused, heading)
		}
	}
	if unused != nil {
		f.Report.remark(answer.LabelsNotFound, f.file.Name, "no column of %.200q is known to hold labels, so its rows "+
			"have none; if one of %s does, name it: for the first, send label_column=%.60s",
			f.file.Name, listed(unused), unused[0])
	}
}
