package ingest

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/delimited"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/plaintext"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// newLines reads a text as UTF-8, under the limits. A plain one that is in memory is not copied.
func (f *source) newLines(content io.Reader, file *kinds.File) *delimited.Lines {
	// An empty line takes time too, so each counts as some bytes at least.
	const minLineBytes = 32
	var lines *delimited.Lines
	switch {
	case plaintext.IsMarked(file.Head) || f.Options.encoding != nil:
		lines = delimited.NewLines(f.decode(content, file))
	case len(f.formats) == 0 && f.file.Section == nil:
		lines = delimited.LinesOf(f.file.Data)
	default:
		lines = delimited.NewLines(content)
	}
	lines.Guard.Line = func(bytes int) error {
		if err := f.ctx.Err(); err != nil {
			return err
		}
		return f.spend(int64(max(bytes, minLineBytes)))
	}
	lines.Guard.Hold = func(bytes int) error {
		if err := f.checkSize(int64(bytes)); err != nil {
			return err
		}
		return f.need("line", 5*int64(bytes))
	}
	return lines
}

func (f *source) decode(content io.Reader, file *kinds.File) io.Reader {
	return plaintext.NewReader(content, wholeLines(file.Head, file), f.Options.encoding)
}

// sample returns the first lines of a file as UTF-8.
func (f *source) sample(file *kinds.File) []byte {
	text, _ := io.ReadAll(f.decode(bytes.NewReader(file.Head), file)) // bad bytes are replaced, not refused
	return wholeLines(text, file)
}

// wholeLines drops the last line of a file's head, if the file goes on.
func wholeLines(head []byte, file *kinds.File) []byte {
	if end := bytes.LastIndexAny(head, "\r\n"); len(file.Head) == kinds.HeadBytes && end > 0 {
		return head[:end]
	}
	return head
}

// asUTF8 also reads a cell that is in the given encoding though its file began as ASCII.
func (f *source) asUTF8(cell []byte) ([]byte, error) {
	if utf8.Valid(cell) {
		return cell, nil
	}
	if f.Options.encoding != nil && plaintext.IsLegacy(cell) {
		return f.Options.encoding.NewDecoder().Bytes(cell)
	}
	return nil, fault.New(fault.Unprocessable, "not_utf8",
		"it is not UTF-8; save the file as UTF-8, or name its encoding: for Western Europe, send encoding=windows-1252")
}

// emitRow makes an item of a row or a record that starts on a line. One without a name is named by its place.
func (f *source) emitRow(line, place int, name, label string, data []byte) error {
	item := Item{Name: strings.TrimSpace(name), Label: strings.TrimSpace(label), Data: data, line: line}
	if err := f.checkRow(item); err != nil {
		return delimited.AtLine(line, err)
	}
	if item.Label == "" {
		item.Label = f.Options.label(f.file.Name)
	}
	if item.Name == "" {
		const zeros = "0000000"
		number := strconv.Itoa(place)
		item.Name = f.file.Name + "#" + zeros[min(len(number), len(zeros)):] + number
	}
	if err := f.count(); err != nil {
		return err
	}
	if len(bytes.TrimSpace(data)) > 0 {
		if err := f.emitWaiting(); err != nil {
			return err
		}
		return f.emit(item)
	}
	item.Data = []byte{}
	if f.hasText {
		return f.emitEmpty(item)
	}
	const itemBytes = 200
	f.waiting = append(f.waiting, item)
	return f.need("rows without text", int64(len(f.waiting)*(itemBytes+len(item.Name)+len(item.Label))))
}

func (f *source) checkRow(item Item) error {
	if !utf8.ValidString(item.Name) || !utf8.ValidString(item.Label) {
		return fault.New(fault.Unprocessable, "not_utf8", "it is not UTF-8; save the file as UTF-8")
	}
	if max(len(item.Name), len(item.Label)) > unpack.MaxNameBytes {
		return fault.New(fault.Unprocessable, "name_too_long",
			"its name or label is over %d bytes, which is the limit; check name_column and label_column",
			unpack.MaxNameBytes)
	}
	return f.checkSize(int64(len(item.Data)))
}

func (f *source) emitWaiting() error {
	for _, item := range f.waiting {
		if err := f.emitEmpty(item); err != nil {
			return err
		}
	}
	f.hasText, f.waiting = true, nil
	return nil
}

func (f *source) emitEmpty(item Item) error {
	if f.Use.KeepsRows {
		return f.emit(item)
	}
	f.Report.Skip(item.Name, "no text on line "+strconv.Itoa(item.line))
	return nil
}
