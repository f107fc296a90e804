package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

const leastLineBytes = 32

// lines reads text whose lines end in LF, CRLF or CR.
type lines struct {
	*bufio.Scanner
	number int
}

func (f *source) newLines(text io.Reader) *lines {
	l := &lines{Scanner: bufio.NewScanner(text)}
	l.Buffer(make([]byte, sampleBytes), math.MaxInt)
	searched := 0
	l.Split(func(data []byte, atEnd bool) (int, []byte, error) {
		end := searched + lineEnd(data[searched:])
		next := end + 1
		if end < len(data) && data[end] == '\r' && next < len(data) && data[next] == '\n' {
			next++
		}
		switch complete := end < len(data) && (data[end] == '\n' || end+1 < len(data)); {
		case len(data) == 0:
			return 0, nil, nil
		case !complete && !atEnd:
			searched = end
			return 0, nil, atLine(l.number+1, cmp.Or(f.checkSize(int64(end)), f.need("line", 3*int64(end))))
		}
		next, searched = min(next, len(data)), 0
		l.number++
		// An empty line takes time too, so each counts as some bytes at least.
		return next, data[:end], cmp.Or(f.ctx.Err(), f.spend(int64(max(next, leastLineBytes))))
	})
	return l
}

func lineEnd(data []byte) int {
	// Short windows keep the search for one kind of end from running far past the other.
	const window = 512
	for from := 0; from < len(data); from += window {
		part := data[from:min(from+window, len(data))]
		feed := bytes.IndexByte(part, '\n')
		if feed >= 0 {
			part = part[:feed]
		}
		if at := bytes.IndexByte(part, '\r'); at >= 0 {
			return from + at
		}
		if feed >= 0 {
			return from + feed
		}
	}
	return len(data)
}

// next moves to the next line. A line that a failed read cut short is none.
func (l *lines) next() bool { return l.Scan() && l.Err() == nil }

func atLine(number int, err error) error {
	if found, ok := errors.AsType[*fault.Error](err); ok {
		return fault.New(found.Kind, found.Code, "line %d: %s", number, found.Detail)
	}
	return err
}

func badLine(number int, code, format string, args ...any) error {
	return atLine(number, fault.New(fault.Unprocessable, code, format, args...))
}

// emitRow makes an item of a row or a record that starts on a line. One without a name is named by its place.
func (f *source) emitRow(line, place int, name, label string, data []byte) error {
	name, label = strings.TrimSpace(name), strings.TrimSpace(label)
	if !utf8.ValidString(name) || !utf8.ValidString(label) {
		return badLine(line, "not_utf8", "it is not UTF-8; save the file as UTF-8")
	}
	if len(name) > unpack.MostNameBytes || len(label) > unpack.MostNameBytes {
		return badLine(line, "name_too_long", "its name or label is over %d bytes, which is the limit; check name_column and label_column", unpack.MostNameBytes)
	}
	if err := f.checkSize(int64(len(data))); err != nil {
		return atLine(line, err)
	}
	if label == "" {
		label = f.options.Label(f.name)
	}
	if name == "" {
		name = fmt.Sprintf("%s#%07d", f.name, place)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		f.sink.Skip(name, "no text on line "+strconv.Itoa(line))
		return f.count()
	}
	// A part of the line would keep all of it alive.
	return f.emit(Item{Name: strings.Clone(name), Label: strings.Clone(label), Data: data, Where: f.name + ", line " + strconv.Itoa(line)})
}
