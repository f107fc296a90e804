package ingest

import (
	"cmp"
	"io"
	"strings"
)

// rows splits lines into cells. Package csv will not do: it either refuses the stray quotes that typed tables and TSV
// files have, or lets one of them swallow the rows that follow.
type rows struct {
	*lines
	source    *source
	delimiter string
	// padded says that a space follows each delimiter.
	padded bool
	cells  []string
	start  int // the row's first line
}

const mostCells = 100_000

// nextRow moves to the next row that holds something, or returns io.EOF.
func (r *rows) nextRow() error {
	for r.next() {
		r.start, r.cells = r.number, r.cells[:0]
		for rest, more := r.Text(), true; more; {
			if r.padded {
				rest = strings.TrimLeft(rest, " ")
			}
			cell, after, quoted, err := r.quotedCell(rest)
			if err != nil {
				return err
			}
			if quoted {
				rest, more = strings.CutPrefix(after, r.delimiter)
			} else {
				cell, rest, more = strings.Cut(rest, r.delimiter)
			}
			if r.cells = append(r.cells, cell); len(r.cells) > mostCells {
				return badLine(r.start, "ambiguous_table", "it has over %d cells, which is the limit; check the delimiter", mostCells)
			}
		}
		if width(r.cells) > 0 {
			return nil
		}
	}
	return cmp.Or(r.Err(), io.EOF)
}

// quotedCell reads a cell in quotes from the start of rest, and on over more lines if need be. A quote that does not
// enclose a whole cell is only a character.
func (r *rows) quotedCell(rest string) (cell, after string, quoted bool, err error) {
	rest, quoted = strings.CutPrefix(rest, `"`)
	if !quoted {
		return "", "", false, nil
	}
	var text strings.Builder
	opened := r.number
	for {
		before, after, found := strings.Cut(rest, `"`)
		text.WriteString(before)
		next := after
		if r.delimiter != " " {
			next = strings.TrimLeft(after, " ")
		}
		closes := found && (next == "" || strings.HasPrefix(next, r.delimiter))
		switch {
		case strings.HasPrefix(after, `"`):
			text.WriteByte('"')
			rest = after[1:]
			continue
		case closes && (r.number == opened || r.delimiter != "\t" || !strings.Contains(text.String(), "\t")):
			return text.String(), next, true, nil
		case found && r.number == opened:
			return "", "", false, nil
		case !found && r.next():
			text.WriteByte('\n')
			rest = r.Text()
			if err := cmp.Or(r.source.checkSize(int64(text.Len())), r.source.need("record", 2*int64(text.Cap()))); err != nil {
				return "", "", false, atLine(opened, err)
			}
			continue
		}
		return "", "", false, cmp.Or(r.Err(), badLine(opened, "ambiguous_table",
			`a cell opens a quote that does not close properly; put the whole cell in quotes, and write each quote inside it as ""`))
	}
}

// width returns the number of cells, less the empty ones at the end.
func width(cells []string) int {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	return len(cells)
}
