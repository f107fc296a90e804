// Package prepare finds the content of an input, however it was packed or saved.
package prepare

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// Version changes whenever some input's content does.
const Version = "1"

// Limits bound the preparation of one input.
type Limits struct {
	// MaxBytes bounds the content.
	MaxBytes int64
	// Reserve is told of memory before it is taken. At the end, a negative number gives back all but the content's.
	Reserve func(bytes int64) error
}

// Content is what is compared.
type Content struct {
	Data []byte
	// Steps are those that changed something.
	Steps []string
	// Compressed names the compressed format that Data is still in, if any.
	Compressed string
}

// None returns the bytes as they were sent.
func None(data []byte) Content {
	return Content{Data: data, Steps: []string{}, Compressed: compressedFormat(data)}
}

// Packed reports whether Auto would unpack data.
func Packed(data []byte) bool { return unpack.Sniff(data) != "" }

// Auto unpacks data, and gives text and sequences one spelling. It does not change data, or copy it without need.
func Auto(ctx context.Context, data []byte, limits Limits) (Content, error) {
	p := &preparer{ctx: ctx, Limits: limits, steps: []string{}}
	data, err := p.content(data, limits.MaxBytes, 0)
	if err == nil {
		data, err = p.sequences(data)
	}
	if err == nil { // text can grow as it is respelled
		err = p.spend(0, limits.MaxBytes-int64(len(data)))
	}
	if scratch := p.reservedBytes - int64(cap(data)); scratch > 0 {
		_ = p.Reserve(-scratch) // giving back cannot fail
	}
	if err != nil {
		return Content{}, err
	}
	return Content{Data: data, Steps: p.steps, Compressed: compressedFormat(data)}, nil
}

type preparer struct {
	Limits
	ctx   context.Context
	steps []string
	// Over all layers: the bytes that were unpacked, the members that were seen, and the memory kept for a decoder.
	unpackedBytes, members, decoderBytes int64
	reservedBytes                        int64
}

func (p *preparer) reserve(bytes int64) error {
	err := p.Reserve(bytes)
	if err == nil {
		p.reservedBytes += bytes
	}
	return err
}

func (p *preparer) did(step string) {
	if !slices.Contains(p.steps, step) {
		p.steps = append(p.steps, step)
	}
}

// compressedTypes are those of http.DetectContentType's types that are compressed.
var compressedTypes = map[string]string{
	"image/jpeg": "JPEG", "image/png": "PNG", "image/gif": "GIF", "image/webp": "WebP", "audio/mpeg": "MP3", "application/ogg": "Ogg",
	"video/mp4": "MP4", "video/webm": "WebM", "application/x-rar-compressed": "RAR", "font/woff": "WOFF", "font/woff2": "WOFF2",
}

// compressedMagic has the formats that it does not know.
var compressedMagic = []struct {
	offset      int
	magic, name string
}{
	{0, "7z\xbc\xaf\x27\x1c", "7z"}, {0, "\x04\x22\x4d\x18", "LZ4"}, {0, "LZIP\x01", "lzip"}, {0, "\x1f\x9d\x90", "compress"},
	{0, "fLaC", "FLAC"}, {4, "ftyp", "MP4 or HEIF"}, {0, "\xff\x06\x00\x00", "Snappy or S2"},
}

func compressedFormat(data []byte) string {
	head := data[:min(len(data), unpack.HeadBytes)]
	if format := unpack.Sniff(head); format != "" && format != unpack.Tar {
		return string(format)
	}
	if bytes.HasPrefix(head, []byte("%PDF-")) && bytes.Contains(data, []byte("/FlateDecode")) {
		return "PDF"
	}
	// Some magic numbers are also words, with which a text may start.
	if bytes.IndexByte(head, 0) < 0 && utf8.Valid(head[:min(len(head), 12)]) {
		return ""
	}
	for _, known := range compressedMagic {
		if len(head) > known.offset && bytes.HasPrefix(head[known.offset:], []byte(known.magic)) {
			return known.name
		}
	}
	return compressedTypes[http.DetectContentType(head)]
}
