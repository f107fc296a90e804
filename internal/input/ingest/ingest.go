// Package ingest finds the items in users' files: the files of an archive, the records of a sequence file, and the rows
// of a table. It streams, holding one item at a time, and reports what it split and what it left out.
package ingest

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/ncdserver/ncdserver/internal/analysis/answer"
	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/folder"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// File is a file as it was sent. Its content is in Section or else in Data, and may be left out where
// Options.MayOpen says that it is not needed.
type File struct {
	Name    string
	Data    []byte
	Section *io.SectionReader
	// Typed marks a text that came without a name, as one from a form's field does.
	Typed bool
}

func (f File) content() *io.SectionReader {
	if f.Section != nil {
		return io.NewSectionReader(f.Section, 0, f.Section.Size())
	}
	return io.NewSectionReader(bytes.NewReader(f.Data), 0, int64(len(f.Data)))
}

// Item is one object that was found.
type Item struct {
	Name, Label string
	// Data must not be changed: it may be a part of its file's.
	Data []byte
	// File is the index of the file that it came from, and Whole says that it is that file as it was sent.
	File  int
	Whole bool

	fileName string
	line     int
}

// Where names the file that the item came from, and the place in it.
func (it Item) Where() string {
	switch {
	case it.line > 0:
		return it.fileName + ", line " + strconv.Itoa(it.line)
	case it.Whole:
		return it.fileName
	}
	return it.fileName + ", member " + it.Name
}

// Use says what the items are for, which decides some doubts about the files.
type Use struct {
	// Import opens every file. Otherwise only tables are opened where there are several files.
	Import bool
	// Queries need no names or labels, and may be plain texts whatever the options say of tables.
	Queries bool
	// PeerBytes is the typical size of what the queries are compared with.
	PeerBytes int64
	// KeepsRows makes an empty item of a row without text, so that the answer lines up with the table.
	KeepsRows bool
	// WantsLabels has a table remarked on if its labels are not found.
	WantsLabels bool
}

// Reader reads the files of one input, or of one import.
type Reader struct {
	Options Options
	Use     Use
	Limits  Limits
	// Report may be shared by the readers of a request.
	Report *Report

	take func(Item) error
	// several says that there is more than one file, and allTables that each is named as a table.
	several, allTables bool

	entries    int
	totalBytes int64
	layerBytes [unpack.MaxLayers]int64
	peaks      map[string]int64 // by buffer
	buffers    []*bufio.Reader  // by layer
}

// Read hands the files' items to take, in order. A file that holds no others is one item, as it was sent.
func (r *Reader) Read(ctx context.Context, files []File, take func(Item) error) error {
	r.take, r.several = take, len(files) > 1
	r.allTables = !slices.ContainsFunc(files, func(file File) bool {
		return !isNamedAsTable(file.Name) && folder.SkipReasonOfSent(file.Name) == ""
	})
	if r.Options.split == splitFolders {
		return r.readFolders(ctx, files)
	}
	return r.readEach(ctx, files)
}

func (r *Reader) readEach(ctx context.Context, files []File) error {
	for index, file := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		f := &source{Reader: r, ctx: ctx, file: file, index: index}
		if err := f.read(); err != nil {
			return fault.In(file.Name, err)
		}
	}
	return nil
}

func isNamedAsTable(name string) bool { return kinds.Of(kinds.NewFile(name, nil)).Rows != 0 }

// source is one file being read.
type source struct {
	*Reader
	ctx   context.Context
	file  File
	index int
	// formats are the compressed layers, outermost first, and packed the file under them.
	formats  []unpack.Format
	packed   *io.SectionReader
	measured bool
	// items counts those that have been handed on. Leading rows without text wait until one with text is found.
	items   int
	hasText bool
	waiting []Item
}

func (f *source) read() error {
	if reason := folder.SkipReasonOfSent(f.file.Name); reason != "" {
		return f.skip(f.file.Name, reason)
	}
	if !f.Options.MayOpen(f.file.Name, f.several && !f.Use.Import) || f.Options.split == splitFolders && f.several {
		return f.emitWhole()
	}
	content, file, kind, err := f.open()
	if err != nil {
		return err
	}
	if f.isTable(kind, file) {
		return f.readRows(content, file, kind)
	}
	if f.Options.describesTable() && !f.file.Typed {
		f.Report.noteMisfit(fault.In(f.file.Name, fault.New(fault.Unprocessable, "ambiguous_table",
			"the options describe a table, and this is a %s file; unpack an archive, or save a workbook as CSV",
			kind.Name)))
	}
	if kind.Rows != 0 && f.several && f.Options.split == splitAuto {
		f.Report.remark(answer.KeptWhole, f.file.Name, "%.200q is taken as one item, and not as a table, since "+
			"other files are no tables; to get its rows, send split=all", f.file.Name)
	}
	opens := !f.several || f.Use.Import || f.Options.split == splitAll
	switch {
	case !opens || kind.Whole:
	case kind.Packing == unpack.Zip:
		return f.readZip(content, file)
	case kind.Packing == unpack.Tar:
		return f.readTar(content)
	case kind.Split != nil && f.Options.split != splitFolders:
		return f.readSequences(kind, f.newLines(content, file))
	}
	return f.readWhole(content)
}

// isTable reports whether a file is to be tried as a table. Column options make a plain text one, if it fits them.
func (f *source) isTable(kind *kinds.Kind, file *kinds.File) bool {
	switch {
	case f.Options.split == splitFolders || f.file.Typed && f.Use.Queries:
		return false
	case f.Options.describesTable():
		return kind.Rows != 0 || kind.Packing == "" && kind.Split == nil && (file.IsText() || f.Options.encoding != nil)
	}
	// Among other files, such as a program's, a table is one of them.
	return kind.Rows != 0 && (f.allTables || f.Use.Import || f.Use.Queries || f.Options.split == splitAll)
}

// readWhole makes one item of the file as it was sent. It reads a packed one to its end, which proves it whole.
func (f *source) readWhole(content io.Reader) error {
	size := f.packed.Size()
	if len(f.formats) > 0 {
		var err error
		if size, err = io.Copy(io.Discard, io.LimitReader(content, f.Limits.ObjectBytes+1)); err != nil {
			return err
		}
	}
	if err := f.checkSize(size); err != nil {
		return err
	}
	if err := f.spend(size); err != nil {
		return err
	}
	return f.emitWhole()
}

func (f *source) emitWhole() error {
	item := Item{Name: f.file.Name, Label: f.Options.label(f.file.Name), Data: f.file.Data, Whole: true}
	if section := f.file.Section; section != nil {
		if err := f.checkSize(section.Size()); err != nil {
			return err
		}
		if err := f.need("file", section.Size()); err != nil {
			return err
		}
		item.Data = make([]byte, section.Size())
		if _, err := io.ReadFull(f.file.content(), item.Data); err != nil {
			return err
		}
	}
	if err := f.count(); err != nil {
		return err
	}
	return f.emit(item)
}

// emit hands on an item that has been counted.
func (f *source) emit(item Item) error {
	item.File, item.fileName = f.index, f.file.Name
	f.items++
	return f.take(item)
}

func (f *source) skip(name, reason string) error {
	f.Report.Skip(name, reason)
	return f.count()
}
