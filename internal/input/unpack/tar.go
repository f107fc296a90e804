package unpack

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"io/fs"
)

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
		member, err := newMember(header.Name, header.Size, modeOf(header))
		if err != nil {
			return err
		}
		member.Open = func() (io.Reader, error) { return checked{ctx, Tar, archive}, nil }
		if err := visit(member); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func modeOf(header *tar.Header) fs.FileMode {
	switch header.Typeflag {
	case tar.TypeReg, tar.TypeGNUSparse:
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
