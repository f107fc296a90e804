// Package ingest finds the items in users' files: the files of an archive, the records of a FASTA file, and the rows of
// a table. It streams, holding one item at a time.
package ingest

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ncdserver/ncdserver/internal/fault"
	"github.com/ncdserver/ncdserver/internal/input/prepare"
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

// sampleBytes is how much of a file is looked at to tell what it is.
const sampleBytes = 64 << 10

var startsObject = regexp.MustCompile(`^\s*\{\s*"`)

// zipDocuments are zip files that people think of as one file.
var zipDocuments = []string{".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub", ".jar", ".war", ".apk", ".ipa", ".whl", ".npz", ".xpi"}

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
	if f.options.whole || !f.options.describesTable() && slices.Contains(zipDocuments, strings.ToLower(path.Ext(f.name))) {
		return f.readWhole(content)
	}
	for layer := 0; ; layer++ {
		buffered, head, err := f.peek(layer, content)
		if err != nil {
			return err
		}
		switch format := unpack.Sniff(head); {
		case format == "":
			return f.readText(layer, buffered, head)
		case layer == unpack.MostLayers:
			return unpack.ErrTooDeep
		case format.IsArchive() && f.options.describesTable():
			return fault.New(fault.Unprocessable, "ambiguous_table", "the options describe a table, and this is a %s file; unpack it, or save a workbook as CSV", format)
		case format.IsArchive():
			f.sent.stop()
			return f.readArchive(format, buffered)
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

func (f *source) readText(layer int, content io.Reader, head []byte) error {
	extension := strings.ToLower(f.name)
	for _, packing := range []string{".gz", ".bz2", ".zst", ".xz"} {
		extension = strings.TrimSuffix(extension, packing)
	}
	extension = path.Ext(extension)
	isJSONLines := extension == ".jsonl" || extension == ".ndjson"
	isTable := extension == ".csv" || extension == ".tsv" || extension == ".tab" || f.options.describesTable()
	if !isJSONLines && !isTable && bytes.IndexByte(head[:min(len(head), unpack.HeadBytes)], '>') < 0 {
		return f.readWhole(content)
	}

	text, head, err := f.peek(layer+1, transform.NewReader(content, unicode.BOMOverride(transform.Nop)))
	switch {
	case err != nil:
		return err
	case isJSONLines || isTable && f.options.delimiter == "" && startsObject.Match(head):
		f.sent.stop()
		return f.readJSONLines(f.newLines(text))
	case isTable:
		f.sent.stop()
		return f.readTable(f.newLines(text), head, extension)
	case prepare.IsFASTA(head):
		return f.readFASTA(f.newLines(text))
	}
	return f.readWhole(text)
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
