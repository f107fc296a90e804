// Package prepare finds the content of an input, however it was packed or saved.
package prepare

import (
	"context"
	"sync"
	"time"

	"golang.org/x/text/encoding"

	"github.com/ncdserver/ncdserver/internal/input/document/pdf"
	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/plaintext"
	"github.com/ncdserver/ncdserver/internal/input/reading"
	"github.com/ncdserver/ncdserver/internal/input/sourcecode"
	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// Version changes whenever some input's content does.
const Version = "2"

// Limits bound the preparation of one input.
type Limits = reading.Limits

// Content is what is compared.
type Content struct {
	Data []byte
	reading.Report
	// Compressed names the compressed format that Data is still in, if any.
	Compressed string
}

// MemoryBytes returns the memory that the content keeps.
func (c *Content) MemoryBytes() int64 {
	bytes := cap(c.Data)
	for _, record := range c.Records {
		bytes += reading.RecordBytes + len(record.Name) + len(record.Description)
	}
	return int64(bytes)
}

// Mode says how much is done to an input.
type Mode int

// The modes.
const (
	// Auto unpacks, reads documents and sequence files, and gives text one spelling.
	Auto Mode = iota
	// None leaves the bytes as they were sent.
	None
	// Code is as Auto, and makes tokens of source code.
	Code
	// Decoded only unpacks and makes text UTF-8. It is for text whose layout matters.
	Decoded
)

// Options say how inputs become content. They are comparable, and the zero value is the default.
type Options struct {
	Mode Mode
	// Encoding is that of the texts that are not UTF-8 and have no byte-order mark. It may be nil.
	Encoding encoding.Encoding
	// Language is that of source code. Where it is nil, a file's name tells.
	Language *sourcecode.Language

	ownLanguage *sourcecode.Language
}

// Work estimates the time that Prepare takes. unbounded is set for a kind of file that can take far longer.
func (o Options) Work(data []byte) (work time.Duration, unbounded bool) {
	const perPackedByte, perSourceByte, smallBytes = 30, 8, 16 << 10
	size := time.Duration(len(data))
	switch {
	case o.Mode == None:
		return 0, false
	case unpack.Sniff(data) != "" || pdf.Is(data):
		return size * perPackedByte, true
	case o.Mode == Code:
		work = size * perSourceByte
	case len(data) > smallBytes:
		work = size * kinds.Of(kinds.NewFile("", data)).WorkPerByte
	}
	return work + plaintext.Work(data), false
}

// Prepare returns the content of a file. It does not change data, or copy it without need.
func (o Options) Prepare(ctx context.Context, name string, data []byte, limits Limits) (Content, error) {
	if o.Mode == None {
		return asSent(data), nil
	}
	p := preparers.Get().(*preparer)
	p.Reading, p.Options = *reading.New(ctx, limits), o.ForFile(name)
	defer p.close()
	found, err := p.content("", data, limits.MaxBytes, 0)
	if err == nil { // text can grow as it is respelled
		err = p.spend(0, limits.MaxBytes-int64(len(found.data)))
	}
	if err != nil {
		p.Keep(0)
		return Content{}, err
	}
	content := Content{Data: found.data, Report: p.Report, Compressed: found.compressed}
	p.Keep(content.MemoryBytes())
	return content, nil
}

func asSent(data []byte) Content {
	content := Content{Data: data, Report: reading.Report{Steps: []string{}}}
	if kind := kinds.Of(kinds.NewFile("", data)); kind.Compressed {
		content.Compressed = kind.Name
	}
	return content
}

// preparer prepares one input.
type preparer struct {
	reading.Reading
	Options
	// files describe the file that is being read in each layer.
	files [unpack.MaxLayers + 1]kinds.File
	// Over all layers: the bytes that were unpacked, the members that were seen, and the memory kept for a decoder.
	unpackedBytes, members, decoderBytes int64
}

// preparers are reused, since for a short text they would be most of the memory that a request touches.
var preparers = sync.Pool{New: func() any { return new(preparer) }}

func (p *preparer) close() {
	*p = preparer{}
	preparers.Put(p)
}

// part is the content of one file.
type part struct {
	data []byte
	// separator follows it where another file's content does.
	separator  string
	compressed string
}

// content returns what is compared of a file that is inside so many layers, in at most room bytes. Only the
// members of archives have names here.
func (p *preparer) content(name string, data []byte, room int64, layers int) (_ part, err error) {
	// Content is kept by its digest, so a name has no say in what kind of file it is.
	file := &p.files[layers]
	file.Describe("", data)
	kind := kinds.Of(file)
	if kind.Packing == unpack.Zip {
		if file.Members, err = p.zipMembers(data); err != nil {
			return part{}, err
		}
		kind = kinds.Of(file)
	}
	switch {
	case kind.Packing == "" && p.Mode == Code:
		return p.readCode(name, file, kind, data)
	case kind.Packing == "":
		return p.read(file, kind, data)
	case layers == unpack.MaxLayers:
		return part{}, unpack.ErrTooDeep
	}
	p.Did(unpackSteps[kind.Packing])
	if kind.Packing.IsArchive() {
		return p.joinMembers(p.eachMember(kind.Packing, data, file.Members), room, layers+1)
	}
	if data, err = p.decompress(kind.Packing, data, room); err != nil {
		return part{}, err
	}
	return p.content(name, data, room, layers+1)
}

// read returns the content of a file that is not packed.
func (p *preparer) read(file *kinds.File, kind *kinds.Kind, data []byte) (_ part, err error) {
	// UTF-16 without a byte-order mark looks binary until it is decoded.
	isUTF16 := plaintext.IsUTF16(p.Encoding) && !file.IsText() && kind.Unknown
	if kind.Text || isUTF16 {
		if data, err = plaintext.Decode(&p.Reading, data, p.Encoding); err != nil {
			return part{}, err
		}
	}
	if isUTF16 {
		file.Describe("", data)
		kind = kinds.Of(file)
	}
	if kind.Read != nil && p.Mode != Decoded {
		data, err = kind.Read(&p.Reading, file, data)
		return part{data: data, separator: kind.Separator}, err
	}
	if kind.Compressed {
		return part{data: data, compressed: kind.Name}, nil
	}
	return part{data: data}, nil
}
