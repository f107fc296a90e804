// Package kinds tells what kind of file some bytes are, and how that kind is split and read. Splitting (package ingest)
// and preparation (package prepare) both go by its table, so a new kind is one file here and one row in table.go.
package kinds

import (
	"context"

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
	Split func(Records) error

	// Text has the file made UTF-8, with one kind of line end, before Read sees it.
	Text bool
	// Read returns what is compared. It must not change data.
	Read func(r Reading, data []byte) ([]byte, error)
	// Separator follows the content where another file's comes after it in one item.
	Separator string
	// Compressed marks a format that is recognised and not read, so that its bytes hide what it holds.
	Compressed bool
}

// RowFormat is how a table's rows are written.
type RowFormat int

// The formats of rows.
const (
	Delimited RowFormat = iota + 1
	JSONLines
)

// Records is a text that is being split. It holds the text to the limits, and takes a file of one record as it was sent.
type Records interface {
	// Next moves to the next line. It returns false at the end, and at an error, which it reports itself.
	Next() bool
	// Line is the present line without its end. It lasts until Next.
	Line() []byte
	// Start ends the record before, and starts one. One without a name is named by its place.
	Start(name string) error
	// Add appends a line to the record.
	Add(line []byte) error
}

// Reading is the preparation of one input, as a kind's Read sees it.
type Reading interface {
	// Context ends when the caller hangs up.
	Context() context.Context
	// Reserve is told of memory before it is taken.
	Reserve(bytes int64) error
	// Did notes a step that changed something, for the answer's list.
	Did(step string)
}

// Of returns the first kind in the table that the file is.
func Of(file *File) *Kind {
	for i := range table {
		if table[i].Is(file) {
			return &table[i]
		}
	}
	return &other
}

var other = Kind{Name: "binary"}
