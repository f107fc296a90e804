// Package kinds tells what kind of file some bytes are, and how that kind is split and read. Splitting (package ingest)
// and preparation (package prepare) both go by its table, so a new kind is one file here and one row in table.go.
package kinds

import (
	"time"

	"github.com/ncdserver/ncdserver/internal/input/sequence"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// Kind is one row of the table. A row with only a name and a test is one item, compared as its bytes.
type Kind struct {
	// Name is what people call it.
	Name string
	// Is recognises it.
	Is func(*File) bool

	// Packing is set for a compressed stream or an archive, which is opened to find other kinds inside.
	Packing unpack.Format
	// Whole keeps an archive as one item, because people think of it as one file.
	Whole bool
	// Rows is set for a table, which has an item in each row.
	Rows RowFormat
	// Split cuts a text into its records.
	Split func(sequence.Lines) error

	// Text has the file made UTF-8 before Read sees it.
	Text bool
	// Read is nil for a kind that is compared as its bytes.
	Read Reader
	// WorkPerByte is the time of a Read that is slower than that of plain text.
	WorkPerByte time.Duration
	// Separator follows the content where another file's comes after it in one item.
	Separator string
	// Compressed marks a format whose bytes hide what it holds.
	Compressed bool
	// Unknown marks bytes that are no text and of no format, unless an option says how to decode them.
	Unknown bool
}

// RowFormat is how a table's rows are written.
type RowFormat int

// The formats of rows.
const (
	Delimited RowFormat = iota + 1
	JSONLines
)

// Of returns the first kind in the table that the file is.
func Of(file *File) *Kind {
	rows := textKinds
	if file.mayBeBinary {
		rows = table
	}
	for i := range rows {
		if rows[i].Is(file) {
			return &rows[i]
		}
	}
	return &other
}

var other = Kind{Name: "binary", Unknown: true}
