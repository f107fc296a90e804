package unpack

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding/charmap"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// Member is one entry of an archive. Its name is only ever a name: nothing is written under it.
type Member struct {
	Name string
	Size int64
	// Skip says why the member is no file of the user's, or is empty.
	Skip string
	// Folder is set for a folder, which has no content.
	Folder bool
	// Open gives exactly Size bytes, or an error.
	Open func() (io.Reader, error)
}

// EachInZip visits a zip file's members in name order.
func EachInZip(ctx context.Context, file io.ReaderAt, size int64, visit func(Member) error) error {
	const encrypted = 1
	archive, err := zip.NewReader(file, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return broken(Zip, err)
	}
	inflater := flate.NewReader(nil)
	archive.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser {
		_ = inflater.(flate.Resetter).Reset(r, nil) // it never fails
		return inflater
	})
	for _, entry := range archive.File {
		if !utf8.ValidString(entry.Name) { // the format's own default, which Windows still writes
			entry.Name, _ = charmap.CodePage437.NewDecoder().String(entry.Name)
		}
		entry.Name = strings.ReplaceAll(entry.Name, `\`, "/")
	}
	slices.SortStableFunc(archive.File, func(a, b *zip.File) int { return strings.Compare(cleanName(a.Name), cleanName(b.Name)) })
	for _, entry := range archive.File {
		member := newMember(entry.Name, int64(min(entry.UncompressedSize64, 1<<60)), entry.Mode().IsDir(), entry.Mode().IsRegular())
		member.Open = func() (io.Reader, error) {
			if entry.Flags&encrypted != 0 {
				return nil, fault.New(fault.Unprocessable, "broken_archive", "this zip file is encrypted; pack it without a password")
			}
			content, err := entry.Open()
			return checked{ctx, Zip, content}, broken(Zip, err)
		}
		if err := cmp.Or(visit(member), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// EachInTar visits a tar file's members in its own order.
func EachInTar(ctx context.Context, file io.Reader, visit func(Member) error) error {
	// A tar file ends in blocks of zeros. Package tar takes their absence for an end too, which would hide a cut.
	ending := &endWatcher{Reader: file}
	archive := tar.NewReader(ending)
	for ctx.Err() == nil {
		header, err := archive.Next()
		if err == io.EOF && !ending.ranOut { //nolint:errorlint // it comes as it is
			return nil
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return broken(Tar, err)
		}
		isFile := header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse
		member := newMember(header.Name, header.Size, header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader, isFile)
		member.Open = func() (io.Reader, error) { return checked{ctx, Tar, archive}, nil }
		if err := visit(member); err != nil {
			return err
		}
	}
	return ctx.Err()
}

type endWatcher struct {
	io.Reader
	ranOut bool
}

func (w *endWatcher) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.ranOut = n == 0 && err != nil
	return n, err
}

// ReadAll returns a member's content.
func (m Member) ReadAll() ([]byte, error) {
	content, err := m.Open()
	if err != nil {
		return nil, err
	}
	// Reading past the end is what makes zip check its sum.
	data := make([]byte, m.Size+1)
	if _, err := io.ReadFull(content, data); err != io.EOF && err != io.ErrUnexpectedEOF { //nolint:errorlint // ReadFull's own
		return nil, err
	}
	return data[:m.Size], nil
}

func newMember(name string, size int64, folder, file bool) Member {
	member := Member{Name: cleanName(name), Size: size, Folder: folder}
	switch {
	case IsLitter(member.Name):
		member.Skip = "desktop litter"
	case !file:
		member.Skip = "a link or a special file"
	}
	return member
}

func cleanName(name string) string { return path.Clean("/" + strings.ToValidUTF8(name, "\uFFFD"))[1:] }

// IsLitter reports whether a path is one that desktops leave among people's files.
func IsLitter(name string) bool {
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		switch part {
		case "__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".spotlight-v100", ".trashes", ".fseventsd", "$recycle.bin", ".directory":
			return true
		}
		if strings.HasPrefix(part, "._") {
			return true
		}
	}
	return false
}
