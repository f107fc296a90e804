package ingest

import (
	"bytes"
	"io"
)

// recorder keeps a file as it is read, for as long as it may turn out to be one item.
type recorder struct {
	reader  *Reader
	file    io.Reader
	pieces  [][]byte
	size    int64
	stopped bool
}

func (r *recorder) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	if r.size += int64(n); r.size > r.reader.limits.ObjectBytes {
		r.stop()
	}
	if !r.stopped {
		if err := r.reader.need("file", 2*r.size); err != nil {
			return 0, err
		}
		r.pieces = append(r.pieces, bytes.Clone(p[:n]))
	}
	return n, err
}

func (r *recorder) stop() { r.pieces, r.stopped = nil, true }
