package unpack

import (
	"context"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"

	"github.com/ncdserver/ncdserver/internal/fault"
)

// stoppable is a reader that fails once the context ends.
type stoppable struct {
	ctx     context.Context
	content io.Reader
}

func (s stoppable) Read(p []byte) (int, error) {
	const maxAtOnce = 1 << 20
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	return s.content.Read(p[:min(len(p), maxAtOnce)])
}

// checked gives a decoder's errors words, and stops it when the context ends.
type checked struct {
	ctx     context.Context
	format  Format
	content io.Reader
}

func (c checked) Read(p []byte) (int, error) {
	n, err := stoppable{c.ctx, c.content}.Read(p)
	if err == io.EOF { //nolint:errorlint // readers return it as it is
		return n, err
	}
	return n, broken(c.format, err)
}

func broken(format Format, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if found, ok := errors.AsType[*fault.Error](err); ok {
		return found
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, xz.ErrBuf):
		return fault.New(fault.Unprocessable, "broken_archive", "this %s file is cut off; send all of it", format)
	case errors.Is(err, xz.ErrMemlimit), errors.Is(err, zstd.ErrWindowSizeExceeded),
		errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fault.New(fault.TooLarge, "window_too_large",
			"a later part of this %s file needs a larger window than the first; unpack it first", format)
	}
	return fault.New(fault.Unprocessable, "broken_archive",
		"this %s file is damaged or cut off (%.100v); pack it again", format, err)
}
