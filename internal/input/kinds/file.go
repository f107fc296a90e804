package kinds

import (
	"bytes"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ncdserver/ncdserver/internal/input/plaintext"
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

	packing unpack.Format
	isText  bool
	// mediaType is known only where mayBeBinary is set.
	mayBeBinary bool
	mediaType   string
}

// NewFile describes a file by its name, which may be empty, and its start.
func NewFile(name string, data []byte) *File {
	file := new(File)
	file.Describe(name, data)
	return file
}

// Describe is NewFile in place.
func (f *File) Describe(name string, data []byte) {
	head := data[:min(len(data), HeadBytes)]
	*f = File{Extension: extension(name), Head: head, Text: head, packing: unpack.Sniff(head)}
	if plaintext.IsMarked(head) {
		f.Text, _ = io.ReadAll(plaintext.NewReader(bytes.NewReader(head), head, nil)) // bad bytes are replaced
	}
	f.isText = plaintext.IsText(f.Text)
	f.mayBeBinary = f.packing != "" || !f.startsAsText()
	if f.mayBeBinary {
		f.mediaType = http.DetectContentType(head)
	}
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

// IsText reports whether the file starts with next to no binary control characters.
func (f *File) IsText() bool { return f.isText }

// startsAsText guards the magic numbers that are also words.
func (f *File) startsAsText() bool {
	head := f.Head[:min(len(f.Head), 12)]
	return f.isText && bytes.IndexByte(head, 0) < 0 && utf8.Valid(head)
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

func media(mediaType string) func(*File) bool {
	return func(f *File) bool { return f.mediaType == mediaType }
}

// textThat tests the start of a text.
func textThat(is func(text []byte) bool) func(*File) bool {
	return func(f *File) bool { return f.isText && is(f.Text) }
}

func anyOf(tests ...func(*File) bool) func(*File) bool {
	return func(f *File) bool {
		return slices.ContainsFunc(tests, func(is func(*File) bool) bool { return is(f) })
	}
}

// isLZMA knows the format, which has no magic number, by the settings that every tool writes: then come a window of
// whole pages, a length, and a zero.
func isLZMA(f *File) bool {
	return len(f.Head) > 13 && string(f.Head[:2]) == "\x5d\x00" && f.Head[2]&0x0f == 0 && f.Head[13] == 0 &&
		(f.Head[12] == 0 || f.Head[12] == 0xff) && f.Head[2]|f.Head[3]|f.Head[4] != 0
}

func isUnmarkedUTF16(f *File) bool { return plaintext.IsUnmarkedUTF16(f.Head) }
func isUnmarkedUTF32(f *File) bool { return plaintext.IsUnmarkedUTF32(f.Head) }
