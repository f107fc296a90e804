// Package prepare finds the content of an input, however it was packed or saved.
package prepare

import (
	"context"
	"time"

	"golang.org/x/text/encoding"

	"github.com/ncdserver/ncdserver/internal/input/kinds"
	"github.com/ncdserver/ncdserver/internal/input/plaintext"
	"github.com/ncdserver/ncdserver/internal/input/reading"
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

// None returns the bytes as they were sent.
func None(data []byte) Content {
	content := Content{Data: data, Report: reading.Report{Steps: []string{}}}
	if kind := kinds.Of(kinds.NewFile("", data)); kind.Compressed {
		content.Compressed = kind.Name
	}
	return content
}

// Packed reports whether Auto would unpack data.
func Packed(data []byte) bool { return unpack.Sniff(data) != "" }

// Work estimates the time that Auto takes, and says whether a file of this kind can take far longer.
func Work(data []byte) (work time.Duration, open bool) {
	const perPackedByte = 30 * time.Nanosecond
	if kind := kinds.Of(kinds.NewFile("", data)); kind.Packing != "" || kind.Slow {
		return time.Duration(len(data)) * perPackedByte, true
	}
	return plaintext.Work(data), false
}

// Auto unpacks data, and gives text and sequences one spelling. It does not change data, or copy it without need.
func Auto(ctx context.Context, data []byte, limits Limits) (Content, error) {
	p := preparer{Reading: reading.New(ctx, limits)}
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

// preparer prepares one input.
type preparer struct {
	*reading.Reading
	encoding encoding.Encoding
	// Over all layers: the bytes that were unpacked, the members that were seen, and the memory kept for a decoder.
	unpackedBytes, members, decoderBytes int64
}

// part is the content of one file.
type part struct {
	data []byte
	// separator follows it where another file's content does.
	separator  string
	compressed string
}

// content returns what is compared of a file that is inside so many layers, in at most room bytes.
func (p *preparer) content(name string, data []byte, room int64, layers int) (_ part, err error) {
	// Content is kept by its digest, so a name has no say in what kind of file it is.
	file := kinds.NewFile("", data)
	kind := kinds.Of(file)
	if kind.Packing == unpack.Zip {
		if file.Members, err = p.zipMembers(data); err != nil {
			return part{}, err
		}
		kind = kinds.Of(file)
	}
	if kind.Packing == "" {
		return p.read(file, kind, data)
	}
	if layers == unpack.MostLayers {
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
	if kind.Text {
		if data, err = plaintext.Decode(p.Reading, data, p.encoding); err != nil {
			return part{}, err
		}
	}
	if kind.Read != nil {
		data, err = kind.Read(p.Reading, file, data)
		return part{data: data, separator: kind.Separator}, err
	}
	if kind.Compressed {
		return part{data: data, compressed: kind.Name}, nil
	}
	return part{data: data}, nil
}
