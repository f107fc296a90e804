package kinds

import (
	"bytes"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ncdserver/ncdserver/internal/input/unpack"
)

// HeadBytes is how much of a file is looked at to tell its kind.
const HeadBytes = 64 << 10

// File is what a kind is told by. A stream shows no more than this, so splitting and preparation see the same.
type File struct {
	// Extension is that of the name, in lower case, under any of compression: ".csv" for "a.CSV.gz".
	Extension string
	// Head is the first HeadBytes, or all of a shorter file.
	Head []byte
	// Text is Head without its byte-order mark, and as UTF-8 if it had one.
	Text []byte
	// Members are the files of a zip file, in name order. They are nil until it has been found to be one.
	Members []unpack.Member

	packing   unpack.Format
	mediaType string
}

// NewFile describes a file by its name, which may be empty, and its start.
func NewFile(name string, data []byte) *File {
	head := data[:min(len(data), HeadBytes)]
	file := &File{Extension: extension(name), Head: head, Text: head}
	file.packing, file.mediaType = unpack.Sniff(head), http.DetectContentType(head)
	if len(head) > 1 && (head[0] >= 0xef || head[0] == 0) {
		file.Text, _ = io.ReadAll(Decode(bytes.NewReader(head))) // bad bytes are replaced, not refused
	}
	return file
}

// Decode gives a text that has a byte-order mark as UTF-8 without it, and any other as it is.
func Decode(text io.Reader) io.Reader {
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop))
}

func extension(name string) string {
	for {
		switch last := strings.ToLower(path.Ext(name)); last {
		case ".gz", ".bz2", ".zst", ".xz":
			name = strings.TrimSuffix(name, path.Ext(name))
		default:
			return last
		}
	}
}

// IsText reports whether the file has a byte-order mark, or no binary control character near its start.
func (f *File) IsText() bool {
	switch f.mediaType {
	case "image/bmp", "audio/mpeg", "font/otf":
		// Their signatures are plain letters, with which a text may start too: BMW, ID3, OTTO.
		return strings.HasPrefix(http.DetectContentType(f.Head[1:]), "text/")
	default:
		return strings.HasPrefix(f.mediaType, "text/")
	}
}

// startsAsText guards the magic numbers that are also words.
func (f *File) startsAsText() bool {
	head := f.Head[:min(len(f.Head), unpack.HeadBytes)]
	return bytes.IndexByte(head, 0) < 0 && utf8.Valid(head[:min(len(head), 12)])
}

func packed(format unpack.Format) func(*File) bool {
	return func(f *File) bool { return f.packing == format }
}

func named(extensions ...string) func(*File) bool {
	return func(f *File) bool { return slices.Contains(extensions, f.Extension) }
}

func zipNamed(extensions ...string) func(*File) bool {
	return func(f *File) bool { return f.packing == unpack.Zip && slices.Contains(extensions, f.Extension) }
}

func magic(offset int, signature string) func(*File) bool {
	end := offset + len(signature)
	return func(f *File) bool { return len(f.Head) >= end && string(f.Head[offset:end]) == signature }
}

func binaryMagic(offset int, signature string) func(*File) bool {
	hasSignature := magic(offset, signature)
	return func(f *File) bool { return hasSignature(f) && !f.startsAsText() }
}

func media(mediaType string) func(*File) bool {
	return func(f *File) bool { return f.mediaType == mediaType && !f.startsAsText() }
}

func isCompressedPDF(f *File) bool {
	return bytes.HasPrefix(f.Head, []byte("%PDF-")) && bytes.Contains(f.Head, []byte("/FlateDecode"))
}
