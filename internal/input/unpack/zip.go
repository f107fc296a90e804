package unpack

import (
	"archive/zip"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding/charmap"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// indexRatio is the most memory that a zip file's index takes, for each of its bytes.
const indexRatio = 8

// ZipMembers lists a zip file's members in name order. They are to be read one at a time. reserve is told of the
// index's memory as it grows.
func ZipMembers(ctx context.Context, file io.ReaderAt, size int64, reserve func(bytes int64) error) ([]Member, error) {
	watched := &indexWatcher{file, func(bytes int64) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return reserve(indexRatio * bytes)
	}}
	archive, err := zip.NewReader(watched, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, broken(Zip, err)
	}
	watched.admit = func(int64) error { return nil }
	inflater := flate.NewReader(nil)
	archive.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser {
		_ = inflater.(flate.Resetter).Reset(r, nil) // it never fails
		return inflater
	})
	members := make([]Member, len(archive.File))
	for i, entry := range archive.File {
		// Zip notes the mode of a pipe that it read from, and stores the content all the same.
		mode := entry.Mode() & (fs.ModeDir | fs.ModeSymlink)
		name := strings.ReplaceAll(nameOf(entry), `\`, "/")
		if strings.HasSuffix(name, "/") {
			mode = fs.ModeDir
		}
		if members[i], err = newMember(name, int64(min(entry.UncompressedSize64, 1<<60)), mode); err != nil {
			return nil, err
		}
		members[i].Open = func() (io.Reader, error) { return openEntry(ctx, entry) }
	}
	slices.SortStableFunc(members, func(a, b Member) int { return strings.Compare(a.Name, b.Name) })
	return members, nil
}

// nameOf prefers Info-ZIP's Unicode Path field: a version, the checksum of the name that it stands for, and UTF-8.
func nameOf(entry *zip.File) string {
	const unicodePath, nameStart = 0x7075, 5
	for extra := entry.Extra; len(extra) >= 4; {
		id := binary.LittleEndian.Uint16(extra)
		end := min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:])))
		field := extra[4:end]
		extra = extra[end:]
		if id == unicodePath && len(field) > nameStart && field[0] == 1 &&
			binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(entry.Name)) {
			return string(field[nameStart:])
		}
	}
	if utf8.ValidString(entry.Name) {
		return entry.Name
	}
	// This is the format's own default, which Windows still writes. It has a letter for every byte.
	name, _ := charmap.CodePage437.NewDecoder().String(entry.Name)
	return name
}

func openEntry(ctx context.Context, entry *zip.File) (io.Reader, error) {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return nil, fault.New(fault.Unprocessable, "broken_archive",
			"this zip file is encrypted; pack it without a password")
	}
	content, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fault.New(fault.Unprocessable, "broken_archive",
			"this zip file uses compression method %d; pack it with Deflate, or send a tar file", entry.Method)
	}
	return checked{ctx, Zip, content}, broken(Zip, err)
}

type indexWatcher struct {
	file  io.ReaderAt
	admit func(bytes int64) error
}

func (w *indexWatcher) ReadAt(p []byte, offset int64) (int, error) {
	n, err := w.file.ReadAt(p, offset)
	if refusal := w.admit(int64(n)); refusal != nil {
		return 0, refusal
	}
	return n, err
}
