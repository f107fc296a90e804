package unpack

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// maxHardLinks bounds the names that wait for the second pass.
const maxHardLinks = 100_000

// EachInTar visits a tar file's members in its own order, and then its hard links. A hard link has the content of an
// earlier member, so open is called a second time if there is one.
func EachInTar(ctx context.Context, open func() (io.Reader, error), visit func(Member) error) error {
	links := map[string][]Member{} // by the name that they link to
	count := 0
	err := eachHeader(ctx, open, func(header *tar.Header, member Member) error {
		if header.Typeflag != tar.TypeLink || member.Skip != "" {
			return visit(member)
		}
		count++
		if count > maxHardLinks {
			return fault.New(fault.TooLarge, "too_many_entries",
				"it has over %d hard links, which is the limit; pack it with tar --hard-dereference", maxHardLinks)
		}
		target := cleanName(header.Linkname)
		links[target] = append(links[target], member)
		return nil
	})
	if err != nil || len(links) == 0 {
		return err
	}
	err = eachHeader(ctx, open, func(header *tar.Header, target Member) error {
		waiting := links[target.Name]
		if header.Typeflag == tar.TypeLink || !modeOf(header).IsRegular() {
			return nil
		}
		delete(links, target.Name)
		return visitLinks(target, waiting, visit)
	})
	if err != nil {
		return err
	}
	for _, target := range slices.Sorted(maps.Keys(links)) {
		for _, link := range links[target] {
			link.Skip = "a hard link to a file that is not in the archive"
			if err := visit(link); err != nil {
				return err
			}
		}
	}
	return nil
}

// visitLinks reads their target once, when the first of them is opened.
func visitLinks(target Member, links []Member, visit func(Member) error) error {
	var data []byte
	open := func() (_ io.Reader, err error) {
		if data == nil {
			data, err = target.ReadAll()
		}
		return bytes.NewReader(data), err
	}
	for _, link := range links {
		link.Size, link.Open = target.Size, open
		if err := visit(link); err != nil {
			return err
		}
	}
	return nil
}

func eachHeader(ctx context.Context, open func() (io.Reader, error), visit func(*tar.Header, Member) error) error {
	file, err := open()
	if err != nil {
		return err
	}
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
		member, err := newMember(header.Name, header.Size, modeOf(header))
		if err != nil {
			return err
		}
		member.Open = func() (io.Reader, error) { return checked{ctx, Tar, archive}, nil }
		if err := visit(header, member); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func modeOf(header *tar.Header) fs.FileMode {
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeGNUSparse, tar.TypeLink:
		return 0
	case tar.TypeDir, tar.TypeXGlobalHeader:
		return fs.ModeDir
	}
	return fs.ModeIrregular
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
