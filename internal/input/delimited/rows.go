package delimited

import (
	"bytes"
)

// MaxCells bounds a row.
const MaxCells = 100_000

// Quoting says what a quote at the start of a cell means.
type Quoting int

// The kinds of quoting.
const (
	// QuotesIfClear lets quotes enclose a cell, and refuses one that could also be rows of a TSV file.
	QuotesIfClear Quoting = iota
	// QuotesEnclose is the same without that refusal.
	QuotesEnclose
	// QuotesAreText gives quotes no meaning.
	QuotesAreText
)

// Dialect is how a table is written.
type Dialect struct {
	Delimiter byte
	Quoting   Quoting
	// Padded says that spaces follow each delimiter.
	Padded bool
}

// Rows cuts lines into cells. Package csv will not do: it either refuses the stray quotes that typed tables and TSV
// files have, or lets one of them swallow the rows that follow.
type Rows struct {
	Dialect
	// Cells are those of the present row. They last as long as lines do.
	Cells [][]byte
	// Start is the number of its first line.
	Start int
	// BlankRows counts the rows of empty cells just above it, and BlankLines the lines that have no cells at all.
	BlankRows, BlankLines int

	lines *Lines
	// copied counts the cells that were moved out of the lines' buffer, before it was used for a further line.
	copied int
	err    error
}

// NewRows reads rows from lines.
func NewRows(lines *Lines, dialect Dialect) *Rows { return &Rows{Dialect: dialect, lines: lines} }

// Err returns why Next gave false, unless the text had ended.
func (r *Rows) Err() error {
	if r.lines.Err() != nil {
		return r.lines.Err()
	}
	return r.err
}

// Next moves to the next row. It passes over blank ones, but not "", which is how a row of one empty cell is written.
func (r *Rows) Next() bool {
	r.BlankRows, r.BlankLines = 0, 0
	for r.err == nil && r.lines.Next() {
		r.Start, r.Cells, r.copied = r.lines.Number(), r.Cells[:0], 0
		r.err = r.cut(r.lines.Line())
		if r.err == nil && (Width(r.Cells) > 0 || string(r.lines.Line()) == `""`) {
			return true
		}
		if len(r.Cells) > 1 {
			r.BlankRows++
		} else {
			r.BlankLines++
		}
	}
	return false
}

func (r *Rows) cut(rest []byte) error {
	for {
		if r.Padded {
			rest = bytes.TrimLeft(rest, " ")
		}
		cell, after, err := r.cell(rest)
		if err != nil {
			return err
		}
		r.Cells = append(r.Cells, cell[:len(cell):len(cell)])
		if len(r.Cells) > MaxCells {
			return Ambiguous(r.Start, "it has over %d cells, which is the limit; check the delimiter", MaxCells)
		}
		if len(after) == 0 {
			return nil
		}
		rest = after[1:]
	}
}

// cell reads the cell that starts rest, and returns what follows from its delimiter on. A quote that does not enclose
// a whole cell is only a character.
func (r *Rows) cell(rest []byte) (cell, after []byte, err error) {
	if len(rest) > 0 && rest[0] == '"' && r.Quoting != QuotesAreText {
		cell, after, found := unquote(rest[1:])
		if !found {
			return r.continued(bytes.Clone(cell))
		}
		if after, closes := r.closing(after); closes {
			return cell, after, nil
		}
	}
	end := indexOrEnd(rest, r.Delimiter)
	return rest[:end], rest[end:], nil
}

// unquote reads text up to the first quote that is not doubled. With none that is doubled, it copies nothing.
func unquote(text []byte) (cell, after []byte, found bool) {
	end, doubled := indexOrEnd(text, '"'), false
	for end+1 < len(text) && text[end+1] == '"' {
		end, doubled = end+2+indexOrEnd(text[end+2:], '"'), true
	}
	cell = text[:end:end]
	if doubled {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell, text[min(end+1, len(text)):], end < len(text)
}

// closing reports whether what follows a quote ends the cell.
func (r *Rows) closing(after []byte) (_ []byte, closes bool) {
	if r.Delimiter != ' ' {
		after = bytes.TrimLeft(after, " ")
	}
	return after, len(after) == 0 || after[0] == r.Delimiter
}

// continued reads the further lines of a cell whose quote is still open.
func (r *Rows) continued(cell []byte) (_, after []byte, err error) {
	opened := r.lines.Number()
	for ; !r.lines.Lasting() && r.copied < len(r.Cells); r.copied++ {
		r.Cells[r.copied] = bytes.Clone(r.Cells[r.copied])
	}
	// Many TSV files quote nothing. There, a stray quote in one row and another in a later one look like a cell.
	tabs := bytes.Count(r.lines.Line(), []byte("\t"))
	likeRows := r.Delimiter == '\t' && r.Quoting == QuotesIfClear && tabs > 0
	for found := false; !found && r.lines.Next(); {
		line := r.lines.Line()
		likeRows = likeRows && (len(line) == 0 || bytes.Count(line, []byte("\t")) == tabs)
		var more []byte
		more, after, found = unquote(line)
		cell = append(append(cell, '\n'), more...)
		if err := r.lines.hold(len(cell)); err != nil {
			return nil, nil, AtLine(opened, err)
		}
		if after, closes := r.closing(after); found && closes {
			if likeRows && bytes.IndexByte(cell, '\t') >= 0 {
				return nil, nil, Ambiguous(opened,
					"a cell opens a quote that line %d closes, and each line could also be "+
						"a row; send quotes=true if this is one cell, or quotes=false if quotes are part of the texts",
					r.lines.Number())
			}
			return cell, after, nil
		}
	}
	return nil, nil, Ambiguous(opened,
		"a cell opens a quote that does not close properly; put the whole cell in quotes "+
			`and write each quote inside it as "", or send quotes=false if quotes are part of the texts`)
}

// Width returns the number of cells, less the blank ones at the end.
func Width[Cell string | []byte](cells []Cell) int {
	for len(cells) > 0 && len(bytes.TrimSpace([]byte(cells[len(cells)-1]))) == 0 {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}
