// Package delimited reads lines, and rows of cells as CSV and TSV have them. It also finds where a table could start:
// under which delimiter, and below which titles. Tables of texts and matrix files both go by it.
package delimited

import (
	"bytes"
	"errors"
	"io"

	"github.com/ncdserver/ncdserver/internal/fault"
)

const firstBufferBytes = 64 << 10

// Guard holds a text to its reader's limits. Either function may be nil.
type Guard struct {
	// Line is told the length of each line that has been read, with its end.
	Line func(bytes int) error
	// Hold is asked before a line or a cell is held that has so many bytes, and is not yet at its end.
	Hold func(bytes int) error
}

// Lines reads text whose lines end in LF, CRLF or CR.
type Lines struct {
	Guard Guard

	stream io.Reader // nil once it has all been read
	// buffer is nil for a text in memory, which is never moved.
	buffer, unread, line []byte
	number               int
	// feed and carriage are the numbers of unread bytes that are known to be no LF, and no CR.
	feed, carriage int
	err            error
}

// NewLines reads a stream. Each line lasts until the next is read.
func NewLines(stream io.Reader) *Lines {
	return &Lines{stream: stream, buffer: make([]byte, firstBufferBytes)}
}

// LinesOf reads a text in memory. Each line is a part of it.
func LinesOf(text []byte) *Lines { return &Lines{unread: text} }

// Lasting reports whether lines, and the cells cut from them, stay as they are when the next is read.
func (l *Lines) Lasting() bool { return l.buffer == nil }

// Line returns the present line, without its end.
func (l *Lines) Line() []byte { return l.line }

// Number returns the present line's number, from 1.
func (l *Lines) Number() int { return l.number }

// Err returns why Next gave false, unless the text had ended.
func (l *Lines) Err() error { return l.err }

// Next moves to the next line. A line that a failed read cut short is none.
func (l *Lines) Next() bool {
	end := l.findEnd()
	// A CR at the end of the buffer may be half of a CRLF.
	for l.err == nil && l.stream != nil && end+1 >= len(l.unread) {
		l.err = l.fill()
		end = l.findEnd()
	}
	if l.err != nil || len(l.unread) == 0 {
		return false
	}
	next := min(end+1, len(l.unread))
	if next < len(l.unread) && l.unread[end] == '\r' && l.unread[next] == '\n' {
		next++
	}
	l.line, l.unread = l.unread[:end:end], l.unread[next:]
	l.feed, l.carriage = max(l.feed-next, 0), max(l.carriage-next, 0)
	l.number++
	if l.Guard.Line != nil {
		l.err = l.Guard.Line(next)
	}
	return l.err == nil
}

// findEnd looks at no byte twice for the same kind of end, so a text with only the other kind stays linear.
func (l *Lines) findEnd() int {
	l.feed += indexOrEnd(l.unread[l.feed:], '\n')
	if l.carriage < l.feed {
		l.carriage += indexOrEnd(l.unread[l.carriage:l.feed], '\r')
	}
	return min(l.feed, l.carriage)
}

func indexOrEnd(text []byte, b byte) int {
	if at := bytes.IndexByte(text, b); at >= 0 {
		return at
	}
	return len(text)
}

// fill reads more of the stream behind the unread bytes.
func (l *Lines) fill() error {
	held := len(l.unread)
	if err := l.hold(held); err != nil {
		return AtLine(l.number+1, err)
	}
	if held == cap(l.unread) {
		if 2*held > len(l.buffer) {
			l.buffer = make([]byte, 2*len(l.buffer))
		}
		l.unread = l.buffer[:copy(l.buffer, l.unread)]
	}
	n, err := l.stream.Read(l.unread[held:cap(l.unread)])
	l.unread = l.unread[:held+n]
	if errors.Is(err, io.EOF) {
		l.stream = nil
		return nil
	}
	return err
}

func (l *Lines) hold(bytes int) error {
	if l.Guard.Hold == nil {
		return nil
	}
	return l.Guard.Hold(bytes)
}

// AtLine says on which line a fault was found. Other errors, and nil, pass unchanged.
func AtLine(number int, err error) error {
	if found, ok := errors.AsType[*fault.Error](err); ok {
		return fault.New(found.Kind, found.Code, "line %d: %s", number, found.Detail)
	}
	return err
}

// Ambiguous returns the fault of a line that cannot be read in one way only.
func Ambiguous(line int, format string, args ...any) error {
	return AtLine(line, fault.New(fault.Unprocessable, "ambiguous_table", format, args...))
}
