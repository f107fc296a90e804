// Package ingest finds the items in users' files: the files of an archive, the records of a FASTA file, and the rows of
// a table. It streams, holding one item at a time.
package ingest

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"regexp"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// Limits bound all the files that one Reader reads.
type Limits struct {
	ObjectBytes int64
	// TotalBytes and Entries bound what the files unpack to. TotalFlag and EntriesFlag name the flags that set them.
	TotalBytes             int64
	Entries                int
	TotalFlag, EntriesFlag string
	// Reserve is told whenever the reader's buffers, the present item among them, reach a new peak, and by how much.
	Reserve func(bytes int64) error
}

// Item is one object that was found.
type Item struct {
	Name, Label string
	// Data is the receiver's to keep.
	Data []byte
	// Where is the file, and the line if there is one.
	Where string
}

// Sink receives what is found, and what is left out.
type Sink struct {
	Item func(Item) error
	Skip func(name, reason string)
}

// Reader reads files one after another.
type Reader struct {
	options Options
	limits  Limits
	sink    Sink

	entries    int
	totalBytes int64
	layerBytes [unpack.MostLayers]int64
	peaks      map[string]int64 // by buffer
	buffers    []*bufio.Reader  // by layer
}

// NewReader returns a reader that has read nothing.
func NewReader(options Options, limits Limits, sink Sink) *Reader {
	return &Reader{options: options, limits: limits, sink: sink, peaks: map[string]int64{}}
}

const sampleBytes = kinds.HeadBytes

var startsObject = regexp.MustCompile(`^\s*\{\s*"`)

// Read hands a file's items to the sink. A file that holds no others is one item, as it was sent.
func (r *Reader) Read(ctx context.Context, name string, file io.Reader) error {
	if unpack.IsLitter(name) {
		r.sink.Skip(name, "desktop litter")
		return r.count()
	}
	f := &source{Reader: r, ctx: ctx, name: name, sent: recorder{reader: r, file: file}}
	f.unmeasured, _ = file.(wholeFile)
	return fault.In(name, f.read())
}

// source is one file being read.
type source struct {
	*Reader
	ctx  context.Context
	name string
	sent recorder
	// formats are the compressed layers, outermost first.
	formats    []unpack.Format
	unmeasured wholeFile
}

func (f *source) read() error {
	var content io.Reader = &f.sent
	if f.options.whole {
		return f.readWhole(content)
	}
	for layer := 0; ; layer++ {
		buffered, head, err := f.peek(layer, content)
		if err != nil {
			return err
		}
		file := kinds.NewFile(f.name, head)
		kind := kinds.Of(file)
		switch format := kind.Packing; {
		case format == "":
			return f.readText(layer, buffered, file, kind)
		case kind.Whole && !f.options.describesTable():
			return f.readWhole(buffered)
		case layer == unpack.MostLayers:
			return unpack.ErrTooDeep
		case format.IsArchive() && f.options.describesTable():
			return fault.New(fault.Unprocessable, "ambiguous_table", "the options describe a table, and this is a %s file; unpack it, or save a workbook as CSV", format)
		case format == unpack.Zip:
			return f.readZip(buffered, file)
		case format == unpack.Tar:
			f.sent.stop()
			return f.readTar(buffered)
		default:
			if content, err = f.decompress(format, buffered); err != nil {
				return err
			}
		}
	}
}

func (f *source) peek(layer int, content io.Reader) (*bufio.Reader, []byte, error) {
	if layer == len(f.buffers) {
		f.buffers = append(f.buffers, bufio.NewReaderSize(nil, sampleBytes))
	}
	buffered := f.buffers[layer]
	buffered.Reset(content)
	head, err := buffered.Peek(sampleBytes)
	if err == io.EOF { //nolint:errorlint // readers return it as it is
		err = nil
	}
	return buffered, head, err
}

func (f *source) readText(layer int, content io.Reader, file *kinds.File, kind *kinds.Kind) error {
	isTable := kind.Rows != 0 || f.options.describesTable()
	if !isTable && kind.Split == nil {
		return f.readWhole(content)
	}
	text, head, err := f.peek(layer+1, kinds.Decode(content))
	if err != nil {
		return err
	}
	if !isTable {
		return f.readRecords(kind, f.newLines(text))
	}
	f.sent.stop()
	if kind.Rows == kinds.JSONLines || f.options.delimiter == "" && startsObject.Match(head) {
		return f.readJSONLines(f.newLines(text))
	}
	return f.readTable(f.newLines(text), head, file.Extension)
}

// readWhole makes one item of the file as it was sent. It reads content to its end, which proves a packed file whole.
func (f *source) readWhole(content io.Reader) error {
	size, err := io.Copy(io.Discard, io.LimitReader(content, f.limits.ObjectBytes+1))
	if err != nil {
		return err
	}
	if err := f.checkSize(max(size, f.sent.size)); err != nil {
		return err
	}
	if err := f.spend(size); err != nil {
		return err
	}
	return f.emit(Item{Name: f.name, Label: f.options.Label(f.name), Data: bytes.Join(f.sent.pieces, nil), Where: f.name})
}

func (r *Reader) emit(item Item) error {
	if err := r.count(); err != nil {
		return err
	}
	return r.sink.Item(item)
}
